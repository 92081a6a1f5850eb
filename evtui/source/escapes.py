"""An escape analysis for the name from `mkdtemp`, and for the port from a server's `address()`.

Each differs from run to run. That cannot matter if the program only passes the value back to Node's
library, as the place of its files or as the port to connect to. Any form that is not listed here
counts as an escape.
"""

from enum import Enum, auto
from functools import lru_cache

from tree_sitter import Node

from evtui.source.library_names import LibraryNames
from evtui.source.parser import parse_masked
from evtui.source.syntax import ANONYMOUS_FUNCTIONS, is_await, part, parts, text

_ONE_PATH = "access appendFile exists lstat mkdir open readFile readdir rm rmdir stat truncate"
_PATH_COUNTS = dict.fromkeys(f"{_ONE_PATH} unlink writeFile".split(), 1)
_PATH_COUNTS |= {"copyFile": 2, "rename": 2}
_LEADING_PATHS = {
    name: count
    for base, count in _PATH_COUNTS.items()
    for name in (f"fs.{base}", f"fs.{base}Sync", f"fs.promises.{base}")
}
"""How many of each function's first arguments are paths."""
_PATH_BUILDERS = ("path.join", "path.resolve")
_CONNECTORS = ("net.connect", "net.createConnection")
_REFLECTION = ("eval", "arguments")
"""These can read a variable without naming it."""


class Value(Enum):
    PATH = auto()
    """A string that holds the folder's name, or a promise of one."""
    ADDRESS = auto()
    """An object whose `port` is the port."""
    PORT = auto()


@lru_cache(256)
def is_only_passed_back(code: str, line: int, column: int) -> bool:
    """For the call that V8 places there, which is at its arguments or at the name before them."""
    root = parse_masked(code.encode())
    point = line - 1, len(code.split("\n")[line - 1][:column].encode())
    callee = root.named_descendant_for_point_range(point, (point[0], point[1] + 1))
    if callee and callee.type == "property_identifier":
        callee = callee.parent
    elif callee and callee.type == "arguments" and callee.parent:
        callee = callee.parent.child_by_field_name("function")
    call = callee.parent if callee else None
    if root.has_error or not call or call.child_by_field_name("function") != callee:
        return False
    try:
        names = LibraryNames(root)
        is_readable = names.is_reliable() and not any(map(names.mentions.get, _REFLECTION))
        return is_readable and _Flow(names).is_result_contained(call)
    except RecursionError:
        return False


class _Flow:
    def __init__(self, names: LibraryNames) -> None:
        self._names = names
        self._followed: set[tuple[str, Value]] = set()

    def is_result_contained(self, call: Node) -> bool:
        callee = part(call, "function")
        member = self._names.member(callee)
        if member in ("fs.mkdtempSync", "fs.promises.mkdtemp"):
            return self._is_contained(call, Value.PATH)
        if member == "fs.mkdtemp":
            callback = parts(part(call, "arguments"))[-1]
            declared = callback.child_by_field_name("parameters")
            if callback.type not in ANONYMOUS_FUNCTIONS or declared is None:
                return False
            parameters = parts(declared)
            return all(each.type == "identifier" for each in parameters) and all(
                self._is_variable_contained(each, Value.PATH) for each in parameters[1:2]
            )
        method = callee.child_by_field_name("property")
        return bool(method and text(method) == "address") and self._is_contained(
            call, Value.ADDRESS
        )

    def _is_contained(self, node: Node, value: Value) -> bool:
        """Whether nothing but the library sees what the expression evaluates to."""
        parent = node.parent
        assert parent
        if parent.type == "parenthesized_expression" or is_await(parent):
            return self._is_contained(parent, value)
        match parent.type, value:
            case "expression_statement", _:
                return True
            case "variable_declarator", _:
                return self._is_declaration_contained(parent, value)
            case "arguments", _:
                return self._is_argument_contained(parent, parts(parent).index(node), value)
            case "binary_expression", Value.PATH:
                return text(part(parent, "operator")) == "+" and self._is_contained(parent, value)
            case "template_substitution", Value.PATH:
                return bool(parent.parent and self._is_contained(parent.parent, value))
            case "member_expression", Value.ADDRESS:
                return self._is_property_contained(part(parent, "property"), parent)
            case "pair", Value.PORT:
                return self._is_option_contained(part(parent, "key"), parent.parent)
            case "object", Value.PORT:
                return self._is_option_contained(node, parent)
        return False

    def _is_property_contained(self, key: Node, target: Node) -> bool:
        """For a property that is read from an address, into an expression or a new variable."""
        if text(key) != "port":
            return text(key) in ("address", "family")
        if target.type == "member_expression":
            return self._is_contained(target, Value.PORT)
        return self._is_variable_contained(target, Value.PORT)

    def _is_option_contained(self, key: Node, options: Node | None) -> bool:
        """An object with the port as its `port` is an address, unless a method could read it."""
        assert options
        has_methods = any(each.type == "method_definition" for each in parts(options))
        return (
            text(key) == "port" and not has_methods and self._is_contained(options, Value.ADDRESS)
        )

    def _is_argument_contained(self, arguments: Node, index: int, value: Value) -> bool:
        call = arguments.parent
        callee = call.child_by_field_name("function") if call else None
        if not (call and callee) or any(each.type == "spread_element" for each in parts(arguments)):
            return False
        member = self._names.member(callee) or ""
        if value is not Value.PATH:
            return member in _CONNECTORS and index == 0
        if member in _PATH_BUILDERS:
            return self._is_contained(call, value)
        return index < _LEADING_PATHS.get(member, 0)

    def _is_declaration_contained(self, declarator: Node, value: Value) -> bool:
        name, statement = part(declarator, "name"), declarator.parent
        if statement and statement.parent and statement.parent.type == "export_statement":
            return False
        if name.type != "object_pattern" or value is not Value.ADDRESS:
            return self._is_variable_contained(name, value)
        return all(
            self._is_property_contained(
                each.child_by_field_name("key") or each, each.child_by_field_name("value") or each
            )
            for each in parts(name)
        )

    def _is_variable_contained(self, name: Node, value: Value) -> bool:
        """Every variable of that name is followed, in whatever scope."""
        if name.type not in ("identifier", "shorthand_property_identifier_pattern"):
            return False
        if (text(name), value) in self._followed:
            return True
        self._followed.add((text(name), value))
        mentions = self._names.mentions[text(name)]
        return all(_declares(each) or self._is_contained(each, value) for each in mentions)


def _declares(name: Node) -> bool:
    parent = name.parent
    assert parent
    if parent.type == "variable_declarator":
        return name == part(parent, "name")
    return parent.type in ("formal_parameters", "object_pattern", "pair_pattern")
