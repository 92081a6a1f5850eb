"""Erases TypeScript's types, as Node does."""

import tree_sitter_typescript
from tree_sitter import Language, Node

from evtui.source.blanking import Blanker
from evtui.source.parser import parse_masked
from evtui.source.syntax import first_error, last_token, part, parts, token

_LANGUAGE = Language(tree_sitter_typescript.language_typescript())
_STATEMENTS = frozenset(
    {"interface_declaration", "type_alias_declaration", "ambient_declaration", "index_signature"}
    | {"function_signature", "method_signature", "abstract_method_signature"}
)
_ANNOTATIONS = frozenset(
    {"type_annotation", "type_predicate_annotation", "asserts_annotation", "type_arguments"}
    | {"type_parameters", "implements_clause", "accessibility_modifier", "override_modifier"}
)
_MARKS = {
    "abstract_class_declaration": {"abstract"},
    "public_field_definition": {"readonly", "?", "!"},
    "method_definition": {"?"},
    "optional_parameter": {"?"},
    "variable_declarator": {"!"},
    "non_null_expression": {"!"},
}
_PARAMETERS = ("required_parameter", "optional_parameter")


def language_of(name: str) -> Language:
    return Language(tree_sitter_typescript.language_tsx()) if name.endswith("x") else _LANGUAGE


class NotErasable(Exception):
    def __init__(self, node: Node, message: str, is_certain: bool = True) -> None:
        super().__init__(message)
        self.line = node.start_point.row + 1
        self.is_certain = is_certain
        """Otherwise the fault may be the parser's."""


def strip_types(text: str) -> str:
    blanker = Blanker(text)
    root = parse_masked(blanker.source, _LANGUAGE)
    if root.has_error:
        raise NotErasable(first_error(root), "evtui's parser cannot read this TypeScript", False)
    pending = [root]
    while pending:
        node = pending.pop()
        if not _erase(blanker, node):
            pending += node.named_children
    return blanker.result()


def _erase(blanker: Blanker, node: Node) -> bool:
    """Returns whether the whole node has gone."""
    end = last_token(node).end_byte
    if _is_only_types(node):
        blanker.blank(node.start_byte, end, ";")
        return True
    if _is_type_in_list(node):
        comma = node.next_sibling
        blanker.blank(node.start_byte, comma.end_byte if comma and comma.type == "," else end)
        return True
    if node.type in _ANNOTATIONS:
        blanker.blank(node.start_byte, end)
        return True
    if feature := _needs_compiling(node):
        raise NotErasable(node, f"TypeScript {feature} is not supported in strip-only mode")
    if node.type in ("as_expression", "satisfies_expression"):
        blanker.blank(last_token(node.children[0]).end_byte, end)
    if node.type == "arrow_function" and (result := node.child_by_field_name("return_type")):
        # No line may end between the parameters and the arrow, so the bracket moves.
        closing = last_token(part(node, "parameters"))
        blanker.blank(closing.start_byte, result.end_byte - 1)
        blanker.blank(result.end_byte - 1, result.end_byte, ")")
    for child in node.children:
        if child.type in _MARKS.get(node.type, ()):
            blanker.blank(child.start_byte, child.end_byte)
    return False


def _is_only_types(node: Node) -> bool:
    match node.type:
        case "import_statement" | "export_statement":
            declaration = node.child_by_field_name("declaration")
            return bool(token(node, "type") or (declaration and _is_only_types(declaration)))
        case "public_field_definition":
            return bool(token(node, "declare") or token(node, "abstract"))
        case "internal_module" | "module":
            return all(map(_is_only_types, parts(part(node, "body"))))
        case "expression_statement":
            return _is_only_types(node.children[0])
    return node.type in _STATEMENTS


def _is_type_in_list(node: Node) -> bool:
    if node.type in ("import_specifier", "export_specifier"):
        return token(node, "type") is not None
    return node.type in _PARAMETERS and part(node, "pattern").type == "this"


def _needs_compiling(node: Node) -> str | None:
    modifiers = ("accessibility_modifier", "override_modifier", "readonly")
    if node.type in _PARAMETERS and any(token(node, word) for word in modifiers):
        return "parameter property"
    return {
        "enum_declaration": "enum",
        "internal_module": "namespace declaration",
        "module": "`module` declaration",
        "import_require_clause": "import equals declaration",
        "import_alias": "import equals declaration",
        "type_assertion": "angle-bracket syntax for type assertions",
    }.get(node.type)
