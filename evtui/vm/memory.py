"""The memory that Python shares with V8: a few cells, the clock, a mailbox, and rings of rows."""

import struct
from collections.abc import Callable

from evtui.vm.protocol import SHARED_TABLES

CELLS = 64
FIRST_RING_CELL = 16
CLOCK_OFFSET = 4 * CELLS
CLOCK_BYTES = 16
"""The time, and the frame's time or the idle deadline for the callback that is starting."""
RING_ROWS = 1 << 13
TEXT_UNITS = 1 << 18
MAILBOX_BYTES = 1 << 28
"""Address space only: a page costs memory once a message reaches it."""

ROW_FORMATS = {**{name: table.row_format for name, table in SHARED_TABLES.items()}, "text": "=H"}


def _plan() -> tuple[dict[str, dict[str, int]], int]:
    rings, offset = {}, CLOCK_OFFSET + CLOCK_BYTES
    for index, (name, row_format) in enumerate(ROW_FORMATS.items()):
        rows = TEXT_UNITS if name == "text" else RING_ROWS
        size = struct.calcsize(row_format)
        rings[name] = {
            "offset": offset,
            "rows": rows,
            "size": size,
            "cell": FIRST_RING_CELL + 2 * index,
        }
        offset += rows * size
    return rings, offset


RINGS, MAILBOX_OFFSET = _plan()
TOTAL_BYTES = MAILBOX_OFFSET + MAILBOX_BYTES
LAYOUT = {"cells": CELLS, "clock": CLOCK_OFFSET, "rings": RINGS, "mailbox": MAILBOX_OFFSET}


class Ring:
    """A table's newest rows. Its two cells count the rows ever written and ever taken."""

    def __init__(self, memory: memoryview, name: str, when_full: Callable[[], None]) -> None:
        plan = RINGS[name]
        self.row = struct.Struct(ROW_FORMATS[name])
        self._capacity = plan["rows"]
        self._bytes = memory[plan["offset"] :][: plan["rows"] * plan["size"]]
        self._counts = memory[4 * plan["cell"] :][:8].cast("i")
        self._when_full = when_full

    @property
    def written(self) -> int:
        return self._counts[0]

    @property
    def has_rows(self) -> bool:
        return self._counts[0] != self._counts[1]

    def append(self, *values: float) -> None:
        counts, row = self._counts, self.row
        written = counts[0]
        if written - counts[1] == self._capacity:
            self._when_full()
        row.pack_into(self._bytes, written % self._capacity * row.size, *values)
        counts[0] = written + 1

    def take(self, up_to: int) -> bytes:
        taken, size = self._counts[1], self.row.size
        start = taken % self._capacity * size
        length = (up_to - taken) * size
        rows = self._bytes[start : start + length].tobytes()
        if len(rows) < length:
            rows += self._bytes[: length - len(rows)]
        self._counts[1] = up_to
        return rows


class Memory:
    def __init__(self, view: memoryview, when_full: Callable[[], None]) -> None:
        view = view.cast("B")
        self.cells = view[:CLOCK_OFFSET].cast("i")
        self.clock = view[CLOCK_OFFSET : CLOCK_OFFSET + CLOCK_BYTES].cast("d")
        self.rings = {name: Ring(view, name, when_full) for name in RINGS}
        self.mailbox = view[MAILBOX_OFFSET:]
