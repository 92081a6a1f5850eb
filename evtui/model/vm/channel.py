"""Passes control between the event loop, in Python, and the runtime, in V8.

One `eval` takes about 75 µs, too long to spend on every callback, so the runtime stays inside a
single long one. From there it calls back into Python, on V8's own thread, where the loop is a
greenlet that is switched to and from. Neither side ever waits for another thread, so one core does
as well as two. `model/js/channel.js` is the other half.
"""

import ctypes
import json
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from evtui.errors import cannot_run
from evtui.runtime.memory import MAILBOX_BYTES, Memory
from evtui.runtime.protocol import Signal, Slot

LOOK_EVERY_S = 0.05
T = TypeVar("T")

_TURN, _SIGNAL, _ARGUMENT = int(Slot.TURN), int(Slot.SIGNAL), int(Slot.ARGUMENT)


class Channel:
    def __init__(self, memory: Memory) -> None:
        self._cells, self._mailbox = memory.cells, memory.mailbox
        self._pythons_turn = Lock()
        """Held by the loop while it runs, or by the thread that looks in while JavaScript does."""
        self._start: Callable[[], None] = lambda: None
        self._loop: greenlet | None = None
        self._is_over = False
        self.is_javascript_running = False
        """Beside the thread that asks."""
        self.turns = 0
        self.javascript_seconds = self._resumed_at = 0.0
        """The processor time of its turns."""

    def drive(
        self, loop: Callable[[], T], start_runtime: Callable[[], None], look_in: Callable[[], None]
    ) -> T:
        """Runs the loop to its end. `look_in` is called during long callbacks, and may raise."""
        outcomes = SimpleQueue[T | BaseException]()

        def start() -> None:
            try:
                result = loop()
                self._give(Signal.LEAVE)
                outcomes.put(result)
            except BaseException as error:
                outcomes.put(error)

        self._start = start
        start_runtime()
        while True:
            try:
                outcome = outcomes.get(timeout=LOOK_EVERY_S)
            except Empty:
                self._look_in(look_in)
                continue
            if isinstance(outcome, BaseException):
                raise outcome
            return outcome

    def _look_in(self, look_in: Callable[[], None]) -> None:
        """If it raises, the loop never goes on, and JavaScript is left running."""
        if not self._pythons_turn.acquire(blocking=False):
            return
        try:
            if not self._is_over:
                self._is_over = self.is_javascript_running = True
                look_in()
                self._is_over = self.is_javascript_running = False
        finally:
            self._pythons_turn.release()

    def take_turn(self) -> None:
        """What JavaScript calls. If it is not given its turn back, it waits to be closed."""
        paused_at = time.thread_time()
        with self._pythons_turn:
            if self._is_over:
                return
            if self._loop is None:
                # Python would otherwise forget this thread, and its greenlets, after each call.
                self._thread_state = ctypes.pythonapi.PyGILState_Ensure()
                self._javascript, self._loop = getcurrent(), greenlet(self._start)
            self.javascript_seconds += paused_at - self._resumed_at
            self._loop.switch()
            if self._loop.dead:
                self._is_over = True
                ctypes.pythonapi.PyGILState_Release(self._thread_state)
        self._resumed_at = time.thread_time()

    def _give(self, signal: int) -> None:
        self._cells[_SIGNAL], self._cells[_TURN] = signal, 1

    def exchange(self, signal: int, argument: int = 0) -> int:
        """Gives JavaScript a turn, and returns the signal with which it ends that."""
        cells = self._cells
        cells[_SIGNAL] = signal
        cells[_ARGUMENT] = argument
        cells[_TURN] = 1
        self.turns += 1
        self._javascript.switch()
        return cells[_SIGNAL]

    def read(self) -> Any:
        length = 2 * self._cells[Slot.MESSAGE_LENGTH]
        return json.loads(str(self._mailbox[:length], "utf-16-le"))

    def write(self, message: object) -> None:
        encoded = json.dumps(message).encode("utf-16-le")
        if len(encoded) > MAILBOX_BYTES:
            raise cannot_run("a value is too large to hand to the JavaScript engine")
        self._mailbox[: len(encoded)] = encoded
        self._cells[Slot.MESSAGE_LENGTH] = len(encoded) // 2
