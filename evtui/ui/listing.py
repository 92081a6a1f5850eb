"""A source as rows of coloured text. It is lexed a little at a time, from the top."""

import time
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from evtui.text import one_row
from evtui.trace.schema import Source
from evtui.ui.rows import Span, breaks

LEXING_SLICE_S = 0.003
HANGING_INDENT = 2


class Listing:
    def __init__(self, source: Source) -> None:
        self._source, self.lines = source, source.text.removesuffix("\n").split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._tokens: Iterator[tuple[int, int, str]] | None = None
        self._run_starts, self._run_roles = array("i", [0]), [""]
        self._lexed = 0
        self._breaks: dict[tuple[int, int], list[int]] = {}

    def lex_some(self) -> bool:
        """Returns whether there is more to do."""
        from evtui.ui.colouring import tokens

        self._tokens = self._tokens or tokens(self._source)
        deadline = time.monotonic() + LEXING_SLICE_S
        for offset, end, role in self._tokens:
            if role != self._run_roles[-1]:
                self._run_starts.append(offset)
                self._run_roles.append(role)
            self._lexed = end
            if time.monotonic() > deadline:
                return True
        return False

    def edges(self, line: int, width: int) -> list[int]:
        """The columns at which the line's rows start, and then its end."""
        if (line, width) not in self._breaks:
            text = self.lines[line - 1]
            self._breaks[line, width] = breaks(text, width, max(1, width - HANGING_INDENT))
        return self._breaks[line, width]

    def spans(self, line: int, start: int, end: int, roles: str) -> Iterator[Span]:
        text, origin = self.lines[line - 1], self._line_starts[line - 1]
        run = bisect_right(self._run_starts, origin + start)
        while start < end:
            is_lexed = origin + start < self._lexed
            stop = min(end, self._run_starts[run] - origin) if run < len(self._run_starts) else end
            yield (
                one_row(text[start:stop]),
                f"{self._run_roles[run - 1] if is_lexed else ''} {roles}",
            )
            start, run = stop, run + 1
