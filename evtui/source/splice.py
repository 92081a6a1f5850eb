"""Edits to a text, made from left to right, that can be traced back to the original."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property


@dataclass(slots=True)
class Edit:
    start: int
    end: int
    text: str
    """May be filled in later, once the code to the right of it has been seen."""
    copied_from: int | None = None


class Splice:
    def __init__(self, original: bytes) -> None:
        self.original = original
        self._edits: list[Edit] = []

    def insert(self, offset: int, text: str = "") -> Edit:
        return self.replace(offset, offset, text)

    def replace(self, start: int, end: int, text: str = "") -> Edit:
        edit = Edit(start, end, text)
        self._edits.append(edit)
        return edit

    def copy(self, offset: int, start: int, end: int) -> None:
        self.insert(offset, self.original[start:end].decode()).copied_from = start

    def result(self) -> str:
        pieces: list[str] = []
        done = 0
        for edit in self._edits:
            pieces += self.original[done : edit.start].decode(), edit.text
            done = edit.end
        return "".join(pieces) + self.original[done:].decode()

    def original_offset(self, utf16_offset: int) -> int | None:
        """The byte that a position in the result came from; None inside inserted text."""
        offset, is_kept = self._trace_back(utf16_offset)
        return offset if is_kept else None

    def nearest_offset(self, utf16_offset: int) -> int:
        """The same, except that inserted text counts as being where it was inserted."""
        return self._trace_back(utf16_offset)[0]

    def _trace_back(self, utf16_offset: int) -> tuple[int, bool]:
        index = bisect_right(self._kept, utf16_offset, key=lambda span: span[0]) - 1
        result_start, start, end = self._kept[index]
        kept = self.original[start:end].decode().encode("utf-16-le")
        into = 2 * (utf16_offset - result_start)
        return start + len(kept[:into].decode("utf-16-le", "ignore").encode()), into < len(kept)

    @cached_property
    def _kept(self) -> list[tuple[int, int, int]]:
        spans, position, done = [], 0, 0
        for edit in self._edits:
            spans.append((position, done, edit.start))
            position += utf16_length(self.original[done : edit.start].decode())
            if (start := edit.copied_from) is not None:
                spans.append((position, start, start + len(edit.text.encode())))
            position += utf16_length(edit.text)
            done = edit.end
        return [*spans, (position, done, len(self.original))]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
