"""Runs a real page again and again, each time with something slow, and gathers what differs."""

import time
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from evtui.errors import Ended, Reason
from evtui.launch import Launch
from evtui.live.browser.run import BrowserRun
from evtui.live.plans import PageTrial
from evtui.trace.console import printed
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay

SLOW_PROCESSOR = 6


class PageOutcome(NamedTuple):
    stdout: str
    stderr: str
    page: str


class PageTrials:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.outcomes: dict[PageOutcome, PageTrial] = {}
        """Each with the first trial that gave it."""
        self.runs = self.responses = self.responses_tried = 0
        self.is_unsteady = False
        """Two runs with nothing slow have differed, so a difference need not be a race."""

    def run(self, on_progress: Callable[[], None]) -> None:
        deadline = time.monotonic() + self.launch.limits.search
        for trial in self._trials():
            outcome = self._outcome_of(trial)
            is_plain = trial == PageTrial()
            self.is_unsteady |= is_plain and self.runs > 0 and outcome not in self.outcomes
            self.outcomes.setdefault(outcome, trial)
            self.runs += 1
            self.responses_tried = max(self.responses_tried, trial.late_response)
            on_progress()
            if time.monotonic() > deadline:
                return

    def _trials(self) -> Iterator[PageTrial]:
        yield from (PageTrial(), PageTrial())
        for number in count(1):
            if number > self.responses:
                break
            yield PageTrial(late_response=number)
        yield PageTrial(SLOW_PROCESSOR)

    def _outcome_of(self, trial: PageTrial) -> PageOutcome:
        assert self.launch.live
        launch = self.launch._replace(live=self.launch.live._replace(trial=trial))
        replay = Replay(launch.host)
        with BrowserRun(launch) as run:
            for chunk in run:
                replay.add(chunk)
        ending = replay.trace.ending
        assert ending
        if not replay or ending.reason in (Reason.CANNOT_RUN, Reason.SIGNAL):
            raise Ended(*ending)
        self.responses = max(self.responses, run.responses)
        stdout, stderr = (printed(replay.trace, stream) for stream in Stream)
        return PageOutcome(stdout, stderr, "".join(replay.at(len(replay) - 1).page().outline()))
