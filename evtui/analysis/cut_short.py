"""Work that was waiting and never had its turn, and the end of a run that left it so."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from evtui.analysis.coverage import STATEMENTS, Coverage
from evtui.analysis.crashes import uncaught_errors
from evtui.analysis.history import Wait
from evtui.analysis.liveness import holdup_at
from evtui.analysis.obstacles import Obstacle, Stop
from evtui.errors import Reason
from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind, Mark, Move, Queue
from evtui.trace.schema import Site
from evtui.trace.window import Window

_EXIT = re.compile(r"\b(exit|reallyExit|abort)$")
_CLEARS = re.compile(r"clear|cancel|abort|close|dispose", re.IGNORECASE)
_UNREFS = re.compile(r"\bunref$")


class CutShort:
    def __init__(self, coverage: Coverage) -> None:
        self._coverage, self._history, self._trace = coverage, coverage.history, coverage.trace
        self.last_step = self._history.length - 1

    def statement_calling(self, step: int, pattern: re.Pattern[str]) -> Site | None:
        """On the step's stack. The latest step can be in a function that has returned since."""
        for call in self._history.replay.at(step).stack():
            statement = self._coverage.statement_of(call.site)
            if statement and statement.calls(pattern):
                return call.site
        return None

    def waits(self, column: str, sites: Collection[int]) -> list[Wait]:
        """Of the jobs that have one of the sites in that column, and did not get their turn."""
        jobs = (Job(self._trace, i) for i, s in enumerate(self._trace.jobs[column]) if s in sites)
        waits = (self._history.wait_of(job, self.last_step) for job in jobs)
        return [wait for wait in waits if wait and not wait.has_run]

    def work_begun_at(self, sites: Collection[int]) -> list[Wait]:
        """Timers and I/O with no function of the program's, which were still there at the end."""
        return [
            wait
            for wait in self.waits("origin_site", sites)
            if not (wait.job.function or wait.job.is_reaction or wait.job.kind is JobKind.FILE)
            and (wait.left is None or wait.queue is Queue.TIMERS)
            and wait.queue is not Queue.HANDLES
        ]

    def of_waits(self, waits: list[Wait]) -> Iterator[Obstacle]:
        """What became of the last."""
        wait = waits[-1]
        job, count = wait.job, len(waits)
        yield Obstacle(Stop.SCHEDULED, max(0, wait.scheduled - 1), job.origin, job, times=count)
        if wait.left is not None:
            step = wait.left - 1
            yield Obstacle(Stop.CLEARED, step, self.statement_calling(step, _CLEARS), job)
        elif (unref := self._unreferenced_at(job)) is not None:
            yield Obstacle(Stop.UNREFERENCED, unref, self.statement_calling(unref, _UNREFS), job)
        else:
            yield Obstacle(Stop.STILL_WAITING, self.last_step, None, job)
            yield from self.ending

    def _unreferenced_at(self, job: Job) -> int | None:
        """If it was when the loop ran out of work."""
        if not self._trace.ending or self._trace.ending.reason is not Reason.FINISHED:
            return None
        changes = [
            (step, move)
            for each, step, move in self._trace.moves.rows("job", "step", "move")
            if each == job.id and move in (Move.REF, Move.UNREF)
        ]
        return changes[-1][0] - 1 if changes and changes[-1][1] == Move.UNREF else None

    @cached_property
    def ending(self) -> list[Obstacle]:
        """Nothing, if the run came to its natural end."""
        trace = self._trace
        reason = trace.ending.reason if trace.ending else None
        if reason is Reason.FINISHED or self.last_step < 1:
            return []
        if reason is Reason.EXIT_CALLED:
            return [self._exit()]
        if reason in (Reason.UNCAUGHT, Reason.UNHANDLED_REJECTION):
            return [self._crash()]
        holdup = holdup_at(self._history.replay.at(self.last_step))
        if holdup.is_endless_drain:
            return [Obstacle(Stop.STARVED, self.last_step - 1, holdup.site, holdup.running)]
        before = self._history.replay.at(self.last_step - 1)
        if reason in (Reason.LIMIT, Reason.SIGNAL) and before.running:
            return [Obstacle(Stop.BLOCKED, before.step, before.site, before.running)]
        return []

    def _exit(self) -> Obstacle:
        """A package can make the call, and then no line is named."""
        run = self._history.run_at(self.last_step)
        while run and run.job.kind is JobKind.LISTENER and run.job.event == "exit":
            run = self._history.run_at(run.start - 1)
        steps, seen = self._trace.steps, set()
        window = Window(run.start, run.end + 1) if run else Window(0, 0)
        for step in reversed(list(window.every(steps["kind"], STATEMENTS))):
            if steps["site"][step] not in seen:
                seen.add(steps["site"][step])
                statement = self._coverage.statement_at(step)
                if statement and not statement.children and statement.calls(_EXIT):
                    return Obstacle(Stop.EXITED, step, self._history.site_at(step))
        return Obstacle(Stop.EXITED, self.last_step)

    def _crash(self) -> Obstacle:
        trace = self._trace
        for error in list(uncaught_errors(trace))[-1:]:
            return Obstacle(Stop.CRASHED, error.step, error.site, name=error.error)
        marks = trace.marks.rows("kind", "step", "site", "string")
        *_, (_, step, site, string) = (row for row in marks if row[0] == Mark.UNHANDLED)
        place = trace.sites[site] if site >= 0 else None
        return Obstacle(Stop.UNHANDLED_REJECTION, max(0, step), place, name=trace.string(string))
