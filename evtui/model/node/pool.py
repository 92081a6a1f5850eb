"""libuv's thread pool: a few threads, and a queue for them."""

import heapq
from collections.abc import Iterator
from typing import Any

from evtui.model.node.system.calls import Calls, milliseconds
from evtui.model.node.system.disk import Disk
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine

MOST_THREADS = 1024


class ThreadPool:
    """The search for other orders overrides its public methods."""

    def __init__(self, machine: Machine, timing: Timing) -> None:
        self._machine, self._timing = machine, timing
        self.disk = Disk(lambda: timing.EPOCH + machine.now)
        self._calls = Calls(self.disk, machine.note_random)
        self._free_at: list[float] = []
        self._last_start = 0.0
        self._unfinished: list[tuple[float, int, str, list[Any]]] = []
        self._results: dict[int, object] = {}
        self._finished: list[tuple[float, int]] = []
        """Jobs that are done and that poll has not delivered, each with its time."""
        machine.services["perform"] = self.perform
        machine.services["changedFiles"] = self.disk.changes
        machine.services["poolResult"] = self._results.pop

    @property
    def is_busy(self) -> bool:
        return bool(self._unfinished or self._finished)

    @property
    def next_finish(self) -> float | None:
        first = self._finished or self._unfinished
        return first[0][0] if first else None

    def submit(
        self, job: int, name: str, arguments: list[Any], threads: int | None
    ) -> tuple[float, float]:
        """When the work will start and finish. The first job fixes the number of threads."""
        machine = self._machine
        if not self._free_at:
            machine.threads = max(1, min(threads or machine.threads, MOST_THREADS))
            self._free_at = [machine.now] * machine.threads
            self._last_start = machine.now + self._timing.pool_start
        start = max(machine.now, self._free_at[0])
        # Threads take jobs in order, however long each takes to wake.
        self._last_start = max(self._last_start, start + self._timing.THREAD_WAKE_UP)
        finish = self._last_start + milliseconds(name, arguments)
        heapq.heapreplace(self._free_at, finish)
        heapq.heappush(self._unfinished, (finish, job, name, arguments))
        machine.now += self._timing.POOL_REQUEST
        return start, finish

    def signalled_at(self) -> float | None:
        """When the first job that poll would now find was done."""
        self._catch_up()
        return self._finished[0][0] if self._finished else None

    def take_finished(self) -> Iterator[int]:
        self._catch_up()
        finished, self._finished = self._finished, []
        return (job for _, job in finished)

    def take(self, job: int) -> None:
        """Out of turn. Its work is done now, if it has not been."""
        self._finished = [each for each in self._finished if each[1] != job]
        for entry in [each for each in self._unfinished if each[1] == job]:
            self._unfinished.remove(entry)
            heapq.heapify(self._unfinished)
            self._results[job] = self._calls.perform(*entry[2:])

    def _catch_up(self) -> None:
        """Work has its effect when it finishes, whether or not the loop has noticed."""
        while self._unfinished and self._unfinished[0][0] <= self._machine.now:
            finish, job, name, arguments = heapq.heappop(self._unfinished)
            self._results[job] = self._calls.perform(name, arguments)
            self._finished.append((finish, job))

    def perform(self, name: str, arguments: list[Any]) -> object:
        """The same work on the main thread, which it blocks."""
        self._catch_up()
        self._machine.now += milliseconds(name, arguments)
        return self._calls.perform(name, arguments)
