"""Passes control between Python and the V8 thread.

One `eval` takes about 75 µs, too long to spend on every callback, and JavaScript cannot call
Python from inside one. So the runtime stays in a single long `eval`, and the two sides take
turns through shared memory. Python cannot wake a thread that sleeps in `Atomics.wait`, so each
side spins briefly and then polls. `model/js/channel.js` is the other half.
"""

import json
import threading
import time
from collections.abc import Callable
from typing import Any

from evtui.errors import cannot_run
from evtui.runtime.memory import MAILBOX_BYTES, Memory
from evtui.runtime.protocol import Slot

SPINS = range(1500)
SHORTEST_NAP_S = 0.00002
LONGEST_NAP_S = 0.002

_TURN, _SIGNAL, _ARGUMENT = int(Slot.TURN), int(Slot.SIGNAL), int(Slot.ARGUMENT)


class Channel:
    def __init__(self, memory: Memory, while_waiting: Callable[[float], None]) -> None:
        self._cells = memory.cells
        self._mailbox = memory.mailbox
        self._while_waiting = while_waiting
        # Releasing a lock and taking it again keeps an ARM core from reordering our accesses.
        self._fence = threading.Lock()
        self._fence.acquire()

    def give(self, signal: int, argument: int = 0) -> None:
        cells, fence = self._cells, self._fence
        cells[_SIGNAL] = signal
        cells[_ARGUMENT] = argument
        fence.release()
        fence.acquire()
        cells[_TURN] = 1

    def take(self) -> int:
        """Wait for JavaScript to end its turn, and return its signal."""
        cells, fence = self._cells, self._fence
        for _ in SPINS:
            if not cells[_TURN]:
                break
        nap = SHORTEST_NAP_S
        while cells[_TURN]:
            time.sleep(nap)
            self._while_waiting(nap)
            nap = min(nap * 1.25, LONGEST_NAP_S)
        fence.release()
        fence.acquire()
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
