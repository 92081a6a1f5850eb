"""A file or a command on real Node, with a recorder for each of its processes and workers."""

import atexit
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Condition, Lock, Thread

from evtui import platforms
from evtui.errors import Ending, Reason, cannot_run, exit_code_of
from evtui.launch import Launch
from evtui.live.inbox import PARTS
from evtui.live.node.lobby import Caller, Lobby
from evtui.live.node.process import NEEDED, TOO_OLD, Purpose, check_system, prepare
from evtui.live.node.recorder import LiveRecorder
from evtui.live.node.spool import Spool
from evtui.live.node.unfollowed import started_too_late, unfollowed
from evtui.live.probing import Probing
from evtui.live.supervisor.client import Supervised, Supervisor
from evtui.live.supervisor.settings import LAST_WORDS_S
from evtui.source.probes import DEEPEST_RECURSION
from evtui.trace.feed import Feed
from evtui.trace.kinds import Omission
from evtui.trace.schema import Chunk, Unrecorded

COMPLAINT_BYTES = 100_000
"""How much of standard error is kept under the debugger, to say why a command did not start."""


class LiveRun(Feed):
    """As a feed, it is the first process that runs one of the user's files."""

    def __init__(self, launch: Launch) -> None:
        assert launch.live
        check_system()
        sys.setrecursionlimit(DEEPEST_RECURSION)
        self.launch, self._live = launch, launch.live
        self._changed = Condition()
        self._callers: list[LiveRecorder] = []
        self._shown: list[LiveRecorder] = []
        self._on_other: Callable[[Feed], None] = lambda _: None
        self._is_over = self._is_closed = False
        self._missed_holds, self._ended_at = 0, 0.0
        self._signal: signal.Signals | None = None
        self._main = None if self._live.is_command else Probing(launch, launch.path)
        self._too_late: list[Unrecorded] = []
        self._close_lock = Lock()
        with ExitStack() as resources, self._changed:
            self._supervisor = resources.enter_context(closing(Supervisor()))
            self._folder = self._supervisor.folder
            self._complaints: Spool | None = None
            if not self._live.is_headless:
                self._complaints = resources.enter_context(closing(Spool(COMPLAINT_BYTES)))
            resources.enter_context(closing(Lobby(self._folder, self._answer)))
            self._command = self._start()
            self._resources = resources.pop_all()
            atexit.register(self.close)
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def _start(self) -> Supervised:
        """Under the debugger the program has no terminal, and a session of its own."""
        live = self._live
        with Path(os.devnull).open("r+b") as nowhere:
            if self._complaints:
                streams = nowhere.fileno(), nowhere.fileno(), self._complaints.descriptor
            else:
                stdout = 1 if live.passes_through else 2 if live.shows_output else nowhere.fileno()
                streams = 0, stdout, 2
            outputs = [f"{each.st_dev}:{each.st_ino}" for each in map(os.fstat, streams[1:])]
            command = prepare(
                *(self.launch, self._folder, Purpose.RECORDING, live.plan),
                stderr=outputs[1],
                outputs=outputs,
                showsInternals=live.shows_internals,
                tables=PARTS,
            )
            return self._supervisor.start(command, streams, has_own_session=not live.is_headless)

    def _watch(self) -> None:
        with self._changed, suppress(Exception):  # The recorder meets the fault again, and says so.
            if self._main and not self._callers:
                self._main.prepare_main()  # While Node starts.
        self._command.status.result()
        left = self._command.nodes_left_running() if self._live.is_headless else []
        for recorder in self._callers:
            recorder.join(None if recorder.is_the_command else LAST_WORDS_S)
        traced = {recorder.caller.pid for recorder in self._shown}
        self._too_late = started_too_late(self.launch, [n for n in left if n.pid not in traced])
        if holds := self._live.plan.holds:
            from evtui.live.holds.log import Log

            with suppress(OSError):  # The debugger has closed, and taken the folder away.
                self._missed_holds = len({hold.key for hold in holds} - Log(self._folder).held)
        with self._changed:
            self._ended_at, self._is_over = time.monotonic(), True
            self._changed.notify_all()
        for recorder in self._callers if self._live.is_headless else ():
            recorder.end(Ending(Reason.STILL_RUNNING, 0))

    def _answer(self, caller: Caller) -> None:
        with self._changed:
            main = None if self._callers else self._main
            is_ours = main is not None or (caller.pid == self._command.pid and not caller.is_worker)
            status = self._command.status.result if is_ours else None
            probing = main or Probing(self.launch)
            recorder = LiveRecorder(self.launch, caller, probing, status, lambda: self._signal)
            self._callers.append(recorder)
            recorder.on_fault = self._fail
            recorder.printed_by_tools = self._printed_by_tools
            if main:
                self._show(recorder)
            else:
                probing.on_first_file = lambda: self._show(recorder)
        recorder.start()

    def _show(self, recorder: LiveRecorder) -> None:
        with self._changed:
            if recorder in self._shown:
                return
            self._shown.append(recorder)
            recorder.is_read = True
            if len(self._shown) > 1:
                self._on_other(recorder)
            self._changed.notify_all()

    def _printed_by_tools(self) -> str:
        return "\n".join(recorder.unread_output() for recorder in self._callers)

    def _fail(self, recorder: LiveRecorder) -> None:
        self._show(recorder)
        self._command.stop()

    def read(self) -> Chunk:
        with self._changed:
            self._changed.wait_for(lambda: self._shown or self._is_over)
        if not self._shown:
            return Chunk([], [], {}, b"", self._no_trace())
        first = self._shown[0]
        chunk = first.read()
        if not chunk.ending:
            return chunk
        # The command's later processes may yet fail, or run unrecorded. The debugger cannot wait
        # for that, and asks as the run goes on.
        can_wait = self._live.is_headless or first.is_the_command
        if can_wait and chunk.ending.reason is not Reason.LIMIT:
            self._watcher.join()
        if self._live.is_headless:
            chunk = chunk._replace(unrecorded=(*chunk.unrecorded, *self.unfollowed()))
        has_ended_by_itself = self._is_over and not self._signal
        return chunk._replace(command_failure=self.wait() if has_ended_by_itself else 0)

    def unfollowed(self) -> list[Unrecorded]:
        found = [*unfollowed(self.launch, self._command, self._folder), *self._too_late]
        if any(recorder.reads_program for recorder in self._callers):
            found.append(Unrecorded(Omission.GENERATED, ""))
        return found

    def _no_trace(self) -> Ending:
        status = self._command.status.result()
        said = self._complaints.text().strip()[-300:] if self._complaints else ""
        if (status == TOO_OLD and self._main) or (self._folder / "too-old").exists():
            return cannot_run(f"{NEEDED}: this Node cannot tell which phase its loop is in").ending
        if self._main and status < 0:
            return Ending(Reason.SIGNAL, exit_code_of(status), signal.Signals(-status).name)
        if self._main:
            return cannot_run(
                f"{self._live.node} did not start the recorder: {said or status}"
            ).ending
        ended = f"`{self.launch.source.name}` ended with exit code {exit_code_of(status)}"
        if self._command.unrecorded:
            said = f"It ran Bun, Deno, or a Node that could not load the recorder. {said}"
            return cannot_run(f"{ended}, and nothing was recorded. {said}".strip()).ending
        return cannot_run(f"{ended}, and ran none of your files on Node. {said}".strip()).ending

    def watch_others(self, on_other: Callable[[Feed], None]) -> None:
        with self._changed:
            self._on_other = on_other
            for recorder in self._shown[1:]:
                on_other(recorder)

    @property
    def is_running(self) -> bool:
        return not self._is_over

    def wait(self) -> int:
        self._watcher.join()
        return exit_code_of(self._command.status.result())

    def seconds_since_end(self) -> float:
        return time.monotonic() - self._ended_at if self._is_over else 0

    def missed_holds(self) -> int:
        return self._missed_holds

    def note_signal(self, number: int) -> None:
        self._signal = signal.Signals(number)

    def send_signal(self, number: int) -> None:
        if number not in (platforms.PAUSE, platforms.RESUME):
            self.note_signal(number)
        if self._live.is_headless:
            self._command.send_signal(number)
        elif not self._is_closed:  # By then the group's number may be another process's.
            platforms.signal_group(self._command.pid, number)

    def killed(self) -> list[str]:
        return self._command.killed.result() if self._command.killed.done() else []

    def close(self) -> None:
        """Stops the program gently, with all that it has started. Thread-safe.

        Without a screen, what a command leaves running when it ends by itself is its own affair.
        """
        atexit.unregister(self.close)
        with self._close_lock:
            if self._is_closed:
                return
            has_ended_by_itself = self._command.status.done() and self._signal != signal.SIGTERM
            if self._live.is_headless and has_ended_by_itself:
                self._command.release()
            else:
                self.note_signal(signal.SIGTERM)
                for recorder in self._callers:
                    recorder.may_block = False
                self._command.stop()
                self._command.killed.result()
            self._is_closed = True
            self._resources.close()
            for recorder in self._callers:
                recorder.join(LAST_WORDS_S if recorder.is_the_command else 0)
                recorder.end(Ending(Reason.STILL_RUNNING, 0))
