"""Ends the debugger after a crash, SIGTERM or a closed terminal, and saves a live trace first.

It works on a thread of its own and gives each step a time limit, because the event loop, another
thread or the terminal may be stuck. It hears of a signal through Python's wakeup descriptor, which
needs nothing of the main thread.
"""

import asyncio
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import TYPE_CHECKING

from evtui import platforms
from evtui.errors import EXIT_FAULT, EXIT_SIGNAL, Ended, fault
from evtui.signals import on_termination
from evtui.text import one_row
from evtui.ui.private_terminal import terminal_descriptor

if TYPE_CHECKING:
    from evtui.ui.app import Debugger

CHECK_FOR_CRASH_EVERY_S = 0.25
CLOSING_SCREEN_S, WRITING_S, SAVING_S = 2, 1, 30
STOPPING_PROGRAM_S = 8
"""Longer than the grace that a live program gets before it is killed."""
EXITING_S = 4
"""For Python to exit by itself. It waits for busy threads, such as a hunt that is stopping."""

_LEAVE_APPLICATION_MODE = (
    "\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1016l"  # No reports of the mouse,
    "\x1b[?1004l\x1b[?2004l\x1b[?2048l\x1b[<u"  # of the focus, of pastes, sizes or kitty's keys.
    "\x1b[?2026l\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h"  # The normal screen, with its cursor.
)


class Watchdog:
    def __init__(self, app: "Debugger", saves_values: bool) -> None:
        self._app, self._saves_values = app, saves_values
        self._restore_terminal_modes = platforms.save_terminal_modes()
        self._signals, self._wakeup = socket.socketpair()
        self._screen_closed, self._program_stopped = Event(), Event()
        self._is_fault_taken = False
        self.signal = 0
        """The one that asked evtui to end, if any did."""

    async def run_app(self) -> None:
        """Returns once the screen has closed and the program has been stopped."""
        self._signals.settimeout(CHECK_FOR_CRASH_EVERY_S)
        self._wakeup.setblocking(False)
        signal.set_wakeup_fd(self._wakeup.fileno(), warn_on_full_buffer=False)
        on_termination(_stay_in_background)
        Thread(target=self._watch, args=[asyncio.get_running_loop()], daemon=True).start()
        try:
            await self._app.run_async()
        finally:
            self._screen_closed.set()
            if self._has_user_quit:
                self._stop_program()
            else:
                self._program_stopped.wait()
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError  # Textual swallows the one that stands for SIGINT.

    def take_fault(self) -> BaseException | None:
        """The error that ended the screen, for whichever thread is first to report it."""
        was_taken, self._is_fault_taken = self._is_fault_taken, True
        return None if was_taken else self._app.fault

    @property
    def _has_user_quit(self) -> bool:
        return self._app.return_code == 0 and not self._app.fault

    @property
    def _has_crashed(self) -> bool:
        return bool(self._app.fault) or (self._screen_closed.is_set() and not self._has_user_quit)

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        while not (self.signal or self._has_crashed):
            with suppress(TimeoutError):
                number = self._signals.recv(1)[0]
                self.signal = number if signal.getsignal(number) is _stay_in_background else 0
        status = EXIT_SIGNAL + self.signal if self.signal else EXIT_FAULT
        try:
            is_trace_wanted = not self._has_user_quit
            has_closed = self._close_screen(loop, status)
            if is_trace_wanted and self._app.session.launch.live:
                self._rescue_trace()
            _run_for_at_most(STOPPING_PROGRAM_S, self._stop_program)
            self._program_stopped.set()
            if has_closed:
                time.sleep(EXITING_S)
            if error := self.take_fault():
                _say((error if isinstance(error, Ended) else fault(error)).ending.message)
        finally:
            os._exit(status)

    def _close_screen(self, loop: asyncio.AbstractEventLoop, status: int) -> bool:
        """Returns whether Textual did so itself."""
        if self.signal and signal.Signals(self.signal).name == "SIGHUP":
            # Writing to the terminal would now fail.
            os.dup2(os.open(os.devnull, os.O_WRONLY), terminal_descriptor())
        if platforms.is_in_background():  # After Ctrl+Z the terminal is the shell's again.
            return False
        self._app.editing.close_editor()
        if not self._screen_closed.is_set():
            with suppress(RuntimeError):  # The loop has closed meanwhile.
                loop.call_soon_threadsafe(self._app.exit, None, status)
        if self._screen_closed.wait(CLOSING_SCREEN_S):
            return True
        self._restore_terminal_modes()
        _write(_LEAVE_APPLICATION_MODE)
        return False

    def _rescue_trace(self) -> None:
        from evtui.debugger.rescued_traces import rescue
        from evtui.wording.rescuing import TOO_SLOW, not_rescued_sentence, rescued_sentence

        session, said = self._app.session, not_rescued_sentence(TOO_SLOW)

        def save() -> None:
            nonlocal said
            try:
                with session.trace_lock:
                    path = rescue(session.replays, self._saves_values)
                said = rescued_sentence(path, self._saves_values)
            except (Ended, OSError) as error:
                said = not_rescued_sentence(error)
            except Exception as error:  # Whatever crashed the screen may have damaged the trace.
                said = not_rescued_sentence(fault(error))

        _run_for_at_most(SAVING_S, save)
        _say(said)

    def _stop_program(self) -> None:
        self._app.session.close()
        if killed := self._app.session.killed:
            from evtui.wording.stopping import killed_sentence

            _say(killed_sentence(killed))


def _stay_in_background(*_: object) -> None:
    """The handler of each signal that ends evtui. The watchdog's thread does all the rest.

    A shell's `kill` follows SIGTERM with SIGCONT for a suspended job. Textual would then ask for
    the terminal, and stop the process again because it is not in the foreground.
    """
    if platforms.RESUME is not None:
        signal.signal(platforms.RESUME, lambda *_: None)


def _run_for_at_most(seconds: float, step: Callable[[], None]) -> None:
    thread = Thread(target=step, daemon=True)
    thread.start()
    thread.join(seconds)


def _say(message: str) -> None:
    _write(f"evtui: {one_row(message)}\n")


def _write(text: str) -> None:
    """Past `sys.stderr`, which Textual may still be capturing, or a stuck thread be holding."""

    def write() -> None:
        with suppress(OSError):  # The terminal has gone.
            os.write(terminal_descriptor(), text.encode(errors="replace"))

    _run_for_at_most(WRITING_S, write)
