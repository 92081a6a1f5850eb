"""What to record, and how far the recording may go."""

from typing import NamedTuple

from evtui.trace.events import EXIT_LIMIT, Ended, Reason, Source


class Limits(NamedTuple):
    iterations: int = 250_000
    callbacks: int = 2_000_000
    writes: int = 2_000_000
    output: int = 100
    seconds: int = 15
    memory: int = 2_000
    source: int = 5

    def reached(self, name: str) -> Ended:
        amount = f"{getattr(self, name):,} {UNITS[name]}"
        message = f"stopped at the limit of {amount} (raise it with --limit {name}=N)"
        return Ended(Reason.LIMIT, EXIT_LIMIT, message)


MILLION = 1_000_000
UNITS = {
    "iterations": "loop iterations",
    "callbacks": "callbacks",
    "writes": "console writes",
    "output": "million characters of output",
    "seconds": "real seconds in one callback",
    "memory": "MB of JavaScript heap",
    "source": "MB of source",
}


class Input(NamedTuple):
    """Something that the user does to the page, while a step is on the screen."""

    step: int
    action: str
    """click, key or input."""
    node: int
    text: str = ""
    """The key's name, or the field's new value."""
    label: str = ""


class Launch(NamedTuple):
    source: Source
    path: str
    """What the program is told its file is called."""
    host: str = "node"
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
    is_inspected: bool = False
    """The worker waits for a question about values, and sends answers in place of the trace."""

    def with_input(self, new: Input) -> "Launch":
        """It changes the future, so what the user did at later steps is undone."""
        kept = (each for each in self.inputs if each.step <= new.step)
        return self._replace(inputs=(*kept, new))
