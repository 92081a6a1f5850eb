"""What a search for other orders means for one run."""

import re
from functools import cached_property
from typing import NamedTuple

from evtui.analysis.differences import condition, lines_of, parting
from evtui.analysis.exploration import Exploration, Outcome
from evtui.analysis.findings import Finding
from evtui.analysis.history import History
from evtui.analysis.why import Subject
from evtui.text import counted
from evtui.trace.console import printed
from evtui.trace.events import NONE, Site

MOST_FORKS = 200
_READS_THE_CLOCK = re.compile(r"Date\b|performance\.now|hrtime|console\.time|uptime")


class Fork(NamedTuple):
    outcome: Outcome
    our_step: int
    their_step: int


class Races:
    """Of a search that has ended."""

    def __init__(self, history: History, exploration: Exploration, jitter: int) -> None:
        self._history, self._exploration, self._jitter = history, exploration, jitter
        self.doubt, trace = exploration.doubt, history.trace
        ours = (printed(trace), trace.ending.exit_code if trace.ending else None)
        outcomes = exploration.outcomes
        others = [each for each in outcomes if (each.stdout, each.exit_code) != ours]
        self.others = others if len(outcomes) > 1 else []

    @cached_property
    def forks(self) -> list[Fork]:
        replay = self._history.replay
        return [Fork(each, *parting(replay, each.replay)) for each in self.others[:MOST_FORKS]]

    @cached_property
    def steps(self) -> dict[int, Fork]:
        return {fork.our_step: fork for fork in reversed(self.forks)}

    @property
    def summary(self) -> str:
        return summary(self._exploration, self._jitter)

    @cached_property
    def findings(self) -> list[Finding]:
        found: dict[Site | None, Finding] = {}
        orders = counted(len(self.others) + 1, "possible order")
        for step, fork in sorted(self.steps.items()):
            run = self._history.run_at(step)
            site = run.job.site if run else None
            evidence = f"the output has {orders}, and changes here {condition(fork.outcome)}"
            found.setdefault(site, Finding("race", site, evidence, step))
        return list(found.values())

    def verdict(self, one: Subject, other: Subject) -> str:
        """Whether the order of the two is guaranteed."""
        lines = {write: line for line, write in reversed(lines_of(self._history.trace).items())}
        first, second = sorted((one, other), key=lambda each: (each.step, each.write))
        if first.run is None or second.run is None:
            return ""
        if first.run == second.run:
            return "This order is guaranteed."
        pair = [lines.get(self._write_of(each)) for each in (first, second)]
        if None in pair:
            return "The search for other orders compares only what is printed."
        for outcome in self.others:
            theirs = lines_of(outcome.replay.trace)
            places = [theirs.get(line, NONE) for line in pair if line]
            if NONE in places or places[0] > places[1]:
                replay = f"--schedule {outcome.launch.schedule_id}"
                return f"This order is only this run's: it changes {condition(outcome)} ({replay})."
        if self.doubt:
            return f"Not known to be guaranteed, since the search is not complete: {self.doubt}."
        return f"This order is guaranteed, while timing varies by up to {self._jitter} ms."

    def _write_of(self, subject: Subject) -> int:
        if subject.write != NONE or subject.run is None:
            return subject.write
        steps, end = self._history.trace.writes["step"], subject.run.end
        inside = (write for write, step in enumerate(steps) if subject.step < step <= end)
        return next(inside, NONE)


def summary(exploration: Exploration, jitter: int) -> str:
    outcomes, doubt = exploration.outcomes, exploration.doubt
    orders = counted(len(outcomes), "order")
    if doubt:
        return f"{f'At least {orders}. ' * bool(outcomes)}The search is not complete: {doubt}."
    if len(outcomes) > 1:
        return f"{orders}, while timing varies by up to {jitter} ms."
    sources = outcomes[0].replay.trace.sources
    reads_clock = any(_READS_THE_CLOCK.search(source.text) for source in sources)
    clock = " What the program reads from the clock can still vary." * reads_clock
    return f"1 order: it is guaranteed, while timing varies by up to {jitter} ms.{clock}"
