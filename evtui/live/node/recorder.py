"""Runs a program on real Node, and turns what its recorder sends into chunks."""

import atexit
import json
import os
import re
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from struct import Struct
from tempfile import TemporaryDirectory
from threading import Condition, Thread
from typing import Any, BinaryIO

from evtui.errors import EXIT_LIMIT, EXIT_SIGNAL, Ending, Reason, cannot_run, fault
from evtui.launch import MILLION, Launch
from evtui.live.node.probing import Probing
from evtui.live.node.process import EXIT_REPORT, NEEDED, TOO_OLD, loading_of, start_node
from evtui.trace.feed import Feed
from evtui.trace.schema import TABLES, Chunk

CHUNK_EVERY_S = 0.02
MOST_ROWS = 2_000_000_000
"""Of one table. The recorder numbers them in 32 bits."""
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PARTS = [*TABLES, "text"]
_HEADER = Struct(f"<{len(_PARTS) + 1}i")


class LiveRecorder(Feed):
    """The program waits for the reader only once that is a quarter of the limit behind."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self._probing = launch, Probing(launch)
        self._parts = {name: bytearray() for name in _PARTS}
        self._changed = Condition()
        self._ending: Ending | None = None
        self._reason, self._runtime = Reason.FINISHED, ""
        self._received = dict.fromkeys(TABLES, 0)
        self._sources_sent = self._sites_sent = self._unrecorded_sent = 0
        self._is_closed = False
        self._exit_report, self._stderr_passed_on = "", 0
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
            self._changed.wait_for(lambda: self._ending or self._is_full(), CHUNK_EVERY_S)
            rows = {name: bytes(part) for name, part in self._parts.items()}
            for part in self._parts.values():
                part.clear()
            self._changed.notify_all()
            program = self._probing.program
            sources, sites = (
                program.sources[self._sources_sent :],
                program.sites[self._sites_sent :],
            )
            self._sources_sent += len(sources)
            self._sites_sent += len(sites)
            unrecorded = tuple(self._probing.unrecorded[self._unrecorded_sent :])
            self._unrecorded_sent += len(unrecorded)
            text = rows.pop("text")
            chunk = Chunk(sources, sites, rows, text, self._ending, runtime=self._runtime)
            chunk = chunk._replace(most_bytes=self.launch.limits.trace * MILLION)
            return chunk._replace(unrecorded=unrecorded, exit_report=self._exit_report)

    def _is_full(self) -> bool:
        return sum(map(len, self._parts.values())) > self.launch.limits.trace * MILLION / 4

    def wait(self) -> int:
        """The program's exit code."""
        self._pump.join()
        return _exit_code(self._node.wait())

    def send_signal(self, number: int) -> None:
        assert self.launch.live
        if self.launch.live.is_headless:
            self._node.send_signal(number)
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._node.pid, number)

    def close(self) -> None:
        """What a program leaves running is its own affair, outside the debugger."""
        atexit.unregister(self.close)
        was_closed, self._is_closed = self._is_closed, True
        if was_closed:  # Its number may be another process's by now.
            return
        self.send_signal(signal.SIGKILL)
        self._node.wait()
        self._folder.cleanup()

    def _listen(self, messages: BinaryIO, answers: BinaryIO) -> None:
        try:
            with suppress(BrokenPipeError), messages, answers:
                self._serve(messages, answers)
            status = self._node.wait()
            self._pass_on_stderr(is_nodes=True)
            self._end(self._how_it_ended(status))
        except Exception as error:
            self.send_signal(signal.SIGKILL)
            self._end(fault(error).ending)

    def _serve(self, messages: BinaryIO, answers: BinaryIO) -> None:
        probing, unprobing = self._probing, self._probing.unprobing
        services: dict[str, Callable[..., Any]] = {
            "begin": self._begin,
            "probe": probing.probe,
            "omit": probing.omit,
            "bypassed": probing.omit_bypassed,
            "spawned": probing.note_command,
            "preloaded": probing.omit_preloaded,
            "originalPlace": unprobing.place,
            "originalPlacesIn": unprobing.places_in,
            "assertionMessage": unprobing.assertion,
            "sourceText": probing.program.text_of,
            "crash": self._crash,
            "passOnStderr": self._pass_on_stderr,
            "exitCalled": self._exit_called,
        }
        probing.prepare_main()  # While Node starts.
        while question := self._take_rows(messages):
            name, *arguments = json.loads(question)
            answer = json.dumps(services[name](*arguments)).encode()
            answers.write(len(answer).to_bytes(4, "little") + answer)
            answers.flush()

    def _take_rows(self, messages: BinaryIO) -> bytes | None:
        """Up to the next question. A message that was cut off is dropped whole."""
        while len(header := messages.read(_HEADER.size)) == _HEADER.size:
            lengths = _HEADER.unpack(header)
            body = messages.read(sum(lengths))
            if len(body) < sum(lengths):
                break
            for (name, table), length in zip(TABLES.items(), lengths, strict=False):
                self._received[name] += length // table.row.size
            if max(self._received.values()) > MOST_ROWS:
                message = f"reached {MOST_ROWS:,} rows, which is as far as it can count"
                self._end(Ending(Reason.LIMIT, EXIT_LIMIT, message))
            with self._changed:
                start, was_empty = 0, not any(self._parts.values())
                for part, length in zip(self._parts.values(), lengths, strict=False):
                    if length and not self._ending:
                        part += body[start : start + length]
                    start += length
                if was_empty or self._is_full():  # Waking the reader for each message is slow.
                    self._changed.notify_all()
                while self._is_full() and not (self._ending or self._is_closed):
                    self._changed.wait(CHUNK_EVERY_S)
            if lengths[-1]:
                return body[start:]
        return None

    def _begin(self, version: str) -> dict[str, bool]:
        self._runtime = f"Node {version.removeprefix('v')}"
        return loading_of(version)

    def _exit_called(self) -> None:
        self._reason = Reason.EXIT_CALLED

    def _crash(self, is_rejection: bool) -> None:
        self._reason = Reason.UNHANDLED_REJECTION if is_rejection else Reason.UNCAUGHT

    def _said_in(self, name: str) -> bytes:
        with suppress(FileNotFoundError):  # `close` has removed it.
            return Path(self._folder.name, name).read_bytes()
        return b""

    def _pass_on_stderr(self, is_nodes: bool) -> None:
        """What has been diverted since the last call. The program's own is in the trace already."""
        assert self.launch.live
        new = self._said_in(EXIT_REPORT)[self._stderr_passed_on :]
        self._stderr_passed_on += len(new)
        report = new.decode(errors="replace")
        if is_nodes:
            report = self._probing.unprobing.exit_report(report)
            self._exit_report += _COLOUR.sub("", report)
        if report and self.launch.live.passes_through:
            with suppress(OSError):  # Node, too, would have gone without saying it.
                os.set_blocking(sys.stderr.fileno(), True)  # Node restores only what it still has.
                print(report, end="", file=sys.stderr, flush=True)

    def _how_it_ended(self, status: int) -> Ending:
        if status < 0:
            return Ending(Reason.SIGNAL, _exit_code(status), signal.Signals(-status).name)
        if self._runtime:
            return Ending(self._reason, status)
        assert self.launch.live
        if status == TOO_OLD:
            return cannot_run(f"{NEEDED}: this Node cannot tell which phase its loop is in").ending
        said = self._said_in("stderr").decode(errors="replace").strip()[-300:] or status
        return cannot_run(f"{self.launch.live.node} did not start the recorder: {said}").ending

    def _end(self, ending: Ending) -> None:
        with self._changed:
            self._ending = self._ending or ending
            self._changed.notify()


def _exit_code(status: int) -> int:
    return status if status >= 0 else EXIT_SIGNAL - status
