"""The state at any step, worked out from the trace alone. Nothing depends on how one got there."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

from evtui.hosts import Host
from evtui.trace.jobs import Call, Job, job_at, stack
from evtui.trace.kinds import ENTRIES, NO_SITE, PHASE_ENTRIES, Queue, Stage, StepKind
from evtui.trace.page import Page, PageHistory
from evtui.trace.promises import PromiseHistory
from evtui.trace.queues import QueueEntry, QueueHistory
from evtui.trace.schema import Chunk, Site
from evtui.trace.store import Trace
from evtui.trace.trimming import Trimmer
from evtui.trace.window import Window

CALLBACK_ENDS = (StepKind.CALLBACK_END, StepKind.CALLBACK_THREW)
BORROW_A_SITE = (StepKind.CALLBACK_START, StepKind.HAPPENING)
"""Such a step can have a statement's site, though it does not begin that statement."""
DRAINS = {Queue.TICKS: Stage.TICKS, Queue.MICROTASKS: Stage.MICROTASKS}


class Phase(NamedTuple):
    stage: Stage
    iteration: int
    entered: int


class Replay:
    def __init__(self, host: Host) -> None:
        self.trace = Trace(host)
        self.trimmer = Trimmer(self.trace)
        # A thread that answers a question can be the first to need one of these indexes.
        self._queue_locks = {queue: Lock() for queue in Queue}
        self._page_lock, self._promises_lock = Lock(), Lock()
        self._forget_what_was_read()

    def _forget_what_was_read(self) -> None:
        self._queues = {queue: QueueHistory(self.trace, queue) for queue in Queue}
        self._page = PageHistory(self.trace)
        self._promises = PromiseHistory(self.trace)
        self._phase_entries = array("i")

    def __len__(self) -> int:
        """The steps that are final. The model's loop may yet add to the end of a callback."""
        kinds = self.trace.steps["kind"]
        return len(kinds) - bool(kinds and kinds[-1] in CALLBACK_ENDS and not self.trace.runtime)

    def add(self, chunk: Chunk) -> None:
        """If `trace.dropped` changes, every step and row from before has another number."""
        known = len(self.trace)
        if chunk.most_bytes and self.trimmer.make_room(chunk.most_bytes):
            self._forget_what_was_read()
            known = 0
        self.trace.add(self.trimmer.renumbered(chunk))
        new = Window(known, len(self.trace))
        self._phase_entries.extend(new.every(self.trace.steps["kind"], PHASE_ENTRIES))

    def queue(self, queue: Queue) -> QueueHistory:
        history = self._queues[queue]
        with self._queue_locks[queue]:
            history.catch_up()
        return history

    def page(self) -> PageHistory:
        with self._page_lock:
            self._page.catch_up()
        return self._page

    def promises(self) -> PromiseHistory:
        with self._promises_lock:
            self._promises.catch_up()
        return self._promises

    def phase_entered(self, step: int) -> int:
        return self._phase_entries[bisect_right(self._phase_entries, step) - 1]

    def phase_at(self, step: int) -> Phase:
        entered, steps = self.phase_entered(step), self.trace.steps
        return Phase(ENTRIES[steps["kind"][entered]][0], steps["detail"][entered], entered)

    def stage_at(self, step: int) -> Stage:
        """The drain that is going on, or else the phase."""
        steps = self.trace.steps
        if entry := ENTRIES.get(steps["kind"][step]):
            return entry[0]
        job = job_at(self.trace, steps["job"][step])
        queue = job.queue if job else None
        return DRAINS[queue] if queue in DRAINS else self.phase_at(step).stage

    def at(self, step: int) -> "Moment":
        return Moment(self, step)


class Moment:
    """One step. A statement's step comes before it runs, so its effects show at the next."""

    def __init__(self, replay: Replay, step: int) -> None:
        self.replay, self.trace, self.step = replay, replay.trace, step
        steps = self.trace.steps
        code = steps["kind"][step]
        self.kind = StepKind.ENTRY if code in ENTRIES else StepKind(code)
        self.has_work = code in ENTRIES and ENTRIES[code][1]
        self.time = self.trace.times[step]
        self.depth = steps["depth"][step]
        self.detail = steps["detail"][step]
        self.job = job_at(self.trace, steps["job"][step])
        self.phase = replay.phase_at(step)
        self.stage = replay.stage_at(step)

    @property
    def site(self) -> Site | None:
        index = self.trace.steps["site"][self.step]
        return None if index == NO_SITE else self.trace.sites[index]

    @property
    def running(self) -> Job | None:
        return None if self.kind in CALLBACK_ENDS else self.job

    @property
    def is_between_stages(self) -> bool:
        """Node waits inside a phase; a browser waits between tasks."""
        is_asleep = self.kind is StepKind.WAIT and self.trace.host.has_page
        return is_asleep or self.kind is StepKind.END

    def stack(self) -> Iterator[Call]:
        steps = self.trace.steps
        return stack(self.trace, steps["frame"][self.step], steps["site"][self.step])

    def page(self) -> Page:
        return Page(self.replay.page(), self.step)

    def waiting(self, queue: Queue) -> Iterator[QueueEntry]:
        return self.replay.queue(queue).waiting_at(self.step)

    def length(self, queue: Queue) -> int:
        return self.replay.queue(queue).length_at(self.step)

    def time_until(self, timer: QueueEntry) -> float:
        """Zero or less once it is due. libuv's clock counts whole milliseconds."""
        return timer.due - (self.time if self.trace.host.has_page else int(self.time))

    def waits_a_turn(self, immediate: QueueEntry) -> bool:
        """Whether the check phase has begun without it. Its opening drain can still add some."""
        if self.phase.stage is not Stage.CHECK:
            return False
        first_run = self.replay.queue(Queue.IMMEDIATES).first_run_from(self.phase.entered)
        # After an error in the last of a batch, Node runs newer ones in the same phase.
        is_early = immediate.left < len(self.trace) and (
            self.replay.phase_at(immediate.left) == self.phase
            and self.trace.steps["job"][immediate.left] == immediate.job.id
        )
        return first_run < immediate.joined and not is_early
