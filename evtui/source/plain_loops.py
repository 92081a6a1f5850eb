"""A second copy, with no probes, of a loop that only computes.

A call anywhere in a tight loop makes it several times slower, even if the call is never reached.
So once its steps are folded, such a loop finishes in the copy.
"""

from tree_sitter import Node

from evtui.source.rewrite import Rewrite
from evtui.source.syntax import FUNCTIONS, LOOPS, descendants, is_await, part, text

_NEEDS_PROBES = (
    FUNCTIONS
    | LOOPS
    | {"class", "class_declaration", "new_expression", "using_declaration", "spread_element"}
    | {"yield_expression", "throw_statement", "return_statement"}
)


def finish_if_folded(rewrite: Rewrite, loop: Node, counter: str) -> None:
    """At the start of the body, add code that runs a plain loop to its end."""
    condition, body = part(loop, "condition"), part(loop, "body")
    between = [node for node in (loop.child_by_field_name("increment"), condition) if node]
    if condition.type == "empty_statement" or not all(
        _is_plain(node) for root in (body, *between) for node in descendants(root)
    ):
        return
    rewrite.before(body, f"if(!{rewrite.runtime}.on){{do{{")
    rewrite.copy_before(body, body)
    rewrite.before(body, f"}}while({counter}++")
    for node in between:
        rewrite.before(body, ",")
        rewrite.copy_before(body, node)
    rewrite.before(body, ");break}")


def _is_plain(node: Node) -> bool:
    if node.type == "call_expression":
        callee = part(node, "function")
        return callee.type == "member_expression" and text(part(callee, "object")) == "Math"
    return node.type not in _NEEDS_PROBES and not is_await(node)
