"""How a recorded source's statements and functions lie in one another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from tree_sitter import Node

from evtui.source.forms import Form, form_of, is_arrows_result
from evtui.source.parser import parse, parse_masked
from evtui.source.syntax import (
    DECLARED_FUNCTIONS,
    FUNCTIONS,
    descendants,
    is_await,
    last_token,
    part,
    parts,
    text,
    token,
)
from evtui.trace.schema import Site, Source

Point = tuple[int, int]
"""As in a site: a line from 1, and a column in characters."""


_HARMLESS_CALLEE = re.compile(
    r"Math\.\w+|(Date|performance)\.now|process\.hrtime(\.bigint)?|Date|new Date\(\)\.getTime"
)


@dataclass(frozen=True)
class Code:
    """A script, a function, a statement, or a clause or block that holds statements."""

    node: Node
    form: Form
    outline: "Outline" = field(repr=False)

    @property
    def start(self) -> Point:
        return self.outline.point(*self.node.start_point)

    @property
    def end(self) -> Point:
        last = last_token(self.node)
        return self.outline.point(*last.end_point)

    @property
    def text(self) -> str:
        return text(self.node)

    def holds(self, site: Site) -> bool:
        return site.source == self.outline.index and self.start <= site[1:3] < self.end

    @property
    def site_starts(self) -> set[Point]:
        """Where its site may begin. That can leave out `export`, `static` or a type."""
        node, others = self.node, list[Node | None]()
        if node.type == "do_statement":
            others = [token(node, "while")]
        elif node.type in ("export_statement", "abstract_class_declaration"):
            others += node.children
        elif self.form is Form.FUNCTION:
            others += (each for each in node.children if each != part(node, "body"))
        return {self.outline.point(*n.start_point) for n in (node, *others) if n}

    @property
    def parent(self) -> "Code | None":
        node = self.node
        if self.form is not Form.RETURN and is_arrows_result(node):
            return Code(node, Form.RETURN, self.outline)
        return self.outline.around(node.parent) if node.parent else None

    def ancestors(self) -> Iterator["Code"]:
        code = self.parent
        while code:
            yield code
            code = code.parent

    def clauses_around(self) -> Iterator["Code"]:
        """Its ancestors within its own function."""
        return takewhile(lambda each: each.form is not Form.FUNCTION, self.ancestors())

    @property
    def function(self) -> "Code":
        """The function or the script that it lies in."""
        return next(a for a in self.ancestors() if a.form in (Form.FUNCTION, Form.SCRIPT))

    @property
    def children(self) -> list["Code"]:
        """What runs as a part of it, which leaves out functions."""
        node, outline = self.node, self.outline
        if self.form is Form.FUNCTION and is_arrows_result(body := part(node, "body")):
            return [Code(body, Form.RETURN, outline)]
        if self.form is Form.RETURN:
            return []
        found = map(
            outline.code_of, parts(part(node, "body") if self.form is Form.SWITCH else node)
        )
        return [each for each in found if each and each.form is not Form.FUNCTION]

    def statements(self) -> Iterator["Code"]:
        """Itself and those in it, in the order of the text."""
        pending = [self]
        while pending:
            code = pending.pop()
            if code.form.is_statement:
                yield code
            pending += reversed(code.children)

    def calls(self, pattern: re.Pattern[str]) -> bool:
        """Itself, and not in a function that it holds."""
        return any(pattern.search(callee) for callee in self._callees())

    def _callees(self) -> Iterator[str]:
        for node in descendants(self.node):
            if node.type in ("call_expression", "new_expression"):
                yield text(node.named_children[0])

    @property
    def awaits(self) -> bool:
        return any(map(is_await, descendants(self.node)))

    @property
    def yields(self) -> bool:
        return any(node.type == "yield_expression" for node in descendants(self.node))

    @property
    def only_computes(self) -> bool:
        """It names no function to call but those of the clock and of `Math`."""
        leads_out = ("for_in_statement", "spread_element", "yield_expression", "array_pattern")
        return all(map(_HARMLESS_CALLEE.fullmatch, self._callees())) and not any(
            node.type in leads_out or is_await(node) for node in descendants(self.node)
        )

    @property
    def is_guarded(self) -> bool:
        """A `catch` of its own function would take what it throws."""
        return any(
            each.form is Form.BLOCK
            and each.node.parent is not None
            and each.node.parent.child_by_field_name("handler") is not None
            for each in self.clauses_around()
        )

    # Of a function.

    @property
    def is_hoisted(self) -> bool:
        return self.node.type in DECLARED_FUNCTIONS

    @property
    def is_async(self) -> bool:
        return token(self.node, "async") is not None

    @property
    def has_patterns(self) -> bool:
        """Its parameters can throw, before its body begins."""
        declared = self.node.child_by_field_name("parameters")
        risky = ("object_pattern", "array_pattern", "call_expression", "new_expression")
        nodes = descendants(declared) if declared else ()
        return any(node.type in (*risky, "member_expression") for node in nodes)

    @property
    def is_generator(self) -> bool:
        return token(self.node, "*") is not None

    # Of a statement.

    def jumps_out_of(self, code: "Code") -> bool:
        """Of a `break` or a `continue` that is the code, or lies in it."""
        if self == code:
            return True
        inside = [*takewhile(code.__ne__, self.ancestors()), code]
        if label := self.node.child_by_field_name("label"):
            labels = (each.node.child_by_field_name("label") for each in inside)
            return text(label) not in map(text, filter(None, labels))
        ends = (Form.LOOP, Form.SWITCH) if self.node.type == "break_statement" else (Form.LOOP,)
        return not any(each.form in ends for each in inside)

    def executor(self) -> "Code | None":
        """The function that it gives to `new Promise`, if it has just one."""
        made = [
            node.child_by_field_name("arguments")
            for node in descendants(self.node)
            if node.type == "new_expression" and text(part(node, "constructor")) == "Promise"
        ]
        given = parts(made[0]) if len(made) == 1 and made[0] else []
        is_function = given and given[0].type in FUNCTIONS
        return Code(given[0], Form.FUNCTION, self.outline) if is_function else None


class Outline:
    def __init__(self, index: int, source: Source, scripts: Sequence[Site] = ()) -> None:
        """A page has code only where its scripts and handlers are."""
        self.index = index
        texts = [_only(source.text, each) for each in scripts] if source.is_page else [source.text]
        self.roots = [_parsed(source.name, each.encode(errors="replace")) for each in texts]
        self._lines = source.text.split("\n")

    def point(self, row: int, byte_column: int) -> Point:
        line = self._lines[row] if row < len(self._lines) else ""
        if line.isascii():
            return row + 1, byte_column
        return row + 1, len(line.encode(errors="replace")[:byte_column].decode(errors="ignore"))

    def code_of(self, node: Node) -> Code | None:
        form = form_of(node)
        return form and Code(node, form, self)

    def around(self, node: Node) -> Code:
        """The innermost code that is the node or holds it."""
        while not (code := self.code_of(node)):
            assert node.parent
            node = node.parent
        return code

    def statement_at(self, line: int, column: int) -> Code | None:
        """The innermost one that holds the place."""
        if not 0 < line <= len(self._lines):
            return None
        place = (line - 1, len(self._lines[line - 1][:column].encode(errors="replace")))
        for root in self.roots:
            if root.start_point <= place < root.end_point:
                node = root.descendant_for_point_range(place, (place[0], place[1] + 1))
                code = self.around(node or root)
                return next((c for c in (code, *code.ancestors()) if c.form.is_statement), None)
        return None

    def _on_line(self, line: int) -> Iterator[Node]:
        """The nodes that touch it, the outer and the earlier first."""
        pending = self.roots[::-1]
        while pending:
            node = pending.pop()
            if node.start_point.row < line <= node.end_point.row + 1 and not node.is_extra:
                yield node
                pending += reversed(node.children)

    def beginning_on(self, line: int) -> Iterator[Code]:
        for node in self._on_line(line):
            if node.start_point.row + 1 == line and node.parent and (code := self.code_of(node)):
                if code.form is Form.FUNCTION and is_arrows_result(node):
                    yield Code(node, Form.RETURN, self)
                yield code

    def going_on_at(self, line: int) -> Code | None:
        """The statement that a line is a later part of. A class's fields have no probes."""
        last = [node for node in self._on_line(line) if not node.child_count][-1:]
        code = self.around(last[0]) if last else None
        if code is None or not code.form.is_statement:
            return None
        return None if any(n.type == "class_body" for n in descendants(code.node)) else code


def _only(page: str, script: Site) -> str:
    """The script's text, at its own line and byte."""
    lines = page.split("\n")[script.line - 1 : script.end_line]
    if not lines:
        return ""
    lines[-1] = lines[-1][: script.end_column]
    indent = len(lines[0][: script.column].encode(errors="replace"))
    return "\n" * (script.line - 1) + " " * indent + "\n".join(lines)[script.column :]


def _parsed(name: str, code: bytes) -> Node:
    if not name.endswith((".ts", ".mts", ".cts", ".tsx")):
        return parse(code)[1]
    from evtui.source.typescript import language_of

    return parse_masked(code, language_of(name))
