"""Searches a program's schedules for every output that timing allows."""

import os
import re
from collections import deque
from collections.abc import Callable
from threading import Timer
from typing import NamedTuple

from evtui.errors import Ended, Ending, Reason
from evtui.launch import Launch
from evtui.model.racing.choices import Attempt, Choice, Gap
from evtui.model.recorder import ModelRecorder
from evtui.model.schedules import Schedule
from evtui.trace.console import printed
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
    deviations: list[Choice]


class Exploration:
    """Breadth first, so that each outcome is found with the fewest deviations."""

    def __init__(self, launch: Launch, is_quick: bool = False, known: Replay | None = None) -> None:
        """A quick search is one that the user has not asked for. `known` is the launch's run."""
        seconds = min(launch.limits.search, QUICK_SEARCH_S) if is_quick else launch.limits.search
        self.launch = launch._replace(limits=launch.limits._replace(search=seconds))
        self.is_quick, self._known = is_quick, known
        self._outcomes: dict[tuple[str, int], Outcome] = {}
        self._states: set[int] = set()
        self._untried: deque[Schedule | None] = deque([None, Schedule(launch.jitter)])
        self._asked: deque[tuple[Schedule | None, ModelRecorder]] = deque()
        self._workers: list[ModelRecorder] = []
        self._is_stopped = False
        self.runs = 0
        self.gap: Gap | None = None
        self.failure: Ending | None = None
        """Of the run that the gap is about, if it is about one."""
        self.was_stopped = False

    @property
    def outcomes(self) -> list[Outcome]:
        return list(self._outcomes.values())

    def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Raises `Ended` if the program cannot run at all, unless its run is known."""
        limits, ending = self.launch.limits, self._known and self._known.trace.ending
        if ending and ending.reason in (Reason.CANNOT_RUN, Reason.LIMIT):
            self.gap = Gap.RUN_DOES_NOT_FINISH
        elif not self.launch.can_rerun:
            self.gap = Gap.CANNOT_RERUN
        elif self.launch.inputs:
            self.gap = Gap.TIED_INPUT
        if self.gap:
            return
        why = Gap.QUICK_LIMIT if self.is_quick else Gap.LIMIT
        alarm = Timer(limits.search, self.stop, [why])
        alarm.daemon = True
        alarm.start()
        try:
            self._search(on_progress)
        except Ended as ended:
            if self._known is None:
                raise
            self.gap, self.failure = Gap.A_RUN_FAILED, ended.ending
        finally:
            alarm.cancel()
            for worker in self._workers:
                worker.close()

    def stop(self, why: Gap = Gap.STOPPED) -> None:
        """From any thread."""
        if self._untried or self._asked:
            self._is_stopped, self.was_stopped, self.gap = True, True, why
        for worker in self._workers:
            worker.kill()

    def _search(self, on_progress: Callable[[], None]) -> None:
        """Attempts are taken in the order of asking, so that the ids are always the same."""
        asked = self._asked
        while (self._untried or asked) and not self._is_stopped:
            while self._untried and (worker := self._free_worker([each for _, each in asked])):
                asked.append((self._untried.popleft(), worker))
                worker.tell(self.launch._replace(schedule=asked[-1][0]))
            schedule, worker = asked[0]
            attempt = worker.hear()
            if isinstance(attempt, Attempt):
                self._take(schedule, attempt)
                on_progress()
            elif not self._is_stopped:
                raise Ended(*attempt.ending)
            asked.popleft()

    def _free_worker(self, busy: list[ModelRecorder]) -> ModelRecorder | None:
        """Another is started only when the work has outgrown those that there are."""
        is_behind = len(self._untried) > 2 * QUEUED_PER_WORKER * len(self._workers)
        cores = max(1, (os.cpu_count() or 1) - int(self.is_quick))
        if not self._workers or (is_behind and len(self._workers) < cores):
            self._workers.append(ModelRecorder(self.launch._replace(is_explored=True)))
        worker = min(self._workers, key=busy.count)
        return worker if busy.count(worker) < QUEUED_PER_WORKER else None

    def _take(self, schedule: Schedule | None, attempt: Attempt) -> None:
        self.runs += 1
        replay = Replay(self.launch.host)
        for chunk in attempt.chunks:
            replay.add(chunk)
        trace, ending = replay.trace, replay.trace.ending
        assert ending
        if schedule is None and (ending.reason is Reason.CANNOT_RUN or not replay):
            raise Ended(*ending)
        if self._is_stopped:
            return
        if any(_RANDOM.search(source.text) for source in trace.sources):
            self.gap = Gap.RANDOM_NUMBERS
        self.gap = attempt.gap or self.gap
        if ending.reason in (Reason.CANNOT_RUN, Reason.LIMIT):
            self.gap, self.failure = attempt.gap or Gap.A_RUN_DID_NOT_FINISH, ending
            if schedule is not None:
                return
            self._is_stopped = True
        launch, stdout = self.launch._replace(schedule=schedule), printed(trace)
        deviations = [choice for choice in attempt.choices if choice.taken]
        outcome = Outcome(launch, stdout, ending.exit_code, replay, deviations)
        self._outcomes.setdefault((stdout, ending.exit_code), outcome)
        if schedule:
            self._branch(schedule, attempt.choices)

    def _branch(self, schedule: Schedule, choices: list[Choice]) -> None:
        first = schedule.deviations[-1][0] + 1 if schedule.deviations else 0
        for number, choice in enumerate(choices[first:], first):
            if choice.state in self._states:
                return
            self._states.add(choice.state)
            for answer in range(1, choice.options):
                deviations = (*schedule.deviations, (number, answer))
                self._untried.append(schedule._replace(deviations=deviations))
