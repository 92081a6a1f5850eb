"""Parses a page or a fragment into rows, and finds where its code lies in the text."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from html.parser import HTMLParser
from itertools import accumulate
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from evtui.errors import cannot_run

ELEMENT, TEXT, COMMENT, DOCTYPE = 1, 3, 8, 10
"""As the DOM numbers them."""
TOP = -1

DEEPEST_PAGE = 2_000
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)(?=[\s>])")
_NEED_NO_END = frozenset(
    """area br col dd dt hr img input li link meta option p source td th tr wbr
    circle line path rect use""".split()  # noqa: SIM905
)


class Row(NamedTuple):
    """A node. Rows come in the order of the document."""

    parent: int
    type: int
    text: str
    """An element's name, or another node's data."""
    attributes: list[list[Any]]
    """Each is a name and a value. An event handler's probed code can follow."""

    @property
    def is_element(self) -> bool:
        return self.type == ELEMENT

    def get(self, name: str) -> str | None:
        return next((value for key, value, *_ in self.attributes if key == name), None)


def read_page(text: str) -> list[Row]:
    _check_depth(text)
    root = LexborHTMLParser(text).root
    return _rows(root.parent.first_child if root and root.parent else None)


def read_fragment(text: str, context: str) -> list[Row]:
    _check_depth(text)
    return _rows(_fragment(text, context))


def _check_depth(text: str) -> None:
    """Roughly, and first, since the parser's time grows with the square of the depth."""
    tags = (tag for tag in _TAG.findall(text) if tag[1].lower() not in _NEED_NO_END)
    if max(accumulate(-1 if slash else 1 for slash, _ in tags), default=0) > DEEPEST_PAGE:
        raise cannot_run(f"evtui reads HTML that is nested at most {DEEPEST_PAGE:,} deep")


def _fragment(text: str, context: str) -> LexborNode | None:
    try:
        return LexborHTMLParser(text, is_fragment=True, fragment_tag=context).root
    except ValueError:  # An element that HTML does not know holds what a div does.
        return LexborHTMLParser(text, is_fragment=True).root


def _rows(first: LexborNode | None) -> list[Row]:
    rows: list[Row] = []
    open_nodes = [(first, TOP)]
    while open_nodes:
        node, parent = open_nodes.pop()
        if node is None:
            continue
        child = node.first_child
        if node.tag == "template":  # The library shows its content only as text.
            outer = node.html or ""
            child = _fragment(outer[outer.index(">") + 1 : -len("</template>")], "template")
        open_nodes += (node.next, parent), (child, len(rows))
        rows.append(_row(node, parent))
    return rows


def _row(node: LexborNode, parent: int) -> Row:
    if node.is_element_node:
        attributes = [[name, value or ""] for name, value in node.attributes.items()]
        return Row(parent, ELEMENT, node.tag or "", attributes)
    if node.is_text_node:
        return Row(parent, TEXT, node.text_content or "", [])
    if node.is_comment_node:
        return Row(parent, COMMENT, (node.html or "")[len("<!--") : -len("-->")], [])
    return Row(parent, DOCTYPE, "html", [])


class CodePlaces(HTMLParser):
    """The tree builder keeps no positions, so a tokenizer finds each script and handler again."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._offsets: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, column = self.getpos()
        start, written = self._line_starts[line - 1] + column, self.get_starttag_text() or ""
        if tag == "script":
            self._offsets["script", ""].append(start + len(written))
        for name, value in attrs:
            if name.startswith("on") and value:
                found = re.search(rf"\b{re.escape(name)}\s*=\s*['\"]?", written, re.IGNORECASE)
                self._offsets[name, value].append(start + (found.end() if found else 0))

    def of_script(self, code: str) -> str:
        """The code, after enough white space to put it at its own line and column."""
        offsets = self._offsets["script", ""]
        while offsets and not self._text.startswith(code, offsets[0]):
            offsets.popleft()
        return self._padded(code, offsets)

    def of_handler(self, name: str, code: str) -> str:
        return self._padded(code, self._offsets[name, code])

    def _padded(self, code: str, offsets: deque[int]) -> str:
        offset = offsets.popleft() if offsets else max(0, self._text.find(code))
        line = bisect_right(self._line_starts, offset) - 1
        return "\n" * line + " " * (offset - self._line_starts[line]) + code
