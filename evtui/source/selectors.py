"""Turns a CSS selector into nested lists, which `dom/selectors.js` tests elements against."""

from typing import Any

from cssselect import SelectorError, parser

Test = list[Any]

_STATES = {"checked", "disabled", "empty", "enabled", "focus", "root", "scope"}
_POSITIONS = {
    "child": (False, False),
    "last-child": (True, False),
    "of-type": (False, True),
    "last-of-type": (True, True),
}
"""Whether it counts from the end, and only elements of its own type."""


class _Unmodelled(Exception):
    pass


def read_selector(text: str) -> Test | str:
    """Its test, or else "invalid" or "unmodelled"."""
    try:
        selectors = parser.parse(text)
        return ["any", *(_test(each.parsed_tree) for each in selectors if not each.pseudo_element)]
    except (SelectorError, ValueError):
        # The library also rejects some valid arguments, such as a list in :not().
        return "unmodelled" if "(" in text and ":" in text else "invalid"
    except _Unmodelled:
        return "unmodelled"


def _test(tree: Any) -> Test:
    if isinstance(tree, parser.CombinedSelector):
        return [tree.combinator, _test(tree.selector), _test(tree.subselector)]
    if isinstance(tree, parser.Element):
        return ["tag", tree.element.lower()] if tree.element else ["all"]
    return ["all", _test(tree.selector), _condition(tree)]


def _condition(tree: Any) -> Test:
    match tree:
        case parser.Class():
            return ["attribute", "class", "~=", tree.class_name]
        case parser.Hash() if tree.id[0].isdigit():
            raise ValueError(tree.id)
        case parser.Hash():
            return ["attribute", "id", "=", tree.id]
        case parser.Attrib() if tree.operator != "!=":
            value = tree.value.value if tree.value else ""
            ignores_case = tree.flag == "i" or tree.attrib.lower() == "type"
            return ["attribute", tree.attrib.lower(), tree.operator, value, ignores_case]
        case parser.Negation():
            return ["not", _test(tree.subselector)]
        case parser.Matching() | parser.SpecificityAdjustment():
            return ["any", *map(_test, tree.selector_list)]
        case parser.Pseudo() if tree.ident in _STATES:
            return [tree.ident]
        case parser.Pseudo() if tree.ident in ("only-child", "only-of-type"):
            rest = tree.ident.removeprefix("only-")
            return ["all", _position(rest, 0, 1), _position(f"last-{rest}", 0, 1)]
        case parser.Pseudo() if tree.ident.startswith(("first-", "last-")):
            return _position(tree.ident.removeprefix("first-"), 0, 1)
        case parser.Function() if tree.name.startswith("nth-"):
            return _position(tree.name.removeprefix("nth-"), *parser.parse_series(tree.arguments))
    raise _Unmodelled


def _position(name: str, every: int, offset: int) -> Test:
    if name not in _POSITIONS:
        raise _Unmodelled
    return ["position", every, offset, *_POSITIONS[name]]
