"""Starts workers. It imports nothing else of evtui, so that the first can start before all that."""

import sys
from subprocess import PIPE, Popen

_started_early: list["Popen[bytes]"] = []


def start_early() -> None:
    """If nothing claims it, it ends with this process, which holds its input open."""
    _started_early.append(_start())


def claim() -> "Popen[bytes]":
    return _started_early.pop() if _started_early else _start()


def _start() -> "Popen[bytes]":
    # -P keeps Python files beside the program from being imported.
    command = [sys.executable, "-P", "-m", "evtui.model.worker"]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
