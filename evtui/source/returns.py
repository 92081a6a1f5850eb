"""The probe that shows what a plain function returns."""

from tree_sitter import Node

from evtui.source.rewrite import Goal, Rewrite
from evtui.source.syntax import FUNCTIONS, descendants, parts

_NAMED_BY_ASSIGNMENT = FUNCTIONS | {"class"}


def are_shown(rewrite: Rewrite) -> bool:
    """An async function's result is told with its promise. A live run keeps no results."""
    scope = rewrite.scope
    return not (scope.is_async or scope.is_top_level or rewrite.goal is Goal.NATIVE)


def statement(rewrite: Rewrite, node: Node) -> None:
    operands = parts(node)
    if not operands or not are_shown(rewrite) or _may_be_overridden(node):
        rewrite.visit_children(node)
        return
    declaration, opening, closing = around_value(rewrite, operands[0])
    rewrite.before(node, f"{{{declaration}")
    rewrite.wrap(f" {opening}", operands[0], closing)
    rewrite.after(node, "}")


def around_value(rewrite: Rewrite, value: Node) -> tuple[str, str, str]:
    """A declaration that must come first, and the code before and after the value."""
    runtime, site = rewrite.runtime, rewrite.scope.site
    if any(node.type in _NAMED_BY_ASSIGNMENT for node in descendants(value)):
        return "", f"{runtime}.returning((", f"),{site})"
    # The value is computed first, so that an error in it is reported where it would have been.
    held = f"{runtime}v"
    probe = f"{runtime}.happeningsLeft>0&&{runtime}.returning({held},{site})"
    return f"let {held};", f"{held}=(", f"),{probe},{held}"


def _may_be_overridden(node: Node) -> bool:
    """A `finally` block can return something else."""
    while (parent := node.parent) and parent.type not in FUNCTIONS:
        finalizer = parent.child_by_field_name("finalizer")
        if finalizer is not None and finalizer != node:
            return True
        node = parent
    return False
