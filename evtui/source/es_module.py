"""Takes the imports and exports out of an ES module, leaving the body of a function."""

import re
from dataclasses import asdict, dataclass, field

from tree_sitter import Node

from evtui.source.blanking import Blanker
from evtui.source.parser import parse_masked
from evtui.source.syntax import (
    ANONYMOUS_FUNCTIONS,
    descendants,
    identifiers,
    is_await,
    last_token,
    part,
    parts,
    text,
    token,
)

META, DEFAULT = "$importMeta", "$default"
"""Neither is longer than the words that it replaces."""
NAMESPACE = "*"
_DECLARATIONS = ANONYMOUS_FUNCTIONS | {"class"}


@dataclass
class EsModule:
    body: str = ""
    requests: dict[str, tuple[str | None, int]] = field(default_factory=dict)
    """Each specifier, with its `type` attribute and its line."""
    imports: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By local name: the specifier, and the name there."""
    exports: dict[str, str] = field(default_factory=dict)
    """The local name for each exported one."""
    reexports: dict[str, tuple[str, str]] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    awaits: bool = False

    def links(self, file: str) -> dict[str, object]:
        """As the runtime's linker reads them."""
        requests = [(name, kind, f"{file}:{line}") for name, (kind, line) in self.requests.items()]
        return {**asdict(self), "format": "module", "body": "", "requests": requests}


def read_module(code: str) -> EsModule:
    blanker, module = Blanker(code), EsModule()
    # The parser ends a statement at an `export` that ends its line.
    root = parse_masked(re.sub(rb"(?m)^([ \t]*export)\n", rb"\1 ", blanker.source))
    for node in root.named_children:
        if node.type in ("import_statement", "export_statement") and not node.has_error:
            (_import if node.type == "import_statement" else _export)(module, blanker, node)
    for found in re.finditer(rb"\bimport\s*\.\s*meta\b", blanker.source):
        meta = root.descendant_for_byte_range(*found.span())
        if meta and meta.type == "meta_property":
            blanker.blank(*found.span(), META)
    module.body = blanker.result()
    module.awaits = any(is_await(node) or token(node, "await") for node in descendants(root))
    return module


def _name(node: Node) -> str:
    return text(node)[1:-1] if node.type == "string" else text(node)


def _request(module: EsModule, statement: Node) -> str:
    specifier, attributes = _name(part(statement, "source")), token(statement, "import_attribute")
    kind = re.search(r"type['\"]?\s*:\s*['\"](\w+)", text(attributes)) if attributes else None
    module.requests[specifier] = (kind[1] if kind else None, statement.start_point.row + 1)
    return specifier


def _pairs(names: Node) -> list[tuple[str, str]]:
    """`a as b`, or `a` twice."""
    fields = [(part(each, "name"), each.child_by_field_name("alias")) for each in parts(names)]
    return [(_name(name), _name(alias or name)) for name, alias in fields]


def _import(module: EsModule, blanker: Blanker, node: Node) -> None:
    specifier, clause = _request(module, node), token(node, "import_clause")
    for each in parts(clause) if clause else []:
        if each.type == "named_imports":
            module.imports |= {local: (specifier, name) for name, local in _pairs(each)}
        elif each.type == "namespace_import":
            module.imports[text(parts(each)[0])] = (specifier, NAMESPACE)
        else:
            module.imports[text(each)] = (specifier, "default")
    blanker.blank(node.start_byte, last_token(node).end_byte, ";")


def _export(module: EsModule, blanker: Blanker, node: Node) -> None:
    declaration = node.child_by_field_name("declaration")
    if declaration:
        own = declaration.child_by_field_name("name")
        patterns = [own] if own else [part(each, "name") for each in parts(declaration)]
        for name in sorted(set().union(*map(identifiers, patterns))):
            module.exports["default" if token(node, "default") else name] = name
        blanker.blank(node.start_byte, declaration.start_byte, ";")
    elif value := node.child_by_field_name("value"):
        module.exports["default"] = DEFAULT
        blanker.blank(node.start_byte, value.start_byte, f";let {DEFAULT}=")
        # Here a function or a class is a declaration, which the next line cannot continue.
        while value.type not in _DECLARATIONS and value.child_count:
            value = value.children[0]
        if value.type in _DECLARATIONS:
            blanker.blank(last_token(value).end_byte, last_token(value).end_byte, ";")
    else:
        _export_list(module, node)
        blanker.blank(node.start_byte, last_token(node).end_byte, ";")


def _export_list(module: EsModule, node: Node) -> None:
    clause, namespace = token(node, "export_clause"), token(node, "namespace_export")
    pairs = _pairs(clause) if clause else []
    if node.child_by_field_name("source") is None:
        module.exports |= {exported: local for local, exported in pairs}
        return
    specifier = _request(module, node)
    module.reexports |= {exported: (specifier, name) for name, exported in pairs}
    if namespace:
        module.reexports[_name(namespace.children[-1])] = (specifier, NAMESPACE)
    elif clause is None:
        module.stars.append(specifier)
