"""What can be wrong with a run, with the evidence for it."""

from dataclasses import dataclass
from typing import NamedTuple

from evtui.analysis.exploration import Exploration
from evtui.analysis.liveness import Holdup
from evtui.analysis.outcomes import Outcome
from evtui.trace.jobs import Job
from evtui.trace.promises import Pending, Waiter
from evtui.trace.schema import Site


class Delay(NamedTuple):
    job: Job
    milliseconds: float


@dataclass(frozen=True)
class Finding:
    site: Site | None
    step: int


@dataclass(frozen=True)
class BlockedLoop(Finding):
    job: Job
    milliseconds: float
    delays: list[Delay]


@dataclass(frozen=True)
class BusyPhase(Finding):
    """Callbacks that are each short, with no turn of the loop between them."""

    job: Job
    count: int
    milliseconds: float
    delays: list[Delay]


@dataclass(frozen=True)
class Starvation(Finding):
    job: Job
    """One of those that ran in a row."""
    count: int
    delays: list[Delay]
    is_endless: bool


@dataclass(frozen=True)
class StuckAwait(Finding):
    waiter: Waiter
    promise: Pending
    import_cycle: list[str]
    """The files that wait for each other, if that is the reason. The last is the first again."""


@dataclass(frozen=True)
class PendingAwait(Finding):
    """In a run that had not finished, so it might yet have resumed."""

    waiter: Waiter
    promise: Pending
    milliseconds: float


@dataclass(frozen=True)
class KeptAlive(Finding):
    keeper: Job
    milliseconds: float
    """Since it first began to wait."""


@dataclass(frozen=True)
class LostUpdate(Finding):
    """Its site is the variable or property, where it is written."""

    read: Site


@dataclass(frozen=True)
class UncaughtError(Finding):
    error: str
    """Empty if it is not known."""


@dataclass(frozen=True)
class UnhandledRejection(Finding):
    reason: str
    """Empty in a recording that was saved without values."""


@dataclass(frozen=True)
class CalledAtOnce(Finding):
    timer: str
    callee: str


@dataclass(frozen=True)
class FullPool(Finding):
    count: int
    longest: Delay


@dataclass(frozen=True)
class NeverReturns(Finding):
    holdup: Holdup


@dataclass(frozen=True)
class NeverExits(Finding):
    holdup: Holdup
    is_proved: bool
    """Otherwise the run only met a limit, and might have ended later."""


@dataclass(frozen=True)
class LateExit(Finding):
    timer: Job
    milliseconds: float


@dataclass(frozen=True)
class RacingOutput(Finding):
    search: Exploration
    other: Outcome
