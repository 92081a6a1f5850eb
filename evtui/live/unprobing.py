"""Puts right what Node says of probed code: places, quoted lines and quoted assertions."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from evtui.runtime.bundle import RUNTIME_URL
from evtui.source.parser import parse_masked
from evtui.source.splice import Splice, utf16_length
from evtui.source.syntax import part, parts, text

LONGEST_UNDERLINE = 1020
"""Node cuts off the line of carets here."""
FALSY = "The expression evaluated to a falsy value:\n\n  "

_AFTER_LINE_END = re.compile("(?<=[\n\r\u2028\u2029])")
_QUOTATION = re.compile(r"^(?P<lead>.*):(?P<line>\d+)\n(?P<code>.*)\n(?P<under>[ \t]*\^*\n)?", re.M)


class Place(NamedTuple):
    """As V8 counts: lines and columns from 1, and all in UTF-16 units."""

    line: int
    column: int
    offset: int


class Lines:
    def __init__(self, code: str) -> None:
        self._lines = _AFTER_LINE_END.split(code)
        self._units = [0, *accumulate(map(utf16_length, self._lines))]
        self._bytes = [0, *accumulate(len(line.encode()) for line in self._lines)][:-1]

    def text(self, line: int) -> str:
        return "".join(self._lines[line - 1 : line]).rstrip("\n\r\u2028\u2029")

    def offset(self, line: int, column: int) -> int:
        return self._units[min(line, len(self._lines)) - 1] + column - 1

    def place(self, byte: int) -> Place:
        index = bisect_right(self._bytes, byte) - 1
        column = utf16_length(self._lines[index].encode()[: byte - self._bytes[index]].decode())
        return Place(index + 1, column + 1, self._units[index] + column)

    def byte(self, line: int, column: int) -> int:
        before = self._lines[line - 1].encode("utf-16-le")[: 2 * (column - 1)]
        return self._bytes[line - 1] + len(before.decode("utf-16-le").encode())


class ProbedFile:
    def __init__(self, code: str, site: int, splice: Splice, source: str) -> None:
        """The source has no types. The splice's original also has semicolons at ends of lines."""
        self.code, self.site, self._splice, self._source = code, site, splice, source

    @cached_property
    def probed(self) -> Lines:
        return Lines(self.code)

    @cached_property
    def original(self) -> Lines:
        return Lines(self._splice.original.decode())

    @cached_property
    def source(self) -> Lines:
        return Lines(self._source)

    def place(self, line: int, column: int) -> Place:
        byte = self._splice.nearest_offset(self.probed.offset(line, column))
        line, column, _ = self.original.place(byte)
        return Place(line, column, self.source.offset(line, column))

    def quotation(self, line: int, first: int, last: int) -> str:
        """What Node prints for the columns from `first` up to `last` of a line."""
        code = self.source.text(line)
        indent = re.sub(rb"[^\t]", b" ", code.encode()[: first - 1]).decode()
        underline = (indent + "^" * max(1, last - first))[:LONGEST_UNDERLINE]
        return f"{line}\n{code}\n{underline}\n"

    def assertion(self, line: int, column: int, message: str) -> str | None:
        """The message of a failed `assert.ok` at this place in the source, if that is one."""
        byte = self.original.byte(line, column)
        node = parse_masked(self._splice.original).descendant_for_byte_range(byte, byte + 1)
        while node and node.type != "call_expression":
            node = node.parent
        if node is None or len(parts(part(node, "arguments"))) != 1:
            return None
        first, *rest = text(node).split("\n")
        # Newer versions of Node quote one line of what V8 compiled; older ones read the file.
        quoted = message.removeprefix(FALSY).removesuffix("\n")
        if quoted.startswith(first.partition("(")[0]) and quoted in self.code:
            rest = rest if "\n" in quoted else []
        indent = re.compile(rf"^[ \t]{{0,{node.start_point.column}}}")
        return FALSY + "\n  ".join([first, *(indent.sub("", each) for each in rest)]) + "\n"


class Unprobing:
    def __init__(self) -> None:
        self.files: dict[str, ProbedFile] = {}
        """By path, and by URL."""

    def place(self, name: str, line: int, column: int) -> dict[str, int]:
        return self.files[name].place(line, column)._asdict()

    def places_in(self, description: str) -> str:
        def restore(found: re.Match[str]) -> str:
            line, column, _ = self.files[found[1]].place(int(found[2]), int(found[3]))
            return f"{found[1]}:{line}:{column}"

        return self._place_pattern().sub(restore, description)

    def _place_pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, self.files)) or "(?!)"
        return re.compile(rf"({names}):(\d+):(\d+)")

    def assertion(self, place: tuple[str, int, int], message: str) -> str | None:
        name, line, column = place
        return self.files[name].assertion(line, column, message) if name in self.files else None

    def exit_report(self, report: str) -> str:
        """Its stack traces are right already, but it quotes lines as V8 compiled them."""
        return _QUOTATION.sub(lambda found: self._quotation(found, report), report)

    def _quotation(self, found: re.Match[str], report: str) -> str:
        lead, line, underline = found["lead"], int(found["line"]), found["under"] or ""
        top_frame = self._place_pattern().search(report, found.end())
        name = max(filter(lead.endswith, self.files), key=len, default="")
        is_quoted = name and self.files[name].probed.text(line) == found["code"]
        if is_quoted and "^" in underline:
            file = self.files[name]
            start = file.place(line, underline.index("^") + 1)
            end = file.place(line, underline.rindex("^") + 1)
            return f"{lead}:{file.quotation(start.line, start.column, end.column + 1)}"
        # The caret is past the end of the underline, or the stack overflowed inside a probe.
        if top_frame and (is_quoted or lead == RUNTIME_URL):
            name, line, column = top_frame[1], int(top_frame[2]), int(top_frame[3])
            return f"{name}:{self.files[name].quotation(line, column, column)}"
        if is_quoted:
            file = self.files[name]
            return f"{lead}:{file.quotation(file.place(line, 1).line, 1, 1)}"
        return found[0]
