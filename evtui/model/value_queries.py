"""What a second run of the program can be asked about its values, and what it answers."""

from typing import NamedTuple

from evtui.model.schedules import Measurements


class ValueQuery(NamedTuple):
    first: int = 0
    last: int = -1
    """The steps whose values are wanted."""
    frame: int = 0
    """Counted from the top of the stack."""
    opened: tuple[str, ...] = ()
    """The paths of the objects whose members are wanted."""
    watches: tuple[str, ...] = ()
    allows_effects: bool = False
    """The watches may change things, so the run is of no use after its first answer."""
    conditions: tuple[tuple[int, str], ...] = ()
    """Sites, each with an expression to test whenever it is reached."""
    measurements: Measurements = Measurements()


class Value(NamedTuple):
    """A row of a tree. A scope's heading has no path."""

    path: str
    depth: int
    name: str
    text: str
    kind: str
    """scope, plain, object (it can be opened), failure, or deferred (it needs effects)."""


class Values(NamedTuple):
    step: int
    site: int
    rows: list[Value]


class Hits(NamedTuple):
    """Where conditions held, among the steps up to the horizon."""

    horizon: int
    steps: dict[int, bool]
    """With whether the condition threw."""
