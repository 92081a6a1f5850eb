"""Probes on functions: a frame for each call, and a mark that leads back to the source.

An async function becomes a plain one that returns our promise. Its body moves into an async
arrow, where `this`, `arguments` and `super` keep their meaning.
"""

import json
from itertools import takewhile

from tree_sitter import Node

from evtui.source import returns, statements
from evtui.source.rewrite import Goal, Rewrite, Rule, Scope
from evtui.source.syntax import (
    ANONYMOUS_FUNCTIONS,
    DECLARED_FUNCTIONS,
    FUNCTIONS,
    has_unused_result,
    identifiers,
    label,
    last_token,
    naming_node,
    part,
    parts,
    text,
    token,
)
from evtui.source.update_probes import watching_updates

_ENDS_LENGTH = ("assignment_pattern", "rest_pattern")


def _mark(site: int, is_async: bool = False) -> str:
    """Goes before the closing brace, where the runtime's `identify` reads it."""
    return f"/*@{site}{'a' if is_async else ''}*/"


def _function(rewrite: Rewrite, node: Node) -> None:
    keyword = token(node, "async")
    is_plain_async = rewrite.replaces_async(node)
    modifier = token(node, "static")  # Not part of the method's own source text.
    first = (modifier.next_sibling if modifier else None) or node
    site = rewrite.site(first, node, label(node))
    inferred_name = _inferred_name(node) if is_plain_async else None
    if inferred_name:
        rewrite.before(node, f"({rewrite.runtime}.asyncFunction?.(")
    if is_plain_async and keyword:
        # After a class field with no semicolon, the keyword was what ended the field.
        in_class = node.parent is not None and node.parent.type == "class_body" and not modifier
        rewrite.replace(keyword, ";" if in_class else "")
    if name := node.child_by_field_name("name"):
        if node.type in DECLARED_FUNCTIONS:
            rewrite.declared_names[node.start_byte] = rewrite.replace(name, text(name))
        else:
            rewrite.visit(name)

    outer = rewrite.scope
    rewrite.scope = Scope(site, keyword is not None, token(node, "*") is not None)
    if (
        rewrite.goal is Goal.NATIVE and keyword
    ):  # It leaves the stack and returns, as a generator does.
        rewrite.scope = Scope(site, is_generator=True)
    parameters = node.child_by_field_name("parameters") or part(node, "parameter")
    if is_plain_async:
        _async_function(rewrite, node, parameters)
    else:
        rewrite.visit(parameters)
        _body(rewrite, node, parameters, *_frame(rewrite), _mark(site))
    rewrite.scope = outer
    if inferred_name:
        rewrite.after(node, f",{inferred_name}))")


def _frame(rewrite: Rewrite) -> tuple[str, str]:
    """The code around a body that keeps the call stack right however the body ends."""
    runtime, activation, scope = rewrite.runtime, rewrite.activation, rewrite.scope
    if scope.is_async:
        claim = f"const {activation}={runtime}.asyncGenerator({scope.site});"
        return f"{claim}if(!{activation})return;try{{", settle(rewrite)
    if scope.is_generator:
        opening = f"const {activation}={runtime}.generator({scope.site});try{{"
        return opening, f"}}finally{{{activation}.away()}}"
    opening = f"const {activation}={runtime}.enter({scope.site});try{{"
    return opening, f"}}finally{{{runtime}.depth={activation}}}"


def settle(rewrite: Rewrite) -> str:
    activation, error = rewrite.activation, f"{rewrite.runtime}e"
    return (
        f";{activation}.returns()}}catch({error}){{{activation}.threw({error})}}"
        f"finally{{{activation}.done()}}"
    )


def _async_function(rewrite: Rewrite, node: Node, parameters: Node) -> None:
    runtime, site = rewrite.runtime, rewrite.scope.site
    declared = parts(parameters) if parameters.type == "formal_parameters" else []
    is_arrow = node.type == "arrow_function"
    start = f"return {runtime}.async({site},"
    if not is_arrow and node.type != "method_definition":
        start = f"{runtime}.notConstructor(new.target);{start}"
    mark = _mark(site, is_async=True)
    if all(parameter.type == "identifier" for parameter in declared):
        opening, closing = f"{start}()=>", f"){mark}"
    else:
        # A default or a pattern that throws must reject the promise, so it too runs inside.
        length = len(list(takewhile(lambda p: p.type not in _ENDS_LENGTH, declared)))
        plain = ",".join([*(f"{runtime}p{index}" for index in range(length)), f"...{runtime}r"])
        given = f"[{plain.rpartition(',')[0]}],{runtime}r"
        rewrite.before(parameters, f"({plain}){'=>' if is_arrow else ''}{{{start}")
        rewrite.visit(parameters)
        rewrite.after(parameters, "" if is_arrow else "=>")
        opening, closing = "return", f"}},{given}){mark}"
    _body(rewrite, node, parameters, opening, settle(rewrite), closing)


def _body(
    rewrite: Rewrite, node: Node, parameters: Node, opening: str, closing: str, ending: str
) -> None:
    scope, body = rewrite.scope, part(node, "body")
    is_plain_async = scope.is_async and not scope.is_generator
    preparation = ""
    if token(node, "async"):
        rewrite, preparation = watching_updates(rewrite, node)
    if body.type == "statement_block":
        start, rest = statements.split_directives(body)
        head = rewrite.splice.insert(start, ";")
        statements.sequence(rewrite, rest, rewrite.splice.insert(start), in_body=True)
        tail = rewrite.before(last_token(body))
        last = ""
    else:
        head = rewrite.before(body, "{")
        result = f"{rewrite.activation}.returns" if is_plain_async else ""
        probe = statements.probe(rewrite, rewrite.site(body), body)
        if returns.are_shown(rewrite) and not has_unused_result(node):
            declaration, before, after = returns.around_value(rewrite, body)
            rewrite.wrap(f"{probe}{declaration}return {before}", body, after)
        else:
            rewrite.wrap(f"{probe}return {result}((", body, "))")
        tail = rewrite.after(body)
        last = "}"

    names = identifiers(parameters)
    hoist(rewrite, names)
    if is_plain_async:
        # A `var` of a parameter's name starts with the argument, also in the inner function.
        shared = "".join(f",{name}" for name in sorted((names | {"arguments"}) & scope.variables))
        opening += f"(async({rewrite.activation}{shared})=>{{try{{"
        closing += f"}})({rewrite.runtime}.starting(){shared})"
    head.text += opening + preparation
    tail.text = closing + ending + last


def hoist(rewrite: Rewrite, parameters: set[str]) -> None:
    """Keep the scope's function declarations meaning what they did.

    Inside our `try` a declaration is lexical, so it would clash with a `var` or a twin.
    """
    runtime, scope = rewrite.runtime, rewrite.scope
    for index, function in enumerate(scope.hoisted):
        name = function.name
        value = f"{runtime}.asyncFunction({{}})" if function.is_async else "{}"
        clashes = (
            scope.has_eval
            or name in scope.variables | parameters | {"arguments"}
            or scope.function_names[name] > 1
        )
        # Unlike a plain function, an async one is never visible outside its block.
        if (function.in_body and clashes) or (function.in_block and function.is_async):
            function.rename.text = alias = f"{runtime}f{index}"
            named = value.format(f"{runtime}.named({alias},{_name_literal(name)})")
            function.top.text += f";{'var' if function.in_body else 'let'} {name}={named};"
        elif function.is_async:
            function.top.text += f";{{let {runtime}_={value.format(name)}}}"


def _name_literal(identifier: str) -> str:
    return f'"{identifier}"'  # Escapes such as \u0061 mean the same in both places.


def _inferred_name(node: Node) -> str | None:
    """The name that an expression would lose by being wrapped, as JavaScript; None: no wrapping."""
    if node.type not in ANONYMOUS_FUNCTIONS:
        return None
    name = naming_node(node)
    if name is None or name.type in ("member_expression", "subscript_expression"):
        return "void 0"
    if name.type == "computed_property_name":
        return None
    if name.type in ("string", "number"):
        return f'""+{text(name)}'
    if name.type.endswith("_pattern") and name.type != "shorthand_property_identifier_pattern":
        return "void 0"
    if name.type == "parenthesized_expression" or text(name) == "__proto__":
        return json.dumps("")
    return _name_literal(text(name))


def _object(rewrite: Rewrite, node: Node) -> None:
    has_async = any(
        rewrite.replaces_async(member.child_by_field_name("value") or member)
        for member in parts(node)
    )
    if has_async:
        rewrite.before(node, f"({rewrite.runtime}.asyncMethods?.(")
    rewrite.visit_children(node)
    if has_async:
        rewrite.after(node, "))")


def _class(rewrite: Rewrite, node: Node) -> None:
    name = naming_node(node)
    site = rewrite.site(node, name=text(name) if name else "class")
    body = part(node, "body")
    for child in parts(node)[:-1]:
        rewrite.visit(child)
    if any(map(rewrite.replaces_async, parts(body))):
        methods = f"{rewrite.runtime}.asyncMethods"
        setup = f"static{{{methods}(this);{methods}(this.prototype)}}"
        rewrite.splice.insert(body.start_byte + 1, setup)
    for member in parts(body):
        rewrite.visit(member)
        if member.type == "field_definition":
            rewrite.after(member, ";")
    rewrite.before(last_token(body), _mark(site))


def _static_block(rewrite: Rewrite, node: Node) -> None:
    outer, rewrite.scope = rewrite.scope, Scope(rewrite.scope.site)
    rewrite.visit_children(node)
    hoist(rewrite, set())
    rewrite.scope = outer


RULES: dict[str, Rule] = {
    **dict.fromkeys(FUNCTIONS, _function),
    "object": _object,
    "class": _class,
    "class_declaration": _class,
    "class_static_block": _static_block,
}
