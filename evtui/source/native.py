"""The probes that differ on real Node, where promises, `await`, `eval` and modules stay native."""

from tree_sitter import Node

from evtui.source.awaits import unnamed_call
from evtui.source.rewrite import Rewrite, Rule
from evtui.source.syntax import is_await, parts


def _await(rewrite: Rewrite, node: Node) -> None:
    if not (rewrite.scope.is_generator and is_await(node)):
        rewrite.visit_children(node)
        return
    activation, site = rewrite.activation, rewrite.site(node)
    opening, closing = unnamed_call(node, f"{activation}.back")
    rewrite.before(node, opening)
    rewrite.wrap(f" {activation}.pause(", parts(node)[0], f",{site}),{site}{closing}")


def _plain(rewrite: Rewrite, node: Node) -> None:
    rewrite.visit_children(node)


RULES: dict[str, Rule] = {
    "await_expression": _await,
    "unary_expression": _await,
    **dict.fromkeys(["call_expression", "using_declaration"], _plain),
}
