"""Probes for lost updates, on the few reads and writes that `updates.py` has chosen."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial

from tree_sitter import Node

from evtui.source.paths import as_array, chain_around
from evtui.source.rewrite import Rewrite
from evtui.source.scopes import Viewpoints
from evtui.source.syntax import descendants, is_await, part, text
from evtui.source.updates import Access, Updates, updates_in
from evtui.trace.kinds import NONE

Surround = Callable[[], tuple[str, str]]
"""Gives the code before and after a node."""


def watching_updates(rewrite: Rewrite, function: Node) -> tuple[Rewrite, str]:
    """What to probe an async function's body with, and the code to begin that with."""
    if rewrite.in_with:
        return rewrite, ""
    root = function
    while root.parent:
        root = root.parent
    updates = updates_in(function, _scopes_of(root), rewrite.imported)
    if not updates.names_at_risk:
        return rewrite, ""
    reads = f"{rewrite.runtime}u"
    return _Watching(rewrite, updates, reads), f"const {reads}={rewrite.runtime}.staleReads();"


@lru_cache(1)
def _scopes_of(_root: Node) -> Viewpoints:
    return Viewpoints()


class _Watching(Rewrite):
    """The same rewrite, with its state shared, so that no other function pays for the look-up."""

    __slots__ = ("_found", "_read_sites", "_reads", "_surrounds")

    def __init__(self, outer: Rewrite, updates: Updates, reads: str) -> None:
        self.__dict__ = outer.__dict__
        self._found, self._reads = updates, reads
        self._read_sites: dict[int, int] = {}
        self._surrounds: defaultdict[int, list[Surround]] = defaultdict(list)
        names = updates.names_at_risk
        sources = {index for _, stale in updates.writes for index in stale}
        for write, stale in updates.writes:
            if stale:
                value = part(write.within, "right")
                self._surrounds[value.id].append(partial(self._check, write, stale))
        for index, read in enumerate(updates.reads):
            if read.name in names and (anchor := _anchor(read.within)):
                self._surrounds[anchor.id].append(
                    partial(self._read, index, index in sources, anchor)
                )
        for write, _ in updates.writes:
            if write.name in names:
                closing = f"),{_place(write)})"
                self._surrounds[write.within.id].append(
                    partial(_given, f" {reads}.wrote((", closing)
                )

    def visit(self, node: Node) -> None:
        around = [surround() for surround in self._surrounds.get(node.id, ())]
        for opening, _ in around:
            self.before(node, opening)
        super().visit(node)
        for _, closing in reversed(around):
            self.after(node, closing)

    def _site_of_read(self, index: int) -> int:
        if index not in self._read_sites:
            self._read_sites[index] = self.site(self._found.reads[index].target)
        return self._read_sites[index]

    def _read(self, index: int, is_source: bool, anchor: Node) -> tuple[str, str]:
        site = self._site_of_read(index) if is_source else NONE
        probe = f"{self._reads}.read({site},{_place(self._found.reads[index])})"
        if anchor.type == "variable_declarator":
            return f" {{}}=({probe},0),", ""
        key = f"{text(anchor)}:" if anchor.type == "shorthand_property_identifier" else ""
        return f"{key}({probe},", ")"

    def _check(self, write: Access, stale: list[int]) -> tuple[str, str]:
        sites = [self._site_of_read(index) for index in stale]
        is_operand = json.dumps(write.within.type == "augmented_assignment_expression")
        arguments = f"{_place(write)},{self.site(write.target)},{sites},{is_operand}"
        return f" {self._reads}.check((", f"),{arguments})"


def _given(opening: str, closing: str) -> tuple[str, str]:
    return opening, closing


def _place(access: Access) -> str:
    """A function, since a variable may not be initialized yet."""
    variable = json.dumps(access.name if len(access.path) == 1 else "")
    return f"()=>{as_array(access.path)},{variable}"


def _anchor(read: Node) -> Node | None:
    """Where a probe runs just before the read, and is in no text that V8's errors quote."""
    if read.type == "variable_declarator":
        return read
    node = chain_around(read)
    parent = node.parent
    assert parent
    if parent.type == "spread_element" and (whole := parent.parent):
        whole = whole.parent or whole if whole.type == "arguments" else whole
        pauses = (each for each in descendants(whole) if is_await(each))
        return node if any(each.end_byte <= node.start_byte for each in pauses) else _anchor(whole)
    if parent.type.endswith("assignment_expression") and part(parent, "left") == node:
        return parent  # The read leads to what is assigned to, which must stay a reference.
    pattern = parent.child_by_field_name("name") or parent.child_by_field_name("left")
    if pattern and pattern.type.endswith("_pattern") and parent.type != "for_in_statement":
        return parent
    return None if parent.type in ("for_in_statement", "yield_expression") else node
