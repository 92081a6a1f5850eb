"""Searches a program's schedules for every output that timing allows."""

import os
import re
from collections import deque
from collections.abc import Callable
from threading import Timer
from typing import NamedTuple

from evtui.launch import Launch
from evtui.recorder import Recorder
from evtui.schedules import Attempt, Choice, Schedule
from evtui.trace.console import printed
from evtui.trace.events import Ended, Reason
from evtui.trace.replay import Replay

QUEUED_PER_WORKER = 2
QUICK_SEARCH_S = 3
_RANDOM = re.compile(r"Math\.random|\brandom(?:Int|Bytes|UUID|Fill)|getRandomValues")


class Outcome(NamedTuple):
    launch: Launch
    """With the schedule that gives it."""
    stdout: str
    exit_code: int
    replay: Replay
    departures: list[Choice]


class Exploration:
    """Breadth first, so that each outcome is found with the fewest unusual answers."""

    def __init__(self, launch: Launch, is_quick: bool = False, known: Replay | None = None) -> None:
        """A quick search is one that the user has not asked for. `known` is the launch's run."""
        seconds = min(launch.limits.search, QUICK_SEARCH_S) if is_quick else launch.limits.search
        self._launch = launch._replace(limits=launch.limits._replace(search=seconds))
        self.is_quick, self._known = is_quick, known
        self._outcomes: dict[tuple[str, int], Outcome] = {}
        self._states: set[int] = set()
        self._untried: deque[Schedule | None] = deque([None, Schedule(launch.jitter)])
        self._asked: deque[tuple[Schedule | None, Recorder]] = deque()
        self._workers: list[Recorder] = []
        self._is_stopped = False
        self.runs = 0
        self.doubt = ""
        """Why the search is not complete."""
        self.was_stopped = False

    @property
    def outcomes(self) -> list[Outcome]:
        return list(self._outcomes.values())

    def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Raises `Ended` if the program cannot run at all, unless its run is known."""
        limits, ending = self._launch.limits, self._known and self._known.trace.ending
        if ending and ending.reason in (Reason.CANNOT_RUN, Reason.LIMIT):
            self.doubt = "the run does not finish"
        elif self._launch.needs_the_model:
            self.doubt = f"it {self._launch.needs_the_model}"
        elif self._launch.inputs:
            self.doubt = "an input that is tied to a step has no place in other orders"
        if self.doubt:
            return
        why = f"it stopped after {limits.search} s, and `evtui explore` goes on for longer"
        why = why if self.is_quick else f"it {limits.reached('search').ending.message}"
        alarm = Timer(limits.search, self.stop, [why])
        alarm.daemon = True
        alarm.start()
        try:
            self._search(on_progress)
        except Ended as ended:
            if self._known is None:
                raise
            self.doubt = f"a run failed: {ended}"
        finally:
            alarm.cancel()
            for worker in self._workers:
                worker.close()

    def stop(self, why: str = "it was stopped") -> None:
        """From any thread."""
        if self._untried or self._asked:
            self._is_stopped, self.was_stopped, self.doubt = True, True, why
        for worker in self._workers:
            worker.kill()

    def _search(self, on_progress: Callable[[], None]) -> None:
        """Answers are taken in the order of the questions, so that the ids are always the same."""
        asked = self._asked
        while (self._untried or asked) and not self._is_stopped:
            while self._untried and (worker := self._free_worker([each for _, each in asked])):
                asked.append((self._untried.popleft(), worker))
                worker.tell(asked[-1][0])
            schedule, worker = asked[0]
            attempt = worker.hear()
            if isinstance(attempt, Attempt):
                self._take(schedule, attempt)
                on_progress()
            elif not self._is_stopped:
                raise Ended(*attempt.ending)
            asked.popleft()

    def _free_worker(self, busy: list[Recorder]) -> Recorder | None:
        """Another is started only when the work has outgrown those that there are."""
        is_behind = len(self._untried) > 2 * QUEUED_PER_WORKER * len(self._workers)
        cores = max(1, (os.cpu_count() or 1) - self.is_quick)
        if not self._workers or (is_behind and len(self._workers) < cores):
            self._workers.append(Recorder(self._launch._replace(is_explored=True)))
        worker = min(self._workers, key=busy.count)
        return worker if busy.count(worker) < QUEUED_PER_WORKER else None

    def _take(self, schedule: Schedule | None, attempt: Attempt) -> None:
        self.runs += 1
        replay = Replay(self._launch.host)
        for chunk in attempt.chunks:
            replay.add(chunk)
        trace, ending = replay.trace, replay.trace.ending
        assert ending
        if schedule is None and (ending.reason is Reason.CANNOT_RUN or not replay):
            raise Ended(*ending)
        if self._is_stopped:
            return
        if any(_RANDOM.search(source.text) for source in trace.sources):
            self.doubt = "the program uses random numbers, which the search does not vary"
        self.doubt = attempt.doubt or self.doubt
        if ending.reason in (Reason.CANNOT_RUN, Reason.LIMIT):
            self.doubt = attempt.doubt or f"a run did not finish: {ending.message}"
            if schedule is not None:
                return
            self._is_stopped = True
        launch, stdout = self._launch._replace(schedule=schedule), printed(trace)
        departures = [choice for choice in attempt.choices if choice.taken]
        outcome = Outcome(launch, stdout, ending.exit_code, replay, departures)
        self._outcomes.setdefault((stdout, ending.exit_code), outcome)
        if schedule:
            self._branch(schedule, attempt.choices)

    def _branch(self, schedule: Schedule, choices: list[Choice]) -> None:
        first = schedule.departures[-1][0] + 1 if schedule.departures else 0
        for number, choice in enumerate(choices[first:], first):
            if choice.state in self._states:
                return
            self._states.add(choice.state)
            for answer in range(1, choice.options):
                departures = (*schedule.departures, (number, answer))
                self._untried.append(schedule._replace(departures=departures))
