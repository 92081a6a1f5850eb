"""Starts a worker, and reads the chunks that it sends."""

import os
import pickle
import re
import signal
from contextlib import suppress
from threading import Thread
from typing import Any

from evtui.errors import EXIT_SIGNAL, Ended, Reason, cannot_run, fault
from evtui.launch import Launch
from evtui.model import worker_process
from evtui.trace.feed import Feed
from evtui.trace.schema import Chunk

KILLED = -9
_V8_ABORT = re.compile(r"Fatal (?!Python).*")


class ModelRecorder(Feed):
    """The worker runs only as far ahead as its pipe holds, so not reading pauses it."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self._signal: signal.Signals | None = None
        self._was_killed = False
        self._worker = worker_process.claim()
        self._complaints = b""
        self._listening = Thread(target=self._hear_complaints, daemon=True)
        self._listening.start()
        # A long source fills the pipe, and the worker reads it only once it has started.
        self._launching = Thread(target=self._send, args=[launch], daemon=True)
        self._launching.start()

    def _hear_complaints(self) -> None:
        assert self._worker.stderr
        while said := os.read(self._worker.stderr.fileno(), 2**16):
            self._complaints += said

    def tell(self, message: object) -> None:
        self._launching.join()
        self._send(message)

    def _send(self, message: object) -> None:
        assert self._worker.stdin
        with suppress(OSError):  # Reading will say why it has gone.
            unsent = memoryview(pickle.dumps(message))
            while unsent:
                unsent = unsent[os.write(self._worker.stdin.fileno(), unsent) :]

    def hear(self) -> Any:
        """The last message is always a chunk with an ending."""
        assert self._worker.stdout
        try:
            return pickle.load(self._worker.stdout)
        except (EOFError, pickle.UnpicklingError):
            return Chunk([], [], {}, b"", self._cause_of_death().ending)

    def read(self) -> Chunk:
        chunk: Chunk = self.hear()
        return chunk

    def _cause_of_death(self) -> Ended:
        status = self._worker.wait()
        if self._signal:
            return Ended(Reason.SIGNAL, EXIT_SIGNAL + self._signal, self._signal.name)
        self._listening.join()
        said = self._complaints.decode(errors="replace")
        name, abort = self.launch.source.name, _V8_ABORT.search(said)
        if abort and "out of memory" in abort[0]:
            return cannot_run(f"{name}: the program's objects outgrew the 4 GB that V8 can hold")
        if abort or self._was_killed or status == KILLED:
            cause = abort[0] if abort else "it was killed"
            return cannot_run(f"{name}: the JavaScript engine stopped: {cause}")
        return fault(f"The worker ended with status {status}.\n\n{said}")

    def send_signal(self, number: int) -> None:
        """The run ends there, and what has been recorded can still be read."""
        self._signal = signal.Signals(number)
        self.kill()

    def kill(self) -> None:
        self._was_killed = True
        self._worker.kill()

    def close(self) -> None:
        self.kill()
        self._worker.wait()
