"""Where a source names a function or hands it to a call, and so what can lead to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from evtui.source.forms import Form, is_arrows_result, is_statement
from evtui.source.outline import Code, Outline
from evtui.source.syntax import (
    FUNCTIONS,
    descendants,
    naming_node,
    part,
    parts,
    text,
)

_NAMES = (
    "identifier",
    "property_identifier",
    "shorthand_property_identifier",
    "private_property_identifier",
)
_CHAINED = ("then", "catch", "finally")
_PASS_ON = {
    *("await_expression", "unary_expression", "parenthesized_expression", "assignment_expression"),
    *("variable_declarator", "lexical_declaration", "variable_declaration"),
    *("expression_statement", "return_statement", "export_statement"),
}
"""Each always evaluates its last part, and makes no promise after that."""


class Handover(NamedTuple):
    """A function, or its name, as an argument of a call."""

    statement: Code
    callee: str
    method: str
    """The last name in the callee."""
    position: int
    argument_count: int
    first_argument: Code | None
    """If that is another function, which is written out."""
    links_after: int | None
    """How many `then`s and the like follow, if the statement makes no promise after those."""


class Use(NamedTuple):
    statement: Code
    handover: Handover | None
    alias: str = ""
    """The name that it is assigned to there."""


def name_of(function: Code) -> str:
    """By which other code reaches it. A constructor goes by its class."""
    node = naming_node(function.node)
    if node and text(node) == "constructor" and (body := function.node.parent) and body.parent:
        node = naming_node(body.parent)
    return _name_in(node)


def parameter_uses(function: Code) -> list[Use] | None:
    """Where its body has its parameters' names, or the source their aliases.

    None if it has other ways to reach them.
    """
    declared = function.node.child_by_field_name("parameters")
    names = parts(declared) if declared else [part(function.node, "parameter")]
    names = [each.child_by_field_name("pattern") or each for each in names]
    if any(each.type != "identifier" for each in names) or "arguments" in function.text:
        return None
    body = part(function.node, "body")
    uses = [use for each in names for use in uses_of(function.outline, text(each), body)]
    kept = (use for each in uses if each.alias for use in uses_of(function.outline, each.alias))
    return [*uses, *kept]


def uses_of(outline: Outline, name: str, within: Node | None = None) -> Iterator[Use]:
    """Wherever the name stands in a statement, other than to name a function."""
    for root in [within] if within else outline.roots:
        for found in re.finditer(re.escape(name.encode()), root.text or b""):
            start, end = (root.start_byte + offset for offset in found.span())
            node = root.descendant_for_byte_range(start, end)
            if node and node.type in _NAMES and text(node) == name and not _is_naming(node):
                code = outline.around(node)
                if code.form.is_statement:
                    is_member = node.type != "identifier" and node.parent is not None
                    whole = node.parent if is_member and node.parent else node
                    yield Use(code, handover_of(outline, whole), _alias(whole))


def handover_of(outline: Outline, node: Node) -> Handover | None:
    arguments = node.parent
    if arguments is None or arguments.type != "arguments" or arguments.parent is None:
        return None
    call, given = arguments.parent, parts(arguments)
    callee, statement = call.named_children[0], outline.around(call)
    method = callee.child_by_field_name("property") or callee
    has_other = given[0] != node and given[0].type in FUNCTIONS
    return Handover(
        statement,
        " ".join(text(callee).split()),
        text(method),
        given.index(node),
        len(given),
        Code(given[0], Form.FUNCTION, outline) if has_other else None,
        _links_after(call),
    )


def _links_after(call: Node) -> int | None:
    count, node = 0, call
    while (member := node.parent) and member.type == "member_expression":
        is_link = text(part(member, "property")) in _CHAINED
        if not (is_link and member.parent and member.parent.type == "call_expression"):
            return None
        if any(each.type == "call_expression" for each in _arguments_of(member.parent)):
            return None
        count, node = count + 1, member.parent
    while not (is_statement(node) or is_arrows_result(node)):
        parent = node.parent
        if parent is None or parent.type not in _PASS_ON or parts(parent)[-1] != node:
            return None
        node = parent
    return count


def _arguments_of(call: Node) -> Iterator[Node]:
    return descendants(part(call, "arguments"))


def _alias(value: Node) -> str:
    is_assigned = value.parent is not None and value.parent.type == "assignment_expression"
    return _name_in(naming_node(value)) if is_assigned else ""


def _name_in(node: Node | None) -> str:
    if node and node.type == "member_expression":
        node = part(node, "property")
    return text(node) if node and node.type in (*_NAMES, "type_identifier") else ""


def _is_naming(name: Node) -> bool:
    """It declares something, is assigned to, or is exported."""
    whole = name.parent if name.parent and name.type == "property_identifier" else None
    node = whole if whole and whole.type == "member_expression" else name
    parent = node.parent
    if parent is None or parent.type == "member_expression":
        return False
    if parent.type == "object" and parent.parent and "exports" in text(parent.parent)[:16]:
        return True
    return node in map(parent.child_by_field_name, ("name", "key", "property")) or (
        parent.type == "assignment_expression" and node == part(parent, "left")
    )
