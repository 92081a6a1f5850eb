"""Hands each point where a function pauses or finishes to the runtime's coroutines.

The native `await` stays, but only ever waits for a gate that one of our own jobs opens.
"""

import json

from tree_sitter import Node

from evtui.source import returns
from evtui.source.rewrite import Rewrite, Rule
from evtui.source.syntax import is_await, part, parts, text, token


def _await(rewrite: Rewrite, node: Node) -> None:
    # Outside an async function, `await(x)` calls a function of that name.
    if not (rewrite.scope.is_async and is_await(node)):
        rewrite.visit_children(node)
        return
    activation = rewrite.activation
    opening, closing = unnamed_call(node, f"{activation}.back")
    rewrite.before(node, opening)
    rewrite.wrap(f" {activation}.wait(", parts(node)[0], f",{rewrite.site(node)}){closing}")


def unnamed_call(node: Node, function: str) -> tuple[str, str]:
    """A call that V8's error messages spell "(intermediate value)", as they do `await`."""
    parent = node.parent
    while parent is not None and parent.type == "parenthesized_expression":
        parent = parent.parent
    if parent is not None and parent.type == "for_in_statement":
        return f"([{function}(", ")]?.[0])"
    return f"({function}?.(", "))"


def _yield(rewrite: Rewrite, node: Node) -> None:
    if not rewrite.scope.is_generator:
        rewrite.visit_children(node)
        return
    activation, site = rewrite.activation, rewrite.site(node)
    operands = parts(node)
    if not rewrite.scope.is_async:
        opening, closing = unnamed_call(node, f"{activation}.back")
        inner, inner_closing = f" {activation}.away?.(", ")"
    elif token(node, "*"):
        opening = closing = ""
        inner, inner_closing = f" {activation}.delegate(", f",{site},{spelling(operands[0])})"
    else:
        opening = closing = ""
        inner, inner_closing = f" {activation}.yields({site},await {activation}.wait(", f",{site}))"
    rewrite.before(node, opening)
    if operands:
        rewrite.wrap(inner, operands[0], inner_closing + closing)
    else:
        rewrite.after(node, f"{inner}void 0{inner_closing}{closing}")


def _return(rewrite: Rewrite, node: Node) -> None:
    activation, operands = rewrite.activation, parts(node)
    if not rewrite.scope.is_async:
        returns.statement(rewrite, node)
    elif not operands:
        rewrite.before(node, f"{activation}.returns();")
    elif rewrite.scope.is_generator:
        opening = f" {activation}.returns({activation}.back(await {activation}.wait(("
        rewrite.wrap(opening, operands[0], f"),{rewrite.site(node)})))")
    else:
        rewrite.wrap(f" {activation}.returns((", operands[0], "))")


def for_each_head(rewrite: Rewrite, loop: Node) -> str:
    """Rewrite the head of a for-in or for-of loop. Returns code to start each lap with."""
    left, right = part(loop, "left"), part(loop, "right")
    kind = loop.children_by_field_name("kind")
    opening = ""
    if [word.type for word in kind] == ["await", "using"]:
        rewrite.splice.replace(kind[0].start_byte, kind[1].end_byte, "const")
        opening = _disposal(rewrite, left, alone=True)
    rewrite.visit(left)
    if value := loop.child_by_field_name("value"):
        rewrite.visit(value)
    if loop.children[1].type == "await":
        closing = f",{rewrite.site(loop, right)},{spelling(right)})"
        rewrite.wrap(f" {rewrite.activation}.iterate(", right, closing)
    else:
        rewrite.visit(right)
    return opening


def _using(rewrite: Rewrite, node: Node) -> None:
    """`await using x = …` becomes a constant, and a stand-in whose disposal waits on a gate."""
    keyword, using = token(node, "await"), token(node, "using")
    if keyword is None or using is None:
        rewrite.visit_children(node)
        return
    siblings = parts(node.parent) if node.parent else []
    alone = sum(len(parts(s)) for s in siblings if s.type == node.type and token(s, "await")) == 1
    rewrite.splice.replace(keyword.start_byte, using.end_byte, "const")
    disposal = ""
    for child in node.children[2:]:
        if child.type == ",":
            rewrite.replace(child, f"{disposal}const ")
        elif child.type == "variable_declarator":
            rewrite.visit(child)
            disposal = _disposal(rewrite, part(child, "name"), alone)
    rewrite.after(node, disposal)


def _disposal(rewrite: Rewrite, name: Node, alone: bool) -> str:
    site = rewrite.site(name)
    resource = f"{rewrite.activation}.disposal({text(name)},{site},{int(alone)})"
    return f";await using {rewrite.runtime}{site}={resource};"


def spelling(node: Node) -> str:
    """How V8 names an expression in "… is not async iterable"."""
    if node.type == "call_expression":
        return json.dumps(text(part(node, "function")) + "(...)")
    is_simple = node.type in ("identifier", "member_expression", "number")
    return json.dumps(text(node) if is_simple else "(intermediate value)")


RULES: dict[str, Rule] = {
    "await_expression": _await,
    "unary_expression": _await,
    "yield_expression": _yield,
    "return_statement": _return,
    "using_declaration": _using,
}
