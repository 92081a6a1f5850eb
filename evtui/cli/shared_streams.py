"""Keeps evtui's own output working while a live program shares its streams."""

import io
import select
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _WaitingFile(io.FileIO):
    """Node makes a pipe non-blocking for all who share it, so a write has to wait for room here."""

    def write(self, data: "ReadableBuffer", /) -> int:
        while (count := super().write(data)) is None:
            select.select([], [self], [])
        return count


def share_streams() -> None:
    for name in "stdout", "stderr":
        old = getattr(sys, name)
        old.flush()
        buffer = io.BufferedWriter(_WaitingFile(old.fileno(), "w", closefd=False))
        flushes_lines = old.line_buffering or old.write_through
        new = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", flushes_lines)
        setattr(sys, name, new)
