"""Each run of a callback, with how it got there: its wait in the queues, and what began that."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from evtui.trace.causes import Queuing, Queuings
from evtui.trace.jobs import Job
from evtui.trace.kinds import AT_THE_FRONT, NO_SITE, NONE, JobKind, Move, Queue, Stage, StepKind
from evtui.trace.replay import CALLBACK_ENDS, DRAINS, Phase, Replay
from evtui.trace.schema import Site
from evtui.trace.window import Window


class Wait(NamedTuple):
    """From the statement that scheduled a job until it left its last queue."""

    job: Job
    queue: Queue
    scheduled: int
    joined: int
    """Later than `scheduled` if it first waited with the Web APIs."""
    rank: float
    due: float | None
    """When its timer, its request or its work on the pool was due."""
    left: int | None
    has_run: bool
    queuing: Queuing | None = None
    is_seen: bool = True
    """False if a live run does not know when it was queued, but only that its turn came."""


class _ByJob:
    """Rows, grouped by their jobs. A list for every job would keep the garbage collector busy."""

    def __init__(self, rows: Sequence[int], jobs: Iterable[int], job_count: int) -> None:
        self._rows = rows
        last = self._last = array("i", [NONE]) * (job_count + 1)  # The spare one is for NONE.
        earlier = self._earlier = array("i", [NONE]) * len(rows)
        for index, job in zip(range(len(rows)), jobs, strict=False):
            earlier[index], last[job] = last[job], index
        self._listed: dict[int, list[int]] = {}

    def of(self, job: int) -> list[int]:
        if job not in self._listed:
            rows, index = [], self._last[job] if job < len(self._last) - 1 else NONE
            while index != NONE:
                rows.append(self._rows[index])
                index = self._earlier[index]
            self._listed[job] = rows[::-1]
        return self._listed[job]


class History:
    """Of the trace as it is now. It reads nothing until it is asked."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.trace, self.length = replay, replay.trace, len(replay)
        self.macrotask_starts: dict[int, int] = {}
        """`Run.macrotask`'s answers so far, by each run's start. A drain can be very long."""

    @cached_property
    def starts(self) -> list[int]:
        kinds = self.trace.steps["kind"]
        return list(Window(0, self.length).every(kinds, [StepKind.CALLBACK_START]))

    @cached_property
    def _moves(self) -> _ByJob:
        jobs = self.trace.moves["job"]
        return _ByJob(range(len(jobs)), jobs, len(self.trace.jobs))

    @cached_property
    def _queuings(self) -> Queuings:
        return Queuings(self.trace)

    @cached_property
    def _starts(self) -> _ByJob:
        jobs = map(self.trace.steps["job"].__getitem__, self.starts)
        return _ByJob(self.starts, jobs, len(self.trace.jobs))

    def run_at(self, step: int) -> "Run | None":
        """The latest to have started."""
        count = bisect_right(self.starts, step)
        return Run(self.starts[count - 1], self) if count else None

    def last_run_of(self, job: Job, step: int) -> "Run | None":
        starts = self._starts.of(job.id)
        count = bisect_right(starts, step)
        return Run(starts[count - 1], self) if count else None

    def wait_of(self, job: Job, step: int) -> Wait | None:
        """The one that is going on at the step, or else the last before it."""
        moves, rows = self.trace.moves, self._moves.of(job.id)
        steps, kinds, dues = moves["step"], moves["move"], moves.times("due")
        first = last = bisect_right(rows, step, key=steps.__getitem__) - 1
        if last < 0:
            return None
        while first and kinds[rows[first - 1]] != Move.RUN:
            first -= 1
        while last + 1 < len(rows) and kinds[rows[last]] not in (Move.RUN, Move.CANCEL):
            last += 1
        joins = [row for row in rows[first : last + 1] if kinds[row] == Move.JOIN]
        timed = [row for row in joins if moves["queue"][row] in (Queue.TIMERS, Queue.POLL)]
        put_off = [row for row in rows[first : last + 1] if kinds[row] == Move.POSTPONE]
        due = dues[max(timed + put_off)] if timed else None
        end, how = steps[rows[last]], kinds[rows[last]]
        # An interval rejoins with no new cause.
        queuing = self._queuings.of_move(joins[-1]) or self._queuings.of_move(rows[0])
        wait = Wait(
            job,
            Queue(moves["queue"][joins[-1]]),
            steps[timed[-1] if timed else joins[0]],
            steps[joins[-1]],
            due if due is not None and joins[-1] in timed else dues[joins[-1]],
            due,
            end if how in (Move.RUN, Move.CANCEL, Move.TRANSFER) else None,
            how == Move.RUN,
            queuing,
        )
        if queuing and queuing.queued is not None and not first:
            return wait._replace(scheduled=queuing.queued, joined=queuing.queued, due=None)
        is_arrival = (
            queuing is not None and queuing.via is JobKind.HANDLE and job.queue not in DRAINS
        )
        is_unlisted = bool(self.trace.runtime) and dues[joins[-1]] == AT_THE_FRONT
        return wait._replace(is_seen=not (is_unlisted or is_arrival))

    def run_after(self, wait: Wait) -> "Run | None":
        """A task that fires an event has no run of its own, so that is its first listener's."""
        if wait.left is None or not wait.has_run:
            return None
        index = bisect_left(self.starts, wait.left)
        run = Run(self.starts[index], self) if index < len(self.starts) else None
        return run if run and run.wait == wait else None

    def cause_of(self, job: Job, wait: Wait | None, step: int) -> "Cause | None":
        """The callback that queued it, or else the last one known to have led to that.

        For a listener, that is what added it.
        """
        own = wait if wait and wait.job == job else None
        if own and own.queuing:
            return self._recorded_cause(own, own.queuing)
        if self.trace.runtime and own is None:
            # In a real page, a listener's cause sent its event, or else added it.
            is_sent = wait and wait.job.kind is JobKind.EVENT and wait.job.scheduler
            if wait and wait.queuing and is_sent:
                return self._recorded_cause(wait, wait.queuing)
            if not self.trace.host.has_page:
                return None
        if own and not self.trace.runtime and not job.is_reaction:
            at = own.scheduled - 1
            if self._is_in_callback(at) and (run := self.run_at(at)) and run.job != job:
                return Cause(run, at, self._statement_behind(job, run, at))
        scheduler = job.scheduler
        while scheduler:
            if run := self.last_run_of(scheduler, own.scheduled - 1 if own else step):
                return self._origin_in(run, job, step)
            scheduler = scheduler.scheduler
        return None

    def _is_in_callback(self, step: int) -> bool:
        steps = self.trace.steps
        return steps["job"][step] != NONE and steps["kind"][step] not in CALLBACK_ENDS

    def _recorded_cause(self, wait: Wait, queuing: Queuing) -> "Cause | None":
        step = queuing.step
        if step is None or not (self.trace.runtime or self._is_in_callback(step)):
            before = None if self.trace.runtime else self.run_at(wait.joined - 1)
            # A posted task's promise settles after its checkpoint, when no callback is running.
            if before and (task := before.macrotask).job.kind is JobKind.POSTED:
                return Cause(task, task.end, None)
            return None
        if not self._is_in_callback(step):
            following = bisect_right(self.starts, step)
            step = self.starts[following] if following < len(self.starts) else NONE
        run = self.run_at(step)
        if run is None or (wait.left is not None and run.start >= wait.left):
            return None
        return Cause(run, step, _if_statement(queuing.site), queuing.via is None)

    def _statement_behind(self, job: Job, run: "Run", step: int) -> Site | None:
        """The latest step can be in a function that has returned since."""
        is_first_join = self.trace.moves["step"][self._moves.of(job.id)[0]] == step + 1
        if job.scheduler == run.job and is_first_join:
            return _if_statement(job.origin)
        steps = self.trace.steps
        has_stayed = step + 1 < self.length and steps["frame"][step + 1] == steps["frame"][step]
        is_sure = steps["kind"][step] == StepKind.STATEMENT and has_stayed
        return self.site_at(step) if is_sure else None

    def _origin_in(self, run: "Run", job: Job, before: int) -> "Cause":
        site = self.trace.jobs["origin_site"][job.id]
        window = Window(run.start, min(run.end, before))
        found = None if site == NONE else window.nearest(self.trace.steps["site"], [site])
        if found is None or self.trace.runtime:
            return Cause(run, run.start if found is None else found, None, False)
        return Cause(run, found, _if_statement(job.origin), False)

    def site_at(self, step: int) -> Site | None:
        index = self.trace.steps["site"][step]
        return None if index == NO_SITE else self.trace.sites[index]


def _if_statement(site: Site | None) -> Site | None:
    """While steps are folded, only the function is known."""
    return None if site is None or site.name else site


class Cause(NamedTuple):
    run: "Run"
    step: int
    site: Site | None
    """The statement that did it, if that is known."""
    is_queuer: bool = True
    """False if it only led to the job, and something else put that in its queue."""


@dataclass(frozen=True)
class Run:
    start: int
    history: History = field(compare=False)

    @cached_property
    def job(self) -> Job:
        return Job(self.history.trace, self.history.trace.steps["job"][self.start])

    @cached_property
    def end(self) -> int:
        history = self.history
        later = bisect_right(history.starts, self.start)
        bound = history.starts[later] if later < len(history.starts) else history.length
        end = Window(self.start, bound).nearest(history.trace.steps["kind"], CALLBACK_ENDS)
        return bound - 1 if end is None else end

    @property
    def time(self) -> float:
        return self.history.trace.times[self.start]

    @property
    def phase(self) -> Phase:
        return self.history.replay.phase_at(self.start)

    @property
    def is_in_drain(self) -> bool:
        return self.job.queue in DRAINS

    @cached_property
    def wait(self) -> Wait | None:
        """Its own, or that of the browser's task that it is a part of."""
        history = self.history
        # In a live run no step need come between a job's joining and its start.
        last_waiting = self.start if history.trace.runtime else self.start - 1
        if wait := history.wait_of(self.job, last_waiting):
            return wait
        replay, phase = history.replay, self.phase
        if phase.stage is Stage.RENDER:  # A listener of the event that the frame took last.
            render, steps = replay.queue(Queue.RENDER), range(self.start, phase.entered, -1)
            taken = next(filter(None, ([*render.left_at(step, Move.RUN)] for step in steps)), None)
            return history.wait_of(taken[-1].job, phase.entered) if taken else None
        while phase.entered and replay.phase_at(phase.entered - 1).iteration == phase.iteration:
            phase = replay.phase_at(phase.entered - 1)
        task = next(replay.queue(Queue.TASKS).left_at(phase.entered + 1, Move.RUN), None)
        return history.wait_of(task.job, phase.entered) if task else None

    @cached_property
    def cause(self) -> Cause | None:
        return self.history.cause_of(self.job, self.wait, self.start - 1)

    @property
    def macrotask(self) -> "Run":
        """Itself, or the callback whose drain it ran in."""
        run, known, passed = self, self.history.macrotask_starts, []
        while run.start not in known:
            passed.append(run.start)
            before = self.history.run_at(run.start - 1) if run.is_in_drain else None
            if before is None or before.phase != self.phase:
                break
            run = before
        start = known.get(run.start, run.start)
        known.update(dict.fromkeys(passed, start))
        return self if start == self.start else Run(start, self.history)
