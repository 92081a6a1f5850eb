"""What the user can do to the page at a step that some listener would hear."""

from itertools import islice
from typing import NamedTuple

from evtui.launch import Input
from evtui.model.browser.keyboard import key_name
from evtui.trace.page import DOCUMENT, Node, Page
from evtui.trace.replay import Moment, Replay

MOST_NODES_SEARCHED = 2_000

_POINTER = {
    f"{device}{what}"
    for device in ("mouse", "pointer")
    for what in ("down", "up", "over", "enter", "move")
}
_KEYS = {"keydown", "keypress", "keyup"}
_EDITS = {"beforeinput", "input", "change"}
_FOCUS = {"focus", "focusin", "blur", "focusout"}
_NOT_BUBBLING = {"mouseenter", "pointerenter", "focus", "blur", "scroll", "scrollend"}
_TICKED = ("checkbox", "radio")
_SCROLLS = {"scroll", "scrollend"}
_PRESSED = ("button", "submit", "reset", "image")


class Interaction(NamedTuple):
    action: str
    node: int
    target: str
    text: str
    heard: list[str]
    is_delegated: bool
    """Only an ancestor listens."""

    def input_at(self, moment: Moment, detail: str = "", gap: int = 0) -> Input:
        """The detail is the input's text."""
        verb = {"key": f"press {key_name(detail)} in", "input": "edit", "type": "type in"}
        label = f"{verb.get(self.action, self.action)} {self.target}"
        return Input(moment.step, self.action, self.node, detail, label, moment.time, gap)


WAIT = Interaction("wait", DOCUMENT, "while time passes", "", [], is_delegated=False)


def interactions(moment: Moment) -> list[Interaction]:
    return _offered_by(moment.page())


def interactions_now(replay: Replay) -> list[Interaction]:
    """Of a real page. What has been seen since its last step belongs to one that may never come."""
    return _offered_by(Page(replay.page(), len(replay.trace)))


def _offered_by(page: Page) -> list[Interaction]:
    """Elements that listen come first, and then those whose events bubble up to a listener."""
    heard_above = [set(page.listeners_on(DOCUMENT)) - _NOT_BUBBLING]
    found = [
        Interaction(action, DOCUMENT, "the page", "", sorted(heard), is_delegated=False)
        for action, types in (("click", {"click", *_POINTER}), ("key", _KEYS))
        if (heard := heard_above[0] & types)
    ]
    for node in islice(page.nodes(), MOST_NODES_SEARCHED):
        del heard_above[node.depth + 2 :]
        own, above = set(node.listeners), heard_above[-1]
        heard_above.append(above | (own - _NOT_BUBBLING))
        for action, types in _events_of(node).items() if node.tag else ():
            is_delegated = not own & types
            if (heard := (own | above) & types) and not (is_delegated and node.depth <= 0):
                entry = Interaction(
                    action, node.id, node.name, node.text, sorted(heard), is_delegated
                )
                found.append(entry)
    found += (
        Interaction(action, DOCUMENT, target, "", sorted(heard), is_delegated=False)
        for action, target, types in (
            ("scroll", "the page", _SCROLLS),
            ("resize", "the window", {"resize"}),
        )
        if (heard := types.intersection(page.listeners_on(DOCUMENT)))
    )
    return sorted(found, key=lambda each: each.is_delegated)


def _events_of(node: Node) -> dict[str, set[str]]:
    """What each action on it fires."""
    tag, kind = node.tag, node.attributes.get("type", "").lower()
    is_ticked = tag == "input" and kind in _TICKED
    is_button = tag == "button" or (tag == "input" and kind in _PRESSED)
    is_field = tag in ("input", "textarea", "select") and not (is_ticked or is_button)
    is_focusable = is_field or is_ticked or is_button or tag == "a" or "tabindex" in node.attributes
    events = {"click": {"click", *_POINTER}}
    if is_focusable:
        events["click"] |= _FOCUS | (_EDITS if is_ticked else set())
        events["click"] |= {"submit", "reset"} if is_button else set()
        events["key"] = _KEYS | ({"submit", *_EDITS} if is_field and tag != "select" else set())
    elif tag == "body":
        events["key"] = _KEYS
    if is_field:
        events["input"] = _EDITS
    if is_field and tag != "select":
        events["type"] = _KEYS | _EDITS
    if node.depth > 0:
        events["scroll"] = _SCROLLS
    return events
