"""Every decision about time. The defaults give the order that the real runtime shows most often.

Times are in milliseconds. `docs/model.md` says how the costs were measured.
"""

import math
import re
from typing import NamedTuple

from evtui import platforms
from evtui.hosts import Host
from evtui.model.schedules import HEAVY_WORK_MS, WORK_FACTOR
from evtui.trace.kinds import FRAME_MS


class Cost(NamedTuple):
    """The time that one use takes: the first, the next few, and all once V8 has warmed up."""

    first: float
    cold: float
    warm: float
    cold_uses: int = 20

    def total(self, uses: int) -> float:
        """If the first costs no more than the next."""
        return min(uses, self.cold_uses) * (self.cold - self.warm) + uses * self.warm


_SHARED_COSTS = {
    "work": Cost(6e-6, 6e-6, 6e-7, cold_uses=100_000),  # A call or a loop's lap; per callback.
    "deep_call": Cost(3.5e-6, 3.5e-6, 3.5e-6),  # On top of that, since it is seldom inlined.
    "built_in": Cost(2.5e-5, 2.5e-5, 2.5e-5),  # A hot statement that allocates or calls one.
    "clock_read": Cost(5e-5, 5e-5, 5e-5),
    "microtask": Cost(0.004, 0.002, 0.0002),
}
_NODE_COSTS = {
    **_SHARED_COSTS,
    "write": Cost(3.0, 0.035, 0.007),  # The first one loads the stream classes.
    "timer": Cost(0.02, 0.008, 0.001),
    "immediate": Cost(0.02, 0.008, 0.001),
    "task": Cost(0.02, 0.01, 0.002),
    "failed_assertion": Cost(3.0, 0.2, 0.05),  # The first one loads the code for diffs.
    "socket_call": Cost(0.3, 0.03, 0.004),
}
_BROWSER_COSTS = {
    **_SHARED_COSTS,
    "write": Cost(0.05, 0.015, 0.007),
    "timer": Cost(0.005, 0.003, 0.001),
    "task": Cost(0.02, 0.02, 0.005),
    "dom_change": Cost(0.02, 0.005, 0.001),
}
_HIDDEN = {
    "step": Cost(1.2e-3, 1.2e-3, 2e-4, cold_uses=20_000),  # Only one that may use a built-in.
    "lap": Cost(3e-6, 3e-6, 3e-6),
    "call": Cost(1e-5, 1e-5, 1e-5),
    "character": Cost(5e-5, 5e-5, 5e-5),  # Of what Python parses or computes for the program.
}
"""The real time that each can take without the stopwatch noticing. The search allows for it."""

LOADING = {"crypto": 3.8, "net": 2.1, "worker_threads": 2.0, "stream": 1.4, "fs/promises": 1.4}
LOADING |= {"assert": 1.4, "assert/strict": 1.4}
"""The built-in modules that take long enough to load to make a timer late."""
FILE_LOADING = 0.4

_QUICK_MATH = re.compile(r"\bMath\.(?:abs|ceil|floor|imul|max|min|round|sign|sqrt|trunc)\s*\(")
_USES_A_BUILT_IN = re.compile(
    r"(?<!\bif)(?<!\bfor)(?<!\bwhile)(?<!\bswitch)(?<=[\w$\])])\("  # A call.
    r"|\b(?:new|yield|of|in|delete)\b|[`'\"]|\.\.\.|\*\*|\dn\b"
    r"|(?:[=(,:]|return)\s*[\[{]|\]\s*[-+]?=[^=]"  # A literal, or a store that can grow an object.
)


def uses_a_built_in(statement: str) -> bool:
    """Whether it may allocate or call one. Each such use is too quick for the stopwatch."""
    return _USES_A_BUILT_IN.search(_QUICK_MATH.sub(" (", statement)) is not None


class Timing:
    LOOP_TURN = 0.001
    WAKE_UP = 0.01
    POOL_REQUEST = 0.005
    THREAD_WAKE_UP = 0.05
    # The browser's.
    FIRST_PAUSE = 1.0
    """The page's own work, between its first scripts and the first task."""
    PARSER_BUDGET = 10.0
    FIRST_FRAME = 3.0
    LOADING_JITTERS = 4
    """In the search: a browser that has just opened a page is busy with much else."""
    FRAME_WAKE_UP = 0.5
    FRAME_STARVED = 100.0
    LONGEST_IDLE = 50.0
    SHORTEST_IDLE = 1.0
    LEEWAY = 8.0
    """By which a wait that need not be precise lets a short timer go first."""
    LATENCY = 8.0
    BODY_LATENCY = 0.5
    KEY_HELD = 50.0
    LONGEST_PRESS = 200
    """Of a button or a key, in the search for other orders."""
    BEFORE_CLICK = 700.0
    LONGEST_WAIT_FOR_QUIET = 5000.0

    EPOCH = 1_735_732_800_000
    """What `Date.now()` starts at: noon UTC on 1 January 2025."""

    def __init__(self, host: Host) -> None:
        self.costs = _BROWSER_COSTS if host.has_page else _NODE_COSTS
        self.loop_start, self.pool_start = host.loop_start_ms, host.pool_start_ms

    def for_runtime(self) -> dict[str, object]:
        costs = {name: cost._asdict() for name, cost in self.costs.items()}
        hidden = {name: cost._asdict() for name, cost in _HIDDEN.items()}
        return {
            "costs": costs,
            "hidden": hidden,
            "epoch": self.EPOCH,
            "latency": self.LATENCY,
            "heavyWorkMs": HEAVY_WORK_MS,
            "shortestMeasuredMs": platforms.shortest_measured_ms(),
            "workFactor": WORK_FACTOR,
        }

    def first_timer(self, now: float) -> float:
        """When the first timer is set: in mid-millisecond.

        A real timer starts anywhere in one, so the next has more likely than not begun once
        half a millisecond has passed.
        """
        return math.ceil(now - 0.5) + 0.5

    def next_frame(self, now: float, beat: float) -> tuple[float, float]:
        """When a frame that is asked for now is due, and a beat of the display from then on.

        A page that has missed the last two beats gets its frame at once, in mid-interval.
        """
        if now - beat < 2 * FRAME_MS:
            return self.last_beat(now, beat) + FRAME_MS, beat
        return now + self.FRAME_WAKE_UP, now - FRAME_MS / 2

    def last_beat(self, now: float, beat: float) -> float:
        return beat + (now - beat + 1e-6) // FRAME_MS * FRAME_MS

    def wake_up(self, now: float, timeout: int) -> float:
        """When a poll that nothing interrupts returns, kept from drifting to a boundary."""
        woken = now + timeout + self.WAKE_UP
        return woken if woken % 1 < 0.75 and woken % 1 > now % 1 else int(now) + timeout + 0.4
