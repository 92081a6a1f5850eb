"""Says which of Node's timers are due. This is a seam for the search for other orders."""

import heapq
import math
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Timer:
    job: int
    duration: int
    repeats: bool
    start: int = 0
    is_referenced: bool = True
    is_waiting: bool = False

    @property
    def due(self) -> int:
        return self.start + self.duration


@dataclass(slots=True)
class TimerList:
    duration: int
    expiry: int = 0
    turn: int = 0
    """Breaks ties between lists of equal expiry, and tells a stale heap entry."""
    timers: OrderedDict[int, Timer] = field(default_factory=OrderedDict)

    @property
    def first(self) -> Timer | None:
        return next(iter(self.timers.values()), None)


class Deadlines:
    """By the usual timing: a heap of the lists, and one libuv timer that serves them all."""

    fires_for_nothing = True
    """Whether a pass that finds no timer due has happened all the same, and so ends in a drain."""

    can_look_ahead = True
    """Whether asking if a timer is due decides nothing."""

    def __init__(self) -> None:
        self.lists: dict[int, TimerList] = {}
        self.armed_for: float = math.inf
        """When the libuv timer fires. Clearing a timer does not move it."""
        self._heap: list[tuple[int, int, TimerList]] = []

    def read_clock(self, time: float) -> Any:
        """Node reads the clock for a timer. The result is handed back to `on_start`."""

    def on_start(self, timer: Timer, reading: Any) -> None:
        """The timer has begun to wait."""

    def on_expiry_set(self, timer_list: TimerList, timer: Timer) -> None:
        """The list now expires when this timer is due."""
        heapq.heappush(self._heap, (timer_list.expiry, timer_list.turn, timer_list))

    def begin_pass(self, now: int) -> bool:
        """Whether the libuv timer fires."""
        return self.armed_for <= now

    def expired_list(self, now: int) -> TimerList | None:
        first = self._first_list()
        return first if first and first.expiry <= now else None

    def is_due(self, timer: Timer, now: int) -> bool:
        return timer.start + timer.duration <= now

    def end_pass(self, loop_time: int) -> None:
        first = self._first_list()
        self.armed_for = max(first.expiry, loop_time + 1) if first else math.inf

    def _first_list(self) -> TimerList | None:
        heap = self._heap
        while heap and heap[0][1] != heap[0][2].turn:
            heapq.heappop(heap)
        return heap[0][2] if heap else None
