"""How a recorded source's statements and functions lie in one another, and lead to one another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from evtui.source.parser import parse, parse_masked
from evtui.source.syntax import (
    DECLARED_FUNCTIONS,
    FUNCTIONS,
    LOOPS,
    descendants,
    is_await,
    is_directive,
    last_token,
    naming_node,
    part,
    parts,
    text,
    token,
)
from evtui.trace.schema import Site, Source

Point = tuple[int, int]
"""As in a site: a line from 1, and a column in characters."""


class Form(Enum):
    SCRIPT = auto()
    FUNCTION = auto()
    PLAIN = auto()
    RETURN = auto()
    """Also the expression that is an arrow's body."""
    THROW = auto()
    JUMP = auto()
    IF = auto()
    LOOP = auto()
    SWITCH = auto()
    # These have no step of their own.
    BLOCK = auto()
    ELSE = auto()
    CASE = auto()
    TRY = auto()
    CATCH = auto()
    FINALLY = auto()

    @property
    def is_statement(self) -> bool:
        return Form.PLAIN.value <= self.value <= Form.SWITCH.value


_CONTAINERS = {
    **dict.fromkeys(FUNCTIONS, Form.FUNCTION),
    **dict.fromkeys(("statement_block", "labeled_statement"), Form.BLOCK),
    **dict.fromkeys(("switch_case", "switch_default"), Form.CASE),
    "program": Form.SCRIPT,
    "else_clause": Form.ELSE,
    "try_statement": Form.TRY,
    "catch_clause": Form.CATCH,
    "finally_clause": Form.FINALLY,
}
_STATEMENTS = {
    **dict.fromkeys(LOOPS, Form.LOOP),
    **dict.fromkeys(("break_statement", "continue_statement"), Form.JUMP),
    "return_statement": Form.RETURN,
    "throw_statement": Form.THROW,
    "if_statement": Form.IF,
    "switch_statement": Form.SWITCH,
}
_NOT_CODE = {
    *("empty_statement", "hash_bang_line", "import_statement", "function_signature"),
    *("interface_declaration", "type_alias_declaration", "ambient_declaration"),
}
_BODY_HOLDERS = {*LOOPS, "labeled_statement", "with_statement", "switch_case", "switch_default"}
_NAMES = (
    "identifier",
    "property_identifier",
    "shorthand_property_identifier",
    "private_property_identifier",
)
_CHAINED = ("then", "catch", "finally")
_PASS_ON = {
    *("await_expression", "unary_expression", "parenthesized_expression", "assignment_expression"),
    *("variable_declarator", "lexical_declaration", "variable_declaration"),
    *("expression_statement", "return_statement", "export_statement"),
}
"""Each always evaluates its last part, and makes no promise after that."""
_HARMLESS_CALLEE = re.compile(
    r"Math\.\w+|(Date|performance)\.now|process\.hrtime(\.bigint)?|Date|new Date\(\)\.getTime"
)


class Handover(NamedTuple):
    """A function, or its name, as an argument of a call."""

    statement: "Code"
    callee: str
    method: str
    """The last name in the callee."""
    position: int
    first_argument: "Code | None"
    """If that is another function, which is written out."""
    links_after: int | None
    """How many `then`s and the like follow, if the statement makes no promise after those."""


class Use(NamedTuple):
    statement: "Code"
    handover: Handover | None
    alias: str = ""
    """The name that it is assigned to there."""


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
        if self.form is not Form.RETURN and _is_arrows_result(node):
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
        if self.form is Form.FUNCTION and _is_arrows_result(body := part(node, "body")):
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

    @property
    def name(self) -> str:
        """By which other code reaches it. A constructor goes by its class."""
        node = naming_node(self.node)
        if node and text(node) == "constructor" and (body := self.node.parent) and body.parent:
            node = naming_node(body.parent)
        return _name_in(node)

    @property
    def handover(self) -> Handover | None:
        return self.outline.handover(self.node)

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

    def parameter_uses(self) -> list[Use] | None:
        """Of a function: where its body has its parameters' names, or the source their aliases.

        None if it has other ways to reach them.
        """
        declared = self.node.child_by_field_name("parameters")
        names = parts(declared) if declared else [part(self.node, "parameter")]
        names = [each.child_by_field_name("pattern") or each for each in names]
        if any(each.type != "identifier" for each in names) or "arguments" in self.text:
            return None
        body = part(self.node, "body")
        uses = [use for each in names for use in self.outline.uses(text(each), body)]
        kept = (use for each in uses if each.alias for use in self.outline.uses(each.alias))
        return [*uses, *kept]


def _is_arrows_result(node: Node) -> bool:
    parent = node.parent
    is_in_arrow = parent is not None and parent.type == "arrow_function"
    return bool(parent and is_in_arrow and node == part(parent, "body")) and (
        node.type != "statement_block"
    )


def _is_statement(node: Node) -> bool:
    parent = node.parent
    if parent is None or not node.is_named or node.is_extra or node.type in _NOT_CODE:
        return False
    if node.type == "export_statement":
        inner = node.child_by_field_name("declaration") or node.child_by_field_name("value")
        return inner is not None and inner.type not in {*DECLARED_FUNCTIONS, *_NOT_CODE}
    if parent.type in ("program", "statement_block", "else_clause"):
        return not is_directive(node)
    if parent.type == "if_statement":
        return node == part(parent, "consequence")
    return parent.type in _BODY_HOLDERS and node in parent.children_by_field_name("body")


def _links_after(call: Node) -> int | None:
    count, node = 0, call
    while (member := node.parent) and member.type == "member_expression":
        is_link = text(part(member, "property")) in _CHAINED
        if not (is_link and member.parent and member.parent.type == "call_expression"):
            return None
        if any(each.type == "call_expression" for each in _arguments_of(member.parent)):
            return None
        count, node = count + 1, member.parent
    while not (_is_statement(node) or _is_arrows_result(node)):
        parent = node.parent
        if parent is None or parent.type not in _PASS_ON or parts(parent)[-1] != node:
            return None
        node = parent
    return count


def _arguments_of(call: Node) -> Iterator[Node]:
    return descendants(part(call, "arguments"))


class Outline:
    def __init__(self, index: int, source: Source, scripts: Sequence[Site] = ()) -> None:
        """A page has code only where its scripts and handlers are."""
        self.index = index
        texts = [_only(source.text, each) for each in scripts] if source.is_page else [source.text]
        self._roots = [_parsed(source.name, each.encode(errors="replace")) for each in texts]
        self._lines = source.text.split("\n")

    def point(self, row: int, byte_column: int) -> Point:
        line = self._lines[row] if row < len(self._lines) else ""
        if line.isascii():
            return row + 1, byte_column
        return row + 1, len(line.encode(errors="replace")[:byte_column].decode(errors="ignore"))

    def code_of(self, node: Node) -> Code | None:
        if node.is_named and (form := _CONTAINERS.get(node.type)):
            return Code(node, form, self)
        if _is_statement(node):
            return Code(node, _STATEMENTS.get(node.type, Form.PLAIN), self)
        return Code(node, Form.RETURN, self) if _is_arrows_result(node) else None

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
        for root in self._roots:
            if root.start_point <= place < root.end_point:
                node = root.descendant_for_point_range(place, (place[0], place[1] + 1))
                code = self.around(node or root)
                return next((c for c in (code, *code.ancestors()) if c.form.is_statement), None)
        return None

    def _on_line(self, line: int) -> Iterator[Node]:
        """The nodes that touch it, the outer and the earlier first."""
        pending = self._roots[::-1]
        while pending:
            node = pending.pop()
            if node.start_point.row < line <= node.end_point.row + 1 and not node.is_extra:
                yield node
                pending += reversed(node.children)

    def beginning_on(self, line: int) -> Iterator[Code]:
        for node in self._on_line(line):
            if node.start_point.row + 1 == line and node.parent and (code := self.code_of(node)):
                if code.form is Form.FUNCTION and _is_arrows_result(node):
                    yield Code(node, Form.RETURN, self)
                yield code

    def going_on_at(self, line: int) -> Code | None:
        """The statement that a line is a later part of. A class's fields have no probes."""
        last = [node for node in self._on_line(line) if not node.child_count][-1:]
        code = self.around(last[0]) if last else None
        if code is None or not code.form.is_statement:
            return None
        return None if any(n.type == "class_body" for n in descendants(code.node)) else code

    def uses(self, name: str, within: Node | None = None) -> Iterator[Use]:
        """Wherever the name stands in a statement, other than to name a function."""
        for root in [within] if within else self._roots:
            for found in re.finditer(re.escape(name.encode()), root.text or b""):
                start, end = (root.start_byte + offset for offset in found.span())
                node = root.descendant_for_byte_range(start, end)
                if node and node.type in _NAMES and text(node) == name and not _is_naming(node):
                    code = self.around(node)
                    if code.form.is_statement:
                        is_member = node.type != "identifier" and node.parent is not None
                        whole = node.parent if is_member and node.parent else node
                        yield Use(code, self.handover(whole), _alias(whole))

    def handover(self, node: Node) -> Handover | None:
        arguments = node.parent
        if arguments is None or arguments.type != "arguments" or arguments.parent is None:
            return None
        call, given = arguments.parent, parts(arguments)
        callee, statement = call.named_children[0], self.around(call)
        method = callee.child_by_field_name("property") or callee
        has_other = given[0] != node and given[0].type in FUNCTIONS
        return Handover(
            statement,
            " ".join(text(callee).split()),
            text(method),
            given.index(node),
            Code(given[0], Form.FUNCTION, self) if has_other else None,
            _links_after(call),
        )


def _alias(value: Node) -> str:
    is_assigned = value.parent is not None and value.parent.type == "assignment_expression"
    return _name_in(naming_node(value)) if is_assigned else ""


def _name_in(node: Node | None) -> str:
    if node and node.type == "member_expression":
        node = part(node, "property")
    return text(node) if node and node.type in (*_NAMES, "type_identifier") else ""


def _is_naming(name: Node) -> bool:
    """It declares something, is assigned to, or is exported."""
    whole = name.parent if name.parent and name.type == "property_identifier" else None
    node = whole if whole and whole.type == "member_expression" else name
    parent = node.parent
    if parent is None or parent.type == "member_expression":
        return False
    if parent.type == "object" and parent.parent and "exports" in text(parent.parent)[:16]:
        return True
    return node in map(parent.child_by_field_name, ("name", "key", "property")) or (
        parent.type == "assignment_expression" and node == part(parent, "left")
    )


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
