"""A schedule says which option a run takes wherever timing offers a choice. Users pass its id."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

DEFAULT_JITTER_MS = 3
WORK_FACTOR = 3
"""So many times slower or faster may heavy work be, on another machine."""
HEAVY_WORK_MS = 40
"""Measured work moves the clock only once this much has built up without a sleep of the loop."""
NUMBERING = 4
"""Raise it when choices or options are numbered anew, so that an older id is refused."""

_NUMBER = r"\d{1,9}"
_ID = re.compile(
    rf"[0-9a-f]{{6}}(?:-(?P<jitter>{_NUMBER})(?P<deviations>(?:-{_NUMBER}\.{_NUMBER})*)"
    rf"(?:-c(?P<skew>\d\.{_NUMBER}))?)?(?P<measured>(?:-w{_NUMBER}\.{_NUMBER}\.{_NUMBER})*)"
)


class SkewKind(IntEnum):
    """A way in which the program's readings of the clock differ from the usual ones."""

    NONE = 0
    OTHER_DATE = auto()
    LATE = auto()
    EARLY = auto()
    SLOW_MACHINE = auto()
    FAST_MACHINE = auto()
    TODAY = auto()
    DRIFT = auto()
    """No real clock does this. It only shows which of the printed numbers are times."""
    LIGHT_WORK_TAKES_TIME = auto()


class Skew(NamedTuple):
    kind: int = SkewKind.NONE
    number: int = 0
    """Which date or drift, how many days later, or from which reading on."""


class Schedule(NamedTuple):
    jitter: int
    deviations: tuple[tuple[int, int], ...] = ()
    """The choices that do not take their likeliest option: each one's number, and its option."""
    skew: Skew = Skew()


class Measurements(NamedTuple):
    """What work took in an earlier run, so that another goes the same way."""

    known: tuple[tuple[int, ...], ...] = ()
    """Rows of the trace's table: a step, a checkpoint before it, and the milliseconds."""
    goes_on_from: int | None = 0
    """The step from which the run measures for itself, if it does."""

    def before(self, step: int) -> "Measurements":
        """For a run that is the same up to the step."""
        return Measurements(tuple(row for row in self.known if row[0] < step), step)

    def for_runtime(self) -> dict[str, object]:
        return {"known": self.known, "goesOnFrom": self.goes_on_from}


def digest(*values: object) -> int:
    from hashlib import blake2b  # It loads OpenSSL, which a plain run does not need.

    return int.from_bytes(blake2b(repr(values).encode(), digest_size=8).digest())


def schedule_id(program: object, schedule: Schedule | None, measurements: Measurements) -> str:
    """It starts with a checksum of the program and the schedule, so a stale id is refused."""
    parts = []
    if schedule:
        parts += [str(schedule.jitter), *map(_dotted, schedule.deviations)]
        parts += [f"c{_dotted(schedule.skew)}"] if schedule.skew.kind else []
    parts += (f"w{_dotted(row)}" for row in measurements.known)
    # What a measurement does depends on the threshold, so an id made under another is refused.
    version = (NUMBERING, HEAVY_WORK_MS) if measurements.known else NUMBERING
    return "-".join([f"{digest(program, (version, parts) if parts else None) >> 40:06x}", *parts])


def parse_id(text: str) -> tuple[Schedule | None, Measurements]:
    """It does not check the id. The caller does, by comparing it with `schedule_id`."""
    found = _ID.fullmatch(text)
    if found is None:
        return None, Measurements()
    measurements = Measurements(tuple(map(_numbers, found["measured"].split("-w")[1:])), None)
    if found["jitter"] is None:
        return None, measurements
    deviations = ((a, b) for a, b in map(_numbers, found["deviations"].split("-")[1:]))
    skew = Skew(*_numbers(found["skew"] or "0.0"))
    return Schedule(int(found["jitter"]), tuple(deviations), skew), measurements


def _dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(f"{number:d}" for number in numbers)


def _numbers(dotted: str) -> tuple[int, ...]:
    return tuple(map(int, dotted.split(".")))
