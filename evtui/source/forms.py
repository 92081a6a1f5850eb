"""Sorts the nodes of a syntax tree by how control passes through them."""

from enum import Enum, auto

from tree_sitter import Node

from evtui.source.syntax import (
    DECLARED_FUNCTIONS,
    FUNCTIONS,
    LOOPS,
    is_directive,
    part,
)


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


def form_of(node: Node) -> Form | None:
    """None for a node that is only a part of a statement."""
    if node.is_named and (form := _CONTAINERS.get(node.type)):
        return form
    if is_statement(node):
        return _STATEMENTS.get(node.type, Form.PLAIN)
    return Form.RETURN if is_arrows_result(node) else None


def is_arrows_result(node: Node) -> bool:
    parent = node.parent
    is_in_arrow = parent is not None and parent.type == "arrow_function"
    return bool(parent and is_in_arrow and node == part(parent, "body")) and (
        node.type != "statement_block"
    )


def is_statement(node: Node) -> bool:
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
