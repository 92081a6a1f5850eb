"""Sends a debugger seeded keys, clicks and resizes through a real pty, many in each write."""

import os
import random
import select
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pexpect
import psutil

from tests.support.model import EVTUI

SIZE = (100, 30)
SIZES = [(80, 24), (120, 40), SIZE, (200, 60), (50, 12), (30, 9), (8, 4), (5, 2), (1, 1)]
ROUND = 100
"""After so many inputs the debugger must show that it has handled them all."""
PATIENCE_S = 60
NORMAL_SCREEN = b"\x1b[?1049l"

ENTER, ESCAPE = "\r", "\x1b[27u"  # A bare escape would join the next key as Alt.
UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
PAGE_UP, PAGE_DOWN, DELETE, BACKSPACE = "\x1b[5~", "\x1b[6~", "\x1b[3~", "\x7f"
SEARCH = "/\x15"
"""Ctrl+U takes the slash out of a field again, so that no file is saved outside the folder."""
CONTROL_KEYS = [chr(ord(letter) - 64) for letter in "PPPOSRLTNA"]
PASTES = [f"\x1b[200~{text}\x1b[201~" for text in ("console.log(1)", "let = ;\r“[b]”", "1")]
KEYS = [
    *"sSnNfFaApPcCtT <bBIiwmevo!lgGuU][?xX=WyrLhJ+-zdjk0123456789",
    *"sssaawiu",
    *[ENTER] * 14,
    *[ESCAPE] * 10,
    *[UP, DOWN, DOWN, "\t"] * 3,
    *[RIGHT, LEFT, HOME, END, PAGE_UP, PAGE_DOWN, DELETE, BACKSPACE, "\x1b[Z", SEARCH],
    *CONTROL_KEYS,
    *PASTES,
]
LEAVING_KEYS = ["q", "\x03", "\x11"]


def click(x, y, button=0):
    """Columns and rows count from 1."""
    return f"\x1b[<{button};{x};{y}M\x1b[<{button};{x};{y}m"


def random_input(rng, size):
    """A key or a use of the mouse as the terminal sends it, or else a new size."""
    x, y = (rng.randint(1, most) for most in size)
    kinds = [
        (rng.choice(KEYS), 800),
        (click(x, y, rng.choice([0, 0, 0, 2])), 130),
        (f"\x1b[<{rng.choice([64, 65, 35])};{x};{y}M", 35),  # The wheel, or a move.
        (f"\x1b[<0;{x};{y}M\x1b[<32;{y};{x}M\x1b[<0;{y};{x}m", 10),  # A drag.
        (rng.choice(SIZES), 24),
        (rng.choice(LEAVING_KEYS), 1),
    ]
    return rng.choices(*zip(*kinds, strict=True))[0]


class Outcome(NamedTuple):
    handled: int
    """The inputs that it is known to have got through."""
    crash: str = ""
    hang: str = ""


class _Debugger:
    """It has its own home, state and temporary folders, and no editor or clipboard."""

    def __init__(self, words, folder):
        unwanted = "EDITOR", "VISUAL", "DISPLAY", "WAYLAND_DISPLAY", "COLUMNS", "LINES"
        env = {name: value for name, value in os.environ.items() if name not in unwanted}
        env |= dict.fromkeys(["HOME", "XDG_STATE_HOME", "TMPDIR"], str(folder))
        env |= {"TERM": "xterm-256color", "SSH_TTY": "none"}  # Over SSH it uses no clipboard.
        program, *arguments = map(str, [*EVTUI, *words])
        self.child = pexpect.spawn(program, arguments, env=env, cwd=folder, dimensions=SIZE[::-1])
        os.set_blocking(self.child.child_fd, False)
        self.output, self.size = b"", SIZE
        self.has_closed_screen = False

    def send(self, text):
        if self.has_closed_screen:
            return
        with suppress(OSError):  # It has ended, or has long stopped reading; the check says which.
            os.write(self.child.child_fd, text.encode())

    def resize(self, size):
        self.size = size
        self.child.setwinsize(*size[::-1])

    def read_for(self, seconds, until=None):
        """Returns whether that text came."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and self.child.isalive():
            if select.select([self.child.child_fd], [], [], min(left, 0.1))[0]:
                with suppress(OSError):  # How Linux says that the program has gone.
                    self.output = self.output[-100:] + os.read(self.child.child_fd, 1 << 20)
                self.has_closed_screen |= NORMAL_SCREEN in self.output
                if until and until.encode() in self.output:
                    return True
        return False

    def responds(self, number):
        """Closes dialogs until a word that is no command shows up in a field."""
        word = "".join(chr(ord("α") + int(digit)) for digit in f"{number:03}")
        self.resize(SIZE)
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline and self.child.isalive():
            if self.is_suspended():
                break
            self.send(ESCAPE + SEARCH + word)
            if self.read_for(1, until=word) and not self.has_closed_screen:  # Else it is an echo.
                self.send(ESCAPE)
                return True
        return False

    def is_suspended(self):
        """Random keys can choose that in the command palette."""
        return psutil.Process(self.child.pid).status() == psutil.STATUS_STOPPED

    def send_round(self, rng):
        left = ROUND
        while left:
            batch, count = "", min(left, rng.choice([1, 2, 3, 5, 10, 30]))
            for index in range(count):
                if not index or rng.random() > 0.15:  # Otherwise the last one comes again.
                    each = random_input(rng, self.size)
                if isinstance(each, tuple):
                    self.resize(each)
                else:
                    batch += each
            self.send(batch)
            self.read_for(rng.choice([0.001, 0.001, 0.005, 0.02, 0.1]))
            left -= count


def send_random_input(words, folder: Path, seed, count):
    """To one `evtui WORDS`, until it has had so many or has ended. SIGTERM must then end it."""
    rng, debugger, handled, hang = random.Random(seed), _Debugger(words, folder), 0, ""
    child = debugger.child
    try:
        is_responding = debugger.read_for(PATIENCE_S, until="step ")
        while is_responding and handled < count:
            debugger.send_round(rng)
            is_responding = debugger.responds(handled // ROUND)
            handled += ROUND * is_responding
        if child.isalive():
            is_suspended = debugger.is_suspended()
            hang = "" if is_responding or is_suspended else "It stopped responding."
            child.kill(signal.SIGTERM)
            if is_suspended:  # As a shell's `kill` does.
                child.kill(signal.SIGCONT)
            debugger.read_for(PATIENCE_S)
        if child.isalive():
            return Outcome(handled, hang=f"{hang} It ignored SIGTERM.".strip())
    finally:
        child.close(force=True)
    logs = [log.read_text() for log in folder.rglob("fault-*.log")]
    # A Ctrl+C that comes just after a random key has quit is a real SIGINT.
    is_interrupted = child.exitstatus == 128 + signal.SIGINT or child.signalstatus == signal.SIGINT
    is_expected = child.exitstatus in (0, 128 + signal.SIGTERM)
    if logs or not (is_expected or (is_interrupted and debugger.has_closed_screen)):
        status = f"It ended with status {child.exitstatus} and signal {child.signalstatus}."
        return Outcome(handled, "\n".join([status, *logs]), hang)
    return Outcome(handled, hang=hang)
