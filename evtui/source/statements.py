"""Probes on statements and loops."""

from collections.abc import Callable
from itertools import takewhile

from tree_sitter import Node

from evtui.source import awaits
from evtui.source.busy_wait import may_count_laps, may_wait_for_clock
from evtui.source.plain_loops import finish_if_folded
from evtui.source.rewrite import Goal, Hoisted, Rewrite, Rule
from evtui.source.splice import Edit
from evtui.source.syntax import (
    DECLARED_FUNCTIONS,
    LOOPS,
    identifiers,
    is_directive,
    last_token,
    part,
    parts,
    text,
    token,
)
from evtui.source.with_scope import shield

DEEPEST_STATEMENT = 1_200
"""With the blocks that probes add, V8 cannot compile much more."""
LAPS_PER_REPORT = 1024
"""A folded loop counts its laps in a local, which stays in a register, and reports in batches."""

_NO_STEP = frozenset({"empty_statement", "statement_block", "try_statement", "hash_bang_line"})
_HEADERS = {"if_statement": "condition", "switch_statement": "value", "with_statement": "object"}


def probe(rewrite: Rewrite, site: int, node: Node) -> str:
    runtime = rewrite.runtime
    guarded = f"{runtime}.on&&{rewrite.in_sight(node, f'{runtime}.at({site})')}"
    if rewrite.scope.is_top_level and rewrite.goal is Goal.EVAL:
        # A declaration leaves the value that eval returns alone.
        return f";{{let {runtime}_={guarded}}}"
    if rewrite.scope.is_top_level and not rewrite.scope.in_loop:
        guarded = rewrite.in_sight(node, f"{runtime}.once({site})")
    return f";{guarded};"


def split_directives(body: Node) -> tuple[int, list[Node]]:
    """Where code may go without disabling "use strict", and the statements from there on."""
    statements = parts(body)
    prologue = list(takewhile(lambda s: s.type == "hash_bang_line" or is_directive(s), statements))
    if prologue and prologue[-1].type != "hash_bang_line":
        start = last_token(prologue[-1]).end_byte
    elif body.type == "program":
        start = statements[len(prologue)].start_byte if statements[len(prologue) :] else 0
    else:
        start = body.start_byte + 1
    return start, statements[len(prologue) :]


def sequence(
    rewrite: Rewrite,
    statements: list[Node],
    top: Edit | None,
    in_body: bool = False,
    in_block: bool = False,
) -> None:
    """Probe a list of statements. `top` is where its function declarations are hoisted to."""
    for node in statements:
        if node.type in DECLARED_FUNCTIONS:
            _declaration(rewrite, node, top or rewrite.before(node), in_body, in_block)
        else:
            rewrite.depth += 1
            if rewrite.depth > DEEPEST_STATEMENT:
                raise RecursionError
            _statement(rewrite, node)
            rewrite.depth -= 1


def _declaration(rewrite: Rewrite, node: Node, top: Edit, in_body: bool, in_block: bool) -> None:
    if not rewrite.is_written(node):
        return
    name = text(part(node, "name"))
    is_async = rewrite.replaces_async(node)
    rewrite.scope.function_names[name] += 1
    rewrite.visit(node)
    rename = rewrite.declared_names[node.start_byte]
    rewrite.scope.hoisted.append(Hoisted(name, rename, top, is_async, in_body, in_block))


def _statement(rewrite: Rewrite, node: Node) -> None:
    unlabelled = node
    while unlabelled.type == "labeled_statement":
        unlabelled = part(unlabelled, "body")
    if unlabelled.type in LOOPS:
        _loop(rewrite, node, unlabelled)
        return
    has_step = unlabelled.type not in _NO_STEP and not _only_declares(unlabelled)
    if has_step and rewrite.is_written(unlabelled):
        header = _HEADERS.get(unlabelled.type)
        site = rewrite.site(unlabelled, part(unlabelled, header) if header else None)
        rewrite.before(node, probe(rewrite, site, node))
    elif has_step or unlabelled.type == "statement_block":
        rewrite.before(node, ";")  # The code before it may have been given a new ending.
    rewrite.visit(node)


def _only_declares(node: Node) -> bool:
    exported = node.child_by_field_name("declaration") if node.type == "export_statement" else None
    return node.type == "import_statement" or (
        exported is not None and exported.type in DECLARED_FUNCTIONS
    )


def _lone_statement(rewrite: Rewrite, node: Node, opening: str = "") -> None:
    """The body of an `if` or a loop, which has room for one statement only."""
    rewrite.before(node, "{" + opening)
    sequence(rewrite, [node], None)
    rewrite.after(node, "}")


def _block(rewrite: Rewrite, node: Node) -> None:
    sequence(rewrite, parts(node), rewrite.splice.insert(node.start_byte + 1), in_block=True)


def _if(rewrite: Rewrite, node: Node) -> None:
    head, body, *rest = parts(node)
    rewrite.visit(head)
    _lone_statement(rewrite, body)
    for else_clause in rest:
        _lone_statement(rewrite, parts(else_clause)[0])


def _with(rewrite: Rewrite, node: Node) -> None:
    shield(rewrite, part(node, "object"))
    was_in_with, rewrite.in_with = rewrite.in_with, True
    _lone_statement(rewrite, part(node, "body"))
    rewrite.in_with = was_in_with


def _case(rewrite: Rewrite, node: Node) -> None:
    if value := node.child_by_field_name("value"):
        rewrite.visit(value)
    sequence(rewrite, [s for s in node.children_by_field_name("body") if not s.is_extra], None)


def _variables(rewrite: Rewrite, node: Node) -> None:
    for declarator in parts(node):
        rewrite.scope.variables |= identifiers(part(declarator, "name"))
    rewrite.visit_children(node)


def _loop(rewrite: Rewrite, labelled: Node, loop: Node) -> None:
    runtime, scope = rewrite.runtime, rewrite.scope
    body = part(loop, "body")
    if loop.type == "do_statement":
        site = rewrite.site(token(loop, "while") or loop, part(loop, "condition"))
    else:
        site = rewrite.site(loop, body.prev_sibling)
    may_wait = may_wait_for_clock(loop)
    laps = rewrite.laps
    counts = (
        ",true" if may_wait and rewrite.goal is not Goal.NATIVE and may_count_laps(loop) else ""
    )
    report = f"{laps}={runtime}.{'waitingLap' if may_wait else 'lap'}({site},{laps}{counts})"
    report = report if rewrite.goal is Goal.NATIVE else rewrite.in_sight(body, report)
    lap = f"(++{laps}>={LAPS_PER_REPORT}||{runtime}.on)&&({report})"

    resumes = rewrite.goal is Goal.NATIVE and token(loop, "await") is not None
    has_own_counter = may_wait or resumes or not scope.in_loop
    opening = probe(rewrite, site, labelled) if loop.type.startswith("for") else ";"
    rewrite.before(labelled, opening + (f"{{let {laps}=0;try{{" if has_own_counter else ""))
    was_in_loop, scope.in_loop = scope.in_loop, True

    def visit_body() -> None:
        rewrite.before(body, "{")
        if not may_wait:
            finish_if_folded(rewrite, loop, laps)
        sequence(rewrite, [body], None)
        rewrite.after(body, "}")

    if loop.type == "for_in_statement":
        _for_each(rewrite, loop, lap)
    else:
        (_for if loop.type == "for_statement" else _while)(rewrite, loop, lap, visit_body)
    scope.in_loop = was_in_loop
    if has_own_counter:
        finish = (
            f"{rewrite.activation}.back(0,{site});" if resumes else ""
        ) + f"{runtime}.looped({site},{laps},{int(not was_in_loop)})"
        rewrite.after(labelled, f"}}finally{{{finish}}}}}")


def _while(rewrite: Rewrite, loop: Node, lap: str, visit_body: Callable[[], None]) -> None:
    for child in parts(loop):
        if child == part(loop, "body"):
            visit_body()
        else:
            rewrite.wrap(f"({lap},", child, ")")


def _for(rewrite: Rewrite, loop: Node, lap: str, visit_body: Callable[[], None]) -> None:
    rewrite.visit(part(loop, "initializer"))
    rewrite.visit(part(loop, "condition"))
    if increment := loop.child_by_field_name("increment"):
        rewrite.wrap(f"{lap},", increment, "")
    else:
        rewrite.before(token(loop, ")") or loop, lap)
    visit_body()


def _for_each(rewrite: Rewrite, loop: Node, lap: str) -> None:
    if token(loop, "var"):
        rewrite.scope.variables |= identifiers(part(loop, "left"))
    if rewrite.goal is Goal.NATIVE:
        _native_for_each(rewrite, loop, lap)
        return
    opening = awaits.for_each_head(rewrite, loop)
    _lone_statement(rewrite, part(loop, "body"), f"{opening}{{let {rewrite.runtime}_={lap}}}")


def _native_for_each(rewrite: Rewrite, loop: Node, lap: str) -> None:
    """`for await` pauses before each lap, and before what follows the loop."""
    activation, body = rewrite.activation, part(loop, "body")
    opening = f"{{let {rewrite.runtime}_={lap}}}"
    rewrite.visit(part(loop, "left"))
    if not token(loop, "await"):
        rewrite.visit(part(loop, "right"))
        _lone_statement(rewrite, body, opening)
        return
    site = rewrite.site(loop, part(loop, "right"))
    iterable = part(loop, "right")
    rewrite.wrap(f" {activation}.iterate(", iterable, f",{awaits.spelling(iterable)},{site})")
    rewrite.before(body, "{try")
    _lone_statement(rewrite, body, f"{activation}.back(0,{site});{opening}")
    rewrite.after(body, f"finally{{{activation}.endLap({site})}}}}")


def _handler(rewrite: Rewrite, clause: Node) -> None:
    """A generator resumed by throw() or return() wakes up in a catch or finally block."""
    if parameter := clause.child_by_field_name("parameter"):
        rewrite.visit(parameter)
    is_sync_generator = rewrite.scope.is_generator and not rewrite.scope.is_async
    opening = f"{{{rewrite.activation}.back();" if is_sync_generator else "{"
    if clause.type == "catch_clause":
        opening += f"{{let {rewrite.runtime}_={rewrite.runtime}.caught()}}"
    rewrite.wrap(opening, part(clause, "body"), "}")


RULES: dict[str, Rule] = {
    "statement_block": _block,
    "if_statement": _if,
    "with_statement": _with,
    "switch_case": _case,
    "switch_default": _case,
    "variable_declaration": _variables,
    "catch_clause": _handler,
    "finally_clause": _handler,
}
