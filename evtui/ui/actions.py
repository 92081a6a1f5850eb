"""Every action, once. The keys, the help, the palette and the control bar all come from here."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.binding import Binding, BindingType

from evtui.hosts import HOSTS, stage_title
from evtui.trace.events import Stage

STAGE_KEYS = {
    Stage.TIMERS: "1",
    Stage.PENDING: "2",
    Stage.IDLE_PREPARE: "3",
    Stage.POLL: "4",
    Stage.CHECK: "5",
    Stage.CLOSE: "6",
    Stage.TICKS: "7",
    Stage.MICROTASKS: "8",
    Stage.TASK: "1",
    Stage.RENDER: "2",
    Stage.IDLE: "3",
}
_KEY_NAMES = {
    "right": "→",
    "left": "←",
    "question_mark": "?",
    "less_than_sign": "<",
    "exclamation_mark": "!",
    "equals_sign": "=",
    "slash": "/",
    "plus": "+",
    "minus": "-",
    "escape": "Esc",
}


class Action(NamedTuple):
    call: str
    keys: str
    name: str
    help: str

    @property
    def shown_keys(self) -> list[str]:
        keys = self.keys.split(",")
        return [_KEY_NAMES.get(key, key if len(key) == 1 else key.title()) for key in keys]


class Travel(NamedTuple):
    """An action and its mirror image."""

    forward: Action
    back: Action


def _travel(name: str, call: str, keys: str, back_keys: str, help: str) -> Travel:
    forward = Action(call.format(False), keys, name, help)
    return Travel(forward, Action(call.format(True), back_keys, f"{name} backwards", help))


def _stride(name: str, keys: str, back_keys: str, help: str) -> Travel:
    return _travel(name, f"move('{name.upper()}', {{}})", keys, back_keys, help)


STRIDES = [
    _stride("Step", "s,right,f11", "S,left", "One statement, callback, busy phase or wait"),
    _stride("Over", "n,f10", "N", "One statement, without entering its calls"),
    _stride("Out", "f,shift+f11", "F", "Out of this function"),
    _stride("Callback", "a", "A", "To the start of a callback"),
    _stride("Phase", "p", "P", "To a phase, even an empty one"),
    _stride("Continue", "c,f5", "C", "To a breakpoint, or as far as it goes"),
]
TO_CURSOR = _travel("To cursor", "to_cursor({})", "t", "T", "To the line that ↑ and ↓ select")
PLAY = _travel("Play", "play({})", "space", "less_than_sign", "Step by itself, or pause")
TO_END = _travel("To the end", "to_end({})", "end", "home", "To the last or first step")
TRAVELS = [*STRIDES, TO_CURSOR, PLAY, TO_END]

LINE_BREAK = Action("toggle_line", "b", "Line break", "Breakpoint on the selected line")
PHASE_BREAKS = Action("choose_stages", "B", "Phase breaks", "Breakpoints on phases and drains")
INTERACT = Action("interact", "i", "Interact", "In the browser: click, press a key or type")
WHY = Action("why", "w", "Why", "Why this line, entry or callback, and why in this order")
EDIT = Action("edit", "e", "Edit", "Edit the program; saving records it again")
TABS = {
    name.lower(): Action(f"drawer('{name.lower()}')", key, name, help)
    for name, key, help in [
        ("Values", "v", "Variables and watches; Enter opens an object"),
        ("Promises", "o", "Pending promises and paused async functions"),
        ("Findings", "exclamation_mark", "What is probably wrong with this run"),
        ("Timeline", "l", "A lane for each phase; ← → or a click jumps"),
    ]
}
HELP = Action("help", "question_mark", "Help", "Keys and symbols")
QUIT = Action("quit", "q", "Quit", "Leave")
OTHERS = [
    LINE_BREAK,
    PHASE_BREAKS,
    Action("set_condition", "I", "Break if", "Breakpoint on the selected line, with a condition"),
    Action("toggle_mark('THROW')", "9", "Break on throw", "Breakpoint on every throw"),
    Action("toggle_mark('REJECTION')", "0", "Break on rejection", "Breakpoint on every rejection"),
    WHY,
    Action("mark", "m", "Mark", "Mark a line or an entry, for w to compare with"),
    Action("other_orders", "x", "Other orders", "List the other orders, and switch to one"),
    Action("compare", "X", "Compare hosts", "Node 24, Node 10 and the browser side by side"),
    *TABS.values(),
    Action("evaluate(False)", "equals_sign", "Evaluate", "Evaluate an expression at this step"),
    Action("evaluate(True)", "W", "Watch", "Keep an expression as a watch"),
    Action("search", "slash", "Search", "Search the source and the console"),
    Action("copy", "y", "Copy", "Copy the pane's text"),
    INTERACT,
    EDIT,
    Action("reload", "r", "Reload", "Record the program again"),
    Action("run_live", "L", "Run live", "If the model refuses it, run it on your own Node"),
    Action("choose_host", "h", "Host", "Switch between Node 24, Node 10 and the browser"),
    Action("open", "ctrl+o", "Open", "Choose a scenario, or paste a program"),
    Action("save", "ctrl+s", "Save", "Save a live trace, or pasted or edited text"),
    Action("pace(0.5)", "plus", "Faster", "Play faster"),
    Action("pace(2)", "minus", "Slower", "Play slower"),
    Action("halt", "escape", "Stop", "Stop playing or running"),
    Action("focus_next", "tab", "Next pane", "Next pane; ↑ ↓ PgUp PgDn select in it"),
    Action("zoom", "z", "Zoom", "Zoom the pane in or out"),
    Action("switch_theme", "d", "Theme", "Dark or light"),
    HELP,
    Action("interrupt", "ctrl+c", "Interrupt", "Interrupt a live program, or else leave"),
    Action("suspend", "ctrl+z", "Suspend", "Back to the shell; a live program stops too"),
    QUIT,
]
ALL = [*(action for travel in TRAVELS for action in travel), *OTHERS]


def commands(host: str) -> Iterator[tuple[str, str, str]]:
    """For the palette: each with its name, its help and its call."""
    for action in ALL:
        yield action.name, f"{action.help} ({action.shown_keys[0]})", action.call
    for stage in HOSTS[host].stages:
        help = f"Set or clear the breakpoint ({STAGE_KEYS[stage]})"
        yield f"Break on {stage_title(host, stage)}", help, f"toggle_stage('{stage.name}')"


def bindings() -> list[BindingType]:
    digits = [Binding(key, f"toggle_digit('{key}')") for key in set(STAGE_KEYS.values())]
    return [*(Binding(action.keys, action.call, action.name) for action in ALL), *digits]
