"""Where a table's rows have gone, once some have been dropped."""

from array import array
from collections.abc import Iterable

from evtui.trace.kinds import NONE

_AT_ONCE = 1 << 16
"""A list takes ten times the memory of the column that it is made from."""


class Numbering:
    """The row for each number. From `first` on they are listed, and before it only a few remain."""

    def __init__(self, first: int = 0, earlier: Iterable[int] = (), begins_at: int = 0) -> None:
        self.first = first
        self.earlier = {number: row for row, number in enumerate(earlier, begins_at)}
        self.later = array("i")

    def rows(self, numbers: "array[int]") -> "array[int]":
        """NONE for one that has been dropped."""
        first, later, earlier, rows = self.first, self.later, self.earlier.get, array("i")
        for start in range(0, len(numbers), _AT_ONCE):
            some = numbers[start : start + _AT_ONCE]
            rows.fromlist([later[n - first] if n >= first else earlier(n, NONE) for n in some])
        return rows

    def row(self, number: int) -> int:
        return self.rows(array("i", [number]))[0]

    def follow(self, moved: "Numbering") -> None:
        """Its rows have been renumbered again."""
        earlier = moved.rows(array("i", self.earlier.values()))
        later = moved.rows(self.later)
        # The list begins again at the first row that was kept along with all that follow it.
        split = next((at for at, row in enumerate(self.later) if row >= moved.first), len(later))
        pairs = *zip(self.earlier, earlier, strict=True), *_kept(later[:split], self.first)
        self.earlier = {number: row for number, row in pairs if row != NONE}
        self.first, self.later = self.first + split, later[split:]


def _kept(rows: "array[int]", first: int) -> Iterable[tuple[int, int]]:
    return ((number, row) for number, row in enumerate(rows, first) if row != NONE)


def shifted(steps: "array[int]", dropped: int, if_dropped: int) -> "array[int]":
    """Steps go only from the front, so they need no list."""
    kept = array("i")
    for start in range(0, len(steps), _AT_ONCE):
        some = steps[start : start + _AT_ONCE]
        kept.fromlist([n - dropped if n > dropped else if_dropped if n >= 0 else n for n in some])
    return kept
