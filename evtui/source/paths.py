"""Member expressions that a probe can follow without running any of the program's code."""

import json
from collections.abc import Callable

from tree_sitter import Node

from evtui.source.syntax import part, parts, text

MEMBERS = ("member_expression", "subscript_expression")
Path = list[str]
"""JavaScript for a first value, and then for each key."""


def without_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def path_of(node: Node, is_declared: Callable[[Node], bool]) -> Path | None:
    """A name that nothing declares could be a getter of the global object."""
    node = without_parentheses(node)
    if node.type in ("identifier", "shorthand_property_identifier"):
        return [text(node)] if is_declared(node) else None
    if node.type == "this" or _is_private_field(node):
        return ["".join(text(node).split())]
    if node.type not in MEMBERS:
        return None
    key, start = _key(node, is_declared), path_of(part(node, "object"), is_declared)
    return [*start, key] if start and key else None


def _key(member: Node, is_declared: Callable[[Node], bool]) -> str | None:
    if name := member.child_by_field_name("property"):
        return json.dumps(text(name)) if name.type == "property_identifier" else None
    index = part(member, "index")
    is_plain = index.type in ("number", "string") and "\n" not in text(index)
    if is_plain:
        return text(index)
    inner = path_of(index, is_declared)
    return as_array(inner) if inner else None


def as_array(path: Path) -> str:
    """What `runtime/js/paths.js` follows. A key that is a path itself is an array too."""
    return f"[{','.join(path)}]"


def _is_private_field(node: Node) -> bool:
    """Of `this`. Only the class's text tells it from a private getter."""
    name = node.child_by_field_name("property") if node.type == "member_expression" else None
    if not name or name.type != "private_property_identifier":
        return False
    around: Node | None = node if part(node, "object").type == "this" else None
    while around and around.type != "class_body":
        around = around.parent
    fields = (each for each in parts(around) if each.type == "field_definition") if around else ()
    return any(text(part(field, "property")) == text(name) for field in fields)


def chain_around(node: Node) -> Node:
    """The calls and members that begin with it. V8 quotes those in errors, so probes go outside."""
    while (parent := node.parent) and (
        (
            parent.type == "parenthesized_expression"
            and parent.parent is not None
            and not parent.parent.type.endswith("_statement")
        )
        or (
            node in map(parent.child_by_field_name, ("object", "function", "constructor"))
            and parent.type != "with_statement"
        )
    ):
        node = parent
    return node
