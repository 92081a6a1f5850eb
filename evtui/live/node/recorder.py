"""Listens to one process or worker, and answers its questions."""

import json
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any, BinaryIO

from evtui.errors import Ending, Reason, exit_code_of, fault
from evtui.launch import Launch
from evtui.live.inbox import HEADER, Inbox, split
from evtui.live.node.lobby import Caller
from evtui.live.node.process import loading_of
from evtui.live.probing import Probing
from evtui.text import plain_text
from evtui.trace.schema import TABLES, WORKER


class LiveRecorder(Inbox):
    def __init__(
        self,
        launch: Launch,
        caller: Caller,
        probing: Probing,
        status: Callable[[], int] | None,
        last_signal: Callable[[], signal.Signals | None],
    ) -> None:
        """Only the command's own process has a status to wait for."""
        super().__init__(launch, probing, keeps_only_the_end=True)
        self.caller, self._status, self._last_signal = caller, status, last_signal
        self.is_the_command = status is not None
        self.on_fault: Callable[[LiveRecorder], None] = lambda _: None
        self.reads_program = False
        """Whether its Node takes the program from standard input."""
        self._reason = Reason.FINISHED
        self._exit_code: int | None = None
        self._clock_offset = 0.0
        """From our clock to the trace's, as of the latest step."""
        self._stderr_passed_on = 0
        self._pump = Thread(target=self._listen, daemon=True)

    def start(self) -> None:
        self._pump.start()

    def join(self, seconds: float | None) -> None:
        with suppress(RuntimeError):  # It may not have started.
            self._pump.join(seconds)

    def _listen(self) -> None:
        try:
            self.probing.prepare_main()
            with suppress(BrokenPipeError, FileNotFoundError):
                messages, answers = self.caller.open()
                with messages, answers:
                    self._serve(messages, answers)
            ending = self._how_it_ended()
            self._pass_on_stderr(is_nodes=True)
            now = 1000 * time.monotonic() + self._clock_offset
            self.end(ending, now if ending.reason is Reason.SIGNAL else None)
        except Exception as error:
            self.end(fault(error).ending)
            self.on_fault(self)

    def _serve(self, messages: BinaryIO, answers: BinaryIO) -> None:
        probing, unprobing = self.probing, self.probing.unprobing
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
        while len(header := messages.read(HEADER.size)) == HEADER.size:
            lengths = HEADER.unpack(header)
            body = messages.read(sum(lengths))
            if len(body) < sum(lengths):
                break
            parts = split(lengths, body)
            if steps := parts.get("steps"):
                self._note_clock(steps)
            self.take(parts)
            if lengths[-1]:
                return body[-lengths[-1] :]
        return None

    def _note_clock(self, steps: bytes) -> None:
        row = TABLES["steps"].row
        latest = row.unpack_from(steps, len(steps) - row.size)[0]
        self._clock_offset = latest - 1000 * time.monotonic()

    def _begin(self, version: str, main: str, reads_program: bool) -> dict[str, bool]:
        self.reads_program = reads_program
        self.runtime = f"Node {version.removeprefix('v')}"
        self.runtime += WORKER if self.caller.is_worker else ""
        self.probing.note_main(main)
        return loading_of(version)

    def _exited(self, code: int) -> None:
        self._exit_code = code & 0xFF

    def _exit_called(self) -> None:
        self._reason = Reason.EXIT_CALLED

    def _crash(self, is_rejection: bool, unseen_report: str) -> None:
        self._reason = Reason.UNHANDLED_REJECTION if is_rejection else Reason.UNCAUGHT
        self.exit_report += unseen_report
        self.is_exit_report_shown &= not unseen_report

    def _pass_on_stderr(self, is_nodes: bool) -> None:
        """What has been diverted since the last call. The program's own is in the trace already."""
        assert self.launch.live
        new = b""
        with suppress(FileNotFoundError):
            new = self.caller.path.with_suffix(".stderr").read_bytes()[self._stderr_passed_on :]
        self._stderr_passed_on += len(new)
        report = new.decode(errors="replace")
        if is_nodes:
            report = self.probing.unprobing.exit_report(report)
            self.exit_report += plain_text(report)
        if report and self.launch.live.is_headless:
            with suppress(OSError):  # Node, too, would have gone without saying it.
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
