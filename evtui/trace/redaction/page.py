"""Keeps a page's elements and the text that could be seen, and never what a field holds."""

import re
from collections.abc import Iterator

from evtui.trace.kinds import NONE, Field
from evtui.trace.page import parse_element
from evtui.trace.redaction.known_text import KnownText
from evtui.trace.redaction.names import MASK, Names
from evtui.trace.store import Trace

_NAMING_ATTRIBUTES = ("id", "class", "type", "tabindex", "src")
_FLAGS = ("disabled", "hidden", "checked")
_CONTENTS = ("value", ".value")
_MEASURE = re.compile(r"-?[\d.]{1,7}(px|%|r?em|v[wh]|deg|m?s)|0(\.\d+)?|1")
_DECLARATION_PART = re.compile(r"url\([^)]*\)?|[^\s:;,()]+")


def tags_in(trace: Trace) -> set[str]:
    rows = trace.page.rows("field", "value")
    strings = {value for field, value in rows if field == Field.TAG} - {NONE}
    return {trace.string(string).partition("\0")[0] for string in strings}


def kept_page_text(
    trace: Trace, seen: set[int], names: Names, source: KnownText
) -> Iterator[tuple[int, str]]:
    """The text to save for each row whose value is a string. `seen` has the visible ones."""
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


def _kept_element(text: str, names: Names) -> str:
    tag, attributes = parse_element(text)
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
