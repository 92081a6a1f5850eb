"""Whether an expression that the user typed can be evaluated without changing the run."""

from tree_sitter import Node

from evtui.source.parser import parse
from evtui.source.syntax import part, parts, text

_CHANGING = {
    *("assignment_expression", "augmented_assignment_expression", "update_expression"),
    *("new_expression", "await_expression", "yield_expression", "spread_element"),
    *("statement_block", "class", "array_pattern"),
}
_READING_CALLS = frozenset(
    """
    BigInt Boolean Number String isFinite isInteger isNaN parseFloat parseInt
    abs ceil floor max min round sign sqrt trunc toFixed toString
    charAt endsWith padEnd padStart split startsWith toLowerCase toUpperCase trim
    at concat get has hasOwn includes indexOf isArray join keys values entries slice stringify
    """.split()  # noqa: SIM905
)
_CALLS_WITH_AN_ARROW = frozenset({"every", "filter", "find", "findIndex", "map", "some"})


def objection_to_expression(code: str) -> str:
    root = parse(f"({code}\n)".encode())[1]
    is_expression = not root.has_error and len(parts(root)) == 1
    return "" if is_expression else "That is not an expression."


def objection_to_condition(code: str) -> str:
    objection = objection_to_expression(code)
    if objection or only_reads(code):
        return objection
    return "A condition may only read: it cannot assign, or call the program's functions."


def only_reads(code: str) -> bool:
    """By its text. The runtime also stops it if it reaches one of the program's functions."""
    pending = [parse(f"({code}\n)".encode())[1]]
    while pending:
        node = pending.pop()
        if node.type in _CHANGING or node.type == "delete" or not _is_harmless_call(node):
            return False
        pending += node.children
    return True


def _is_harmless_call(node: Node) -> bool:
    if node.type != "call_expression":
        return True
    callee = part(node, "function")
    name = text(callee.child_by_field_name("property") or callee)
    if name in _CALLS_WITH_AN_ARROW:
        return [each.type for each in parts(part(node, "arguments"))] == ["arrow_function"]
    return name in _READING_CALLS
