"""Turns what one process or worker sends into chunks, and answers its questions."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from struct import Struct
from threading import Condition, Thread
from typing import Any, BinaryIO

from evtui.errors import EXIT_LIMIT, Ending, Reason, exit_code_of, fault
from evtui.launch import MILLION, Launch
from evtui.live.node.lobby import Caller
from evtui.live.node.probing import Probing
from evtui.live.node.process import loading_of
from evtui.text import plain_text
from evtui.trace.feed import Feed
from evtui.trace.schema import TABLES, WORKER, Chunk

CHUNK_EVERY_S = 0.02
PARTS = [*TABLES, "text"]
MOST_ROWS = 2_000_000_000
"""Of one table. The recorder numbers them in 32 bits."""
_HEADER = Struct(f"<{len(PARTS) + 1}i")


class LiveRecorder(Feed):
    """The program waits for the reader only once that is a quarter of the limit behind."""

    def __init__(
        self,
        launch: Launch,
        caller: Caller,
        probing: Probing,
        status: Callable[[], int] | None,
        last_signal: Callable[[], signal.Signals | None],
    ) -> None:
        """Only the command's own process has a status to wait for."""
        self.launch, self._caller, self._probing = launch, caller, probing
        self._status, self._last_signal = status, last_signal
        self.is_the_command = status is not None
        self.on_fault: Callable[[LiveRecorder], None] = lambda _: None
        self._parts = {name: bytearray() for name in PARTS}
        self._changed = Condition()
        self._ending: Ending | None = None
        self._reason, self._runtime = Reason.FINISHED, ""
        self._received = dict.fromkeys(TABLES, 0)
        self._exit_code: int | None = None
        self.is_read = False
        """Until it has run one of the user's files, nothing takes its rows."""
        self._sources_sent = self._sites_sent = self._unrecorded_sent = 0
        self._clock_offset = 0.0
        """From our clock to the trace's, as of the latest step."""
        self._end_time: float | None = None
        self._exit_report, self._stderr_passed_on = "", 0
        self._pump = Thread(target=self._listen, daemon=True)

    def start(self) -> None:
        self._pump.start()

    def join(self, seconds: float | None) -> None:
        with suppress(RuntimeError):  # It may not have started.
            self._pump.join(seconds)

    def read(self) -> Chunk:
        with self._changed:
            self._changed.wait_for(lambda: self._ending or any(self._parts.values()))
            self._changed.wait_for(lambda: self._ending or self._is_full(), CHUNK_EVERY_S)
            rows = {name: bytes(part) for name, part in self._parts.items()}
            for part in self._parts.values():
                part.clear()
            self._changed.notify_all()
            sites = self._probing.sites[self._sites_sent :]  # First, so that their sources exist.
            sources = self._probing.sources[self._sources_sent :]
            self._sources_sent += len(sources)
            self._sites_sent += len(sites)
            unrecorded = tuple(self._probing.unrecorded[self._unrecorded_sent :])
            self._unrecorded_sent += len(unrecorded)
            text = rows.pop("text")
            return Chunk(
                *(sources, sites, rows, text, self._ending, self._end_time),
                runtime=self._runtime,
                unrecorded=unrecorded,
                exit_report=self._exit_report,
                most_bytes=self.launch.limits.trace * MILLION,
            )

    def _is_full(self) -> bool:
        return sum(map(len, self._parts.values())) > self.launch.limits.trace * MILLION / 4

    def _listen(self) -> None:
        try:
            self._probing.prepare_main()
            with suppress(BrokenPipeError, FileNotFoundError):
                messages, answers = self._caller.open()
                with messages, answers:
                    self._serve(messages, answers)
            ending = self._how_it_ended()
            self._pass_on_stderr(is_nodes=True)
            self.end(ending)
        except Exception as error:
            self.end(fault(error).ending)
            self.on_fault(self)

    def _serve(self, messages: BinaryIO, answers: BinaryIO) -> None:
        probing, unprobing = self._probing, self._probing.unprobing
        services: dict[str, Callable[..., Any]] = {
            "begin": self._begin,
            "probe": probing.probe,
            "omit": probing.omit,
            "originalPlace": unprobing.place,
            "originalPlacesIn": unprobing.places_in,
            "assertionMessage": unprobing.assertion,
            "sourceText": probing.program.text_of,
            "crash": self._crash,
            "passOnStderr": self._pass_on_stderr,
            "exitCalled": self._exit_called,
            "exited": self._exited,
        }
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
                self.end(Ending(Reason.LIMIT, EXIT_LIMIT, message))
            with self._changed:
                start, was_empty = 0, not any(self._parts.values())
                for part, length in zip(self._parts.values(), lengths, strict=False):
                    if length and not self._ending:
                        part += body[start : start + length]
                    start += length
                if steps := self._parts["steps"]:
                    self._note_clock(steps)
                if was_empty or self._is_full():  # Waking the reader for each message is slow.
                    self._changed.notify_all()
                if self._is_full() and not self.is_read:
                    message = "had reached its limit before any of your files was loaded"
                    self.end(Ending(Reason.LIMIT, EXIT_LIMIT, message))
                while self._is_full() and not self._ending:
                    self._changed.wait(CHUNK_EVERY_S)
            if lengths[-1]:
                return body[start:]
        return None

    def _note_clock(self, steps: bytearray) -> None:
        row = TABLES["steps"].row
        latest = row.unpack_from(steps, len(steps) - row.size)[0]
        self._clock_offset = latest - 1000 * time.monotonic()

    def _begin(self, version: str, main: str) -> dict[str, bool]:
        self._runtime = f"Node {version.removeprefix('v')}"
        self._runtime += WORKER if self._caller.is_worker else ""
        self._probing.note_main(main)
        return loading_of(version)

    def _exited(self, code: int) -> None:
        self._exit_code = code & 0xFF

    def _exit_called(self) -> None:
        self._reason = Reason.EXIT_CALLED

    def _crash(self, is_rejection: bool, unseen_report: str) -> None:
        self._reason = Reason.UNHANDLED_REJECTION if is_rejection else Reason.UNCAUGHT
        self._exit_report += unseen_report

    def _pass_on_stderr(self, is_nodes: bool) -> None:
        """What has been diverted since the last call. The program's own is in the trace already."""
        assert self.launch.live
        new = b""
        with suppress(FileNotFoundError):
            new = self._caller.path.with_suffix(".stderr").read_bytes()[self._stderr_passed_on :]
        self._stderr_passed_on += len(new)
        report = new.decode(errors="replace")
        if is_nodes:
            report = self._probing.unprobing.exit_report(report)
            self._exit_report += plain_text(report)
        if report and self.launch.live.passes_through:
            with suppress(OSError):  # Node, too, would have gone without saying it.
                os.set_blocking(sys.stderr.fileno(), True)  # Node restores only what it still has.
                print(report, end="", file=sys.stderr, flush=True)

    def _how_it_ended(self) -> Ending:
        status = self._status() if self._status else self._exit_code
        if status is None and (number := self._last_signal()):
            status = -number
        if status is None:
            return Ending(Reason.KILLED, 0)
        if status < 0:
            return Ending(Reason.SIGNAL, exit_code_of(status), signal.Signals(-status).name)
        return Ending(self._reason, status)

    def end(self, ending: Ending) -> None:
        with self._changed:
            if not self._ending and ending.reason is Reason.SIGNAL:
                self._end_time = 1000 * time.monotonic() + self._clock_offset
            self._ending = self._ending or ending
            self._changed.notify_all()
