"""A file or a command on real Node, with a recorder for each of its processes and workers."""

import atexit
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Condition, Thread

from evtui import platforms
from evtui.errors import Ending, Reason, cannot_run, exit_code_of
from evtui.launch import Launch
from evtui.live.inbox import PARTS
from evtui.live.node.lobby import Caller, Lobby
from evtui.live.node.process import NEEDED, TOO_OLD, check_system, start
from evtui.live.node.recorder import LiveRecorder
from evtui.live.probing import Probing
from evtui.source.probes import DEEPEST_RECURSION
from evtui.trace.feed import Feed
from evtui.trace.schema import Chunk

LAST_WORDS_S = 0.3
"""How long the command's descendants get to finish, once it has."""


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
        self._missed_holds = 0
        self._signal: signal.Signals | None = None
        self._main = None if self._live.is_command else Probing(launch, launch.path)
        self._temporary = TemporaryDirectory(prefix="evtui-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name).resolve()
        self._lobby = Lobby(self._folder, self._answer)
        with self._changed:
            self._command = start(launch, PARTS, self._folder)
            atexit.register(self.close)
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def _watch(self) -> None:
        with self._changed, suppress(Exception):  # The recorder meets the fault again, and says so.
            if self._main and not self._callers:
                self._main.prepare_main()  # While Node starts.
        self._command.wait()
        for recorder in self._callers:
            recorder.join(None if recorder.is_the_command else LAST_WORDS_S)
        if holds := self._live.plan.holds:
            from evtui.live.holds.log import Log

            with suppress(OSError):  # The debugger has closed, and taken the folder away.
                self._missed_holds = len({hold.key for hold in holds} - Log(self._folder).held)
        with self._changed:
            self._is_over = True
            self._changed.notify_all()
        for recorder in self._callers if self._live.is_headless else ():
            recorder.end(Ending(Reason.STILL_RUNNING, 0))

    def _answer(self, caller: Caller) -> None:
        with self._changed:
            main = None if self._callers else self._main
            is_ours = main is not None or (caller.pid == self._command.pid and not caller.is_worker)
            status = self._command.wait if is_ours else None
            probing = main or Probing(self.launch)
            recorder = LiveRecorder(self.launch, caller, probing, status, lambda: self._signal)
            self._callers.append(recorder)
            recorder.on_fault = self._fail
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

    def _fail(self, recorder: LiveRecorder) -> None:
        self._show(recorder)
        self.send_signal(platforms.KILL)

    def read(self) -> Chunk:
        with self._changed:
            self._changed.wait_for(lambda: self._shown or self._is_over)
        return self._shown[0].read() if self._shown else Chunk([], [], {}, b"", self._no_trace())

    def _no_trace(self) -> Ending:
        status, said = self._command.returncode, ""
        with suppress(OSError):
            said = (self._folder / "stderr").read_text("utf-8", "replace").strip()[-300:]
        if (status == TOO_OLD and self._main) or (self._folder / "too-old").exists():
            return cannot_run(f"{NEEDED}: this Node cannot tell which phase its loop is in").ending
        if self._main and status < 0:
            return Ending(Reason.SIGNAL, exit_code_of(status), signal.Signals(-status).name)
        if self._main:
            return cannot_run(
                f"{self._live.node} did not start the recorder: {said or status}"
            ).ending
        ended = f"`{self.launch.source.name}` ended with exit code {exit_code_of(status)}"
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
        return exit_code_of(self._command.returncode)

    def missed_holds(self) -> int:
        return self._missed_holds

    def note_signal(self, number: int) -> None:
        self._signal = signal.Signals(number)

    def send_signal(self, number: int) -> None:
        if number not in (platforms.PAUSE, platforms.RESUME):
            self.note_signal(number)
        if self._live.is_headless:
            self._command.send_signal(number)
        else:
            platforms.signal_group(self._command.pid, number)

    def close(self) -> None:
        """What a program leaves running is its own affair, outside the debugger."""
        atexit.unregister(self.close)
        was_closed, self._is_closed = self._is_closed, True
        if was_closed:  # Its number may be another process's by now.
            return
        self.send_signal(platforms.KILL)
        self._command.wait()
        self._lobby.close()
        self._temporary.cleanup()
        for recorder in self._callers:
            recorder.join(LAST_WORDS_S if recorder.is_the_command else 0)
            recorder.end(Ending(Reason.STILL_RUNNING, 0))
