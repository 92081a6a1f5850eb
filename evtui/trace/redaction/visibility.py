"""Finds the text of a page that a user could have seen."""

import re
from collections import defaultdict
from enum import Flag, auto

from evtui.trace.kinds import NONE, Field
from evtui.trace.page import DOCUMENT, UNSEEN_TAGS, parse_element
from evtui.trace.store import Trace

VISITS_PER_ROW = 100
"""Bounds the work for a huge page. Text that came and went between two checks counts as unseen."""


class _Effect(Flag):
    """What some declarations do to an element's text. Separate rules can collapse and clip it."""

    NOTHING = 0
    COLLAPSES = auto()
    CLIPS = auto()
    HIDES = COLLAPSES | CLIPS


_ZERO = r"(0*\.)?0+([a-z]+|%)?(?![\w.])"
_DECLARATIONS = {
    effect: re.compile(rf"(?<![\w-])({pattern})", re.IGNORECASE)
    for effect, pattern in {
        _Effect.HIDES: r"display\s*:\s*none|(content-)?visibility\s*:\s*(hidden|collapse)"
        r"|(-?webkit-)?text-security\s*:\s*(disc|circle|square)"
        rf"|(opacity|font-size)\s*:\s*{_ZERO}",
        _Effect.COLLAPSES: rf"(max-)?(height|width)\s*:\s*({_ZERO}|1px)",
        _Effect.CLIPS: r"overflow(-[xy])?\s*:[\w\s]*(hidden|clip|auto|scroll)",
    }.items()
}
_SELECTOR_END = re.compile(r"([#.]?[\w-]+)(?:\[[^\]]*\]|:[\w-]+(?:\([^)]*\))?)*\s*(?:,|$)")


class Visibility:
    """Plays the page's rows through, to find the text that could be seen while it was there.

    A real browser has said at each paint which elements show their text. The model lays nothing
    out, and an older recording did not ask, so there the markup and the source's styles decide.
    """

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._is_measured = Field.VISIBLE in trace.page["field"]
        self._effects = {} if self._is_measured else _effects_by_selector(trace)
        self._links: dict[tuple[int, int], int] = {}
        """Each node's first child and next sibling."""
        self._before: dict[int, tuple[int, int]] = {}
        """For each node, the node and the field that point to it now."""
        self._shows_text: dict[int, bool] = {}
        self._unseen: dict[int, int] = {}
        """For each text node, its row, until that has been seen."""

    def seen_text_rows(self) -> set[int]:
        seen, page, visits = set[int](), self._trace.page, 0
        steps = page["step"]
        for row, (node, field, value) in enumerate(page.rows("node", "field", "value")):
            self._apply(row, node, field, value)
            is_last = row + 1 == len(steps)
            if self._is_measured:
                is_due = field == Field.PAINTED
            else:
                is_due = is_last or steps[row + 1] != steps[row]
            if is_due and (is_last or visits <= row * VISITS_PER_ROW):
                known = dict[int, bool]()
                showing = [text for text in self._unseen if self._is_showing(text, known)]
                visits += len(known) + len(self._unseen)
                seen.update(map(self._unseen.pop, showing))
        return seen

    def _apply(self, row: int, node: int, field: int, value: int) -> None:
        if field in (Field.FIRST_CHILD, Field.NEXT_SIBLING):
            former = self._links.get((node, field), NONE)
            if self._before.get(former) == (node, field):
                del self._before[former]
            self._links[node, field], self._before[value] = value, (node, field)
        elif field == Field.TEXT:
            self._unseen[node] = row
        elif field == Field.VISIBLE:
            self._shows_text[node] = bool(value)
        elif field == Field.TAG and value != NONE and not self._is_measured:
            self._shows_text[node] = not self._may_hide(*parse_element(self._trace.string(value)))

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

    def _may_hide(self, tag: str, attributes: dict[str, str]) -> bool:
        classes = (f".{name}" for name in attributes.get("class", "").split())
        effect = _effect_of(attributes.get("style", ""))
        for selector in tag, f"#{attributes.get('id')}", *classes:
            effect |= self._effects.get(selector, _Effect.NOTHING)
        return (
            tag in (*UNSEEN_TAGS, "textarea")
            or (tag in ("dialog", "details") and "open" not in attributes)
            or not attributes.keys().isdisjoint(("hidden", "contenteditable"))
            or effect == _Effect.HIDES
        )


def _effect_of(declarations: str) -> _Effect:
    found = _Effect.NOTHING
    for effect, pattern in _DECLARATIONS.items():
        if declarations and pattern.search(declarations):
            found |= effect
    return found


def _effects_by_selector(trace: Trace) -> dict[str, _Effect]:
    """By the last tag, id or class of each selector in the page's own rules."""
    found = defaultdict[str, _Effect](lambda: _Effect.NOTHING)
    for source in trace.sources:
        for rule in source.text.split("}") if source.is_page else ():
            selectors, _, declarations = rule.rpartition("{")
            if effect := _effect_of(declarations):
                for selector in _SELECTOR_END.findall(selectors):
                    found[selector] |= effect
    return found
