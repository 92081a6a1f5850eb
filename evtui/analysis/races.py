"""What a search for other orders means for one run."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from evtui.analysis.differences import divergence, lines_of
from evtui.analysis.exploration import Exploration
from evtui.analysis.finding_kinds import Finding, RacingOutput
from evtui.analysis.history import History
from evtui.analysis.outcomes import Outcome
from evtui.analysis.why import Subject
from evtui.trace.kinds import NONE
from evtui.trace.schema import Site

MOST_FORKS = 200


class Fork(NamedTuple):
    outcome: Outcome
    our_step: int
    their_step: int


class Certainty(Enum):
    SAME_CALLBACK = auto()
    GUARANTEED = auto()
    ONLY_THIS_RUN = auto()
    NOT_PRINTED = auto()
    SEARCH_INCOMPLETE = auto()


class Verdict(NamedTuple):
    certainty: Certainty
    counterexample: Outcome | None = None


class Races:
    """Of a search that has ended."""

    def __init__(self, history: History, exploration: Exploration) -> None:
        self._history, self.exploration = history, exploration
        self.others = exploration.outcomes[1:]

    @cached_property
    def forks(self) -> list[Fork]:
        return [
            Fork(each, *divergence(self._history, each.replay, self.exploration.times))
            for each in self.others[:MOST_FORKS]
        ]

    @cached_property
    def steps(self) -> dict[int, Fork]:
        return {fork.our_step: fork for fork in reversed(self.forks)}

    @cached_property
    def findings(self) -> list[Finding]:
        found: dict[Site | None, Finding] = {}
        for step, fork in sorted(self.steps.items()):
            run = self._history.run_at(step)
            site = run.job.site if run else None
            found.setdefault(site, RacingOutput(site, step, self.exploration, fork.outcome))
        return list(found.values())

    def verdict(self, one: Subject, other: Subject) -> Verdict | None:
        """Whether the order of the two is guaranteed. There is none unless both have run."""
        times, gap = self.exploration.times, self.exploration.gap
        ours = lines_of(self._history.trace, times)
        lines = {write: line for line, write in reversed(ours.items())}
        first, second = sorted((one, other), key=lambda each: (each.step, each.write))
        if first.run is None or second.run is None:
            return None
        pair = [lines.get(self._write_of(each)) for each in (first, second)]
        is_one_run = first.run == second.run
        if None in pair:
            return Verdict(Certainty.SAME_CALLBACK if is_one_run else Certainty.NOT_PRINTED)
        for outcome in self.others:
            theirs = lines_of(outcome.replay.trace, times)
            places = [theirs.get(line, NONE) for line in pair if line]
            if NONE in places or places[0] > places[1]:
                return Verdict(Certainty.ONLY_THIS_RUN, outcome)
        if gap:
            return Verdict(Certainty.SAME_CALLBACK if is_one_run else Certainty.SEARCH_INCOMPLETE)
        return Verdict(Certainty.GUARANTEED)

    def _write_of(self, subject: Subject) -> int:
        if subject.write != NONE or subject.run is None:
            return subject.write
        steps, end = self._history.trace.writes["step"], subject.run.end
        inside = (write for write, step in enumerate(steps) if subject.step < step <= end)
        return next(inside, NONE)
