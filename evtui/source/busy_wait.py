"""Which loops may be waiting for the clock.

The recorder hurries the clock along in such a loop, if it does read the clock. That would
distort a loop that ends after a number of laps, so those have to be told apart.
"""

from tree_sitter import Node

from evtui.source.syntax import descendants, part, text

_COMPARISONS = frozenset({"<", ">", "<=", ">="})
_MEASURES = frozenset({"length", "size", "done", "pop", "shift"})
_WITHOUT_EFFECTS = frozenset({"Date", "performance", "process", "Math", "Number", "BigInt"})
_EXITS = frozenset({"break_statement", "return_statement", "throw_statement"})


def may_wait_for_clock(loop: Node) -> bool:
    if loop.type == "for_in_statement":
        return False
    inside = list(descendants(loop))
    conditions = [part(loop, "condition")]
    conditions += [part(node, "condition") for node in inside if _is_guarded_exit(node)]
    tested = [node for condition in conditions for node in descendants(condition)]
    counters = _MEASURES | {name for node in inside if (name := _counter(node))}
    if any(text(node) in counters for node in tested):
        return False
    compares = any(
        node.type == "binary_expression" and part(node, "operator").type in _COMPARISONS
        for node in tested
    )
    body_calls = any(node.type == "call_expression" for node in descendants(part(loop, "body")))
    return compares or not body_calls


def may_count_laps(loop: Node) -> bool:
    """Whether the program could tell afterwards how many laps the loop has made."""
    return any(_counter(node) or _may_have_effects(node) for node in descendants(loop))


def _may_have_effects(node: Node) -> bool:
    """A write into an object, or a call of anything but a clock or arithmetic."""
    if node.type == "assignment_expression":
        return part(node, "left").type != "identifier"
    if node.type != "call_expression":
        return False
    while node.type in ("call_expression", "member_expression", "new_expression"):
        node = node.named_children[0]
    return text(node) not in _WITHOUT_EFFECTS


def _is_guarded_exit(node: Node) -> bool:
    return node.type == "if_statement" and any(n.type in _EXITS for n in descendants(node))


def _counter(node: Node) -> str | None:
    """What the expression changes on the basis of its old value."""
    if node.type == "update_expression":
        return text(part(node, "argument"))
    if node.type == "augmented_assignment_expression":
        return text(part(node, "left"))
    if node.type == "assignment_expression":
        target = text(part(node, "left"))
        if any(text(used) == target for used in descendants(part(node, "right"))):
            return target
    return None
