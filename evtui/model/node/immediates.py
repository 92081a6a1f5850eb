"""Node's immediates."""

from collections import deque
from collections.abc import Callable

from evtui.hosts import Host
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Move, Queue


class Immediates:
    def __init__(self, machine: Machine, host: Host) -> None:
        self._host = host
        self._machine = machine
        self.waiting: dict[int, bool] = {}
        """Whether each is referenced, by job, oldest first."""
        self.referenced = 0
        machine.handlers[Request.SET_IMMEDIATE] = lambda job, _t, _d, step: self.add(job, step)

    def add(self, job: int, step: int) -> None:
        self.waiting[job] = True
        self.referenced += 1
        self._machine.move(Queue.IMMEDIATES, job, Move.JOIN, step)

    def clear(self, job: int, step: int) -> None:
        if job in self.waiting:
            self._remove(job, Move.CANCEL, step)

    def reference(self, job: int, is_referenced: bool, step: int) -> None:
        if self.waiting.get(job, is_referenced) != is_referenced:
            self.waiting[job] = is_referenced
            self.referenced += 1 if is_referenced else -1
            move = Move.REF if is_referenced else Move.UNREF
            self._machine.move(Queue.IMMEDIATES, job, move, step)

    def run_waiting(self, on_error: Callable[[], None], drain: Callable[[], None]) -> None:
        """Run those that are here now. Any that they add wait for the next iteration."""
        machine, batch = self._machine, deque(self.waiting)
        while batch:
            job = batch.popleft()
            if job not in self.waiting:
                continue
            self._remove(job, Move.RUN, machine.next_step)
            has_returned = machine.run(job)
            was_last = not any(later in self.waiting for later in batch)
            if not has_returned:
                on_error()
                if was_last:  # Node starts again to finish the batch, and finds the next instead.
                    batch = deque(self.waiting)
            elif self._host.drains_between_callbacks and not was_last:
                drain()
        drain()

    def _remove(self, job: int, move: Move, step: int) -> None:
        self.referenced -= self.waiting.pop(job)
        self._machine.move(Queue.IMMEDIATES, job, move, step)
