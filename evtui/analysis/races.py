"""What a search for other orders means for one run."""

import re
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from evtui.analysis.differences import divergence, lines_of
from evtui.analysis.exploration import Exploration, Outcome
from evtui.analysis.finding_kinds import Finding, RacingOutput
from evtui.analysis.history import History
from evtui.analysis.why import Subject
from evtui.trace.console import printed
from evtui.trace.kinds import NONE
from evtui.trace.schema import Site

MOST_FORKS = 200
_READS_THE_CLOCK = re.compile(r"Date\b|performance\.now|hrtime|console\.time|uptime")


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
        self._history, self.exploration, trace = history, exploration, history.trace
        ours = (printed(trace), trace.ending.exit_code if trace.ending else None)
        outcomes = exploration.outcomes
        others = [each for each in outcomes if (each.stdout, each.exit_code) != ours]
        self.others = others if len(outcomes) > 1 else []

    @cached_property
    def forks(self) -> list[Fork]:
        return [
            Fork(each, *divergence(self._history, each.replay)) for each in self.others[:MOST_FORKS]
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
            found.setdefault(site, RacingOutput(site, step, len(self.others) + 1, fork.outcome))
        return list(found.values())

    def verdict(self, one: Subject, other: Subject) -> Verdict | None:
        """Whether the order of the two is guaranteed. There is none unless both have run."""
        lines = {write: line for line, write in reversed(lines_of(self._history.trace).items())}
        first, second = sorted((one, other), key=lambda each: (each.step, each.write))
        if first.run is None or second.run is None:
            return None
        if first.run == second.run:
            return Verdict(Certainty.SAME_CALLBACK)
        pair = [lines.get(self._write_of(each)) for each in (first, second)]
        if None in pair:
            return Verdict(Certainty.NOT_PRINTED)
        for outcome in self.others:
            theirs = lines_of(outcome.replay.trace)
            places = [theirs.get(line, NONE) for line in pair if line]
            if NONE in places or places[0] > places[1]:
                return Verdict(Certainty.ONLY_THIS_RUN, outcome)
        return Verdict(
            Certainty.SEARCH_INCOMPLETE if self.exploration.gap else Certainty.GUARANTEED
        )

    def _write_of(self, subject: Subject) -> int:
        if subject.write != NONE or subject.run is None:
            return subject.write
        steps, end = self._history.trace.writes["step"], subject.run.end
        inside = (write for write, step in enumerate(steps) if subject.step < step <= end)
        return next(inside, NONE)


def reads_the_clock(outcome: Outcome) -> bool:
    return any(_READS_THE_CLOCK.search(source.text) for source in outcome.replay.trace.sources)
