"""Each run of a callback, with how it got there: its wait in the queues, and what began that."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from evtui.trace.jobs import Job
from evtui.trace.kinds import NO_SITE, NONE, JobKind, Move, Queue, StepKind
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


class History:
    """Of the trace as it is now."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.trace, self.length = replay, replay.trace, len(replay)
        kinds = self.trace.steps["kind"]
        self.starts = list(Window(0, self.length).every(kinds, [StepKind.CALLBACK_START]))

    @cached_property
    def _moves_of(self) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for row, job in enumerate(self.trace.moves["job"]):
            rows[job].append(row)
        return rows

    @cached_property
    def _starts_of(self) -> dict[int, list[int]]:
        starts, jobs = defaultdict(list), self.trace.steps["job"]
        for start in self.starts:
            starts[jobs[start]].append(start)
        return starts

    def run_at(self, step: int) -> "Run | None":
        """The latest to have started."""
        count = bisect_right(self.starts, step)
        return Run(self.starts[count - 1], self) if count else None

    def last_run_of(self, job: Job, step: int) -> "Run | None":
        starts = self._starts_of.get(job.id, [])
        count = bisect_right(starts, step)
        return Run(starts[count - 1], self) if count else None

    def wait_of(self, job: Job, step: int) -> Wait | None:
        """The one that is going on at the step, or else the last before it."""
        moves, rows = self.trace.moves, self._moves_of.get(job.id, [])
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
        return Wait(
            job,
            Queue(moves["queue"][joins[-1]]),
            steps[timed[-1] if timed else joins[0]],
            steps[joins[-1]],
            due if due is not None and joins[-1] in timed else dues[joins[-1]],
            due,
            end if how in (Move.RUN, Move.CANCEL, Move.TRANSFER) else None,
            how == Move.RUN,
        )

    def run_after(self, wait: Wait) -> "Run | None":
        """A task that fires an event has no run of its own, so that is its first listener's."""
        if wait.left is None or not wait.has_run:
            return None
        index = bisect_left(self.starts, wait.left)
        run = Run(self.starts[index], self) if index < len(self.starts) else None
        return run if run and run.wait == wait else None

    def cause_of(self, job: Job, wait: Wait | None, step: int) -> "Cause | None":
        """What was running when it was queued. For a listener, that is what added it."""
        steps = self.trace.steps
        if wait and wait.job == job:
            at = wait.scheduled - 1
            is_inside = steps["job"][at] != NONE and steps["kind"][at] not in CALLBACK_ENDS
            if is_inside and (run := self.run_at(at)) and run.job != job:
                return Cause(run, at, self.site_at(at))
            if not is_inside and job.queue in DRAINS and (run := self.run_at(at)):
                task = run.macrotask
                if task.job.kind is JobKind.POSTED:  # Its promise settles after its checkpoint.
                    return Cause(task, task.end, None)
        scheduler, origin = job.scheduler, self.trace.jobs["origin_site"][job.id]
        while scheduler:
            if run := self.last_run_of(scheduler, step):
                return Cause(run, *self._reaching(origin, run, step))
            scheduler = scheduler.scheduler
        return None

    def _reaching(self, site: int, run: "Run", before: int) -> tuple[int, Site | None]:
        if site == NONE:
            return run.start, None
        found = Window(run.start, min(run.end, before)).nearest(self.trace.steps["site"], [site])
        return run.start if found is None else found, self.trace.sites[site]

    def site_at(self, step: int) -> Site | None:
        index = self.trace.steps["site"][step]
        return None if index == NO_SITE else self.trace.sites[index]


class Cause(NamedTuple):
    run: "Run"
    step: int
    site: Site | None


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
        if wait := history.wait_of(self.job, self.start - 1):
            return wait
        replay, phase = history.replay, self.phase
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
        run = self
        while run.is_in_drain and (before := self.history.run_at(run.start - 1)):
            if before.phase != self.phase:
                break
            run = before
        return run
