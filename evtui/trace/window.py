"""Searches a column at C speed, by reading it as text with one character per row."""

import re
import sys
from array import array
from collections.abc import Collection, Iterator

_UTF32 = f"utf-32-{sys.byteorder[0]}e"


class Window:
    """A stretch of steps, searched from one end."""

    def __init__(self, start: int, end: int, from_end: bool = False) -> None:
        self.start, self.end, self._from_end = start, end, from_end

    def nearest(self, column: "array[int]", values: Collection[int]) -> int | None:
        if not values:
            return None
        text = self._text(column)
        find = text.rfind if self._from_end else text.find
        found = [index for value in values if (index := find(chr(value))) >= 0]
        return self.start + (max if self._from_end else min)(found) if found else None

    def nearest_at_most(self, column: "array[int]", limit: int) -> int | None:
        text = self._text(column)
        found = re.search(f"[\0-{re.escape(chr(limit))}]", text[::-1] if self._from_end else text)
        if found is None:
            return None
        return self.end - 1 - found.start() if self._from_end else self.start + found.start()

    def found_among(self, column: "array[int]", values: Collection[int]) -> set[int]:
        text = self._text(column)
        return {value for value in values if chr(value) in text}

    def every(self, column: "array[int]", values: Collection[int]) -> Iterator[int]:
        pattern = f"[{re.escape(''.join(map(chr, values)))}]"
        first = self.start
        return (first + found.start() for found in re.finditer(pattern, self._text(column)))

    def _text(self, column: "array[int]") -> str:
        return str(memoryview(column)[self.start : self.end], _UTF32, "surrogatepass")


def windows(start: int, end: int, from_end: bool) -> Iterator[Window]:
    """Cover the steps with windows that grow, so that a near stop costs little."""
    size = 64
    while start < end:
        if from_end:
            yield Window(max(start, end - size), end, from_end)
            end -= size
        else:
            yield Window(start, min(end, start + size))
            start += size
        size = min(4 * size, 1 << 16)
