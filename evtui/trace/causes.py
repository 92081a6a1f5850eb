"""What a recorder saw of why a job joined a queue."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from evtui.trace.kinds import NONE, JobKind
from evtui.trace.schema import Site
from evtui.trace.store import Trace


class Queuing(NamedTuple):
    """A row of the table `causes`, which the schema describes."""

    step: int | None = None
    site: Site | None = None
    was_pending: bool | None = None
    is_rejected: bool = False
    by_return: bool = False
    via: JobKind | None = None
    via_name: str = ""
    queued: int | None = None
    request: str = ""


class Queuings:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def of_move(self, move: int) -> Queuing | None:
        return self.of_job(self._trace.moves["job"][move], self._trace.moves["step"][move])

    def of_job(self, job: int, joined: int) -> Queuing | None:
        trace, steps = self._trace, self._trace.causes["joined"]
        at_that_step = bisect_left(steps, joined), bisect_right(steps, joined)
        try:
            row = trace.causes["job"].index(job, *at_that_step)
        except ValueError:
            return None

        def value(name: str) -> int:
            return trace.causes[name][row]

        def step(name: str) -> int | None:
            return value(name) if 0 <= value(name) < len(trace) else None

        arrival = value("arrival")
        return Queuing(
            step("step"),
            None if value("site") == NONE else trace.sites[value("site")],
            None if value("was_pending") == NONE else bool(value("was_pending")),
            bool(value("is_rejected")),
            bool(value("by_return")),
            None if value("via") == NONE else JobKind(value("via")),
            "" if value("via_name") == NONE else trace.string(value("via_name")),
            step("queued"),
            "" if arrival == NONE else trace.string(trace.columns()["arrivals.name"][arrival]),
        )
