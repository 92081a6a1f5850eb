"""Lays out a described value as Node's console does. `js/console/describe.js` describes it."""

import math
import re
from typing import Any

from evtui.text import text_width

LINE_WIDTH = 80
INNER_LEVELS_ON_ONE_LINE = 3
LONGEST_STRING = 10_000
MOST_COLUMNS = 12

_ESCAPES = {"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r", "\\": r"\\"}
_NEEDS_ESCAPE = re.compile(r"[\x00-\x1f\\\x7f-\x9f\ud800-\udfff]")
_BARE_KEY = re.compile(r"[a-zA-Z_][a-zA-Z_0-9]*")

Description = Any
"""Plain text, or a list that starts with the name of one of `Layout`'s methods."""


def lay_out(description: Description) -> str:
    return Layout().value(description, 0, 0)


def _length(text: str) -> int:
    """As JavaScript counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _escape(found: re.Match[str]) -> str:
    code = ord(found[0])
    return _ESCAPES.get(found[0]) or (f"\\x{code:02X}" if code < 0x100 else f"\\u{code:x}")


def quote(text: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(_escape, text)
    for mark in "'\"`":
        if mark not in text and not (mark == "`" and "${" in text):
            return mark + escaped + mark
    return "'" + escaped.replace("'", "\\'") + "'"


class Layout:
    def __init__(self) -> None:
        self._latest_level = 0

    def value(self, description: Description, indent: int, level: int) -> str:
        if isinstance(description, str):
            return description
        form, *details = description
        text: str = getattr(self, form)(indent, level, *details)
        return text

    def string(self, indent: int, _level: int, text: str) -> str:
        rest = len(text) - LONGEST_STRING
        text = text[:LONGEST_STRING]
        trailer = f"... {rest} more character{'s' if rest > 1 else ''}" if rest > 0 else ""
        is_long = _length(text) > max(16, LINE_WIDTH - indent - 4)
        pieces = re.findall(r"[^\n]*\n|[^\n]+", text) if is_long else [text]
        return f" +\n{' ' * (indent + 2)}".join(map(quote, pieces)) + trailer

    def quoted(self, _indent: int, _level: int, text: str) -> str:
        return quote(text)

    def key(self, _indent: int, _level: int, name: str) -> str:
        if name == "__proto__":
            return "['__proto__']"
        return name if _BARE_KEY.fullmatch(name) else quote(name)

    def lines(self, indent: int, _level: int, text: str) -> str:
        return text.replace("\n", "\n" + " " * indent)

    def row(self, indent: int, level: int, *pieces: Description) -> str:
        return "".join(self.value(piece, indent, level) for piece in pieces)

    def pair(self, indent: int, level: int, key: Description, value: Description) -> str:
        """An iterator's entry, which looks like an array but counts as no level of its own."""
        entries = [self.value(item, indent, level) for item in (key, value)]
        is_shallow = self._latest_level - level < INNER_LEVELS_ON_ONE_LINE
        return _joined("", "[", "]", entries, indent, is_shallow)

    def container(
        self,
        indent: int,
        level: int,
        heading: Description,
        opening: str,
        closing: str,
        items: list[Description],
        list_style: str,
    ) -> str:
        """`list_style` is empty unless the items may be set in columns."""
        heading = self.value(heading, indent, level)
        self._latest_level = level
        entries = [self.value(item, indent + 2, level + 1) for item in items]
        rows = _in_columns(entries, indent, list_style) if list_style else entries
        is_shallow = self._latest_level - level < INNER_LEVELS_ON_ONE_LINE
        may_fit = is_shallow and len(rows) == len(entries)
        return _joined(heading, opening, closing, rows, indent, may_fit)


def _joined(
    heading: str, opening: str, closing: str, rows: list[str], indent: int, may_fit: bool
) -> str:
    """On one line if they may be and they fit, and otherwise on one each."""
    start = f"{heading} {opening}" if heading else opening
    if may_fit:
        needed = indent + _length(heading + opening) + 10 + sum(_length(r) + 2 for r in rows)
        if needed <= LINE_WIDTH and not any("\n" in text for text in (heading, *rows)):
            return f"{start} {', '.join(rows)} {closing}"
    margin = "\n" + " " * indent
    return f"{start}{margin}  {f',{margin}  '.join(rows)}{margin}{closing}"


def _in_columns(entries: list[str], indent: int, list_style: str) -> list[str]:
    """Many short items make a block that is roughly square."""
    if len(entries) <= 6:
        return entries
    cells, remainder = (entries[:-1], entries[-1:]) if len(entries) > 100 else (entries, [])
    widths = [text_width(cell) + 2 for cell in cells]
    widest, total = max(widths), sum(widths)
    if widest * 3 + indent >= LINE_WIDTH or not (total / widest > 5 or widest <= 8):
        return entries
    typical = max(widest - 3 - math.sqrt(widest - total / len(entries)), 1)
    square = math.floor(math.sqrt(2.5 * typical * len(cells)) / typical + 0.5)
    columns = min(square, (LINE_WIDTH - indent) // widest, MOST_COLUMNS)
    if columns <= 1:
        return entries
    column_widths = [max(widths[column::columns], default=0) for column in range(columns)]
    rows = []
    for start in range(0, len(cells), columns):
        row = ""
        for index in range(start, min(start + columns, len(cells))):
            padding = " " * (column_widths[index - start] - widths[index])
            cell = f"{cells[index]}, "
            row += padding + cell if list_style == "numbers" else cell + padding
        rows.append(row.rstrip(" ").removesuffix(","))
    return rows + remainder


def table(rows: list[list[str]]) -> str:
    """The first row is the heading."""
    widths = [max(map(text_width, column)) + 2 for column in zip(*rows, strict=True)]

    def rule(left: str, middle: str, right: str) -> str:
        return left + middle.join("─" * size for size in widths) + right

    def line(row: list[str]) -> str:
        cells = (
            f" {c}{' ' * (size - text_width(c) - 1)}" for c, size in zip(row, widths, strict=True)
        )
        return f"│{'│'.join(cells)}│"

    heading, *body = map(line, rows)
    return "\n".join([rule(*"┌┬┐"), heading, rule(*"├┼┤"), *body, rule(*"└┴┘")])
