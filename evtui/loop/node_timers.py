"""Node's timers: a list for each duration, and one libuv timer that serves them all."""

import heapq
import math
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from evtui.loop.node_versions import Version
from evtui.loop.timing import Timing
from evtui.trace.events import Move, Queue
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request


@dataclass(slots=True)
class Timer:
    job: int
    duration: int
    repeats: bool
    start: int = 0
    is_referenced: bool = True
    is_waiting: bool = False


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


class Timers:
    def __init__(self, machine: Machine, timing: Timing, version: Version) -> None:
        self._version = version
        self._machine = machine
        self._timing = timing
        self._timers: dict[int, Timer] = {}
        self._lists: dict[int, TimerList] = {}
        self._heap: list[tuple[int, int, TimerList]] = []
        self._turns = count()
        self._loop_time = 0
        self.referenced = 0
        self.armed_for: float = math.inf
        """When the libuv timer fires. Clearing a timer does not move it."""
        machine.handlers[Request.SET_TIMEOUT] = self._set_timeout
        machine.handlers[Request.SET_INTERVAL] = self._set_interval

    def _set_timeout(self, job: int, time: float, delay: float, step: int) -> None:
        self._set(Timer(job, int(delay), repeats=False), time, step)

    def _set_interval(self, job: int, time: float, delay: float, step: int) -> None:
        self._set(Timer(job, int(delay), repeats=True), time, step)

    def _set(self, timer: Timer, time: float, step: int) -> None:
        timer = self._timers.setdefault(timer.job, timer)  # It is already there if refreshed.
        self._loop_time = self._reading(time)
        self._insert(timer, self._loop_time, step)

    def clear(self, job: int, step: int) -> None:
        timer = self._timers.pop(job, None)
        if timer and timer.is_waiting:
            timer_list = self._remove(timer, Move.CANCEL, step)
            if timer.is_referenced and not timer_list.timers:
                self._discard(timer_list)

    def reference(self, job: int, is_referenced: bool, step: int) -> None:
        timer = self._timers.get(job)
        if timer and timer.is_referenced != is_referenced:
            timer.is_referenced = is_referenced
            if timer.is_waiting:
                self.referenced += 1 if is_referenced else -1
                move = Move.REF if is_referenced else Move.UNREF
                self._machine.move(Queue.TIMERS, job, move, step)

    def has_due(self, now: int) -> bool:
        """Whether a pass would run a callback, and not merely find a list's head cleared."""
        return self.armed_for <= now and any(
            (timer := timer_list.first) and timer.start + timer.duration <= now
            for timer_list in self._expired_lists(0, now)
        )

    def _expired_lists(self, index: int, now: int) -> Iterator[TimerList]:
        if index < len(self._heap) and self._heap[index][0] <= now:
            yield self._heap[index][2]
            yield from self._expired_lists(2 * index + 1, now)
            yield from self._expired_lists(2 * index + 2, now)

    def run_due(self, now: int, on_error: Callable[[], None], drain: Callable[[], None]) -> None:
        """One pass. It reads the clock once, so a timer that falls due meanwhile waits."""
        self._loop_time = now
        owes_drain, served = False, None
        while (timer_list := self._ready_list(now)) and (timer := timer_list.first):
            if owes_drain and (self._version.drains_between_callbacks or timer_list is not served):
                owes_drain = False
                drain()
            else:
                # An error abandons the pass. Node starts it again, without the drain it owed.
                owes_drain, served = self._run(timer, on_error), timer_list
        first = self._first_list()
        self.armed_for = max(first.expiry, self._loop_time + 1) if first else math.inf
        drain()

    def _ready_list(self, now: int) -> TimerList | None:
        """The first whose own first timer is due."""
        while timer_list := self._expired_list(now):
            timer = timer_list.first
            if timer is None:
                self._discard(timer_list)
            elif self._is_due(timer, now):
                break
            else:
                self._schedule(timer_list, timer.start + timer.duration)
        return timer_list

    def _expired_list(self, now: int) -> TimerList | None:
        first = self._first_list()
        return first if first and first.expiry <= now else None

    def _is_due(self, timer: Timer, now: int) -> bool:
        return timer.start + timer.duration <= now

    def _reading(self, time: float) -> int:
        return self._timing.millisecond(time)

    def _run(self, timer: Timer, on_error: Callable[[], None]) -> bool:
        machine = self._machine
        self._remove(timer, Move.RUN, machine.next_step)
        if timer.repeats:
            self._loop_time = self._reading(machine.now)
        start = self._loop_time
        returned = machine.run(timer.job)
        if timer.repeats and timer.job in self._timers:
            self._insert(timer, start, machine.next_step - 1)
        elif not timer.is_waiting:
            self._timers.pop(timer.job, None)
        if not returned:
            on_error()
        return returned

    def _insert(self, timer: Timer, start: int, step: int) -> None:
        if timer.is_waiting:
            self._remove(timer, Move.TRANSFER, step)
        timer.start, timer.is_waiting = start, True
        due = start + timer.duration
        timer_list = self._lists.get(timer.duration)
        if timer_list is None:
            timer_list = self._lists[timer.duration] = TimerList(timer.duration)
            self._schedule(timer_list, due)
            self.armed_for = min(self.armed_for, due)
        timer_list.timers[timer.job] = timer
        self.referenced += timer.is_referenced
        self._machine.move(Queue.TIMERS, timer.job, Move.JOIN, step, due)
        if not timer.is_referenced:
            self._machine.move(Queue.TIMERS, timer.job, Move.UNREF, step)

    def _remove(self, timer: Timer, move: Move, step: int) -> TimerList:
        timer_list = self._lists[timer.duration]
        del timer_list.timers[timer.job]
        timer.is_waiting = False
        self.referenced -= timer.is_referenced
        self._machine.move(Queue.TIMERS, timer.job, move, step)
        return timer_list

    def _schedule(self, timer_list: TimerList, expiry: int) -> None:
        timer_list.expiry, timer_list.turn = expiry, next(self._turns)
        heapq.heappush(self._heap, (expiry, timer_list.turn, timer_list))

    def _discard(self, timer_list: TimerList) -> None:
        del self._lists[timer_list.duration]
        timer_list.turn = -1

    def _first_list(self) -> TimerList | None:
        heap = self._heap
        while heap and heap[0][1] != heap[0][2].turn:
            heapq.heappop(heap)
        return heap[0][2] if heap else None
