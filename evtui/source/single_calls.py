"""Recognises code that is too plain to need probes, such as `void(0)` or `save('draft')`."""

from evtui.source.parser import parse
from evtui.source.syntax import parts

_WRAPPERS = ("program", "expression_statement", "parenthesized_expression", "unary_expression")
_PLAIN_VALUES = (
    *("identifier", "property_identifier", "member_expression", "this", "empty_statement"),
    *("number", "string", "true", "false", "null", "undefined"),
)


def is_at_most_one_call(code: str) -> bool:
    """Whether the code has only names and literals, and no more than one call."""
    root = parse(code.encode())[1]
    calls, pending = 0, [root]
    while pending:
        node = pending.pop()
        if node.type == "call_expression":
            calls += 1
        elif node.type not in (*_WRAPPERS, *_PLAIN_VALUES, "arguments"):
            return False
        if node.type != "string":
            pending += parts(node)
    return calls <= 1 and not root.has_error
