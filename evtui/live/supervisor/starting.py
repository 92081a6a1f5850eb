"""Starts supervisors. The first can start before evtui's other imports, which hides its delay."""

import socket
import sys
from subprocess import DEVNULL, Popen

from evtui import platforms

_started_early: list[tuple["Popen[bytes]", socket.socket]] = []


def start_early() -> None:
    """If nothing claims the supervisor, it exits when this process does."""
    if not platforms.is_windows():
        _started_early.append(_start())


def claim() -> tuple["Popen[bytes]", socket.socket]:
    return _started_early.pop() if _started_early else _start()


def _start() -> tuple["Popen[bytes]", socket.socket]:
    ours, theirs = socket.socketpair()
    # -P keeps Python files beside the program from being imported.
    command = [sys.executable, "-P", "-m", "evtui.live.supervisor.main"]
    with theirs:
        return Popen(command, stdin=theirs.fileno(), stdout=DEVNULL, stderr=DEVNULL), ours
