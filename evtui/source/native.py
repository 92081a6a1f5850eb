"""The probes that differ on a real runtime, where promises, `eval` and modules stay native."""

import re
from functools import lru_cache

from tree_sitter import Node

from evtui.source.awaits import unnamed_call
from evtui.source.emits import probe_emit
from evtui.source.paths import chain_around
from evtui.source.rewrite import Rewrite, Rule
from evtui.source.syntax import descendants, is_await, part, parts, text, token

LONGEST_CALLEE = 80
_IDLE_RUNTIME = (
    "new Proxy({},{get:(_,k,p)=>k=='on'?false:"
    "/^(module|generator|staleReads)$/.test(k)?()=>p:x=>x})"
)
"""For a worker, which can load the same text as its page. Each probe hands on what it is given."""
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
    # V8's messages depend on `await` staying outermost, so on Node a promise hook sees it resume.
    opening, closing = "", ""
    if rewrite.is_in_a_page:
        opening, closing = unnamed_call(node, f"{rewrite.activation}.back")
    rewrite.before(node, opening)
    site = rewrite.site(node)
    rewrite.wrap(f" {rewrite.activation}.pause(", parts(node)[0], f",{site}){closing}")


def around_script(rewrite: Rewrite, root: Node, site: int) -> tuple[str, str]:
    """The code before its first statement, and after its last."""
    runtime, activation = rewrite.runtime, rewrite.activation
    around = f";const {activation}={runtime}.module({site});", f";{activation}.done()"
    if not rewrite.is_in_a_page:
        return around
    stand_in = f";typeof {runtime}=='undefined'&&(globalThis.{runtime}={_IDLE_RUNTIME})"
    if any(map(_pauses, descendants(root))):
        return stand_in + around[0], around[1]
    # A page's classic scripts share one scope, so they cannot each declare the same name.
    rewrite.scope.is_generator = False
    return f"{stand_in};{runtime}.module({site});", f";{runtime}.scriptDone()"


def needs_to_be_a_module(root: Node) -> bool:
    statements = {each.type for each in parts(root)}
    return bool(statements & {"import_statement", "export_statement"}) or any(
        map(_pauses, descendants(root))
    )


def _pauses(node: Node) -> bool:
    is_head = node.type in ("for_in_statement", "using_declaration")
    return is_await(node) or (is_head and token(node, "await") is not None)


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
