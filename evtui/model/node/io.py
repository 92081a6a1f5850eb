"""What the pending, poll and close phases deliver, and the handles that keep the loop alive."""

import math
from collections import OrderedDict, deque
from collections.abc import Callable
from typing import Any

from evtui.model.node.pool import ThreadPool
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Move, Queue

WAKE_UP_SIGNAL = 0
"""The pool and the message ports share one descriptor. Sockets are numbered from 1."""
MESSAGES_IN_ONE_GO = 1000

Run = Callable[[int], None]


class Io:
    def __init__(self, machine: Machine, pool: ThreadPool) -> None:
        self._machine, self._pool = machine, pool
        self._ready: dict[int, tuple[float, int]] = {}
        """For each socket's job, when it became ready, and the socket."""
        self._messages: dict[int, OrderedDict[int, float]] = {}
        self._batch: deque[int] = deque()
        self._polled_last: dict[int, int] = {}
        self.pending: list[int] = []
        self.closing: list[int] = []
        self._handles: dict[int, bool] = {}
        self._referenced = 0
        machine.services["submit"] = self._submit
        machine.handlers |= {
            Request.QUEUE_SOCKET: self._queue_socket,
            Request.QUEUE_SOCKET_NOW: self._queue_socket_now,
            Request.QUEUE_MESSAGE: self._queue_message,
            Request.QUEUE_PENDING: self._queue_pending,
            Request.QUEUE_CLOSE: self._queue_close,
            Request.OPEN_HANDLE: self._open_handle,
            Request.NOTE_FILE: lambda job, _t, _d, step: machine.move(
                Queue.FILES, job, Move.JOIN, step
            ),
        }

    @property
    def is_active(self) -> bool:
        """Whether poll has something to wait for."""
        return self._referenced > 0 or self._pool.is_busy

    @property
    def has_ready(self) -> bool:
        return bool(self._ready or self._messages)

    @property
    def ready_since(self) -> list[float]:
        """Of the sockets whose place in the next batch goes by time."""
        return [time for time, socket in self._ready.values() if socket not in self._polled_last]

    @property
    def next_ready(self) -> float:
        if self._ready or self._messages:
            return -math.inf
        finish = self._pool.next_finish
        return math.inf if finish is None else finish

    def deliver(self, run: Run) -> None:
        """One batch. What becomes ready meanwhile waits for the next poll."""
        ready, finish = dict(self._ready), self._pool.signalled_at()
        signals = [] if finish is None else [finish]
        signals += [next(iter(waiting.values())) for waiting in self._messages.values()]
        if signals:
            ready[-1] = (min(signals), WAKE_UP_SIGNAL)
        # Linux keeps a socket's place in line if the last poll reported it too.
        places = self._polled_last
        order = sorted(ready, key=lambda job: (places.get(ready[job][1], math.inf), ready[job][0]))
        self._polled_last = {ready[job][1]: place for place, job in enumerate(order) if job >= 0}
        self._batch = deque(order)
        while self._batch:
            job = self._batch.popleft()
            if job < 0:
                self._deliver_signalled(run)
            elif self._ready.pop(job, None):
                self._run(Queue.POLL, job, run)

    def skip_poll(self) -> None:
        self._polled_last = {}

    def _deliver_signalled(self, run: Run) -> None:
        for job in self._pool.take_finished():
            self._run(Queue.POLL, job, run)
        port = 0
        while port := min((later for later in self._messages if later > port), default=0):
            for _ in range(max(len(self._messages[port]), MESSAGES_IN_ONE_GO)):
                if port not in self._messages:
                    break
                job = next(iter(self._messages[port]))
                self._forget_message(port, job)
                self._run(Queue.POLL, job, run)

    def run_pending(self, run: Run) -> None:
        batch, self.pending = self.pending, []
        for job in batch:
            self._run(Queue.PENDING, job, run)

    def run_closing(self, run: Run) -> None:
        batch, self.closing = self.closing, []
        for job in reversed(batch):
            self._run(Queue.CLOSE, job, run)

    def _run(self, queue: Queue, job: int, run: Run) -> None:
        self._machine.move(queue, job, Move.RUN, self._machine.next_step)
        run(job)

    def clear(self, job: int, step: int) -> None:
        move = self._machine.move
        if job in self._handles:
            self._referenced -= self._handles.pop(job)
            move(Queue.HANDLES, job, Move.TRANSFER, step)
        elif self._ready.pop(job, None):
            move(Queue.POLL, job, Move.CANCEL, step)
        for port in [port for port, waiting in self._messages.items() if job in waiting]:
            self._forget_message(port, job)
            move(Queue.POLL, job, Move.CANCEL, step)

    def reference(self, job: int, is_referenced: bool, step: int) -> None:
        if self._handles.get(job, is_referenced) != is_referenced:
            self._handles[job] = is_referenced
            self._referenced += 1 if is_referenced else -1
            self._machine.move(Queue.HANDLES, job, Move.REF if is_referenced else Move.UNREF, step)

    def _forget_message(self, port: int, job: int) -> None:
        del self._messages[port][job]
        if not self._messages[port]:
            del self._messages[port]

    def _submit(self, job: int, name: str, arguments: list[Any], threads: int | None) -> None:
        start, finish = self._pool.submit(job, name, arguments, threads)
        self._machine.move(Queue.POLL, job, Move.JOIN, self._machine.next_step, finish, start)

    def _queue_socket(self, job: int, time: float, socket: float, step: int) -> None:
        self._ready[job] = (time, int(socket))
        self._machine.move(Queue.POLL, job, Move.JOIN, step, time)

    def _queue_socket_now(self, job: int, time: float, socket: float, step: int) -> None:
        """libuv reads again at once if a read filled its buffer."""
        self._queue_socket(job, time, socket, step)
        self._batch.appendleft(job)

    def _queue_message(self, job: int, time: float, port: float, step: int) -> None:
        self._messages.setdefault(int(port), OrderedDict())[job] = time
        self._machine.move(Queue.POLL, job, Move.JOIN, step, time)

    def _queue_pending(self, job: int, _time: float, _delay: float, step: int) -> None:
        self.pending.append(job)
        self._machine.move(Queue.PENDING, job, Move.JOIN, step)

    def _queue_close(self, job: int, _time: float, _delay: float, step: int) -> None:
        self.closing.append(job)
        self._machine.move(Queue.CLOSE, job, Move.JOIN, step)

    def _open_handle(self, job: int, _time: float, _delay: float, step: int) -> None:
        self._handles[job] = True
        self._referenced += 1
        self._machine.move(Queue.HANDLES, job, Move.JOIN, step)
