"""A schedule: the answers to a run's questions about timing, and the id that users pass around."""

import re
from enum import Enum, auto
from hashlib import blake2b
from typing import NamedTuple

from evtui.trace.events import Chunk

DEFAULT_JITTER_MS = 3
_ID = re.compile(r"[0-9a-f]{6}(?:-(\d{1,9})((?:-\d{1,9}\.\d{1,9})*))?")


class Schedule(NamedTuple):
    jitter: int
    departures: tuple[tuple[int, int], ...] = ()
    """Each question that does not get its likeliest answer, and the answer that it gets."""


class Event(Enum):
    """An answer, in terms that can be told to the user."""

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


class Choice(NamedTuple):
    state: int
    """Runs that meet a question in the same state have the same futures."""
    options: int
    taken: int
    event: Event
    job: int
    step: int


class Attempt(NamedTuple):
    """How a run under a schedule went."""

    chunks: list[Chunk]
    choices: list[Choice]
    doubt: str


def digest(*values: object) -> int:
    return int.from_bytes(blake2b(repr(values).encode(), digest_size=8).digest())


def schedule_id(program: object, schedule: Schedule | None) -> str:
    """It starts with a check of itself and the program."""
    check = f"{digest(program, schedule and tuple(schedule)) >> 40:06x}"
    if schedule is None:
        return check
    answers = (f"{question}.{answer}" for question, answer in schedule.departures)
    return "-".join([check, str(schedule.jitter), *answers])


def parse_id(text: str) -> Schedule | None:
    """Whether it is an id at all shows when it is written out again."""
    found = _ID.fullmatch(text)
    if found is None or found[1] is None:
        return None
    pairs = (each.partition(".") for each in found[2].split("-")[1:])
    return Schedule(int(found[1]), tuple((int(asked), int(answer)) for asked, _, answer in pairs))
