"""Runs a program on real Node, and turns what its recorder sends into chunks."""

import atexit
import json
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from struct import Struct
from tempfile import TemporaryDirectory
from threading import Condition, Thread
from typing import Any, BinaryIO

from evtui.feed import Feed
from evtui.launch import MILLION, Launch
from evtui.live.node import OLDEST_NODE, TOO_OLD, start_node
from evtui.live.probing import Probing
from evtui.trace.events import EXIT_SIGNAL, TABLES, Chunk, Ending, Reason, cannot_run

CHUNK_EVERY_S = 0.02
_PARTS = [*TABLES, "text"]
_HEADER = Struct(f"<{len(_PARTS) + 1}i")


class LiveRecorder(Feed):
    """The program never waits for the reader. Past the limit it goes on unrecorded."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self._probing = launch, Probing(launch)
        self._parts = {name: bytearray() for name in _PARTS}
        self._changed = Condition()
        self._ending: Ending | None = None
        self._reason, self._runtime, self._size = Reason.FINISHED, "", 0
        self._sources_sent = self._sites_sent = 0
        self._is_closed = False
        self._folder = TemporaryDirectory(prefix="evtui-")
        (ours, to_us), (from_us, answers) = os.pipe(), os.pipe()
        pipes = os.fdopen(ours, "rb"), os.fdopen(answers, "wb")
        try:
            runtime, folder = self._probing.program.runtime, Path(self._folder.name)
            self._node = start_node(launch, runtime, _PARTS, (to_us, from_us), folder)
        finally:
            os.close(to_us)
            os.close(from_us)
        self._pump = Thread(target=self._listen, args=pipes, daemon=True)
        self._pump.start()
        atexit.register(self.close)

    def read(self) -> Chunk:
        with self._changed:
            self._changed.wait_for(lambda: self._ending or any(self._parts.values()))
            self._changed.wait_for(lambda: self._ending, CHUNK_EVERY_S)
            rows = {name: bytes(part) for name, part in self._parts.items()}
            for part in self._parts.values():
                part.clear()
            program = self._probing.program
            sources, sites = (
                program.sources[self._sources_sent :],
                program.sites[self._sites_sent :],
            )
            self._sources_sent += len(sources)
            self._sites_sent += len(sites)
            text = rows.pop("text")
            return Chunk(sources, sites, rows, text, self._ending, runtime=self._runtime)

    def wait(self) -> int:
        """The program's exit code."""
        self._pump.join()
        status = self._node.wait()
        return status if status >= 0 else EXIT_SIGNAL - status

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._node.pid, number)

    def close(self) -> None:
        """What a program that has ended leaves running is its own affair, outside the debugger."""
        assert self.launch.live
        atexit.unregister(self.close)
        was_closed, self._is_closed = self._is_closed, True
        if was_closed:  # Its number may be another process's by now.
            return
        if self._node.poll() is None or not self.launch.live.has_input:
            self.send_signal(signal.SIGKILL)
        self._node.wait()
        self._folder.cleanup()

    def _listen(self, messages: BinaryIO, answers: BinaryIO) -> None:
        probing = self._probing
        services: dict[str, Callable[..., Any]] = {
            "begin": self._begin,
            "probe": probing.probe,
            "unprobeFrames": probing.unprobe_frames,
            "sourceText": probing.program.text_of,
            "crash": self._crash,
            "exitCalled": self._exit_called,
        }
        try:
            probing.probe(self.launch.path, self.launch.source.text)  # While Node starts.
            with messages, answers, suppress(BrokenPipeError):
                while question := self._take_rows(messages):
                    name, *arguments = json.loads(question)
                    answer = json.dumps(services[name](*arguments)).encode()
                    answers.write(len(answer).to_bytes(4, "little") + answer)
                    answers.flush()
        finally:
            self._end(self._how_it_ended())

    def _take_rows(self, messages: BinaryIO) -> bytes | None:
        """Up to the next question. A message that was cut off is dropped whole."""
        limits = self.launch.limits
        while len(header := messages.read(_HEADER.size)) == _HEADER.size:
            lengths = _HEADER.unpack(header)
            body = messages.read(sum(lengths))
            if len(body) < sum(lengths):
                break
            self._size, start = self._size + len(body) - lengths[-1], 0
            if self._size > limits.trace * MILLION:
                self._end(limits.reached("trace").ending)
            with self._changed:
                for part, length in zip(self._parts.values(), lengths, strict=False):
                    if length and not self._ending:
                        part += body[start : start + length]
                    start += length
                self._changed.notify()
            if lengths[-1]:
                return body[start:]
        return None

    def _begin(self, version: str) -> None:
        self._runtime = f"Node {version.removeprefix('v')}"

    def _exit_called(self) -> None:
        self._reason = Reason.EXIT_CALLED

    def _crash(self, is_rejection: bool, report: str, site: int) -> str:
        self._reason = Reason.UNHANDLED_REJECTION if is_rejection else Reason.UNCAUGHT
        return self._probing.crash_excerpt(report, site)

    def _how_it_ended(self) -> Ending:
        status = self._node.wait()
        if status < 0:
            return Ending(Reason.SIGNAL, EXIT_SIGNAL - status, signal.Signals(-status).name)
        if self._runtime:
            return Ending(self._reason, status)
        assert self.launch.live
        if status == TOO_OLD:
            return cannot_run(f"--live needs Node {OLDEST_NODE} or later, and this is older").ending
        said = ""
        with suppress(OSError):
            said = Path(self._folder.name, "stderr").read_text(errors="replace").strip()[-300:]
        return cannot_run(
            f"{self.launch.live.node} did not start the recorder: {said or status}"
        ).ending

    def _end(self, ending: Ending) -> None:
        with self._changed:
            self._ending = self._ending or ending
            self._changed.notify()
