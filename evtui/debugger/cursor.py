"""The user's place in a trace that may still be growing."""

from collections.abc import Callable, Sequence
from functools import partial

from evtui.analysis.flows import Flow, flows_of
from evtui.analysis.following import Selection
from evtui.debugger.breakpoints import Breakpoints, Line, statements_from
from evtui.debugger.moves import Stops, Stride, stops_for
from evtui.trace.kinds import StepKind
from evtui.trace.replay import Moment, Replay

ITERATIONS_AHEAD = 10_000

Plan = Callable[[], Stops]
"""Where a move stops. The answer can change as the trace grows."""


class Cursor:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.breakpoints = Breakpoints(replay.trace)
        self.step = 0
        self.wants_all = False
        self._seeking: tuple[Plan, bool, bool, bool] | None = None
        self._followed: Selection | None = None

    @property
    def followed(self) -> Selection | None:
        """The flows that moves stay within."""
        if self._followed:
            self._followed.catch_up()
        return self._followed

    @property
    def is_following(self) -> bool:
        return self._followed is not None

    def follow(self, is_chosen: Callable[[Flow], bool] | None) -> None:
        """Go to the first step of those flows, unless this step is theirs. None follows all."""
        self._seeking = None
        self._followed = Selection(flows_of(self.replay), is_chosen) if is_chosen else None
        if (followed := self.followed) and not followed.has_step(self.step):
            self.step = followed.steps.start if followed.steps else self.step
            if not followed.steps:
                self._seek(partial(Stops, frozenset(StepKind)), False, False, True)

    @property
    def moment(self) -> Moment:
        return self.replay.at(self.step)

    @property
    def last(self) -> int:
        return len(self.replay) - 1

    @property
    def is_seeking(self) -> bool:
        """A move has run out of recorded steps or tested conditions, and goes on as more arrive."""
        return self._seeking is not None

    @property
    def is_at_end(self) -> bool:
        return self.step == self.last and self.replay.trace.ending is not None

    @property
    def wants_more(self) -> bool:
        """An endless program is recorded only so far ahead."""
        here, there = self.replay.phase_at(self.step), self.replay.phase_at(self.last)
        is_live = bool(self.replay.trace.runtime)
        is_waiting = self.is_seeking and self._followed is not None
        return (
            self.wants_all
            or is_live
            or is_waiting
            or there.iteration - here.iteration < ITERATIONS_AHEAD
        )

    def switch_to(self, replay: Replay, keeps_breakpoints: bool) -> None:
        before, self.breakpoints = self.breakpoints, Breakpoints(replay.trace)
        self.replay, self.wants_all, self._followed = replay, False, None
        if keeps_breakpoints:
            self.breakpoints.take_over(before, replay.trace.host.stages)
        self.jump(self.step)

    def move(self, stride: Stride, backwards: bool = False) -> None:
        plan = partial(stops_for, stride, self.moment, backwards)
        self._seek(
            plan, backwards, obeys_breakpoints=True, stays_in_flow=stride is not Stride.PHASE
        )

    def run_to_line(self, line: Line, backwards: bool = False) -> bool:
        """Stays put, and returns False, if the line is known not to run in that direction."""
        trace, found = self.replay.trace, statements_from(self.replay.trace, line)
        if found is None:
            return False
        stops = Stops(sites=found[1])
        is_known = backwards or trace.ending is not None
        if is_known and self._nearest(stops, backwards, self.followed) is None:
            return False
        self._seek(lambda: stops, backwards, obeys_breakpoints=True, stays_in_flow=True)
        return True

    def jump(self, step: int) -> None:
        self._seeking = None
        self.step = max(0, min(step, self.last))

    def jump_to_end(self) -> None:
        self._seek(Stops, backwards=False, obeys_breakpoints=False, stays_in_flow=False)

    def stop(self) -> None:
        self._seeking = None

    def carry_on(self) -> None:
        """More steps have been recorded, or conditions tested."""
        if self._seeking is not None:
            self._seek(*self._seeking)

    def _seek(
        self, plan: Plan, backwards: bool, obeys_breakpoints: bool, stays_in_flow: bool
    ) -> None:
        breakpoints, stops = self.breakpoints, plan()
        seeking = plan, backwards, obeys_breakpoints, stays_in_flow
        followed = self.followed if stays_in_flow else None
        horizon = breakpoints.horizon  # First, since another thread adds hits and then raises it.
        if obeys_breakpoints:
            kinds, sites = stops.kinds | breakpoints.kinds, stops.sites | breakpoints.sites
            stops = stops._replace(kinds=kinds, sites=sites)
        found = self._nearest(
            stops, backwards, followed, breakpoints.steps if obeys_breakpoints else ()
        )
        goal = found if found is not None else self._farthest(backwards, followed)
        if obeys_breakpoints and breakpoints.conditions:
            first, last = sorted((self.step, goal))
            end = last + (found is None and not backwards)
            untested = Stops(sites=breakpoints.conditional_sites)
            if (
                untested.nearest(self.replay.trace, max(first + 1, horizon), end, backwards)
                is not None
            ):
                self._seeking = seeking
                return
        self.jump(goal)
        if found is None and not backwards and self.replay.trace.ending is None:
            self._seeking = seeking

    def _nearest(
        self, stops: Stops, backwards: bool, followed: Selection | None, listed: Sequence[int] = ()
    ) -> int | None:
        beyond = (0, self.step) if backwards else (self.step + 1, len(self.replay))
        spans = followed.within(*beyond, backwards) if followed else [beyond]
        found = (stops.nearest(self.replay.trace, *span, backwards, listed) for span in spans)
        return next((step for step in found if step is not None), None)

    def _farthest(self, backwards: bool, followed: Selection | None) -> int:
        steps = followed.steps if followed else range(len(self.replay))
        if not steps:
            return self.step
        return min(self.step, steps[0]) if backwards else max(self.step, steps[-1])
