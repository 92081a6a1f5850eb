"""Finds the scripts in a page's text, and the hashes that forbid changing it."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

HASH_IN_A_POLICY = re.compile(r"'sha(256|384|512)-")
_SCRIPT_TYPE = re.compile(r"|module|(text|application)/(java|ecma)script")
_INERT = ("template", "textarea", "title", "noscript")
_ONLY_A_CALL = re.compile(r"\s*(return\s+)?[\w$.]+\([^(){};]*\)[;\s]*(return false[;\s]*)?")


class Code(NamedTuple):
    start: int
    end: int
    text: str
    title: str


class Markup(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._script: tuple[int, str] | None = None
        self._text, self._inert = text, 0
        self.code: list[Code] = []
        self.handler_lines: list[int] = []
        """Of attributes such as `onclick` that do more than call one function."""
        self.pinned_sources: list[str] = []
        self.pins_inline_code = False
        self.feed(text)

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in reversed(attrs)}
        start, written = self._offset(), self.get_starttag_text() or ""
        self._inert += tag in _INERT
        if tag == "meta" and HASH_IN_A_POLICY.search(values.get("content", "")):
            self.pins_inline_code = True
        if "integrity" in values:
            self.pinned_sources.append(values.get("src") or values.get("href", ""))
        if self._inert - (tag in _INERT):
            return
        handlers = (code for name, code in values.items() if name.startswith("on") and code)
        if not all(map(_ONLY_A_CALL.fullmatch, handlers)):
            self.handler_lines.append(self.getpos()[0])
        kind = values.get("type", "").strip().lower()
        if tag == "script" and "src" not in values and _SCRIPT_TYPE.fullmatch(kind):
            self._script = start + len(written), "module script" if kind == "module" else "script"

    def handle_endtag(self, tag: str) -> None:
        self._inert = max(0, self._inert - (tag in _INERT))
        if tag == "script" and self._script:
            (start, title), end = self._script, self._offset()
            self.code.append(Code(start, end, self._text[start:end], title))
            self._script = None

    def padding(self, offset: int) -> str:
        """White space that puts a text at its own line and column."""
        before = self._text[:offset]
        return "\n" * before.count("\n") + " " * len(before.rpartition("\n")[2])
