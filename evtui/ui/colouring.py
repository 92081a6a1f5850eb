"""The role of each token in a source. Pygments loads slowly, so the first screen does without."""

from collections.abc import Iterator
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers.javascript import JavascriptLexer, TypeScriptLexer
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType

from evtui.trace.schema import Source

_LEXER = JavascriptLexer()
_ROLES = {
    Keyword.Constant: "number",
    Keyword: "keyword",
    String: "string",
    Number: "number",
    Name.Builtin: "builtin",
    Name.Exception: "builtin",
    Name.Tag: "builtin",
    Name.Attribute: "number",
    Comment: "comment",
}
_SCHEDULERS = {
    "setTimeout": "timers",
    "setInterval": "timers",
    "setImmediate": "immediates",
    "nextTick": "ticks",
    "queueMicrotask": "microtasks",
    "requestAnimationFrame": "render",
    "requestIdleCallback": "io",
    "then": "microtasks",
    "await": "microtasks",
}


@cache
def _role(token: _TokenType) -> str:
    return next((_ROLES[kind] for kind in reversed(token.split()) if kind in _ROLES), "")


def _lexer_for(source: Source) -> Lexer:
    if source.is_page:
        from pygments.lexers.html import HtmlLexer

        return HtmlLexer()
    return TypeScriptLexer() if source.name.endswith("ts") else _LEXER


def tokens(source: Source) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and its role."""
    for offset, token, text in _lexer_for(source).get_tokens_unprocessed(f"{source.text}\n"):
        role = _role(token)
        if role in ("", "keyword"):
            role = _SCHEDULERS.get(text, role)
        yield offset, offset + len(text), role
