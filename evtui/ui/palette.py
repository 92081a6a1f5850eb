"""Every colour, by role. Each kind of work keeps one colour everywhere."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

from evtui.trace.kinds import Queue, Stage

DARK, LIGHT, PLAIN = "evtui-dark", "evtui-light", "ansi-dark"

# The role's style when dark, when light, and under NO_COLOR.
_ROLES = {
    "base": ("#d7dbe4 on #14161d", "#23272f on #fbfaf7", ""),
    "bar": ("on #20242f", "on #e9e7e0", ""),
    "dim": ("#8790a3", "#656c7a", "dim"),
    "frame": ("#414859", "#b9bac0", "dim"),
    "faded": ("not bold #5b6376", "not bold #a0a3ab", "not bold dim"),
    "strong": ("bold", "bold", "bold"),
    "lit": ("bold reverse", "bold reverse", "bold reverse"),
    "focus": ("underline", "underline", "underline"),
    "gone": ("strike", "strike", "strike"),
    "aside": ("italic", "italic", "italic"),
    "key": ("bold #7ab0ff", "bold #1a5fc4", "bold"),
    "alarm": ("#ff7b7b", "#c4222b", "bold"),
    "fresh": ("on #272d3b", "on #ecebe3", "bold"),
    "cursor": ("on #20242f", "on #efede6", ""),
    "selected": ("on #34405c", "on #cfdcf5", "reverse"),
    "current": ("on #3a3f24", "on #fbeea6", "reverse"),
    "script": ("#7ab0ff", "#1a5fc4", ""),
    "timers": ("#f2b45c", "#9a5b00", ""),
    "immediates": ("#7fd48b", "#1c7a33", ""),
    "ticks": ("#f78fc2", "#b8226f", ""),
    "microtasks": ("#b9a0ff", "#6a3fd0", ""),
    "io": ("#5fcde0", "#08748a", ""),
    "render": ("#f78fc2", "#b8226f", ""),
    "flow": ("#6fd6c0", "#0b7563", ""),
    "keyword": ("#ff8f85", "#b3261e", "bold"),
    "string": ("#a5d6a0", "#2a6e2f", ""),
    "number": ("#f2c97d", "#8a5200", ""),
    "builtin": ("#82c5ff", "#1559b3", ""),
    "comment": ("italic #8790a3", "italic #6d7380", "dim"),
}
_COLUMNS = {DARK: 0, LIGHT: 1, PLAIN: 2}

STAGE_ROLES = {
    **dict.fromkeys(Stage, "io"),
    **dict.fromkeys([Stage.MAIN, Stage.SCRIPT, Stage.EXIT], "script"),
    Stage.TIMERS: "timers",
    Stage.CHECK: "immediates",
    Stage.TASK: "immediates",
    Stage.RENDER: "render",
    Stage.TICKS: "ticks",
    Stage.MICROTASKS: "microtasks",
}
QUEUE_ROLES: dict[Queue | None, str] = {
    **dict.fromkeys([Queue.POLL, Queue.PENDING, Queue.CLOSE, Queue.IDLE], "io"),
    Queue.RENDER: "render",
    None: "script",
    Queue.TIMERS: "timers",
    Queue.IMMEDIATES: "immediates",
    Queue.TASKS: "immediates",
    Queue.TICKS: "ticks",
    Queue.MICROTASKS: "microtasks",
}


@cache
def style(theme: str, roles: str) -> Style:
    column = _COLUMNS[theme]
    return Style.chain(*(Style.parse(_ROLES[role][column]) for role in f"base {roles}".split()))


def textual_theme(name: str) -> Theme:
    """The same colours, for the dialogs and the command palette."""

    def colour(role: str, is_background: bool = False) -> str:
        found = style(name, role).bgcolor if is_background else style(name, role).color
        assert found
        return found.name

    return Theme(
        name,
        primary=colour("script"),
        accent=colour("timers"),
        error=colour("alarm"),
        foreground=colour("base"),
        background=colour("base", is_background=True),
        surface=colour("base", is_background=True),
        panel=colour("bar", is_background=True),
        dark=name == DARK,
    )
