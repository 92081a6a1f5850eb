"""The memory that Python shares with V8: a few cells, the clock, a mailbox, and rings of rows."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from evtui.runtime.protocol import SHARED_TABLES

FIRST_RING_CELL = 16
CELLS = FIRST_RING_CELL + 2 * (len(SHARED_TABLES) + 1)
CLOCK_OFFSET = 4 * CELLS
CLOCK_BYTES = 16
"""The time, and the frame's time or the idle deadline for the callback that is starting."""
RING_ROWS = 1 << 13
TEXT_UNITS = 1 << 18
MAILBOX_BYTES = 1 << 28
"""Address space only: a page costs memory once a message reaches it."""

_ROWS = {**{name: table.row for name, table in SHARED_TABLES.items()}, "text": struct.Struct("H")}


class RingPlan(NamedTuple):
    offset: int
    rows: int
    size: int
    cell: int
    """Counts the rows ever written. The next cell counts those ever taken."""


def _plan() -> tuple[dict[str, RingPlan], int]:
    rings, offset = {}, CLOCK_OFFSET + CLOCK_BYTES
    for index, (name, row) in enumerate(_ROWS.items()):
        rows = TEXT_UNITS if name == "text" else RING_ROWS
        rings[name] = RingPlan(offset, rows, row.size, FIRST_RING_CELL + 2 * index)
        offset += rows * row.size
    return rings, offset


RINGS, MAILBOX_OFFSET = _plan()
TOTAL_BYTES = MAILBOX_OFFSET + MAILBOX_BYTES
LAYOUT = {
    "cells": CELLS,
    "clock": CLOCK_OFFSET,
    "rings": {name: plan._asdict() for name, plan in RINGS.items()},
    "mailbox": MAILBOX_OFFSET,
}


class Ring:
    """A table's newest rows."""

    def __init__(self, memory: memoryview, name: str, when_full: Callable[[], None]) -> None:
        plan = RINGS[name]
        self.row = _ROWS[name]
        self._capacity = plan.rows
        self._bytes = memory[plan.offset :][: plan.rows * plan.size]
        self._counts = memory[4 * plan.cell :][:8].cast("i")
        self._when_full = when_full

    @property
    def written(self) -> int:
        return self._counts[0]

    @property
    def has_rows(self) -> bool:
        return self._counts[0] != self._counts[1]

    def append(self, row: bytes) -> None:
        counts = self._counts
        written = counts[0]
        if written - counts[1] == self._capacity:
            self._when_full()
        start = written % self._capacity * len(row)
        self._bytes[start : start + len(row)] = row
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
