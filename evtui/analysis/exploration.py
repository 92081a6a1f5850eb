"""Searches a program's schedules for every outcome that timing allows."""

import os
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from threading import Timer
from typing import NamedTuple

from evtui.analysis.gathering import Gatherings
from evtui.analysis.outcomes import Outcome, PrintedTimes
from evtui.errors import Ended, Ending, Reason
from evtui.launch import Launch
from evtui.model.racing.choices import Attempt, Choice, Gap
from evtui.model.recorder import ModelRecorder
from evtui.model.schedules import Measurements, Schedule, Skew, SkewKind
from evtui.model.work_profile import WorkSample, profiles_disagree
from evtui.runtime.protocol import Unvaried
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk

QUEUED_PER_WORKER = 2
QUICK_SEARCH_S = 3


class Trial(NamedTuple):
    """A run to make."""

    schedule: Schedule | None
    measurements: Measurements = Measurements()
    unskewed: Outcome | None = None
    """The run whose readings of the clock this one varies."""
    parent_profile: Sequence[WorkSample] | None = None
    """Of the run from which this one branches."""


class Exploration:
    """Breadth first, so that each outcome is found with the fewest deviations."""

    def __init__(self, launch: Launch, is_quick: bool = False, known: Replay | None = None) -> None:
        """A quick search is one that the user has not asked for. `known` is the launch's run."""
        seconds = min(launch.limits.search, QUICK_SEARCH_S) if is_quick else launch.limits.search
        self.launch = launch._replace(limits=launch.limits._replace(search=seconds))
        self.is_quick, self._known = is_quick, known
        self._outcomes: dict[Hashable, Outcome] = {}
        self._skewed: list[Outcome] = []
        self._states: set[tuple[Skew, int]] = set()
        measured = known.trace.measured() if known else Measurements()
        usual = [Trial(None), Trial(Schedule(launch.jitter))]
        self._untried = deque([Trial(launch.schedule, measured)] if known else [])
        self._untried += usual[1:] if known and launch.schedule is None else usual
        self._asked: deque[tuple[Trial, ModelRecorder]] = deque()
        self.times = PrintedTimes()
        self.has_heavy_work = self.reads_the_clock = False
        self._workers: list[ModelRecorder] = []
        self._first_profile: Sequence[WorkSample] | None = None
        self._is_stopped = False
        self.runs = 0
        self.gap: Gap | None = None
        self.unvaried: set[Unvaried] = set()
        """The made-up values that any run has used."""
        self.failure: Ending | None = None
        """Of the run that the gap is about, if it is about one."""
        self.was_stopped = False

    @property
    def outcomes(self) -> list[Outcome]:
        """The first is the known run's, or else the usual one."""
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
        for worker in self._workers.copy():
            worker.kill()

    def _search(self, on_progress: Callable[[], None]) -> None:
        """Attempts are taken in the order of asking, so that the ids are always the same."""
        asked = self._asked
        while (self._untried or asked) and not self._is_stopped:
            while self._untried and (worker := self._free_worker([each for _, each in asked])):
                trial = self._untried.popleft()
                asked.append((trial, worker))
                worker.tell(self._launch_for(trial))
            trial, worker = asked[0]
            attempt = worker.hear()
            if isinstance(attempt, Attempt) and self._has_doubtful_work(trial, attempt):
                attempt = self._repeat_in_new_process(trial)
            if isinstance(attempt, Attempt):
                self._take(trial, attempt)
                on_progress()
            elif not self._is_stopped:
                raise Ended(*attempt.ending)
            asked.popleft()

    def _launch_for(self, trial: Trial) -> Launch:
        return self.launch._replace(
            schedule=trial.schedule, measurements=trial.measurements, is_explored=True
        )

    def _has_doubtful_work(self, trial: Trial, attempt: Attempt) -> bool:
        """Whether its own measurements disagree with its parent's, or with the first run's."""
        if self._first_profile is None:
            self._first_profile = attempt.profile
        expected = self._first_profile if trial.parent_profile is None else trial.parent_profile
        step = trial.measurements.goes_on_from
        return step is not None and profiles_disagree(expected, attempt.profile, step)

    def _repeat_in_new_process(self, trial: Trial) -> Attempt | Chunk:
        """A new process does all the work that a real run does. A chunk says why it failed."""
        with ModelRecorder(self.launch._replace(is_explored=True)) as worker:
            self._workers.append(worker)
            if self._is_stopped:  # `stop` came too early to see this worker.
                worker.kill()
            worker.tell(self._launch_for(trial))
            attempt: Attempt | Chunk = worker.hear()
            self._workers.remove(worker)
        return attempt

    def _free_worker(self, busy: list[ModelRecorder]) -> ModelRecorder | None:
        """Another is started only when the work has outgrown those that there are."""
        is_behind = len(self._untried) > 2 * QUEUED_PER_WORKER * len(self._workers)
        cores = max(1, (os.cpu_count() or 1) - int(self.is_quick))
        if not self._workers or (is_behind and len(self._workers) < cores):
            self._workers.append(ModelRecorder(self.launch._replace(is_explored=True)))
        worker = min(self._workers, key=busy.count)
        return worker if busy.count(worker) < QUEUED_PER_WORKER else None

    def _take(self, trial: Trial, attempt: Attempt) -> None:
        self.runs += 1
        outcome, schedule = self._outcome(trial, attempt), trial.schedule
        ending = outcome.replay.trace.ending
        assert ending
        if schedule is None and (ending.reason is Reason.CANNOT_RUN or not outcome.replay):
            raise Ended(*ending)
        if self._is_stopped:
            return
        is_same_path = trial.unskewed is not None and trial.unskewed.path == outcome.path
        if trial.unskewed and is_same_path:
            self._learn_times(trial.unskewed, outcome)
        if schedule and schedule.skew.kind == SkewKind.DRIFT:
            return
        self.unvaried |= attempt.unvaried
        self.gap = attempt.gap or self.gap or (Gap.UNVARIED_VALUES if self.unvaried else None)
        self.has_heavy_work |= attempt.has_worked
        self.reads_the_clock |= bool(attempt.skews)
        if ending.reason in (Reason.CANNOT_RUN, Reason.LIMIT):
            self.gap, self.failure = attempt.gap or Gap.A_RUN_DID_NOT_FINISH, ending
            if schedule is not None:
                return
            self._is_stopped = True
        self._outcomes.setdefault(self.times.key(outcome), outcome)
        if schedule:
            self._skew(outcome, attempt)
            self._branch(trial, outcome, attempt, is_same_path)

    def _outcome(self, trial: Trial, attempt: Attempt) -> Outcome:
        """Its launch holds what the run really chose and measured, so that it replays exactly."""
        replay = Replay(self.launch.host)
        for chunk in attempt.chunks:
            replay.add(chunk)
        taken = _deviations(attempt.choices)
        schedule = trial.schedule and trial.schedule._replace(deviations=taken)
        launch = self.launch._replace(schedule=schedule, measurements=replay.trace.measured())
        return Outcome(launch, replay, attempt.files, [c for c in attempt.choices if c.taken])

    def _learn_times(self, usual: Outcome, skewed: Outcome) -> None:
        self.times.learn(usual, skewed)
        found, self._outcomes = self.outcomes, {}
        for outcome in found:
            self._outcomes.setdefault(self.times.key(outcome), outcome)

    def _skew(self, outcome: Outcome, attempt: Attempt) -> None:
        """Only once for each outcome, and ahead of other runs, which need to know the times."""
        schedule, key = outcome.launch.schedule, self.times.key
        if not (attempt.skews and schedule) or schedule.skew.kind:
            return
        if key(outcome) not in map(key, self._skewed):
            self._skewed.append(outcome)
            measured = outcome.launch.measurements
            trials = [
                Trial(schedule._replace(skew=skew), measured, outcome, attempt.profile)
                for skew in attempt.skews
            ]
            self._untried.extendleft(reversed(trials))

    def _branch(self, trial: Trial, outcome: Outcome, attempt: Attempt, is_same_path: bool) -> None:
        """A skew that changed nothing shares the states of the runs that have none."""
        schedule, choices = trial.schedule, attempt.choices
        assert schedule
        skew = Skew() if is_same_path else schedule.skew
        has_parent = schedule.deviations and not trial.unskewed
        first = schedule.deviations[-1][0] + 1 if has_parent else 0
        gatherings = Gatherings(outcome.replay)
        profile = trial.parent_profile if trial.unskewed else attempt.profile
        for number, choice in enumerate(choices[first:], first):
            if gatherings.cannot_matter(choice):
                continue
            if (skew, choice.state) in self._states:
                if trial.unskewed:
                    continue
                return
            self._states.add((skew, choice.state))
            before = _deviations(choices[:number])
            measured = outcome.launch.measurements.before(choice.step)
            for answer in range(choice.options):
                if answer != choice.taken:
                    branch = schedule._replace(deviations=(*before, (number, answer)))
                    self._untried.append(Trial(branch, measured, parent_profile=profile))


def _deviations(choices: list[Choice]) -> tuple[tuple[int, int], ...]:
    return tuple((number, each.taken) for number, each in enumerate(choices) if each.taken)
