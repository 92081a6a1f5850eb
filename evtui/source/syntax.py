"""Questions about a tree-sitter syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from evtui.source import roles
from evtui.trace.schema import ANONYMOUS

ANONYMOUS_FUNCTIONS = frozenset({"function_expression", "generator_function", "arrow_function"})
DECLARED_FUNCTIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTIONS = ANONYMOUS_FUNCTIONS | DECLARED_FUNCTIONS | {"method_definition"}
LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
PREVIEW_LENGTH = 48
LONGEST_CHAIN = 12

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_NAME_FIELDS = {
    "variable_declarator": "name",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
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
    """What to call a function on screen: its test, its name, its role, or the start of its code."""
    call = _call_given(function)
    if call and (test := roles.in_tests(call)):
        return test
    if name := naming_node(function):
        if name.type == "member_expression":
            name = part(name, "property")
        return _one_line(name)
    body = part(function, "body")
    statements = parts(body) if body.type == "statement_block" else [body]
    preview = _one_line(statements[0]).removeprefix("console.").rstrip(";") if statements else "{}"
    prints = bool(statements) and _one_line(statements[0]).startswith("console.")
    role = roles.role(call, prints) if call else _role_by_place(function)
    return role or f"{ANONYMOUS} {preview}"


def has_unused_result(function: Node) -> bool:
    """As far as the call that it is given to tells."""
    call = _call_given(function)
    return call is not None and roles.ignores_result(call)


def _role_by_place(function: Node) -> str:
    node = _with_wrappers(function)
    parent = node.parent
    if parent is None:
        return ""
    if parent.type == "call_expression" and parent.child_by_field_name("function") == node:
        return "async IIFE" if token(function, "async") else "IIFE"
    if parent.type == "return_statement" or parent.child_by_field_name("body") == node:
        while parent is not None and parent.type not in FUNCTIONS:
            parent = parent.parent
        if parent is not None and (name := naming_node(parent)):
            return f"made by {_one_line(name)}"
    return ""


def _with_wrappers(node: Node) -> Node:
    while node.parent is not None and node.parent.type in _WRAPPERS:
        node = node.parent
    return node


def _call_given(function: Node) -> roles.Call | None:
    """The call that has the function as an argument."""
    argument = _with_wrappers(function)
    given = argument.parent
    if given is None or given.type != "arguments" or given.parent is None:
        return None
    is_construction = given.parent.type == "new_expression"
    callee = given.parent.child_by_field_name("constructor" if is_construction else "function")
    arguments = parts(given)
    names: list[str] = []
    earlier = ""
    while callee is not None and len(names) < LONGEST_CHAIN:
        if callee.type == "member_expression":
            names.append(text(part(callee, "property")))
            callee = callee.child_by_field_name("object")
        elif callee.type == "call_expression":
            earlier = next(filter(None, map(_literal, parts(part(callee, "arguments")))), earlier)
            callee = callee.child_by_field_name("function")
        else:
            names.append(text(callee) if callee.type in ("identifier", "this") else "")
            break
    declared = function.child_by_field_name("parameters")
    parameters = parts(declared) if declared else [function.child_by_field_name("parameter")]
    return roles.Call(
        names[::-1],
        "" if arguments[0] == argument else _one_line(arguments[0]),
        _literal(arguments[0]),
        earlier,
        [_one_line(each).partition(":")[0].rstrip("? ") for each in parameters if each],
        arguments[-1] == argument,
        is_construction,
    )


def _literal(node: Node) -> str:
    """A string's text, without its quotes."""
    if node.type not in ("string", "template_string"):
        return ""
    return " ".join(text(node)[1:-1][: 4 * PREVIEW_LENGTH].split())


def _one_line(node: Node) -> str:
    line = " ".join(text(node)[: 4 * PREVIEW_LENGTH].split())
    return line if len(line) <= PREVIEW_LENGTH else line[: PREVIEW_LENGTH - 1] + "…"
