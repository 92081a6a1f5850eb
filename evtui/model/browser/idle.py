"""Idle periods, and the callbacks that wait for one."""

import math
from collections import OrderedDict

from evtui.model.browser.frames import Frames
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Move, Queue, Stage


class IdlePeriods:
    """The search for other orders overrides `begins` and `request`."""

    def __init__(self, machine: Machine, timing: Timing, frames: Frames) -> None:
        self._machine, self._timing, self._frames = machine, timing, frames
        self._thread = frames.thread
        self._callbacks: OrderedDict[int, float] = OrderedDict()
        """With the time of each request."""
        self._began = self._deadline = -math.inf
        self._emptied_at = -math.inf
        machine.handlers[Request.REQUEST_IDLE] = self.request

    @property
    def is_waiting(self) -> bool:
        return bool(self._callbacks)

    @property
    def oldest(self) -> int:
        return next(iter(self._callbacks))

    @property
    def is_paused(self) -> bool:
        """A period that ran out of callbacks goes on with the next, unless a frame has ended it."""
        return self._emptied_at >= self._frames.last_began

    @property
    def frames_leave_time(self) -> bool:
        asked_at = next(iter(self._callbacks.values()))
        return self.is_paused or self._frames.leaves_time_to_idle(asked_at)

    def can_run(self, next_task: float) -> bool:
        """Asked when no task is ready. A period begins if one can."""
        if not self._callbacks:
            return False
        now, frames, timing = self._machine.now, self._frames, self._timing
        if now >= self._deadline or now >= frames.last_began > self._began:
            next_frame = math.inf if self.is_paused else frames.ready_at
            length = min(timing.LONGEST_IDLE, next_task - now, next_frame - now)
            if not self.begins(self.frames_leave_time and length >= timing.SHORTEST_IDLE):
                return False
            self._began, self._deadline = now, now + max(length, timing.SHORTEST_IDLE)
            self._emptied_at = -math.inf
        return next(iter(self._callbacks.values())) <= self._began

    def begins(self, is_usual: bool) -> bool:
        """Whether a period begins now, given whether it usually would."""
        return is_usual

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
            self._deadline, self._emptied_at = -math.inf, machine.now

    def remove(self, job: int, how: Move, step: int) -> None:
        if self._callbacks.pop(job, None) is not None:
            self._machine.move(Queue.IDLE, job, how, step)

    def request(self, job: int, time: float, _delay: float, step: int) -> None:
        self._callbacks[job] = time
        self._machine.move(Queue.IDLE, job, Move.JOIN, step)
