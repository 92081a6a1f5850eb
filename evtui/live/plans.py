"""Which operations a live run holds back, and the id that says so."""

import re
from typing import NamedTuple

from evtui.errors import misuse

DEFAULT_BOUND_MS = 250
"""Well under any test runner's usual timeout."""
EVERY_TIMER = 9
MOST_OPERATIONS = 20_000
"""Of one process. Later ones are neither logged nor held."""
_HOLD = r"-([0-9a-f]{1,8})([sz])(\d)(?:\.([0-9a-f]{1,8}))?"
_ID = re.compile(rf"live(\d{{1,5}})((?:{_HOLD})*)")


class Hold(NamedTuple):
    """It ends when nothing else can go on, and at the latest at the plan's bound."""

    key: int
    is_at_start: bool = False
    timers: int = EVERY_TIMER
    """How many of the user's timers it waits for."""
    after: int = 0
    """The key of an operation that it also waits for."""
    is_exact: bool = False
    """It ends as soon as that one has. An id never asks for this, since it is less steady."""


class Plan(NamedTuple):
    bound_ms: int = DEFAULT_BOUND_MS
    holds: tuple[Hold, ...] = ()

    @property
    def id(self) -> str:
        return f"live{self.bound_ms}" + "".join(
            f"-{each.key:x}{'s' if each.is_at_start else 'z'}{each.timers}"
            + (f".{each.after:x}" if each.after else "")
            for each in self.holds
        )


def parse_plan(text: str) -> Plan:
    found = _ID.fullmatch(text)
    if found is None:
        raise misuse(f"--schedule {text!r} is not an id that `evtui explore --live` has listed")
    holds = (
        Hold(int(key, 16), side == "s", int(timers), int(after or "0", 16))
        for key, side, timers, after in re.findall(_HOLD, found[2])
    )
    return Plan(int(found[1]), tuple(holds))


class PageTrial(NamedTuple):
    """What is made slow in one run of a page."""

    slowdown: int = 1
    """Of the processor."""
    late_response: int = 0
    """Which one comes late, from 1."""

    def id(self, bound_ms: int) -> str:
        return f"live-page-{self.slowdown}-{self.late_response}-{bound_ms}"


def parse_page_trial(text: str) -> tuple[PageTrial, int]:
    """With the milliseconds by which its response is late."""
    found = re.fullmatch(r"live-page-([1-9]\d?)-(\d{1,6})-(\d{1,5})", text)
    if found is None:
        raise misuse(
            f"--schedule {text!r} is not an id that `evtui explore --live` gave for a page"
        )
    return PageTrial(int(found[1]), int(found[2])), int(found[3])
