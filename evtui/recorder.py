"""Starts a worker, and reads the chunks that it sends."""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from threading import Thread
from typing import Any

from evtui.feed import Feed
from evtui.launch import Launch
from evtui.trace.events import Chunk, cannot_run


class Recorder(Feed):
    """The worker runs only as far ahead as its pipe holds, so not reading pauses it."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 (closed by close)
        self._worker = subprocess.Popen(
            # -P keeps Python files beside the program from being imported.
            [sys.executable, "-P", "-m", "evtui.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
        )
        # A long source fills the pipe, and the worker reads it only once it has started.
        self._launching = Thread(target=self._send, args=[launch], daemon=True)
        self._launching.start()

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
            return Chunk([], [], {}, b"", cannot_run(self._cause_of_death()).ending)

    def read(self) -> Chunk:
        chunk: Chunk = self.hear()
        return chunk

    def _cause_of_death(self) -> str:
        status = self._worker.wait()
        self._complaints.seek(0)
        said = self._complaints.read().decode(errors="replace").splitlines()
        lines = [line for raw in said if (line := raw.strip("# "))]
        # V8 explains an abort on its first line of this kind, and Python an error on its last.
        fatal = [line for line in lines if line.startswith("Fatal")]
        cause = (fatal or lines[-1:] or [f"status {status}"])[0]
        return f"{self.launch.source.name}: the JavaScript engine stopped: {cause}"

    def kill(self) -> None:
        self._worker.kill()

    def close(self) -> None:
        self.kill()
        self._worker.wait()


def start_recording(launch: Launch) -> Feed:
    if launch.live is None:
        return Recorder(launch)
    from evtui.live.recorder import LiveRecorder

    return LiveRecorder(launch)
