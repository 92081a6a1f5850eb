"""Adds probes to a program's sources, and leads from the probed code back to the original."""

from typing import NamedTuple

from tree_sitter import Node

from evtui.source import awaits, functions, statements
from evtui.source.parser import parse
from evtui.source.rewrite import Goal, Rewrite, Rule
from evtui.source.splice import Splice
from evtui.source.syntax import first_error, part, parts, text
from evtui.trace.events import NO_SITE, Site, Source, cannot_run

COMMONJS_PARAMETERS = "exports, require, module, __filename, __dirname"
SOURCE_URL = "evtui-source-"
"""With the source's index after it, the script name that V8 reports in stack frames."""


class Probed(NamedTuple):
    code: str
    site: int


class Position(NamedTuple):
    source: int
    line: int
    column: int


def _call(rewrite: Rewrite, node: Node) -> None:
    callee, arguments = part(node, "function"), part(node, "arguments")
    runtime = rewrite.runtime
    given = parts(arguments) if arguments.type == "arguments" else []
    is_direct_eval = (
        _without_parentheses(callee).type == "identifier"
        and text(_without_parentheses(callee)) == "eval"
        and node.child_by_field_name("optional_chain") is None
        and bool(given)
        and given[0].type != "spread_element"
    )
    if callee.type == "import":
        rewrite.replace(callee, f"{runtime}.import")
        rewrite.visit(arguments)
    elif is_direct_eval:
        # Only the built-in eval sees local scope, so it is put back while the name is looked up.
        rewrite.scope.has_eval = True
        rewrite.before(node, f"({runtime}.lendEval(),")
        rewrite.wrap(f"{runtime}.evalCode({runtime}.reclaimEval(eval),", given[0], ")")
        for argument in given[1:]:
            rewrite.visit(argument)
        rewrite.after(node, ")")
    else:
        rewrite.visit(callee)
        rewrite.visit(arguments)


def _without_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def _throw(rewrite: Rewrite, node: Node) -> None:
    rewrite.wrap(f" {rewrite.runtime}.throwing((", parts(node)[0], "))")


_RULES: dict[str, Rule] = {
    **statements.RULES,
    **functions.RULES,
    **awaits.RULES,
    "call_expression": _call,
    "throw_statement": _throw,
}


class Program:
    """The sources of one run: the file, and whatever it hands to eval."""

    def __init__(self, main: Source) -> None:
        self.sources: list[Source] = []
        self.sites: list[Site] = []
        self.runtime = "$evtui"
        """The name by which probes reach the runtime."""
        while self.runtime in main.text:
            self.runtime += "$"
        self._splices: list[Splice] = []

    def add(self, source: Source, goal: Goal) -> Probed:
        """Probe a source that V8 has accepted."""
        index = len(self.sources)
        code, root = parse(source.text.encode())
        rewrite = Rewrite(code, goal, index, self.sites, self.runtime, _RULES)
        if root.has_error:
            line = first_error(root).start_point.row + 1
            raise cannot_run(f"{source.name}:{line}: evtui's parser cannot read this syntax")
        self.sources.append(source)
        self._splices.append(rewrite.splice)
        site = rewrite.site(root, name="eval" if goal is Goal.EVAL else "main script")
        if goal is Goal.COMMONJS:
            rewrite.splice.insert(0, f"(function({COMMONJS_PARAMETERS}){{")
            if source.text.startswith("#!"):
                rewrite.splice.replace(0, 2, "//")
        start, body = statements.split_directives(root)
        try:
            statements.sequence(rewrite, body, rewrite.splice.insert(start) if body else None)
        except RecursionError:
            raise cannot_run(f"{source.name}: the code is nested too deeply") from None
        if len(self.sites) >= NO_SITE:
            raise cannot_run(f"{source.name}: evtui reads at most {NO_SITE - 1:,} statements")
        functions.hoist(rewrite, set())
        closing = "\n})" if goal is Goal.COMMONJS else ""
        return Probed(
            f"{rewrite.splice.result()}{closing}\n//# sourceURL={SOURCE_URL}{index}", site
        )

    def position(self, source: int, probed_offset: int) -> Position | None:
        """Where a place in the probed code is in the source; None if it is in a probe."""
        splice = self._splices[source]
        offset = splice.original_offset(probed_offset)
        if offset is None:
            return None
        before = splice.original[:offset]
        column = len(before.rpartition(b"\n")[2].decode())
        return Position(source, before.count(b"\n") + 1, column)

    def function_at(self, position: Position) -> Site:
        source, *place = position
        return next(
            site
            for site in reversed(self.sites)
            if site.name
            and site.source == source
            and [site.line, site.column] <= place <= [site.end_line, site.end_column]
        )

    def text_of(self, index: int) -> str:
        site = self.sites[index]
        lines = self.sources[site.source].text.split("\n")[site.line - 1 : site.end_line]
        lines[-1] = lines[-1][: site.end_column]
        return "\n".join(lines)[site.column :]

    def place_of(self, index: int) -> str:
        site = self.sites[index]
        return f"{self.sources[site.source].name}:{site.line}"
