"""Which expressions of a file stand for Node's `fs`, `net` and `path`, or for their members."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from evtui.source.syntax import part, parts, text

MODULES = frozenset({"fs", "fs.promises", "net", "path"})
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


class LibraryNames:
    """It follows `require`, `import` and declarations. It goes by names, and ignores scopes."""

    def __init__(self, root: Node) -> None:
        self._nodes = list(_in_source_order(root))
        self.mentions: dict[str, list[Node]] = defaultdict(list)
        """Every place where a variable of each name is declared or used."""
        self._members = {"require": "require"}
        self._declarations: set[Node] = set()
        self._is_declared_plainly = True
        for node in self._nodes:
            if node.type in _NAMES:
                self.mentions[text(node)].append(node)
            elif node.type == "import_statement":
                self._bind_imports(node)
            elif node.type == "variable_declarator":
                value = node.child_by_field_name("value")
                if member := value and self.member(value):
                    self._bind(part(node, "name"), member)

    def member(self, node: Node) -> str | None:
        """What the expression stands for, such as `fs` or `fs.promises.stat`."""
        if node.type in _NAMES:
            return self._members.get(text(node))
        if node.type == "member_expression":
            holder = self.member(part(node, "object"))
            return f"{holder}.{text(part(node, 'property'))}" if holder else None
        if node.type == "call_expression" and text(part(node, "function")) == "require":
            return next(map(_module_named, parts(part(node, "arguments"))), None)
        return None

    def is_reliable(self) -> bool:
        """False if a name is reused, or if the program might replace a function of the library."""
        return self._is_declared_plainly and all(
            node in self._declarations or self._is_plain_use(node)
            for node in self._nodes
            if self.member(node)
        )

    def _is_plain_use(self, node: Node) -> bool:
        """It is called, a member of it is read, or it is given another name."""
        parent = node.parent
        assert parent
        if parent.type == "call_expression" and text(node) == "require":
            return all(each.type == "string" for each in parts(part(parent, "arguments")))
        if parent.type in ("call_expression", "member_expression", "new_expression"):
            return True
        if parent.type == "variable_declarator":
            return node == parent.child_by_field_name("value")
        member = self.member(node) or ""
        holds_functions = member in MODULES or member.startswith("net.")
        is_value = node.type == "member_expression" and not holds_functions
        return is_value and parent.type in ("arguments", "binary_expression")

    def _bind(self, pattern: Node, member: str) -> None:
        if pattern.type in _NAMES:
            earlier = self._members.setdefault(text(pattern), member)
            self._is_declared_plainly &= earlier == member
            self._declarations.add(pattern)
        elif pattern.type == "object_pattern":
            for each in parts(pattern):
                key = each.child_by_field_name("key") or each
                self._is_declared_plainly &= key.type in ("property_identifier", *_NAMES)
                self._bind(each.child_by_field_name("value") or each, f"{member}.{text(key)}")
        else:
            self._is_declared_plainly = False

    def _bind_imports(self, statement: Node) -> None:
        if not (module := _module_named(part(statement, "source"))):
            return
        for name in (each for each in _in_source_order(statement) if each.type == "identifier"):
            holder = name.parent
            if holder and holder.type == "import_specifier":
                self._declarations.add(name)
                local = holder.child_by_field_name("alias") or name
                self._bind(local, f"{module}.{text(part(holder, 'name'))}")
            else:
                self._bind(name, module)


def _module_named(specifier: Node) -> str | None:
    name = text(specifier)[1:-1].removeprefix("node:").replace("/", ".")
    return name if specifier.type == "string" and name in MODULES else None


def _in_source_order(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)
