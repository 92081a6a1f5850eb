"""Finds the inline scripts in a page's text as it arrives, and the hashes that pin scripts."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

from evtui.live.browser.pins import Pins

_SCRIPT_TYPE = re.compile(
    r"|module|(text|application)/(x-)?(java|ecma)script|text/(javascript1\.[0-5]|jscript|livescript)"
)
_INERT = ("template", "textarea", "title", "noscript", "noembed", "noframes", "iframe", "xmp")
_ONLY_A_CALL = re.compile(r"\s*(return\s+)?[\w$.]+\([^(){};]*\)[;\s]*(return false[;\s]*)?")


class Script(NamedTuple):
    """An inline script element, by offsets into the page's text."""

    tag_start: int
    start: int
    end: int
    type: str
    is_in_svg: bool
    """The browser reads such a script as markup, with entities and CDATA sections."""


class Markup(HTMLParser):
    def __init__(self, pins: Pins) -> None:
        super().__init__()
        self._pins = pins
        self._line_starts = [0]
        self._inert_depth = self._svg_depth = 0
        self.text = ""
        self.open_script: Script | None = None
        """The script whose end tag has not come yet."""
        self._scripts: list[Script] = []
        self.handler_line: int | None = None
        """The first line with an attribute such as `onclick` that does more than make one call."""

    def read(self, more: str) -> list[Script]:
        """Returns the scripts with code that this part of the text completes."""
        self._line_starts += (len(self.text) + found.end() for found in re.finditer("\n", more))
        self.text += more
        self._scripts = []
        self.feed(more)
        return self._scripts

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """A browser takes `<![` for a comment, where Python's parser may raise an error."""
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in reversed(attrs)}
        self._pins.add(values.get("integrity", ""))
        if tag == "meta" and "http-equiv" in values:
            self._pins.add(values.get("content", ""))
        is_inert = self._inert_depth > 0
        self._inert_depth += tag in _INERT
        self._svg_depth += tag == "svg"
        if is_inert:
            return
        handlers = (code for name, code in values.items() if name.startswith("on") and code)
        if not all(map(_ONLY_A_CALL.fullmatch, handlers)):
            self.handler_line = self.handler_line or self.getpos()[0]
        if _is_script(tag) and "src" not in values:
            tag_start, kind = self._offset(), values.get("type", "").strip().lower()
            start = tag_start + len(self.get_starttag_text() or "")
            is_in_svg = self._svg_depth > 0 or tag != "script"
            self.open_script = Script(tag_start, start, start, kind, is_in_svg)

    def handle_endtag(self, tag: str) -> None:
        self._inert_depth = max(0, self._inert_depth - (tag in _INERT))
        self._svg_depth = max(0, self._svg_depth - (tag == "svg"))
        if not (_is_script(tag) and self.open_script):
            return
        script, self.open_script = self.open_script._replace(end=self._offset()), None
        code = self.text[script.start : script.end]
        if script.type == "importmap":
            self._pins.add(code)
        elif _SCRIPT_TYPE.fullmatch(script.type) and code.strip():
            self._scripts.append(script)


def _is_script(tag: str) -> bool:
    """In XML the name may have a namespace's prefix."""
    return tag.rpartition(":")[2] == "script"
