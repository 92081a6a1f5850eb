"""The user's place in a trace that may still be growing."""

from evtui.debugger.breakpoints import Breakpoints, Line, statements_from
from evtui.debugger.moves import Stops, Stride, stops_for
from evtui.trace.replay import Moment, Replay

ITERATIONS_AHEAD = 10_000


class Cursor:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.breakpoints = Breakpoints(replay.trace)
        self.step = 0
        self.wants_all = False
        self._seeking: tuple[Stops, bool, bool] | None = None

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
        return self.wants_all or is_live or there.iteration - here.iteration < ITERATIONS_AHEAD

    def switch_to(self, replay: Replay, keeps_breakpoints: bool) -> None:
        before, self.breakpoints = self.breakpoints, Breakpoints(replay.trace)
        self.replay, self.wants_all = replay, False
        if keeps_breakpoints:
            self.breakpoints.take_over(before, replay.trace.host.stages)
        self.jump(self.step)

    def move(self, stride: Stride, backwards: bool = False) -> None:
        self._run_to(stops_for(stride, self.moment, backwards), backwards)

    def run_to_line(self, line: Line, backwards: bool = False) -> bool:
        """Stays put, and returns False, if the line is known not to run in that direction."""
        trace, found = self.replay.trace, statements_from(self.replay.trace, line)
        if found is None:
            return False
        stops = Stops(sites=found[1])
        is_known = backwards or trace.ending is not None
        if is_known and stops.nearest(trace, *self._beyond(backwards), backwards) is None:
            return False
        self._run_to(stops, backwards)
        return True

    def jump(self, step: int) -> None:
        self._seeking = None
        self.step = max(0, min(step, self.last))

    def jump_to_end(self) -> None:
        self._seek(Stops(), backwards=False, obeys_breakpoints=False)

    def stop(self) -> None:
        self._seeking = None

    def carry_on(self) -> None:
        """More steps have been recorded, or conditions tested."""
        if self._seeking is not None:
            self._seek(*self._seeking)

    def _run_to(self, stops: Stops, backwards: bool) -> None:
        kinds, sites = stops.kinds | self.breakpoints.kinds, stops.sites | self.breakpoints.sites
        self._seek(stops._replace(kinds=kinds, sites=sites), backwards, obeys_breakpoints=True)

    def _seek(self, stops: Stops, backwards: bool, obeys_breakpoints: bool) -> None:
        trace, breakpoints = self.replay.trace, self.breakpoints
        horizon = breakpoints.horizon  # First, since another thread adds hits and then raises it.
        listed = breakpoints.steps if obeys_breakpoints else ()
        found = stops.nearest(trace, *self._beyond(backwards), backwards, listed)
        goal = found if found is not None else 0 if backwards else self.last
        if obeys_breakpoints and breakpoints.conditions:
            first, last = sorted((self.step, goal))
            end = last + (found is None and not backwards)
            untested = Stops(sites=breakpoints.conditional_sites)
            if untested.nearest(trace, max(first + 1, horizon), end, backwards) is not None:
                self._seeking = stops, backwards, obeys_breakpoints
                return
        self.jump(goal)
        if found is None and not backwards and not self.is_at_end:
            self._seeking = stops, backwards, obeys_breakpoints

    def _beyond(self, backwards: bool) -> tuple[int, int]:
        return (0, self.step) if backwards else (self.step + 1, len(self.replay))
