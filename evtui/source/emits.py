"""On real Node, a probe on each event that the user's own code emits."""

from tree_sitter import Node

from evtui.source.paths import as_array, path_of
from evtui.source.rewrite import Rewrite
from evtui.source.syntax import descendants, is_await, part, parts, text

_PROBES = {"emit": "emits", "dispatchEvent": "dispatches"}


def probe_emit(rewrite: Rewrite, arguments: Node) -> None:
    """It goes round the first argument, since V8's errors would quote one in the callee."""
    callee = arguments.parent.child_by_field_name("function") if arguments.parent else None
    is_method = callee is not None and callee.type == "member_expression"
    probe = _PROBES.get(text(part(callee, "property"))) if callee and is_method else None
    if callee and probe and not rewrite.in_with and _is_called_at_once(arguments):
        target = part(callee, "object")
        if path := ["this"] if target.type == "super" else path_of(target, lambda _: True):
            event, *rest = parts(arguments)
            rewrite.wrap(f"{rewrite.runtime}.{probe}(", event, f",{as_array(path)})")
            for each in rest:
                rewrite.visit(each)
            return
    rewrite.visit_children(arguments)


def _is_called_at_once(arguments: Node) -> bool:
    """And with a first argument that is written out."""
    given = parts(arguments)
    pauses = any(is_await(n) or n.type == "yield_expression" for n in descendants(arguments))
    return bool(given) and given[0].type != "spread_element" and not pauses
