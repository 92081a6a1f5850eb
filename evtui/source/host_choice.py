"""Tells whether a script was written for a browser, from the globals that it uses."""

import re
from functools import cache
from pathlib import Path

_CHROMIUM = Path(__file__).parents[1] / "model/browser/js/chromium-globals.js"
_UNLISTED = "addEventListener removeEventListener dispatchEvent fetch"
"""The window inherits three, and of the model's hosts only the browser has `fetch`."""
_EVERYDAY = """
    close closed event external fence find frames length name opener origin parent print status
    stop toolbar top viewport
"""
"""Undeclared, one of these is more likely a snippet's own mistake than a use of the window."""
_NODE = "require module exports process global Buffer setImmediate __dirname __filename"
_COMMENT_LINE = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_MENTION = re.compile(r"(?:(?<![\w.$])|(?<=\.\.\.))[\w$]++(?! (?!in\b|instanceof\b)[a-zA-Z])")
"""A name that is no property, and is not followed by another word as it would be in prose."""
_WORDS_ONLY = bytes(
    code if code < 128 and (chr(code).isalnum() or chr(code) in "_$") else ord(" ")
    for code in range(256)
)
_BINDERS = {
    **dict.fromkeys(["assignment_expression", "assignment_pattern", "for_in_statement"], "left"),
    **dict.fromkeys(["arrow_function", "catch_clause"], "parameter"),
    "pair_pattern": "value",
}
_ONLY_BINDINGS = {"formal_parameters", "array_pattern", "rest_pattern", "import_clause"}


def browser_global(text: str) -> str:
    """The first that only a browser has. Empty if there is none, or Node's own are used too."""
    words = text.encode(errors="replace").translate(_WORDS_ONLY).decode().split()
    if _browser_names().isdisjoint(words):  # In a long file this is far quicker than the pattern.
        return ""
    # Loading the parser would slow the start of every program.
    if _browser_names().isdisjoint(_MENTION.findall(_COMMENT_LINE.sub("", text))):
        return ""
    used = _free_names(text)
    if any(name in used for name in _NODE.split()):
        return ""
    return next((name for name in used if name in _browser_names()), "")


def _chromium(name: str) -> list[str]:
    return _CHROMIUM.read_text("utf-8").partition(f"const {name} = `")[2].partition("`")[0].split()


@cache
def _handlers() -> set[str]:
    return {f"on{event}" for event in _chromium("events")}


@cache
def _browser_names() -> set[str]:
    return {*_chromium("browserOnly"), *_handlers(), *_UNLISTED.split()} - {*_EVERYDAY.split()}


def _free_names(code: str) -> list[str]:
    """Scopes are ignored: a name that is bound anywhere, or tested with typeof, is left out."""
    from evtui.source.parser import parse_masked
    from evtui.source.syntax import text

    used: dict[str, None] = {}
    excused = set()
    pending = [parse_masked(code.encode(errors="replace"))]
    while pending:
        node = pending.pop()
        children = node.named_children
        pending += reversed(children)
        if node.type == "import_statement" and not re.search(r"['\"](?:\.{0,2}/|http)", text(node)):
            used["require"] = None
        bound = node.child_by_field_name(_BINDERS.get(node.type, "name"))
        if node.type == "assignment_expression" and bound and text(bound) in _handlers():
            bound = None  # Assigning to `onload` is how it is used.
        binds_all = node.type in _ONLY_BINDINGS or node.type.endswith(("_import", "_specifier"))
        is_test = node.type == "unary_expression" and node.children[0].type == "typeof"
        for child in children:
            if child.type == "identifier" and not (binds_all or is_test or child == bound):
                used[text(child)] = None
            elif child.type in ("identifier", "shorthand_property_identifier_pattern"):
                excused.add(text(child))
    return [name for name in used if name not in excused]
