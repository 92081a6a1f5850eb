"""Moves the sites of compiled code to the source that the user wrote."""

import re
from functools import cached_property

from tree_sitter import Node

from evtui.source.parser import parse_masked
from evtui.source.source_maps import Point, SourceMap
from evtui.source.syntax import FUNCTIONS, label, last_token, text
from evtui.trace.schema import ANONYMOUS, Site, Source

_BODIES = ("body", "consequence")
_COUNTS_COVERAGE = re.compile(rb"(?:function )?cov_\w+\(\)")


class Original:
    """One of the files that a map leads to."""

    def __init__(self, index: int, source: Source) -> None:
        self.index, self._source = index, source
        self._functions: set[int] = set()
        self._lines = source.text.split("\n")

    @cached_property
    def _root(self) -> Node:
        code = self._source.text.encode(errors="replace")
        if not self._source.name.endswith((".ts", ".mts", ".cts", ".tsx")):
            return parse_masked(code)
        from evtui.source.typescript import language_of

        return parse_masked(code, language_of(self._source.name))

    def has(self, point: Point) -> bool:
        return 0 <= point[0] < len(self._lines) and point[1] >= 0

    def _in_bytes(self, point: Point) -> Point:
        before = self._lines[point[0]].encode("utf-16-le", "replace")[: 2 * point[1]]
        return point[0], len(before.decode("utf-16-le", "ignore").encode())

    def _in_characters(self, point: Point) -> Point:
        before = self._lines[point[0]].encode(errors="replace")[: point[1]]
        return point[0] + 1, len(before.decode(errors="ignore"))

    def site(self, compiled: Site, start: Point, end: Point) -> Site:
        """For the code from one point up to the token at the other."""
        first, last = self._in_bytes(start), self._in_bytes(end)
        node = self._root.descendant_for_point_range(first, max(last, (first[0], first[1] + 1)))
        if node is None or node.parent is None:  # It spans statements, so only its start is sure.
            node = self._root.descendant_for_point_range(first, (first[0], first[1] + 1))
        node, name = node or self._root, compiled.name
        if name:
            node, name = _function_around(node, name)
            if node.id in self._functions:  # A compiler has moved its body into another function.
                node = node.child_by_field_name("body") or node
            self._functions.add(node.id)
        final = last_token(node) if name else _end_of_statement(node, last)
        begin = self._in_characters((*node.start_point,) if node.parent else first)
        finish = max(begin, self._in_characters((*final.end_point,)))
        return Site(self.index, *begin, *finish, compiled.function, name)


def _function_around(node: Node, compiled_name: str) -> tuple[Node, str]:
    found: Node | None = node
    while found is not None and found.type not in FUNCTIONS:
        if found.type in ("class", "class_declaration"):  # Its constructor was not written out.
            return found, compiled_name
        found = found.parent
    if found is None:  # A compiler's own, such as the one that fills an enum.
        return node, f"{ANONYMOUS} {text(node).partition('{')[0].strip()[:40]}"
    return found, label(found)


def _end_of_statement(node: Node, last: Point) -> Node:
    """The site of an `if` or a loop is only its head."""
    for body in filter(None, map(node.child_by_field_name, _BODIES)):
        if node.type.endswith("_statement") and last <= body.start_point and body.prev_sibling:
            return body.prev_sibling
    return last_token(node)


class Originals:
    """A compiled file's map, with only the segments that lead to the user's files."""

    def __init__(self, source_map: SourceMap, files: dict[int, Original]) -> None:
        kept = [
            each
            for each in source_map.segments
            if each.source in files and files[each.source].has(each.original)
        ]
        self._map, self._files = source_map._replace(segments=kept), files
        self.entry = files[kept[-1].source] if kept else None
        """The file whose top level it is. A bundle ends with its entry."""

    def is_written(self, node: Node, start: Point, end: Point) -> bool:
        """Rather than added by a compiler."""
        return self._map.has_any_within(start, end) and not _COUNTS_COVERAGE.match(node.text or b"")

    def site(self, compiled: Site, otherwise: Site) -> Site:
        start, end = (
            (compiled.line - 1, compiled.column),
            (compiled.end_line - 1, compiled.end_column),
        )
        segments = self._map.within(start, end)
        if not segments:
            return otherwise._replace(function=compiled.function, name=compiled.name)
        first = segments[0]
        last = next(each for each in reversed(segments) if each.source == first.source)
        file = self._files[first.source]
        return file.site(compiled, first.original, max(first.original, last.original))
