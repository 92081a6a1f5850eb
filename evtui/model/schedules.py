"""A schedule says which option a run takes wherever timing offers a choice. Users pass its id."""

import re
from hashlib import blake2b
from typing import NamedTuple

DEFAULT_JITTER_MS = 3
NUMBERING = 2
"""Raise it when choices or options are numbered anew, so that an older id is refused."""
_ID = re.compile(r"[0-9a-f]{6}(?:-(\d{1,9})((?:-\d{1,9}\.\d{1,9})*))?")


class Schedule(NamedTuple):
    jitter: int
    deviations: tuple[tuple[int, int], ...] = ()
    """The choices that do not take their likeliest option: each one's number, and its option."""


def digest(*values: object) -> int:
    return int.from_bytes(blake2b(repr(values).encode(), digest_size=8).digest())


def schedule_id(program: object, schedule: Schedule | None) -> str:
    """It starts with a checksum of the program and the schedule, so a stale id is refused."""
    check = f"{digest(program, schedule and (NUMBERING, *schedule)) >> 40:06x}"
    if schedule is None:
        return check
    options = (f"{choice}.{option}" for choice, option in schedule.deviations)
    return "-".join([check, str(schedule.jitter), *options])


def parse_id(text: str) -> Schedule | None:
    """It does not check the id. The caller does, by comparing it with `schedule_id`."""
    found = _ID.fullmatch(text)
    if found is None or found[1] is None:
        return None
    pairs = (each.partition(".") for each in found[2].split("-")[1:])
    return Schedule(int(found[1]), tuple((int(choice), int(option)) for choice, _, option in pairs))
