"""Idle periods, and the callbacks that wait for one."""

import math
from collections import OrderedDict

from evtui.model.browser.frames import Frames
from evtui.model.browser.thread import MainThread
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Move, Queue, Stage


class IdlePeriods:
    def __init__(
        self, machine: Machine, timing: Timing, thread: MainThread, frames: Frames
    ) -> None:
        self._machine, self._timing, self._thread, self._frames = machine, timing, thread, frames
        self._callbacks: OrderedDict[int, float] = OrderedDict()
        """With the time of each request."""
        self._began = self._deadline = -math.inf
        machine.handlers[Request.REQUEST_IDLE] = self._request

    @property
    def is_waiting(self) -> bool:
        return bool(self._callbacks)

    def can_run(self, next_task: float) -> bool:
        """Asked when no task is ready. A period begins if one can."""
        if not self._callbacks:
            return False
        now, frames = self._machine.now, self._frames
        if now >= self._deadline or frames.last_began > self._began:
            deadline = min(now + self._timing.LONGEST_IDLE, next_task, frames.ready_at)
            if not frames.leaves_time_to_idle or deadline - now < self._timing.SHORTEST_IDLE:
                return False
            self._began, self._deadline = now, deadline
        return next(iter(self._callbacks.values())) <= self._began

    def ready_at(self) -> float:
        """When to ask again, if no task or frame comes first."""
        later = max(self._deadline, self._frames.not_before)
        return later if self._callbacks and later > self._machine.now else math.inf

    def run_oldest(self) -> None:
        machine = self._machine
        self._thread.begin_turn(Stage.IDLE)
        job, _ = self._callbacks.popitem(last=False)
        machine.move(Queue.IDLE, job, Move.RUN, machine.next_step)
        machine.run_at(job, self._deadline)
        self._thread.checkpoint()
        if not self._callbacks:
            self._deadline = -math.inf

    def remove(self, job: int, how: Move, step: int) -> None:
        if self._callbacks.pop(job, None) is not None:
            self._machine.move(Queue.IDLE, job, how, step)

    def _request(self, job: int, time: float, _delay: float, step: int) -> None:
        self._callbacks[job] = time
        self._machine.move(Queue.IDLE, job, Move.JOIN, step)
