"""What a run under a schedule reports to the search."""

from enum import Enum, auto
from typing import NamedTuple

from evtui.model.racing.file_operations import FileOperation
from evtui.model.schedules import Skew
from evtui.model.work_profile import WorkSample
from evtui.runtime.protocol import Unvaried
from evtui.trace.schema import Chunk

MOST_UNKNOWNS = 100


class Event(Enum):
    """What an option means."""

    TIMER_DUE = auto()
    TIMER_NOT_DUE = auto()
    TIMER_FIRST = auto()
    WORK_DONE = auto()
    WORK_NOT_DONE = auto()
    WORK_BEFORE_SOCKETS = auto()
    WORK_AFTER_SOCKETS = auto()
    ARRIVED = auto()
    NOT_ARRIVED = auto()
    AHEAD = auto()
    BEHIND = auto()
    PARSER_PAUSED = auto()
    PARSER_WENT_ON = auto()
    WAIT_DIFFERED = auto()
    IDLE_BEFORE_FIRST_FRAME = auto()
    IDLE_FITTED_IN = auto()
    PRESS_HELD = auto()
    PRESS_OUTLASTED = auto()


class Choice(NamedTuple):
    state: int
    """A hash. Runs that meet a choice in the same state have the same futures."""
    options: int
    taken: int
    event: Event
    job: int
    step: int
    only_waiting: tuple[tuple[int, FileOperation], ...]
    """The pool's jobs, each with its operation, if no other work of any kind is waiting."""


class Gap(Enum):
    """Why a search does not cover every order."""

    TOO_MANY_UNKNOWNS = auto()
    SYNCHRONOUS_FILE_CALL = auto()
    UNVARIED_VALUES = auto()
    RUN_DOES_NOT_FINISH = auto()
    A_RUN_DID_NOT_FINISH = auto()
    A_RUN_FAILED = auto()
    CANNOT_RERUN = auto()
    TIED_INPUT = auto()
    POINTER_NEEDS_LAYOUT = auto()
    STOPPED = auto()
    QUICK_LIMIT = auto()
    LIMIT = auto()


class Attempt(NamedTuple):
    """How a run under a schedule went."""

    chunks: list[Chunk]
    choices: list[Choice]
    gap: Gap | None
    unvaried: set[Unvaried]
    files: dict[str, bytes | None]
    """Those that it has changed. None is one that is gone, and a folder's name ends in a slash."""
    skews: list[Skew]
    """Those that could change it, since it reads the clock."""
    has_worked: bool
    """For long enough that a machine's speed matters."""
    profile: list[WorkSample]
