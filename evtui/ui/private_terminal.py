"""Keeps the debugger's terminal from the child processes that would inherit it as standard error.

As Node exits, it puts back the modes that a terminal had when it started. Playwright's driver is a
Node, so closing a live page would switch the debugger's keys off, or leave the shell in raw mode.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from io import TextIOWrapper
from pathlib import Path

STDERR = 2


class _Stderr(TextIOWrapper):
    """Writes to the terminal. A library that asks for its descriptor gets one that does not."""

    def fileno(self) -> int:
        return STDERR


@contextmanager
def private_terminal() -> Iterator[None]:
    """Meanwhile descriptor 2 leads nowhere, and only Python's own stream reaches the terminal."""
    streams = {name: getattr(sys, name) for name in ("stderr", "__stderr__")}
    with Path(os.devnull).open("wb") as nowhere, _stderr_led_to(nowhere.fileno()) as terminal:
        output = os.fdopen(terminal, "wb", closefd=False)
        stream = _Stderr(output, "utf-8", "replace", "\n", line_buffering=True)
        for name in streams:
            setattr(sys, name, stream)
        try:
            yield
        finally:
            for name, before in streams.items():
                setattr(sys, name, before)


def shared_terminal() -> AbstractContextManager[int]:
    """For starting a child that should have the terminal, as an editor should."""
    return _stderr_led_to(terminal_descriptor())


def terminal_descriptor() -> int:
    assert sys.__stderr__
    return sys.__stderr__.buffer.fileno()


@contextmanager
def _stderr_led_to(descriptor: int) -> Iterator[int]:
    """Yields a descriptor for where it led before."""
    before = os.dup(STDERR)
    os.dup2(descriptor, STDERR)
    try:
        yield before
    finally:
        os.dup2(before, STDERR)
        os.close(before)
