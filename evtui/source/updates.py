"""Finds the writes of an async function whose value comes from a read before an `await`."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from evtui.source.paths import MEMBERS, Path, path_of, without_parentheses
from evtui.source.scopes import Viewpoints
from evtui.source.syntax import (
    FUNCTIONS,
    descendants,
    identifiers,
    is_await,
    part,
    parts,
    text,
    token,
)

_NAMES = ("identifier", "shorthand_property_identifier")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_RUN_LATER = FUNCTIONS | {"class", "class_declaration"}
_LOGICAL = ("||=", "&&=", "??=")


class Access(NamedTuple):
    """A read or a write of an outer variable, or of a property."""

    target: Node
    path: Path
    within: Node
    """The expression or declarator that does it."""

    @property
    def name(self) -> str:
        """Accesses with the same name may be to one place. Only the run can tell."""
        if len(self.path) == 1:
            return self.path[0]
        return self.path[-1] if self.path[-1].startswith('"') else "[]"


Sources = frozenset[int]
"""The reads that a value comes from, by their places in the list."""


@dataclass
class Updates:
    reads: list[Access] = field(default_factory=list)
    writes: list[tuple[Access, list[int]]] = field(default_factory=list)
    """Each with the reads of the same name that may be stale by then."""

    @property
    def names_at_risk(self) -> set[str]:
        return {write.name for write, stale in self.writes if stale}


def updates_in(function: Node, scopes: Viewpoints, imported: Collection[str]) -> Updates:
    flow = _Flow(function, scopes, imported)
    body = part(function, "body")
    if any(node.type in _ASSIGNMENTS for node in descendants(body)):
        flow.value_of(body)
    return flow.result()


class _Flow:
    """One pass in the order of the text. A local holds what it was last given on any branch."""

    def __init__(self, function: Node, scopes: Viewpoints, imported: Collection[str]) -> None:
        self._function, self._scopes, self._imported = function, scopes, imported
        self._found = Updates()
        self._locals: dict[tuple[int, str], Sources] = {}
        self._reads_before_pause = 0
        self._unfollowed: set[str] = set()
        """Names that are also written where no probe fits, as in a pattern."""

    def result(self) -> Updates:
        writes = [each for each in self._found.writes if each[0].name not in self._unfollowed]
        return Updates(self._found.reads, writes)

    def value_of(self, node: Node) -> Sources:
        kind = node.type
        if kind in _RUN_LATER:
            return self._captured_by(node)
        if kind == "with_statement":
            return Sources()
        if kind in _NAMES:
            return self._held_by(node) | self._read(node, node)
        if kind in _ASSIGNMENTS:
            return self._assignment(node)
        if kind == "variable_declarator":
            return self._declarator(node)
        if kind == "update_expression" or (kind == "unary_expression" and token(node, "delete")):
            self._write(without_parentheses(part(node, "argument")), node, Sources())
            return Sources()
        if kind == "for_in_statement":
            self._bind(part(node, "left"), self.value_of(part(node, "right")))
            if token(node, "await"):
                self._reads_before_pause = len(self._found.reads)
            return self.value_of(part(node, "body"))
        inside = node.named_children
        if kind == "call_expression" and inside[0].type in MEMBERS:
            inside[:1] = inside[0].named_children  # A method is called, not read.
        sources = Sources().union(*map(self.value_of, inside))
        if is_await(node):
            self._reads_before_pause = len(self._found.reads)
        return sources | self._read(node, node) if kind in MEMBERS else sources

    def _assignment(self, node: Node) -> Sources:
        target, value = without_parentheses(part(node, "left")), part(node, "right")
        operator = node.child_by_field_name("operator")
        sources = Sources()
        if target.type in MEMBERS:
            for child in target.named_children:
                self.value_of(child)
        if operator:
            own = self._read(target, node)
            sources = self._held_by(target) | (Sources() if text(operator) in _LOGICAL else own)
        sources |= self.value_of(value)
        if target.type in MEMBERS or (target.type in _NAMES and not self._local(target)):
            is_computed = without_parentheses(value).type not in _RUN_LATER
            self._write(target, node, sources if is_computed else Sources())
        else:
            self._bind(target, sources)
        return sources

    def _declarator(self, node: Node) -> Sources:
        pattern, value = part(node, "name"), node.child_by_field_name("value")
        self._bind(pattern, self.value_of(value) if value else Sources())
        start = value and pattern.type == "object_pattern" and path_of(value, self._is_declared)
        for key, binding in _properties(pattern) if start else ():
            assert start
            read = self._note(Access(key, [*start, json.dumps(text(key))], node))
            for name in identifiers(binding):
                if local := self._local(binding, name):
                    self._locals[local] = self._locals.get(local, Sources()) | read
        return Sources()

    def _bind(self, pattern: Node, sources: Sources) -> None:
        for name in identifiers(pattern):
            if local := self._local(pattern, name):
                self._locals[local] = sources
            else:
                self._unfollowed.add(name)
        members = (node for node in descendants(pattern) if node.type in MEMBERS)
        self._unfollowed |= {each.name for node in members if (each := self._access(node, node))}

    def _read(self, target: Node, within: Node) -> Sources:
        access = self._access(target, within)
        return self._note(access) if access else Sources()

    def _note(self, read: Access) -> Sources:
        self._found.reads.append(read)
        return Sources([len(self._found.reads) - 1])

    def _write(self, target: Node, within: Node, sources: Sources) -> None:
        if write := self._access(target, within):
            earlier = sorted(index for index in sources if index < self._reads_before_pause)
            stale = [index for index in earlier if self._found.reads[index].name == write.name]
            self._found.writes.append((write, stale))

    def _access(self, target: Node, within: Node) -> Access | None:
        if target.type in _NAMES and self._local(target):
            return None
        path = path_of(target, self._is_declared)
        return Access(target, path, within) if path else None

    def _captured_by(self, function: Node) -> Sources:
        """As in `items.map((item) => item + offset)`."""
        body = function.child_by_field_name("body")
        sources = Sources()
        for node in descendants(body) if body and any(self._locals.values()) else ():
            if node.type in _NAMES:
                sources |= self._held_by(node)
        return sources

    def _held_by(self, node: Node) -> Sources:
        local = self._local(node) if node.type in _NAMES else None
        return self._locals.get(local, Sources()) if local else Sources()

    def _local(self, node: Node, name: str = "") -> tuple[int, str] | None:
        name = name or text(node)
        scope, function = self._scopes.declarer(node, name), self._function
        if scope is None or scope.type == "program" or scope.start_byte < function.start_byte:
            return None
        return scope.id, name

    def _is_declared(self, node: Node) -> bool:
        name = text(node)
        is_known = name in self._imported or name == "globalThis"
        return is_known or self._scopes.declarer(node, name) is not None


def _properties(pattern: Node) -> Iterator[tuple[Node, Node]]:
    """Each plain key of an object pattern, with what it binds."""
    for member in parts(pattern):
        key = member.child_by_field_name("key") or member.child_by_field_name("left") or member
        if key.type in ("property_identifier", "shorthand_property_identifier_pattern"):
            yield key, member
