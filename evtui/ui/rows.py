"""A row of the screen as plain data, which is cheap to build and to compare."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from evtui.text import one_row
from evtui.trace.jobs import Job

Span = tuple[str, str]
"""Text that is safe to show, and its roles in the palette, separated by spaces."""
Row = tuple[Span, ...]


class Jump(NamedTuple):
    step: int


class Shown(NamedTuple):
    source: int
    line: int


class Printed(NamedTuple):
    write: int


class Queued(NamedTuple):
    job: Job


class Linked(Row):
    """A row that stands for something, which keys can act on while it is selected."""

    target: object


def linked(row: Row, target: object) -> Row:
    row = Linked(row)
    row.target = target
    return row


def dimmed(row: Row) -> Row:
    return tuple((text, f"{roles} faded") for text, roles in row)


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in spans)


def cut(spans: Iterable[Span], width: int) -> Row:
    """At most so wide, with an ellipsis if something is lost."""
    spans = tuple(spans)
    if width_of(spans) <= width:
        return spans
    kept = []
    for text, role in spans:
        if cell_len(text) >= width:
            kept.append((f"{set_cell_size(text, width - 1)}…" if width > 0 else "", role))
            break
        kept.append((text, role))
        width -= cell_len(text)
    return tuple(kept)


def fit(left: Iterable[Span], width: int, right: Row = (), fill: Span = (" ", "")) -> Row:
    """Exactly so wide. The left side gives way first."""
    right = cut(right, width)
    room = width - width_of(right)
    left = cut(left, room)
    return (*left, (fill[0] * (room - width_of(left)), fill[1]), *right)


def breaks(text: str, width: int, later_width: int | None = None) -> list[int]:
    """Where each row of a wrapped text starts, and then its end. Breaks at spaces if it can."""
    starts = [0]
    while (end := _fitting(text, starts[-1], max(width, 1))) < len(text):
        space = text.rfind(" ", (starts[-1] + end) // 2, end)
        starts.append(end if space < 0 else space + 1)
        width = later_width or width
    return [*starts, len(text)]


def _fitting(text: str, start: int, width: int) -> int:
    end = min(start + width, len(text))
    while end > start + 1 and (excess := cell_len(one_row(text[start:end])) - width) > 0:
        end -= max(1, excess // 4)  # No character is wider than a tab's four cells.
    return end


def wrap(text: str, width: int) -> list[str]:
    edges = breaks(text, width)
    return [one_row(text[start:end]) for start, end in pairwise(edges)]
