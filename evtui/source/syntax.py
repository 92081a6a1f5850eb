"""Questions about a tree-sitter syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from evtui.trace.schema import ANONYMOUS

ANONYMOUS_FUNCTIONS = frozenset({"function_expression", "generator_function", "arrow_function"})
DECLARED_FUNCTIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTIONS = ANONYMOUS_FUNCTIONS | DECLARED_FUNCTIONS | {"method_definition"}
LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
PREVIEW_LENGTH = 48

_NAME_FIELDS = {
    "variable_declarator": "name",
    "pair": "key",
    "field_definition": "property",
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}


def text(node: Node) -> str:
    return (node.text or b"").decode()


def part(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None, f"{node.type} has no {name}"
    return child


def parts(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def token(node: Node, word: str) -> Node | None:
    return next((child for child in node.children if child.type == word), None)


def last_token(node: Node) -> Node:
    """A statement with no semicolon can swallow the comment that follows it."""
    while count := node.child_count:
        while count and (child := node.child(count - 1)) and child.is_extra:
            count -= 1
        if not count or child is None:
            break
        node = child
    return node


def descendants(node: Node) -> Iterator[Node]:
    """The node and what it holds, except for the insides of functions."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if node.type not in FUNCTIONS:
            pending += node.named_children


def first_error(node: Node) -> Node:
    while not node.is_error and (child := next((c for c in node.children if c.has_error), None)):
        node = child
    return node


def identifiers(pattern: Node) -> set[str]:
    """Every name that a binding pattern declares."""
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern", "undefined"):
        return {text(pattern)}
    if pattern.type == "pair_pattern":
        return identifiers(part(pattern, "value"))
    if pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        return identifiers(part(pattern, "left"))
    return {name for child in parts(pattern) for name in identifiers(child)}


def is_await(node: Node) -> bool:
    """The parser is shown some awaits as `void`."""
    if node.type == "unary_expression":
        return text(node.children[0]).startswith("awai")
    return node.type == "await_expression"


def is_directive(statement: Node) -> bool:
    return statement.type == "expression_statement" and parts(statement)[0].type == "string"


def naming_node(function: Node) -> Node | None:
    """The function's own name, or whatever it is being assigned to."""
    if own := function.child_by_field_name("name"):
        return own
    parent = function.parent
    while parent is not None and parent.type == "parenthesized_expression":
        parent = parent.parent
    if parent is None or parent.type not in _NAME_FIELDS:
        return None
    return parent.child_by_field_name(_NAME_FIELDS[parent.type])


def label(function: Node) -> str:
    """What to call a function on screen: its name, or else the start of its code."""
    if name := naming_node(function):
        if name.type == "member_expression":
            name = part(name, "property")
        return _one_line(name)
    body = part(function, "body")
    statements = parts(body) if body.type == "statement_block" else [body]
    preview = _one_line(statements[0]).removeprefix("console.").rstrip(";") if statements else "{}"
    return f"{ANONYMOUS} {preview}"


def _one_line(node: Node) -> str:
    line = " ".join(text(node)[: 4 * PREVIEW_LENGTH].split())
    return line if len(line) <= PREVIEW_LENGTH else line[: PREVIEW_LENGTH - 1] + "…"
