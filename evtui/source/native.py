"""The probes that differ on real Node, where promises, `await`, `eval` and modules stay native."""

import re
from functools import lru_cache

from tree_sitter import Node

from evtui.source.emits import probe_emit
from evtui.source.paths import chain_around
from evtui.source.rewrite import Rewrite, Rule
from evtui.source.syntax import is_await, part, parts, text

LONGEST_CALLEE = 80
_ASSERTION = re.compile(r"\b(assert|ok|strict)$")
_TIMER_CALL = re.compile(
    r"((global|globalThis|window|timers)\.)?(?P<name>(?P<verb>set|clear)(Timeout|Interval|Immediate))"
)
_HIDDEN_CONSTRUCTOR = r"[\w.(]*(?:async\b|function ?\*)[^;\n]{,40}\.constructor\)?"
_ALIAS = rf"\b(\w+) ?= ?{_HIDDEN_CONSTRUCTOR}".encode()
_CODE_MAKER = re.compile(
    rf"(\((0, ?)?)?(global(This)?\.)?(eval|(Async)?(Generator)?Function)\)?|{_HIDDEN_CONSTRUCTOR}"
)


def _await(rewrite: Rewrite, node: Node) -> None:
    if not (rewrite.scope.is_generator and is_await(node)):
        rewrite.visit_children(node)
        return
    # V8's messages depend on `await` staying outermost, so the promise hook sees it resume.
    rewrite.wrap(f" {rewrite.activation}.pause(", parts(node)[0], f",{rewrite.site(node)})")


def _call(rewrite: Rewrite, node: Node) -> None:
    callee, *rest = node.named_children
    name = text(callee) if callee.end_byte - callee.start_byte < LONGEST_CALLEE else ""
    makes_code = _CODE_MAKER.fullmatch(name) or name in _constructor_aliases(
        rewrite.splice.original
    )
    if makes_code:
        rewrite.before(node, f"({rewrite.runtime}.generates({rewrite.site(node)}),")
    timer = _timer_probe(node, name) if not rewrite.in_with else None
    if timer:
        rewrite.before(node, f" {rewrite.runtime}.{timer[0]}(")
    rewrite.visit(callee)
    for child in rest:
        if child.type == "arguments" and _ASSERTION.search(name) and "=>" in text(child):
            # To quote a failed call Node 26 reads on along its line, and throws at a semicolon.
            rewrite.splice.insert(child.start_byte + 1, "\n")
        rewrite.visit(child)
    if timer:
        rewrite.after(node, f"{timer[1]})")
    if makes_code:
        rewrite.after(node, ")")


def _timer_probe(call: Node, callee: str) -> tuple[str, str] | None:
    """The probe that looks for a fake timer in a call's result, and its further arguments."""
    method = call.named_children[0].child_by_field_name("property")
    if method and text(method) in ("ref", "unref"):
        # These return the timer, and V8's error would quote a probe that came inside them.
        inner = part(call.named_children[0], "object")
        if inner.type != "call_expression":
            return None
        callee = text(inner.named_children[0])
    found = _TIMER_CALL.fullmatch(callee)
    if not found or call.type != "call_expression" or chain_around(call) != call:
        return None
    if found["verb"] == "clear":
        return "timerCleared", ""
    return "timerSet", f',"{found["name"]}",globalThis'


@lru_cache(1)
def _constructor_aliases(code: bytes) -> set[str]:
    """The names that a file gives to the constructors of async functions and of generators."""
    return {found[1].decode() for found in re.finditer(_ALIAS, code)}


RULES: dict[str, Rule] = {
    "await_expression": _await,
    "unary_expression": _await,
    "call_expression": _call,
    "new_expression": _call,
    "using_declaration": Rewrite.visit_children,
    "arguments": probe_emit,
}
