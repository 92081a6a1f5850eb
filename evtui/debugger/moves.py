"""Where each way of stepping stops."""

from bisect import bisect_left
from collections.abc import Sequence, Set
from enum import Enum, auto
from typing import NamedTuple

from evtui.analysis.flows import flows_of
from evtui.trace.awaits import pauses_between, step_after_await, step_before_await
from evtui.trace.kinds import ENTRIES, PHASE_ENTRIES, StepKind
from evtui.trace.replay import BORROW_A_SITE, CALLBACK_ENDS, Moment
from evtui.trace.store import Trace
from evtui.trace.window import Window, windows

_EMPTY_PHASES = {code for code, (_, has_work) in ENTRIES.items() if not has_work}
_EVENTFUL = frozenset({*StepKind, *ENTRIES} - _EMPTY_PHASES)


class Stride(Enum):
    STEP = auto()
    OVER = auto()
    OUT = auto()
    CALLBACK = auto()
    PHASE = auto()
    CONTINUE = auto()


class Stops(NamedTuple):
    """A step is a stop if it has one of the kinds or sites, or is no deeper than the depth."""

    kinds: Set[int] = frozenset()
    sites: Set[int] = frozenset()
    depth: int | None = None
    step: int | None = None
    """One more stop."""

    def nearest(
        self, trace: Trace, start: int, end: int, backwards: bool, listed: Sequence[int] = ()
    ) -> int | None:
        """The listed steps are stops too."""
        if self.step is not None and start <= self.step < end:
            span = (self.step + 1, end) if backwards else (start, self.step)
            nearer = self.nearest(trace, *span, backwards, listed)
            return self.step if nearer is None else nearer
        within = range(bisect_left(listed, start), bisect_left(listed, end))
        if within:
            step = listed[within[-backwards]]
            nearer = self.nearest(trace, *((step, end) if backwards else (start, step)), backwards)
            return step if nearer is None else nearer
        steps = trace.steps
        for window in windows(start, end, backwards):
            found = [
                window.nearest(steps["kind"], self.kinds),
                self._nearest_statement(trace, window, backwards),
                self._nearest_by_depth(trace, window, backwards),
            ]
            if stops := [step for step in found if step is not None]:
                return max(stops) if backwards else min(stops)
        return None

    def _nearest_by_depth(self, trace: Trace, window: Window, backwards: bool) -> int | None:
        """Such a move goes by whole statements."""
        while self.depth is not None:
            step = window.nearest_at_most(trace.steps["depth"], self.depth)
            if step is None or trace.steps["kind"][step] != StepKind.HAPPENING:
                return step
            rest = (window.start, step) if backwards else (step + 1, window.end)
            window = Window(*rest, backwards)
        return None

    def _nearest_statement(self, trace: Trace, window: Window, backwards: bool) -> int | None:
        kinds, sites = trace.steps["kind"], trace.steps["site"]
        nearest = window.nearest(sites, self.sites)
        if nearest is None or kinds[nearest] not in BORROW_A_SITE:
            return nearest
        found = (s for s in window.every(sites, self.sites) if kinds[s] not in BORROW_A_SITE)
        return (max if backwards else min)(found, default=None)


def _over(moment: Moment, backwards: bool) -> Stops:
    """It stays in the call, however many callbacks run while that awaits."""
    trace, step, plain = moment.trace, moment.step, Stops(depth=moment.depth)
    frames = trace.steps["frame"]
    stop = plain.nearest(trace, *((0, step) if backwards else (step + 1, len(trace))), backwards)
    if stop is None or frames[stop] == frames[step]:
        return plain
    owners = flows_of(moment.replay, step).owners
    goal = (step_before_await if backwards else step_after_await)(trace, owners, step)
    if goal is not None:
        return Stops(step=goal)
    may_yet_resume = not (backwards or trace.ending) and pauses_between(
        trace, trace.frames["function"][frames[step]], step, stop
    )
    return Stops() if may_yet_resume else plain


def stops_for(stride: Stride, moment: Moment, backwards: bool) -> Stops:
    match stride:
        case Stride.OVER if moment.depth > 0:
            return _over(moment, backwards)
        case Stride.OUT if moment.depth > 0:
            return Stops(depth=moment.depth - 1)
        case Stride.OUT if moment.job and backwards == (moment.kind in CALLBACK_ENDS):
            return Stops(depth=0)  # From one edge of a callback to the other.
        case Stride.CALLBACK:
            return Stops({StepKind.CALLBACK_START})
        case Stride.PHASE:
            return Stops(PHASE_ENTRIES)
        case Stride.CONTINUE:
            return Stops()
        case _:
            return Stops(_EVENTFUL)
