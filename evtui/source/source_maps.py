"""Reads the source map of compiled code."""

import json
import os
import re
from bisect import bisect_left
from difflib import SequenceMatcher
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname, urlopen

_COMMENT = re.compile(r"//[#@] sourceMappingURL=([^\s'\"`]+)[ \t]*$", re.MULTILINE)
_BASE64 = {digit: n for n, digit in enumerate(f"{ascii_uppercase}{ascii_lowercase}{digits}+/")}
_CONTINUES = 32
SHORTEST_MATCH = 3

Point = tuple[int, int]
"""A line and a column, both from 0."""


class Segment(NamedTuple):
    generated: Point
    source: int
    original: Point


class SourceMap(NamedTuple):
    paths: list[str]
    texts: list[str | None]
    segments: list[Segment]

    def within(self, start: Point, end: Point) -> list[Segment]:
        first, last = self._bounds(start, end)
        return self.segments[first:last]

    def has_any_within(self, start: Point, end: Point) -> bool:
        first, last = self._bounds(start, end)
        return first < last

    def _bounds(self, start: Point, end: Point) -> tuple[int, int]:
        return bisect_left(self.segments, (start,)), bisect_left(self.segments, (end,))


def map_of(code: str, path: str, written: str | None, indent: int = 0) -> SourceMap | None:
    """Its own, or else one to the file's text, if that has been changed."""
    found = read_source_map(code, path, indent)
    if found is None and written is not None and code != written:
        return aligned(code, path, written)
    return found


def read_source_map(code: str, path: str, indent: int) -> SourceMap | None:
    """None if it has none that can be read. A wrapper may have indented its first line."""
    named = _COMMENT.match(code, max(0, code.rfind("sourceMappingURL=") - len("//# ")))
    if named is None:
        return None
    url = urljoin(Path(path).as_uri(), named[1])
    if not url.startswith(("file:", "data:")):  # Recording fetches nothing.
        return None
    try:
        with urlopen(url) as file:
            fields = json.load(file)
        beside = path if url.startswith("data:") else url2pathname(urlsplit(url).path)
        folder = Path(beside).parent / (fields.get("sourceRoot") or "")
        paths = [_resolve(folder, name) for name in fields["sources"]]
        texts = [*(fields.get("sourcesContent") or []), *[None] * len(paths)][: len(paths)]
        return SourceMap(paths, texts, sorted(_segments(fields["mappings"], indent)))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def aligned(code: str, path: str, written: str) -> SourceMap | None:
    """For code that a tool has changed a little without leaving a map: the tokens that match."""
    ours, theirs = _tokens(code), _tokens(written)
    matcher = SequenceMatcher(None, [*ours.values()], [*theirs.values()])
    generated, original = [*ours], [*theirs]
    segments = [
        Segment(generated[one + offset], 0, original[other + offset])
        for one, other, length in matcher.get_matching_blocks()
        for offset in range(length if length >= SHORTEST_MATCH else 0)
    ]
    is_close = len(segments) >= len(theirs) / 2
    return SourceMap([path], [written], segments) if is_close else None


def _tokens(code: str) -> dict[Point, str]:
    """A compiler chooses its own quotes."""
    return {
        (number, found.start()): found[0].replace("'", '"')
        for number, line in enumerate(code.split("\n"))
        for found in re.finditer(r"[\w$]+|\S", line)
    }


def _resolve(folder: Path, name: str) -> str:
    name = url2pathname(urlsplit(name).path) if name.startswith("file:") else name
    return os.path.normpath(folder / re.sub(r"^\w+://[^/]*/", "", name))


def _segments(mappings: str, indent: int) -> list[Segment]:
    found, known = [], dict[str, list[int]]()
    source = original_line = original_column = 0
    for line, encoded in enumerate(mappings.split(";")):
        column = 0 if line else indent
        for segment in filter(None, encoded.split(",")):
            steps = known.get(segment) or known.setdefault(segment, _numbers(segment))
            column += steps[0]
            if len(steps) >= 4:
                source += steps[1]
                original_line += steps[2]
                original_column += steps[3]
                found.append(Segment((line, column), source, (original_line, original_column)))
    return found


def _numbers(segment: str) -> list[int]:
    """Each is in base 32, lowest digit first, with its sign in the lowest bit."""
    numbers, value, shift = [], 0, 0
    for digit in map(_BASE64.__getitem__, segment):
        value |= digit % _CONTINUES << shift
        shift += 5
        if digit < _CONTINUES:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers
