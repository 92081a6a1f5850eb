"""Tells whether a script was written for a browser, from the globals that it uses."""

import re

_BROWSER = """
    document window self location alert confirm prompt fetch XMLHttpRequest MutationObserver
    requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback scheduler
    TaskController postMessage addEventListener dispatchEvent reportError localStorage
    sessionStorage getComputedStyle HTMLElement Image IntersectionObserver ResizeObserver Worker
"""
_NODE = "require module exports process global Buffer setImmediate __dirname __filename"
_MENTION = re.compile(rf"(?<![\w.$])(?:{'|'.join(_BROWSER.split())})\b")
_BINDERS = {
    **dict.fromkeys(["assignment_expression", "assignment_pattern", "for_in_statement"], "left"),
    **dict.fromkeys(["arrow_function", "catch_clause"], "parameter"),
    "pair_pattern": "value",
}
_ONLY_BINDINGS = {"formal_parameters", "array_pattern", "rest_pattern", "import_clause"}


def browser_global(text: str) -> str:
    """The first that only a browser has. Empty if there is none, or Node's own are used too."""
    if not _MENTION.search(text):
        return ""
    used = _free_names(text)
    if any(name in used for name in _NODE.split()):
        return ""
    return next((name for name in used if _MENTION.fullmatch(name)), "")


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
        binds_all = node.type in _ONLY_BINDINGS or node.type.endswith(("_import", "_specifier"))
        is_test = node.type == "unary_expression" and node.children[0].type == "typeof"
        for child in children:
            if child.type == "identifier" and not (binds_all or is_test or child == bound):
                used[text(child)] = None
            elif child.type in ("identifier", "shorthand_property_identifier_pattern"):
                excused.add(text(child))
    return [name for name in used if name not in excused]
