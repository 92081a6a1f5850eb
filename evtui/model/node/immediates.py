"""Node's immediates."""

from collections import deque
from collections.abc import Callable

from evtui.errors import endless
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

    def run_waiting(self, on_error: Callable[[], None], drain: Callable[[], bool]) -> None:
        """Run those that are here now. Any that they add wait for the next iteration."""
        machine, batch = self._machine, deque(self.waiting)
        while batch:
            job = batch.popleft()
            if job not in self.waiting:
                continue
            self._remove(job, Move.RUN, machine.next_step)
            has_returned = machine.run(job)
            following = next((later for later in batch if later in self.waiting), None)
            if not has_returned:
                on_error()
                if following is None:  # Node starts again to finish the batch, and finds the next.
                    batch = deque(self.waiting)
                else:
                    self._resume_at(following)
            elif self._host.drains_between_callbacks and following is not None and not drain():
                self._resume_at(following)
        drain()

    def _resume_at(self, job: int) -> None:
        """After an error Node goes on from this one, and fails again each time if it has gone."""
        if job not in self.waiting and self._host.drains_between_callbacks:
            raise endless("loop for ever, as the immediate after an uncaught error was cleared")

    def _remove(self, job: int, move: Move, step: int) -> None:
        self.referenced -= self.waiting.pop(job)
        self._machine.move(Queue.IMMEDIATES, job, move, step)
