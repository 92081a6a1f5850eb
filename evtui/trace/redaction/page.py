"""Keeps a page's elements and the text that could be seen, and never what a field holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evtui.trace.kinds import NONE, Field
from evtui.trace.page import DOCUMENT, UNSEEN_TAGS
from evtui.trace.redaction.known_text import KnownText
from evtui.trace.redaction.names import MASK, Names
from evtui.trace.store import Trace

_NAMING_ATTRIBUTES = ("id", "class", "type", "tabindex", "src")
_FLAGS = ("disabled", "hidden", "checked")
_CONTENTS = ("value", ".value")
_MEASURE = re.compile(r"-?[\d.]{1,7}(px|%|r?em|v[wh]|deg|m?s)|0(\.\d+)?|1")
_DECLARATION_PART = re.compile(r"url\([^)]*\)?|[^\s:;,()]+")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*(hidden|collapse)", re.IGNORECASE)
_SELECTOR_END = re.compile(r"([#.]?[\w-]+)(?:\[[^\]]*\]|:[\w-]+(?:\([^)]*\))?)*\s*(?:,|$)")


def tags_in(trace: Trace) -> set[str]:
    rows = trace.page.rows("field", "value")
    strings = {value for field, value in rows if field == Field.TAG} - {NONE}
    return {trace.string(string).partition("\0")[0] for string in strings}


def kept_page_text(trace: Trace, names: Names, source: KnownText) -> Iterator[tuple[int, str]]:
    """The text to save for each row whose value is a string."""
    seen = _Visibility(trace).seen_text_rows()
    for row, (field, value) in enumerate(trace.page.rows("field", "value")):
        if value == NONE:
            continue
        if field == Field.TAG:
            yield row, _kept_element(trace.string(value), names)
        elif field == Field.LISTENERS:
            yield row, names.masked(trace.string(value))
        elif field == Field.TEXT:
            text = trace.string(value)
            yield row, text if row in seen or source.has(text) else MASK


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, str]

    @staticmethod
    def of(text: str) -> "_Element":
        tag, *rest = text.split("\0")
        return _Element(tag, dict(zip(rest[::2], rest[1::2], strict=False)))


def _kept_element(text: str, names: Names) -> str:
    tag, attributes = _Element.of(text)
    kept = [tag]
    for name, value in attributes.items():
        if name in _NAMING_ATTRIBUTES:
            kept += name, names.masked(value)
        elif name == "style":
            kept += name, _kept_style(value, names)
        elif name in _FLAGS:
            kept += name, ""
        elif name == ".checked":
            kept += name, value
        elif name in _CONTENTS:
            kept += name, MASK if value else ""
    return "\0".join(kept)


def _kept_style(style: str, names: Names) -> str:
    """A length that the program works out is kept, since that is how a page shows progress."""
    return _DECLARATION_PART.sub(
        lambda part: part[0] if _MEASURE.fullmatch(part[0]) else names.masked(part[0]), style
    )


class _Visibility:
    """Plays the page's rows through, to find the text that could be seen while it was there.

    A real browser has said at each paint which elements show their text. The model lays nothing
    out, and an older recording did not ask, so there the markup and the source's styles decide.
    """

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._is_measured = Field.VISIBLE in trace.page["field"]
        self._hiding_selectors = set() if self._is_measured else _hiding_selectors(trace)
        self._before: dict[int, tuple[int, int]] = {}
        """For each node, the node and the field that were last set to point to it."""
        self._shows_text: dict[int, bool] = {}
        self._unseen: dict[int, int] = {}
        """For each text node, its row, until that has been seen."""

    def seen_text_rows(self) -> set[int]:
        seen, page = set[int](), self._trace.page
        steps, has_changed = page["step"], False
        for row, (node, field, value) in enumerate(page.rows("node", "field", "value")):
            self._apply(row, node, field, value)
            has_changed |= field not in (Field.PAINTED, Field.LISTENERS)
            is_last_of_step = row + 1 == len(steps) or steps[row + 1] != steps[row]
            if has_changed and (field == Field.PAINTED if self._is_measured else is_last_of_step):
                has_changed, known = False, dict[int, bool]()
                showing = [text for text in self._unseen if self._is_showing(text, known)]
                seen.update(map(self._unseen.pop, showing))
        return seen

    def _apply(self, row: int, node: int, field: int, value: int) -> None:
        if field in (Field.FIRST_CHILD, Field.NEXT_SIBLING):
            self._before[value] = node, field
        elif field == Field.TEXT:
            self._unseen[node] = row
        elif field == Field.VISIBLE:
            self._shows_text[node] = bool(value)
        elif field == Field.TAG and value != NONE and not self._is_measured:
            self._shows_text[node] = not self._may_hide(_Element.of(self._trace.string(value)))

    def _is_showing(self, node: int, known: dict[int, bool]) -> bool:
        """Whether its parent shows text. Unless that was measured, all its ancestors must too."""
        passed, answer = [], False
        while node in self._before and node not in known:
            known[node] = False  # A file can hold links that go round in a circle.
            passed.append(node)
            node, field = self._before[node]
            if field == Field.FIRST_CHILD:
                answer = self._shows_text.get(node, not self._is_measured)
                if self._is_measured or node == DOCUMENT or not answer:
                    break
        else:
            answer = known.get(node, False)
        known.update(dict.fromkeys(passed, answer))
        return answer

    def _may_hide(self, element: _Element) -> bool:
        tag, attributes = element
        classes = (f".{name}" for name in attributes.get("class", "").split())
        return (
            tag in (*UNSEEN_TAGS, "textarea")
            or (tag in ("dialog", "details") and "open" not in attributes)
            or not attributes.keys().isdisjoint(("hidden", "contenteditable"))
            or bool(_HIDING_STYLE.search(attributes.get("style", "")))
            or not self._hiding_selectors.isdisjoint((tag, f"#{attributes.get('id')}", *classes))
        )


def _hiding_selectors(trace: Trace) -> set[str]:
    """The last tag, id or class of each selector in the page's own rules that hide something."""
    found = set()
    for source in trace.sources:
        for rule in source.text.split("}") if source.is_page else ():
            selectors, _, declarations = rule.rpartition("{")
            if _HIDING_STYLE.search(declarations):
                found.update(_SELECTOR_END.findall(selectors))
    return found
