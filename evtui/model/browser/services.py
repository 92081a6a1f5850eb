"""What the DOM may ask of Python. Each library is loaded on first use."""

from typing import Any

from evtui.model.vm.services import Service
from evtui.source.parser import parse_masked


def _fragment(text: str, context: str) -> Any:
    from evtui.source.html import read_fragment

    return read_fragment(text, context)


def _selector(text: str) -> Any:
    from evtui.source.selectors import read_selector

    return read_selector(text)


def _declares_globals(code: str) -> bool:
    statements = parse_masked(code.encode(errors="replace")).children
    return any(each.type in ("lexical_declaration", "class_declaration") for each in statements)


SERVICES: dict[str, Service] = {
    "fragment": _fragment,
    "selector": _selector,
    "declaresGlobals": _declares_globals,
}
