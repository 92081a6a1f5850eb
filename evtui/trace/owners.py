"""On whose behalf each job runs: the code that asked for it, and not whatever queued it."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.trace.kinds import NONE, JobKind
from evtui.trace.store import Trace

_AWAIT = int(JobKind.AWAIT)


class Owner(NamedTuple):
    frame: int = NONE
    job: int = NONE
    """The one in whose run the frame was on the stack."""
    arrival: int = NONE


class Arrival(NamedTuple):
    """A request that an HTTP server has read."""

    step: int
    time: float
    name: str


class Owners:
    def __init__(self, trace: Trace) -> None:
        self._trace, self._columns = trace, trace.columns()
        self._recorded = [self._columns[f"owners.{n}"] for n in ("frame", "scheduler", "arrival")]
        self._origins = trace.jobs["origin_frame"], trace.jobs["origin_job"]
        self._kinds, self._sites = trace.jobs["kind"], trace.jobs["site"]
        self._functions = trace.frames["function"]
        self._rows: dict[int, int] = {}
        self._rows_read = 0

    def catch_up(self) -> None:
        jobs = self._columns["owners.job"]
        new = range(self._rows_read, len(jobs))
        self._rows.update(zip(jobs[new.start :], new, strict=True))
        self._rows_read = new.stop

    def of_job(self, job: int) -> Owner:
        if (row := self._rows.get(job)) is not None:
            frames, schedulers, arrivals = self._recorded
            return Owner(frames[row], schedulers[row], arrivals[row])
        # On real Node an origin is only the last code of the program's that is known to have run.
        if self._trace.runtime and not self.resumes(job, self._origins[0][job]):
            return Owner()
        return Owner(self._origins[0][job], self._origins[1][job])

    def resumes(self, job: int, frame: int) -> bool:
        """Whether the job goes on after an await in the frame's function."""
        if frame == NONE or self._kinds[job] != _AWAIT:
            return False
        site = self._sites[job]
        return site != NONE and self._trace.sites[site].function == self._functions[frame]

    def paused_frame(self, job: int) -> int:
        """The frame whose await the job goes on after, if that is also its owner. Else NONE."""
        frame = self._origins[0][job]
        return frame if job not in self._rows and self.resumes(job, frame) else NONE

    def jobs_naming(self, frame: int = NONE, scheduler: int = NONE) -> Iterator[int]:
        """Those whose owner may be the frame, or else a frame in the scheduler's run."""
        which, value = (0, frame) if frame != NONE else (1, scheduler)
        for column, jobs in (
            (self._recorded[which], self._columns["owners.job"]),
            (self._origins[which], range(len(self._trace.jobs))),
        ):
            row = -1
            try:
                while True:
                    row = column.index(value, row + 1)
                    yield jobs[row]
            except ValueError:
                continue

    @property
    def row_count(self) -> int:
        return len(self._columns["owners.job"]) + self.arrival_count

    @property
    def arrival_count(self) -> int:
        return len(self._columns["arrivals.step"])

    def arrival(self, row: int) -> Arrival:
        step, time, name = (self._columns[f"arrivals.{n}"][row] for n in Arrival._fields)
        return Arrival(step, time, self._trace.string(name))
