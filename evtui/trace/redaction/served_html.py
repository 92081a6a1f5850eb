"""Blanks the data in HTML that a server sent, and keeps its tags, its code and its visible text.

A server writes data into a page: a form sent back with its password, a token in a link. So every
character becomes `_` unless a rule here keeps it, and markup that is cut short or misread is
blanked too. Lines and columns stay as they were.

A tree builder keeps no positions, so the tokenizer finds each piece. Whether a piece of text could
be seen is known from the tree that the browser itself built, which the trace holds.
"""

import re
from collections.abc import Container, Iterable
from html import unescape
from html.parser import HTMLParser

from evtui.trace.schema import Site

_LONGEST_RECORDED_TEXT = 200
_NAMING_ATTRIBUTES = ("id", "class", "type", "tabindex")
_FLAGS = ("async", "defer", "nomodule", "disabled", "hidden", "checked")
"""Any other name with no value may be the rest of a value whose quote was not escaped."""
_RAW_TEXT_TAGS = ("textarea", "title", "noscript", "noembed", "noframes", "iframe", "xmp")
_ATTRIBUTE = re.compile(
    r"""(?P<name>[^\s/>][^\s/>=]*)(?:\s*=\s*(?P<quote>["']?)"""
    r"""(?P<value>(?<=")[^"]*|(?<=')[^']*|[^\s>]*)(?P=quote))?"""
)
"""Splits a start tag that the tokenizer has found, since it gives no attribute's position."""


def text_key(text: str) -> str:
    """The form in which text in the markup is compared with a recorded text node."""
    return " ".join(text[:_LONGEST_RECORDED_TEXT].split())


def without_data(html: str, sites: Iterable[Site], seen_texts: Container[str]) -> str:
    """`sites` are the scripts and functions in this HTML. `seen_texts` holds `text_key`s."""
    blanker = _Blanker(html, seen_texts)
    blanker.feed(html)
    blanker.end_text()
    for site in sites:
        blanker.keep(
            blanker.offset_of(site.line, site.column),
            blanker.offset_of(site.end_line, site.end_column),
        )
    return "".join(blanker.characters)


class _Blanker(HTMLParser):
    def __init__(self, html: str, seen_texts: Container[str]) -> None:
        super().__init__()
        self._html, self._seen_texts = html, seen_texts
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", html))]
        self.characters = list(re.sub(r"\S", "_", html))
        self._text_start: int | None = None
        self._is_in_code = False
        self._template_depth = 0

    def offset_of(self, line: int, column: int) -> int:
        """A damaged file can name a line that the text does not have."""
        is_in_text = 0 < line <= len(self._line_starts)
        return self._line_starts[line - 1] + column if is_in_text else 0

    def keep(self, start: int, end: int) -> None:
        self.characters[start:end] = self._html[start:end]

    def end_text(self) -> int:
        """Judges the text before the present token, and returns that token's offset."""
        start, end = self._text_start, self.offset_of(*self.getpos())
        if start is not None and (
            self._is_in_code or text_key(unescape(self._html[start:end])) in self._seen_texts
        ):
            self.keep(start, end)
        self._text_start, self._is_in_code = None, False
        return end

    def handle_data(self, data: str) -> None:
        if self._text_start is None:
            self._text_start = self.offset_of(*self.getpos())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self.end_text()
        end = start + len(self.get_starttag_text() or "")
        self.keep(start, end)
        for attribute in _ATTRIBUTE.finditer(self._html, start + len(f"<{tag}"), end):
            first, last = self._data_in(tag, attribute)
            self.characters[first:last] = re.sub(".", "_", self._html[first:last])
        self._template_depth += tag == "template"
        if tag in _RAW_TEXT_TAGS:
            self.set_cdata_mode(tag)
        elif tag == "script" and not self._template_depth:
            values = dict(reversed(attrs))
            kind = (values.get("type") or "").strip().lower()
            is_code = kind in ("", "module") or kind.endswith(("javascript", "ecmascript"))
            self._is_in_code = is_code and "src" not in values

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """HTML ignores the slash in `<textarea/>`. In SVG, `<title/>` does end there."""
        self.handle_starttag(tag, attrs)
        if tag == "title":
            self.clear_cdata_mode()

    def _data_in(self, tag: str, attribute: re.Match[str]) -> tuple[int, int]:
        """The span to blank, which may be empty."""
        name, value = attribute["name"].lower(), attribute["value"]
        if value is None:
            return (0, 0) if name in _FLAGS else attribute.span()
        start, end = attribute.span("value")
        is_handler = name.startswith("on") and name.isalpha()
        is_code = is_handler or (name == "href" and value.startswith("javascript:"))
        if name in _NAMING_ATTRIBUTES or (is_code and not self._template_depth):
            return 0, 0
        if (tag, name) == ("script", "src"):  # Its path names one of the sources.
            return start + len(re.split("[?#]", value)[0]), end
        return start, end

    def handle_endtag(self, tag: str) -> None:
        start = self.end_text()
        self.keep(start, start + len(f"</{tag}"))
        self._keep_next(">", start)
        self._template_depth = max(0, self._template_depth - (tag == "template"))

    def handle_comment(self, data: str) -> None:
        start = self.end_text()
        if self._html.startswith(f"<!--{data}-->", start):
            self._keep_next("<!--", start)
            self._keep_next("-->", start + len(f"<!--{data}"))

    def handle_decl(self, decl: str) -> None:
        start = self.end_text()
        self.keep(start, start + len(f"<!{decl}>"))

    def handle_pi(self, data: str) -> None:
        self.end_text()

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """A browser takes `<![` for a comment, where Python's parser may raise an error."""
        return self.parse_bogus_comment(i)

    def unknown_decl(self, data: str) -> None:
        self.end_text()

    def _keep_next(self, delimiter: str, start: int) -> None:
        if (found := self._html.find(delimiter, start)) >= 0:
            self.keep(found, found + len(delimiter))
