"""Node's timers, which wait in a list for each duration."""

from collections.abc import Callable
from itertools import count, islice

from evtui.hosts import Host
from evtui.model.node.deadlines import Deadlines, Timer, TimerList
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Move, Queue

# Enum members are slow to look up, and these are used for every timer.
_TIMERS, _JOIN, _RUN = Queue.TIMERS, Move.JOIN, Move.RUN

BATCH_SIZE = 256


class Timers:
    def __init__(self, machine: Machine, host: Host, deadlines: Deadlines) -> None:
        self._machine, self._host, self._deadlines = machine, host, deadlines
        self._timers: dict[int, Timer] = {}
        self._lists = deadlines.lists
        self._turns = count()
        self._loop_time = 0
        self._pass_began: int | None = None
        self._runs_before_batch = 0
        self._running: Timer | None = None
        """In a batch."""
        self.referenced = 0
        machine.handlers[Request.BEGIN_IN_BATCH] = self._begin_in_batch
        machine.handlers[Request.SET_TIMEOUT] = self._set_timeout
        machine.handlers[Request.SET_INTERVAL] = self._set_interval

    def _set_timeout(self, job: int, time: float, delay: float, step: int) -> None:
        self._set(Timer(job, int(delay), repeats=False), time, step)

    def _set_interval(self, job: int, time: float, delay: float, step: int) -> None:
        self._set(Timer(job, int(delay), repeats=True), time, step)

    def _set(self, timer: Timer, time: float, step: int) -> None:
        timer = self._timers.setdefault(timer.job, timer)  # It is already there if refreshed.
        self._loop_time = int(time)
        self._insert(timer, self._loop_time, self._deadlines.read_clock(time), step)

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

    @property
    def has_unreferenced(self) -> bool:
        return any(not timer.is_referenced for timer in self._timers.values())

    def begin_pass(self) -> bool:
        """Returns whether it has a callback to run.

        It reads the clock once, so a timer that falls due during the pass waits for the next.
        """
        now = int(self._machine.now)
        if not self._deadlines.begin_pass(now):
            return False
        self._loop_time, has_work = now, self._first_due(now) is not None
        self._pass_began = now if has_work or self._deadlines.fires_for_nothing else None
        return has_work

    def finish_pass(self, on_error: Callable[[], None], drain: Callable[[], object]) -> None:
        now, self._pass_began = self._pass_began, None
        if now is None:
            return
        owes_drain, served = False, None
        while timer := self._first_due(now):
            if owes_drain and (self._host.drains_between_callbacks or timer.duration != served):
                owes_drain = False
                drain()
            else:
                # An error abandons the pass. Node starts it again, without the drain it owed.
                batch = self._batch(timer, now)
                owes_drain = self._run_batch(batch) if len(batch) > 1 else self._run(timer)
                served = timer.duration
                if not owes_drain:
                    on_error()
        self._deadlines.end_pass(self._loop_time)
        drain()

    def _first_due(self, now: int) -> Timer | None:
        while timer_list := self._deadlines.expired_list(now):
            timer = timer_list.first
            if timer is None:
                self._discard(timer_list)
            elif self._deadlines.is_due(timer, now):
                return timer
            else:
                self._set_expiry(timer_list, timer)
        return None

    def _batch(self, first: Timer, now: int) -> list[int]:
        """The timeouts that run in a row from this one, unless a callback changes something."""
        jobs: list[int] = []
        if self._runs_before_batch > 0:
            self._runs_before_batch -= 1
        elif self._deadlines.can_look_ahead:
            for timer in islice(self._lists[first.duration].timers.values(), BATCH_SIZE):
                if timer.repeats or not self._deadlines.is_due(timer, now):
                    break
                jobs.append(timer.job)
        return jobs

    def _run_batch(self, jobs: list[int]) -> bool:
        returned = self._machine.run_batch(jobs)
        if self._running and self._running.job != jobs[-1]:
            self._runs_before_batch = len(jobs)  # So that looking ahead never costs much.
        self._end_in_batch()
        return returned

    def _begin_in_batch(self, job: int, _time: float, _delay: float, step: int) -> None:
        self._end_in_batch()
        self._running = self._timers[job]
        self._remove(self._running, _RUN, step)

    def _end_in_batch(self) -> None:
        if self._running:
            self._forget_unless_waiting(self._running)
        self._running = None

    def _forget_unless_waiting(self, timer: Timer) -> None:
        if not timer.is_waiting:
            self._timers.pop(timer.job, None)

    def _run(self, timer: Timer) -> bool:
        machine = self._machine
        self._remove(timer, _RUN, machine.next_step)
        reading = None
        if timer.repeats:
            self._loop_time, reading = int(machine.now), self._deadlines.read_clock(machine.now)
        start = self._loop_time
        returned = machine.run(timer.job)
        if timer.repeats and timer.job in self._timers:
            self._insert(timer, start, reading, machine.next_step - 1)
        else:
            self._forget_unless_waiting(timer)
        return returned

    def _insert(self, timer: Timer, start: int, reading: object, step: int) -> None:
        if timer.is_waiting:
            self._remove(timer, Move.TRANSFER, step)
        timer.start, timer.is_waiting = start, True
        self._deadlines.on_start(timer, reading)
        due = timer.due
        timer_list = self._lists.get(timer.duration)
        if timer_list is None:
            timer_list = self._lists[timer.duration] = TimerList(timer.duration)
            self._set_expiry(timer_list, timer)
            self._deadlines.armed_for = min(self._deadlines.armed_for, due)
        timer_list.timers[timer.job] = timer
        self.referenced += timer.is_referenced
        self._machine.move(_TIMERS, timer.job, _JOIN, step, due)
        if not timer.is_referenced:
            self._machine.move(Queue.TIMERS, timer.job, Move.UNREF, step)

    def _remove(self, timer: Timer, move: Move, step: int) -> TimerList:
        timer_list = self._lists[timer.duration]
        del timer_list.timers[timer.job]
        timer.is_waiting = False
        self.referenced -= timer.is_referenced
        self._machine.move(_TIMERS, timer.job, move, step)
        return timer_list

    def _set_expiry(self, timer_list: TimerList, timer: Timer) -> None:
        timer_list.expiry, timer_list.turn = timer.due, next(self._turns)
        self._deadlines.on_expiry_set(timer_list, timer)

    def _discard(self, timer_list: TimerList) -> None:
        del self._lists[timer_list.duration]
        timer_list.turn = -1
