"""The keys and the symbols."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from evtui.ui import actions
from evtui.ui.screens.modal import Dialog

_MORE_KEYS = [
    ("1 to 8", "Breakpoint on a panel's phase or drain; or click the panel"),
    ("Enter", "Go to where a line was printed, or where an entry runs"),
    ("Bksp", "Go to where an entry was queued; remove a watch"),
    ("Ctrl+P", "Command palette"),
]
_SYMBOLS = [
    ("◷ ↻", "A timeout; an interval"),
    ("» ▪", "An immediate; a nextTick callback"),
    ("◆ ◇", "A microtask; a hidden job, which runs none of your code"),
    ("⇄ ◎ ✎", "An I/O callback; an open handle; a file changed only in memory"),
    ("↯ ▣ ◌", "An event or a listener; a frame callback; an idle callback"),
    ("*", "In the page: changed, and not painted yet"),
    ("▶ + ✕", "Running; queued by this step; cleared by this step"),
    ("● ◐", "A breakpoint; one with a condition, or for a phase with work"),
    ("⇅", "The order could have gone otherwise at this step"),
    ("○ ‖ ↳", "A pending promise; an async call; what waits on it"),
    ("✓ ★", "A lesson that you finished; one that you predicted without a miss"),
    ("ƒ", "A function with no name, shown by the start of its code"),
]


def _keys(action: actions.Action) -> str:
    return " ".join(action.shown_keys)


def _table(heading: str, rows: list[tuple[str, str]], key_width: int) -> Static:
    lines = [Content.assemble((key.ljust(key_width), "bold $primary"), text) for key, text in rows]
    return Static(Content("\n").join([Content.styled(heading, "bold"), *lines]))


class HelpScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c,question_mark,q", "close")]

    def compose(self) -> ComposeResult:
        travels = [
            (f"{_keys(forward):<13}{_keys(back)}", f"{forward.help}")
            for forward, back in actions.TRAVELS
        ]
        others = [(_keys(action), action.help) for action in actions.OTHERS]
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "↑ ↓ scroll · Esc closes"
            yield _table("Forward      Back   Moves", travels, 20)
            yield _table("Other keys", [*others[:2], *_MORE_KEYS, *others[2:]], 9)
            yield _table("Symbols", _SYMBOLS, 9)
