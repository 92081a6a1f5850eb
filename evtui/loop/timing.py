"""Every decision about time. The defaults give the order that the real runtime shows most often.

Times are in milliseconds. `docs/model.md` says how the costs were measured.
"""

import math
from typing import NamedTuple


class Cost(NamedTuple):
    """The time that one use takes: the first, the next few, and all once V8 has warmed up."""

    first: float
    cold: float
    warm: float
    cold_uses: int = 20


_SHARED_COSTS = {
    "work": Cost(6e-6, 6e-6, 6e-7, cold_uses=100_000),  # A call or a loop's lap; per callback.
    "clock_read": Cost(5e-5, 5e-5, 5e-5),
    "microtask": Cost(0.004, 0.002, 0.0002),
}
COSTS = {
    "node": {
        **_SHARED_COSTS,
        "write": Cost(3.0, 0.035, 0.007),  # The first one loads the stream classes.
        "timer": Cost(0.02, 0.008, 0.001),
        "immediate": Cost(0.02, 0.008, 0.001),
        "task": Cost(0.02, 0.01, 0.002),
        "socket_call": Cost(0.3, 0.03, 0.004),
    },
    "browser": {
        **_SHARED_COSTS,
        "write": Cost(0.05, 0.015, 0.007),
        "timer": Cost(0.005, 0.003, 0.001),
        "task": Cost(0.02, 0.02, 0.005),
    },
}
LOADING = {"crypto": 3.8, "net": 2.1, "worker_threads": 2.0, "stream": 1.4, "fs/promises": 1.4}
"""The built-in modules that take long enough to load to make a timer late."""
FILE_LOADING = 0.4


class Timing:
    LOOP_START = 0.1
    LOOP_TURN = 0.001
    WAKE_UP = 0.01
    POOL_START = 0.4
    POOL_REQUEST = 0.005
    THREAD_WAKE_UP = 0.05
    EPOCH = 1_735_732_800_000
    """What `Date.now()` starts at: noon UTC on 1 January 2025."""

    def __init__(self, host: str) -> None:
        self.costs = COSTS["browser" if host == "browser" else "node"]

    def for_runtime(self) -> dict[str, object]:
        costs = {name: cost._asdict() for name, cost in self.costs.items()}
        return {"costs": costs, "epoch": self.EPOCH}

    def millisecond(self, now: float) -> int:
        """What libuv's clock reads."""
        return int(now)

    def first_timer(self, now: float) -> float:
        """When the first timer is set: in mid-millisecond.

        A real timer starts anywhere in one, so the next has more likely than not begun once
        half a millisecond has passed.
        """
        return math.ceil(now - 0.5) + 0.5

    def wake_up(self, now: float, timeout: int) -> float:
        """When a poll that nothing interrupts returns, kept from drifting to a boundary."""
        woken = now + timeout + self.WAKE_UP
        return woken if woken % 1 < 0.75 and woken % 1 > now % 1 else int(now) + timeout + 0.4
