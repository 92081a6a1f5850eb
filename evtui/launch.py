"""What to record, and how far the recording may go."""

from typing import NamedTuple

from evtui.errors import EXIT_LIMIT, Ended, Reason, misuse
from evtui.hosts import NODE, Host
from evtui.live.plans import PageTrial, Plan
from evtui.model.schedules import DEFAULT_JITTER_MS, Measurements, Schedule, parse_id, schedule_id
from evtui.trace.schema import Source


class Limits(NamedTuple):
    iterations: int = 250_000
    callbacks: int = 2_000_000
    promises: int = 5_000_000
    writes: int = 2_000_000
    output: int = 100
    seconds: int = 15
    memory: int = 2_000
    source: int = 5
    search: int = 15
    run: int = 300
    trace: int = 150
    page: int = 10

    def reached(self, name: str) -> Ended:
        amount = f"{getattr(self, name):,} {UNITS[name]}"
        message = f"stopped at the limit of {amount} (raise it with --limit {name}=N)"
        return Ended(Reason.LIMIT, EXIT_LIMIT, message)


MILLION = 1_000_000
NODE_ON_PATH = "node"
UNITS = {
    "iterations": "loop iterations",
    "callbacks": "callbacks",
    "promises": "promises",
    "writes": "console writes",
    "output": "million characters of output",
    "seconds": "real seconds in one callback",
    "memory": "MB of memory",
    "source": "MB of source",
    "trace": "MB of live trace",
    "page": "real seconds for a live page to go quiet",
    "search": "real seconds of searching for other orders",
    "run": "real seconds for a hunt's first run",
}


class Input(NamedTuple):
    """Something that the user does to the page, while a step is on the screen."""

    step: int
    action: str
    """click, key or input; or type, scroll, resize or wait, which take time."""
    node: int
    text: str = ""
    """The key's name, the field's new value, the keys to type, or a list of positions or sizes."""
    label: str = ""
    time: float = 0
    """The step's, in milliseconds."""
    gap: int = 0
    """The milliseconds between two keys, positions or sizes, or the length of a wait."""


class Live(NamedTuple):
    """How to run it on real Node, or in a real browser."""

    node: str = NODE_ON_PATH
    shows_internals: bool = False
    passes_through: bool = False
    """It writes to evtui's own output streams."""
    is_headless: bool = False
    """It gets evtui's own input, terminal and standard error."""
    shows_output: bool = False
    """Where its standard output does not pass through, that goes to evtui's standard error."""
    notes_values: bool = True
    is_command: bool = False
    """The launch's arguments are the whole command, and its path is in the project's folder."""
    plan: Plan = Plan()
    browser: str = ""
    """Empty for whichever is installed."""
    url: str = ""
    """Of the user's own server. The launch's path is then in a folder that does not exist."""
    trial: PageTrial = PageTrial()

    @property
    def has_no_file(self) -> bool:
        return self.is_command or bool(self.url)


class Launch(NamedTuple):
    source: Source
    path: str
    """What the program is told its file is called."""
    host: Host = NODE
    limits: Limits = Limits()
    is_scenario: bool = False
    """No package.json above the place where evtui is installed applies to it."""
    host_reason: str = ""
    """The global that made evtui choose the browser, if one did."""
    clicks: tuple[str, ...] = ()
    """Selectors, each clicked once the page is quiet."""
    inputs: tuple[Input, ...] = ()
    responses: tuple[tuple[str, str], ...] = ()
    """URLs, each with the file that answers it."""
    schedule: Schedule | None = None
    """None for the usual timing."""
    jitter: int = DEFAULT_JITTER_MS
    measurements: Measurements = Measurements()
    arguments: tuple[str, ...] = ()
    """The program's own."""
    is_explored: bool = False
    """The worker runs each further launch that it is sent, and answers with the whole attempt."""
    is_inspected: bool = False
    """The worker waits for a question about values, and sends answers in place of the trace."""
    live: Live | None = None
    is_stored: bool = False

    @property
    def can_rerun(self) -> bool:
        """Values, other orders and other hosts each need the model to run it again."""
        return not (self.live or self.is_stored)

    @property
    def shares_the_terminal(self) -> bool:
        """Whether a real program can write to evtui's standard error at any moment."""
        return bool(self.live and self.live.is_headless and not self.host.has_page)

    @property
    def schedule_id(self) -> str:
        inputs = [tuple(each._replace(label="")) for each in self.inputs]
        program = self.host.name, self.source.text, self.clicks, inputs, *self.arguments
        return schedule_id(program, self.schedule, self.measurements)

    def with_schedule(self, text: str) -> "Launch":
        if text.startswith("live"):
            raise misuse(f"--schedule {text!r} is the id of a live run, so it needs --live")
        schedule, measurements = parse_id(text)
        launch = self._replace(schedule=schedule, measurements=measurements)
        if launch.schedule_id != text:
            raise misuse(
                f"--schedule {text!r} does not fit {self.source.name} as it is now, with this host,"
                " these arguments and these clicks; `evtui explore` lists the ids that do"
            )
        return launch

    def with_input(self, new: Input) -> "Launch":
        """It changes the future, so what the user did at later steps is undone."""
        kept = (each for each in self.inputs if each.step <= new.step)
        return self._replace(inputs=(*kept, new))
