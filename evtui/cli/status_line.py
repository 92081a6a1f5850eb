"""A line on a terminal's standard error that says how far long work has got."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, RLock, Thread
from typing import Self, TextIO

from evtui.text import counted
from evtui.trace.replay import Replay

FIRST_AFTER_S, EVERY_S = 0.5, 0.2
_ERASE = "\r\x1b[K"


class StatusLine:
    """Within `with`, it keeps itself up to date, and leaves nothing behind."""

    def __init__(self, text: Callable[[], str], is_wanted: bool = True) -> None:
        self._text = text
        self._is_on = is_wanted and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._is_drawn = False
        self.is_row_free = True
        """False while the program's last output has not ended its row."""
        self._due = time.monotonic() + EVERY_S
        self._lock, self._has_ended = RLock(), Event()

    def draw(self) -> None:
        with self._lock, suppress(OSError):  # The terminal may have gone.
            if self._is_on and self.is_row_free and time.monotonic() >= self._due:
                self._due, self._is_drawn = time.monotonic() + EVERY_S, True
                # A line that wraps could not be erased.
                room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 2
                print(f"\r{self._text()[:room]}…\x1b[K", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        with self._lock, suppress(OSError):
            if self._is_drawn:
                self._is_drawn = False
                print(_ERASE, end="", file=sys.stderr, flush=True)

    @contextmanager
    def aside_for(self, text: str, stream: TextIO) -> Iterator[None]:
        """While that is written. It stays away until the row that the text is on has ended."""
        if not (self._is_on and text and stream.isatty()):
            yield
            return
        with self._lock:
            self.erase()
            self.is_row_free, self._due = text.endswith("\n"), time.monotonic() + EVERY_S
            yield

    def _keep_drawing(self) -> None:
        pause = FIRST_AFTER_S
        while not self._has_ended.wait(pause):
            self.draw()
            pause = EVERY_S

    def __enter__(self) -> Self:
        if self._is_on:
            Thread(target=self._keep_drawing, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_on = False
            self._has_ended.set()
            self.erase()


def is_piped(stream: TextIO) -> bool:
    """The reader may write to the terminal too, and nothing could make way for that."""
    try:
        mode = os.fstat(stream.fileno()).st_mode
    except (OSError, ValueError):
        return True
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


def steps_line(doing: str, replay: Replay, is_wanted: bool = True) -> StatusLine:
    began = time.monotonic()

    def text() -> str:
        steps = counted(len(replay.trace) + replay.trace.dropped.steps, "step")
        return f"{doing}: {steps}, {time.monotonic() - began:.0f} s"

    return StatusLine(text, is_wanted)
