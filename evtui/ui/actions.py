"""Every action, once. The keys, the help, the palette and the control bar all come from here."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.binding import Binding, BindingType

from evtui.hosts import Host
from evtui.trace.kinds import Stage
from evtui.wording.stages import stage_title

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
    "right_square_bracket": "]",
    "left_square_bracket": "[",
}


def runnable(call: str) -> str:
    """As Textual runs it. A call with a dot is a controller's, and any other the app's own."""
    return f"app.do({call!r})" if "." in call.partition("(")[0] else f"app.{call}"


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
    return _travel(name, f"moving.move('{name.upper()}', {{}})", keys, back_keys, help)


STRIDES = [
    _stride("Step", "s,right,f11", "S,left", "One statement, callback, busy phase or wait"),
    _stride("Over", "n,f10", "N", "One statement, without entering its calls"),
    _stride("Out", "f,shift+f11", "F", "Out of this function"),
    _stride("Callback", "a", "A", "To the start of a callback"),
    _stride("Phase", "p", "P", "To a phase, even an empty one"),
    _stride("Continue", "c,f5", "C", "To a breakpoint, or as far as it goes"),
]
TO_CURSOR = _travel(
    "To cursor", "moving.to_cursor({})", "t", "T", "To the line that ↑ and ↓ select"
)
PLAY = _travel("Play", "moving.play({})", "space", "less_than_sign", "Step by itself, or pause")
TO_END = _travel("To the end", "moving.to_end({})", "end", "home", "To the last or first step")
TRAVELS = [*STRIDES, TO_CURSOR, PLAY, TO_END]

LINE_BREAK = Action("breakpoints.toggle_line", "b", "Line break", "Breakpoint on the selected line")
PHASE_BREAKS = Action(
    "breakpoints.choose_stages", "B", "Phase breaks", "Breakpoints on phases and drains"
)
INTERACT = Action(
    "program.interact", "i", "Interact", "In the browser: click, type, scroll, resize or wait"
)
WHY = Action("why.why", "w", "Why", "Why this line, entry or callback, and why in this order")
EDIT = Action("editing.edit", "e", "Edit", "Edit the program; saving records it again")
TABS = {
    name.lower(): Action(f"inspecting.drawer('{name.lower()}')", key, name, help)
    for name, key, help in [
        ("Values", "v", "Variables and watches; Enter opens an object"),
        ("Promises", "o", "Pending promises and paused async functions"),
        ("Findings", "exclamation_mark", "What is probably wrong with this run"),
        ("Timeline", "l", "A lane for each phase; ← → or a click jumps"),
        ("Flows", "g", "Requests, tests and async calls; Enter follows one"),
    ]
}
PREDICT = Action(
    "predicting.toggle", "u", "Predict", "Hide the future and guess the next line, or reveal it"
)
NEXT_LESSON = Action("learning.turn(1)", "right_square_bracket", "Next lesson", "The next lesson")
HELP = Action("help", "question_mark", "Help", "Keys and symbols")
QUIT = Action("quit", "q", "Quit", "Leave")
OTHERS = [
    LINE_BREAK,
    PHASE_BREAKS,
    Action(
        "breakpoints.set_condition",
        "I",
        "Break if",
        "Breakpoint on the selected line, with a condition",
    ),
    Action("breakpoints.toggle_mark('THROW')", "9", "Break on throw", "Breakpoint on every throw"),
    Action(
        "breakpoints.toggle_mark('REJECTION')",
        "0",
        "Break on rejection",
        "Breakpoint on every rejection",
    ),
    PREDICT,
    Action("predicting.whole_order", "U", "Predict all", "Guess the whole order of the output"),
    NEXT_LESSON,
    Action("learning.turn(-1)", "left_square_bracket", "Previous lesson", "The lesson before"),
    WHY,
    Action("why.mark", "m", "Mark", "Mark a line or an entry, for w to compare with"),
    Action(
        "exploring.other_orders", "x", "Other orders", "List the other orders, and switch to one"
    ),
    Action("exploring.compare", "X", "Compare hosts", "What each host prints, side by side"),
    *TABS.values(),
    Action("following.toggle", "G", "Follow", "Follow this step's flow, or stop following"),
    Action(
        "inspecting.evaluate(False)",
        "equals_sign",
        "Evaluate",
        "Evaluate an expression at this step",
    ),
    Action("inspecting.evaluate(True)", "W", "Watch", "Keep an expression as a watch"),
    Action("inspecting.search", "slash", "Search", "Search the source and the console"),
    Action("inspecting.copy", "y", "Copy", "Copy the pane's text"),
    INTERACT,
    EDIT,
    Action("editing.reload", "r", "Reload", "Record the program again"),
    Action("editing.run_live", "L", "Run live", "If the model refuses it, run it for real"),
    Action(
        "editing.choose_host", "h", "Host", "Switch between Node 10, 24 and 26, and the browser"
    ),
    Action("program.choose_process", "J", "Process", "Switch to another process or worker"),
    Action("editing.open", "ctrl+o", "Open", "Choose a lesson, or paste a program"),
    Action("editing.save", "ctrl+s", "Save", "Save a live trace, or pasted or edited text"),
    Action("moving.pace(0.5)", "plus", "Faster", "Play faster"),
    Action("moving.pace(2)", "minus", "Slower", "Play slower"),
    Action("moving.halt", "escape", "Stop", "Stop playing or running"),
    Action("focus_next", "tab", "Next pane", "Next pane; ↑ ↓ PgUp PgDn select in it"),
    Action("zoom", "z", "Zoom", "Zoom the pane in or out"),
    Action("switch_theme", "d", "Theme", "Dark or light"),
    HELP,
    Action("program.interrupt", "ctrl+c", "Interrupt", "Interrupt a live program, or else leave"),
    Action("program.suspend", "ctrl+z", "Suspend", "Back to the shell; a live program stops too"),
    QUIT,
]
ALL = [*(action for travel in TRAVELS for action in travel), *OTHERS]


def jump_to(step: int | None) -> str:
    return runnable(f"moving.jump({step})")


def toggle_stage(stage: Stage) -> str:
    return runnable(f"breakpoints.toggle_stage('{stage.name}')")


def commands(host: Host) -> Iterator[tuple[str, str, str]]:
    """For the palette: each with its name, its help and its call."""
    for action in ALL:
        yield action.name, f"{action.help} ({action.shown_keys[0]})", runnable(action.call)
    for stage in host.stages:
        help = f"Set or clear the breakpoint ({STAGE_KEYS[stage]})"
        yield f"Break on {stage_title(host, stage)}", help, toggle_stage(stage)


def bindings() -> list[BindingType]:
    digits = [
        Binding(key, runnable(f"breakpoints.toggle_digit('{key}')"))
        for key in set(STAGE_KEYS.values())
    ]
    return [*(Binding(action.keys, runnable(action.call), action.name) for action in ALL), *digits]
