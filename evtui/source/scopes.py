"""Which variables can be seen from a place in the code, scope by scope."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from evtui.source.paths import MEMBERS, Path, path_of
from evtui.source.syntax import (
    DECLARED_FUNCTIONS,
    FUNCTIONS,
    descendants,
    identifiers,
    label,
    part,
    parts,
    text,
    token,
)

MOST_NOTED, MOST_MEMBERS, LONGEST_SEARCHED = 10, 6, 300
Names = dict[str, None]
_WORD = re.compile(r"(?<![\w$.])[\w$]+")
_DECLARATIONS = ("lexical_declaration", "using_declaration")
_INNER_SCOPES = FUNCTIONS | {"statement_block", "class_body", "switch_body", "with_statement"}


class Viewpoint(NamedTuple):
    node: Node
    is_global: bool
    """It is in a classic script, whose top level all such scripts share."""
    imported: tuple[str, ...]


class Viewpoints:
    """The places from which an inspected program can be looked at."""

    def __init__(self) -> None:
        self._places: list[Viewpoint] = []
        self.classic_scripts: list[Node] = []
        self._declared: dict[int, Names] = {}
        self._mentioned: dict[int, dict[str, Path]] = {}
        self._chains: dict[int, list[tuple[Node, Names]]] = {}

    def add(self, place: Viewpoint) -> int:
        self._places.append(place)
        return len(self._places) - 1

    def scopes(self, index: int) -> list[tuple[str, list[str]]]:
        """Innermost first, without the names that an inner scope hides."""
        seen: set[str] = set()
        found = []
        for title, names in self._around(self._places[index]):
            if visible := [name for name in names if name not in seen]:
                found.append((title, visible))
                seen.update(visible)
        return found

    def mentioned_near(self, node: Node) -> list[str]:
        """The variables that this statement or the one before it mentions, and then the locals."""
        near = (each.text or b"" for each in (node, node.prev_named_sibling) if each)
        words = _WORD.findall(b" ".join(t[:LONGEST_SEARCHED] for t in near).decode(errors="ignore"))
        scopes = [*self._around(Viewpoint(node, False, ()))]
        found = [word for word in words if any(word in names for _, names in scopes)]
        for title, names in scopes:
            found += islice(names, MOST_NOTED if title in ("Block", "Local") else 0)
        return [*dict.fromkeys(found)][:MOST_NOTED]

    def members_near(self, node: Node) -> dict[str, Path]:
        """The member expressions of this statement and the one before it, by their text."""
        before = node.prev_named_sibling
        found = self._members_of(node) | (self._members_of(before) if before else {})
        return dict(islice(found.items(), MOST_MEMBERS))

    def _members_of(self, statement: Node) -> dict[str, Path]:
        def is_declared(name: Node) -> bool:
            return self.declarer(statement, text(name)) is not None

        if statement.id not in self._mentioned:
            self._mentioned[statement.id] = {
                "".join(line.strip() for line in text(member).splitlines()): path
                for member in _members(statement)
                if (path := path_of(member, is_declared))
            }
        return self._mentioned[statement.id]

    def declarer(self, node: Node, name: str) -> Node | None:
        """The scope whose variable the name is, as seen from the node."""
        return next((each for each, names in self._chain(node.parent) if name in names), None)

    def _chain(self, node: Node | None) -> list[tuple[Node, Names]]:
        """The scopes that declare anything, from the node outwards."""
        unknown = []
        while node is not None and node.id not in self._chains:
            unknown.append(node)
            node = node.parent
        chain = [] if node is None else self._chains[node.id]
        for each in reversed(unknown):
            names = self._names(each)
            chain = self._chains[each.id] = [(each, names), *chain] if names else chain
        return chain

    def _around(self, place: Viewpoint) -> Iterator[tuple[str, Names]]:
        node, is_local = place.node.parent, True
        while node is not None:
            if node.type in FUNCTIONS:
                yield "Local" if is_local else f"Closure of {label(node)}", self._names(node)
                is_local = False
            elif node.type != "program":
                yield "Block" if is_local else "Closure", self._names(node)
            elif not place.is_global:
                names = self._names(node)
                yield "Module", dict.fromkeys(place.imported) | names if place.imported else names
            node = node.parent
        yield "Script", {name: None for root in self.classic_scripts for name in self._names(root)}

    def _names(self, node: Node) -> Names:
        if node.id not in self._declared:
            self._declared[node.id] = dict.fromkeys(_declared_by(node))
        return self._declared[node.id]


def _members(statement: Node) -> Iterator[Node]:
    """The longest chains, without the methods that are called, and not those in inner scopes."""
    pending, end = [statement], statement.start_byte + LONGEST_SEARCHED
    while pending:
        node = pending.pop()
        if node.start_byte > end or node.type in _INNER_SCOPES:
            continue
        inside = node.named_children
        if node.type == "call_expression" and inside[0].type in MEMBERS:
            inside[:1] = inside[0].named_children
        elif node.type in MEMBERS and path_of(node, lambda _: True):
            yield node
            continue
        elif node.type in ("for_statement", "for_in_statement"):
            inside = node.children_by_field_name("right")  # The rest can see the loop's variables.
        pending += [child for child in reversed(inside) if child.named_child_count]


def _declared_by(node: Node) -> Iterator[str]:
    if node.type in FUNCTIONS:
        parameters = node.child_by_field_name("parameters") or part(node, "parameter")
        yield from _in_order([parameters])
        body = part(node, "body")
        yield from _lexical(parts(body) if body.type == "statement_block" else [])
        yield from _variables(body)
        if node.type != "arrow_function" and b"this" in (body.text or b""):
            yield "this"
    elif node.type == "program":
        yield from _lexical(parts(node))
        yield from _variables(node)
    elif node.type == "switch_body":
        yield from _lexical(statement for case in parts(node) for statement in parts(case))
    elif node.type == "catch_clause":
        yield from _in_order(node.children_by_field_name("parameter"))
    elif node.type == "for_in_statement":
        if node.child_by_field_name("kind") and not token(node, "var"):
            yield from _in_order([part(node, "left")])
    elif node.type == "for_statement":
        yield from _lexical([part(node, "initializer")])
    elif node.type == "statement_block" and node.parent and node.parent.type not in FUNCTIONS:
        yield from _lexical(parts(node))


def _lexical(statements: Iterable[Node]) -> Iterator[str]:
    for node in statements:
        if node.type == "export_statement":
            yield from _lexical(node.children_by_field_name("declaration"))
        elif node.type == "import_statement":
            yield from _imported_by(node)
        elif node.type in _DECLARATIONS:
            yield from _in_order(part(each, "name") for each in parts(node))
        elif node.type in DECLARED_FUNCTIONS or node.type == "class_declaration":
            yield text(part(node, "name"))


def _imported_by(node: Node) -> Iterator[str]:
    for child in parts(node):
        if child.type == "import_specifier":
            yield text(child.child_by_field_name("alias") or part(child, "name"))
        elif child.type == "identifier":
            yield text(child)
        elif child.type in ("import_clause", "named_imports", "namespace_import"):
            yield from _imported_by(child)


def _variables(body: Node) -> Iterator[str]:
    for node in sorted(descendants(body), key=lambda each: each.start_byte):
        if node.type == "variable_declaration":
            yield from _in_order(part(each, "name") for each in parts(node))
        elif node.type == "for_in_statement" and token(node, "var"):
            yield from _in_order([part(node, "left")])


def _in_order(patterns: Iterable[Node]) -> Iterator[str]:
    for pattern in patterns:
        yield from sorted(identifiers(pattern), key=text(pattern).find)
