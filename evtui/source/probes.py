"""Adds probes to a program's sources, and leads from the probed code back to the original."""

import json
from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from tree_sitter import Node

from evtui.source import awaits, functions, native, statements
from evtui.source.es_module import META, EsModule
from evtui.source.parser import misread_name, parse
from evtui.source.rewrite import Goal, Rewrite, Rule, Unprobeable
from evtui.source.scopes import Viewpoints
from evtui.source.splice import Splice
from evtui.source.syntax import FUNCTIONS, descendants, first_error, last_token, part, parts, text
from evtui.trace.kinds import NO_SITE, Omission
from evtui.trace.schema import MAIN_SCRIPT, Site, Source

if TYPE_CHECKING:
    from evtui.source.originals import Originals

COMMONJS_PARAMETERS = "exports, require, module, __filename, __dirname"
DEEPEST_RECURSION = 20_000
"""What Python's limit must be, since the rules recurse down the syntax tree."""
SOURCE_URL = "evtui-source-"
"""With the script's index after it, the script name that V8 reports in stack frames."""
_ITERATOR_MAKERS = ("keys", "values", "entries", "Symbol.iterator")


class Probed(NamedTuple):
    code: str
    site: int


class Position(NamedTuple):
    source: int
    line: int
    column: int


class _Script(NamedTuple):
    """A source, or a part of a page."""

    source: int
    first_site: int
    splice: Splice
    code: str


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
    if not given and _keeps_iterator(node, callee):
        rewrite.keeps_iterators = True
    if callee.type == "import":
        rewrite.replace(callee, f"{runtime}.importFrom({rewrite.source})")
        rewrite.visit(arguments)
    elif is_direct_eval:
        # Only the built-in eval sees local scope, so it is put back while the name is looked up.
        rewrite.scope.has_eval = True
        rewrite.before(node, f"({runtime}.lendEval(),")
        rewrite.wrap(f"{runtime}.evalCode({runtime}.reclaimEval(eval),", given[0], ")")
        for argument in given[1:]:
            rewrite.visit(argument)
        rewrite.after(node, ")")
    elif callee.type == "identifier" and text(callee) in rewrite.imported:
        # Found through `with`, it would get the imports as `this`.
        rewrite.wrap(f"{runtime}.unbound(", callee, ")")
        rewrite.visit(arguments)
    else:
        rewrite.visit(callee)
        rewrite.visit(arguments)


def _keeps_iterator(call: Node, callee: Node) -> bool:
    """A loop or a spread uses one up where the program cannot see it."""
    member = callee.child_by_field_name("property") or callee.child_by_field_name("index")
    if member is None or text(member) not in _ITERATOR_MAKERS:
        return False
    return call.parent is None or call.parent.type not in ("for_in_statement", "spread_element")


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


_WRAPPERS = {
    Goal.COMMONJS: (f"(function({COMMONJS_PARAMETERS}){{", "\n})"),
    Goal.SCRIPT: ("", ""),
    Goal.EVAL: ("", ""),
    Goal.NATIVE: ("", ""),
    Goal.HANDLER: (
        "(function(){with(arguments[0])with(arguments[1])with(this)return function(event){",
        "\n}})",
    ),
}


def _module_wrapper(rewrite: Rewrite, module: EsModule) -> tuple[str, str]:
    """Imports are getters on an object in scope, which keeps them live.

    A module with no top-level await is a generator, so that its functions exist before it runs.
    """
    runtime = rewrite.runtime
    rewrite.imported, rewrite.scope.is_async = module.imports, module.awaits
    getters = "".join(
        f"[{json.dumps(name)}]:()=>{local}," for name, local in module.exports.items()
    )
    publish = f"{runtime}x({{{getters}}});"
    outer = f"(function({runtime}i){{{f'with({runtime}i)' if module.imports else ''}return function"
    head = f'({runtime},{runtime}x,{META}){{"use strict";'
    if not module.awaits:
        return f"{outer}*{head}{publish}yield;", "\n}})"
    start = f"return {runtime}.async({rewrite.scope.site},()=>(async({rewrite.activation})=>{{try{{"
    end = f"\n{functions.settle(rewrite)}}})({runtime}.starting()))}}}})"
    return f"{outer}{head}{start}{publish}", end


def _wrapped_body(root: Node) -> Node | None:
    wrapper = next((node for node in descendants(root) if node.type in FUNCTIONS), None)
    is_all = wrapper and wrapper.start_point.row == 0 and root.end_byte - wrapper.end_byte < 5
    body = part(wrapper, "body") if wrapper and is_all else None
    return body if body and body.type == "statement_block" else None


class Program:
    """The sources of one run: its files, and whatever it hands to eval."""

    def __init__(self, main: Source, is_inspected: bool = False) -> None:
        self.viewpoints = Viewpoints() if is_inspected else None
        self.sources: list[Source] = []
        self.sites: list[Site] = []
        self.runtime = f"$ev{crc32(main.text.encode(errors='replace')):08x}"
        """The name by which probes reach the runtime. No program can know it beforehand."""
        self.is_in_a_page = False
        """A real one."""
        self.paths: dict[int, str] = {}
        """What stack traces call each source that is a file."""
        self._scripts: list[_Script] = []

    def open(self, source: Source, path: str | None = None) -> int:
        self.sources.append(source)
        if path:
            self.paths[len(self.sources) - 1] = path
        return len(self.sources) - 1

    def add(
        self,
        source: Source,
        goal: Goal,
        code: str,
        path: str | None = None,
        module: EsModule | None = None,
    ) -> Probed:
        """Probe code that V8 has accepted. It has the source's lines and columns."""
        index = self.open(source, path)
        return self.add_part(index, source.name if index else MAIN_SCRIPT, goal, code, module)

    def add_part(
        self,
        index: int,
        name: str,
        goal: Goal,
        code: str,
        module: EsModule | None = None,
        originals: "Originals | None" = None,
        is_wrapped: bool = False,
    ) -> Probed:
        """As `add`, for code that lies in a source that is open.

        A test runner may have wrapped a file in a function, whose body is then the top level.
        """
        source = self.sources[index]
        rules = _RULES | native.RULES if goal is Goal.NATIVE else _RULES
        repaired, root = parse(code.encode())
        rewrite = Rewrite(repaired, goal, index, self.sites, self.runtime, rules, self.viewpoints)
        if unread := first_error(root) if root.has_error else misread_name(repaired, root):
            line = unread.start_point.row + 1
            message = f"{source.name}:{line}: evtui's parser cannot read this syntax"
            raise Unprobeable(Omission.UNREADABLE, message)
        rewrite.originals, rewrite.is_in_a_page = originals, self.is_in_a_page
        root = (_wrapped_body(root) if is_wrapped else None) or root
        self._scripts.append(_Script(index, len(self.sites), rewrite.splice, code))
        site = rewrite.site(root, name=name)
        opening, closing = _module_wrapper(rewrite, module) if module else _WRAPPERS[goal]
        rewrite.splice.insert(0, opening)
        if opening and code.startswith("#!"):
            rewrite.splice.replace(0, 2, "//")
        start, body = statements.split_directives(root)
        is_main = goal is Goal.SCRIPT or (index == 0 and goal is not Goal.HANDLER)
        if goal is Goal.NATIVE and body:
            first, closing = native.around_script(rewrite, root, site)
            rewrite.splice.insert(start, first)
        elif self.viewpoints and body and is_main:
            self.viewpoints.classic_scripts += [root] if goal is Goal.SCRIPT else []
            rewrite.splice.insert(start, f";{rewrite.in_sight(body[0], '0', 'seesTop')};")
        preparation = rewrite.splice.insert(start) if body else None
        try:
            statements.sequence(rewrite, body, rewrite.splice.insert(start) if body else None)
        except RecursionError:
            message = f"{source.name}: the code is nested too deeply"
            raise Unprobeable(Omission.TOO_DEEP, message) from None
        if len(self.sites) >= NO_SITE:
            message = f"{source.name}: evtui reads at most {NO_SITE - 1:,} statements"
            raise Unprobeable(Omission.TOO_LARGE, message)
        functions.hoist(rewrite, set())
        if root.type != "program":
            rewrite.before(last_token(root), closing)
            closing = ""
        elif self.is_in_a_page and body:  # Another line would move the page's later scripts.
            rewrite.after(root, closing)
            closing = ""
        elif goal is Goal.NATIVE and body:
            closing = f"\n{closing}"
        if preparation and rewrite.keeps_iterators:
            preparation.text = f";{{let {self.runtime}_={self.runtime}.followIterators()}}"
        if goal is not Goal.NATIVE:
            closing += f"\n//# sourceURL={SOURCE_URL}{len(self._scripts) - 1}"
        return Probed(rewrite.splice.result() + closing, site)

    def position(self, script: int, probed_offset: int) -> Position | None:
        """Where a place in the probed code is in the source; None if it is in a probe."""
        source, _, splice, _ = self._scripts[script]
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

    def splice_of(self, site: int) -> Splice:
        return self._script_of(site).splice

    def _script_of(self, site: int) -> _Script:
        return self._scripts[bisect_right(self._scripts, site, key=lambda s: s.first_site) - 1]

    def text_of(self, index: int) -> str:
        site = self.sites[index]
        lines = self._script_of(index).code.split("\n")[site.line - 1 : site.end_line]
        lines[-1] = lines[-1][: site.end_column]
        return "\n".join(lines)[site.column :]

    def place_of(self, index: int) -> str:
        site = self.sites[index]
        return f"{self.sources[site.source].name}:{site.line}"
