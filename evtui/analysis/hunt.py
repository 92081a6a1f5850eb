"""Runs a live command again and again with late I/O, until it ends in another way."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from enum import Enum, auto
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from evtui.analysis.hunt_plans import Holds, Planner
from evtui.errors import cannot_run
from evtui.launch import Launch
from evtui.live.holds.log import Operation
from evtui.live.holds.trials import Stopped, Trial, Trials
from evtui.live.node.process import Purpose
from evtui.live.plans import Hold, Plan
from evtui.text import plain_text

if TYPE_CHECKING:
    from evtui.live.holds.places import Places

REPEATS, REPEATS_IF_UNSTEADY = 4, 12
HANG_FACTOR, HANG_MARGIN_S = 3, 2
_DURATION = re.compile(r"\d ?(ms|s|µs|secs?|seconds?|milliseconds?)\b|duration", re.IGNORECASE)
_TIMEOUT = re.compile(r"\b(timed[ -]?out|timeout|deadline|TimeoutError|ETIMEDOUT)\b", re.IGNORECASE)
_FRAME = re.compile(r"^[ \t]+at .*\n", re.MULTILINE)
_QUOTED_CODE = re.compile(r"^\W*(at |\d+ ?\|).*", re.MULTILINE)


class End(Enum):
    """Why the search stopped."""

    FOUND = auto()
    NOTHING_TO_HOLD = auto()
    NO_MORE_PLANS = auto()
    LIMIT = auto()
    STOPPED = auto()
    PLAIN_RUN_DID_NOT_END = auto()
    USERS_CODE_DID_NOT_RUN = auto()
    """A run loaded none of the user's files, as when a build tool replays a cached result."""


class Delay(NamedTuple):
    hold: Hold
    operation: Operation
    overtaker: Operation | None
    """What it usually precedes. It came first in the run, and little or nothing less will do."""


class Race(NamedTuple):
    trial: Trial
    delays: list[Delay]
    repeats: int


class Hunt:
    def __init__(self, launch: Launch, jobs: int = 1) -> None:
        assert launch.live
        self.launch, self.bound_ms, self._jobs = launch, launch.live.plan.bound_ms, jobs
        self._trials = Trials(launch)
        self._began = self._deadline = time.monotonic()
        self.plain: Trial | None = None
        self.unsteady: Trial | None = None
        """A run without delays that ended in another way than the first."""
        self.race: Race | None = None
        self.places: Places | None = None
        self.end = End.STOPPED
        self.runs = self.plain_runs = self.timeouts = self.unconfirmed = 0
        self.orders: set[int] = set()
        self.compares_output = self.is_confirming = False
        self.first_failure_s: float | None = None

    @property
    def killed(self) -> list[str]:
        """The names of the processes that outlasted SIGTERM."""
        return self._trials.killed

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def stop(self) -> None:
        """From any thread."""
        self._trials.stop()

    def run(self) -> None:
        self._began = time.monotonic()
        with closing(self._trials), ThreadPoolExecutor(self._jobs) as pool:
            try:
                with suppress(Stopped):
                    self.end = self._search(pool)
            finally:
                self.stop()

    def _search(self, pool: ThreadPoolExecutor) -> End:
        limits = self.launch.limits
        plain = self._note(self._trials.run(Plan(self.bound_ms), max(limits.run, limits.search)))
        self._deadline = time.monotonic() + limits.search
        if not plain.log.threads:
            said = plain.stderr.strip()[-300:]
            what = "no Node that evtui could reach" if plain.unfollowed else "nothing on Node"
            raise cannot_run(f"`{self.launch.source.name}` ran {what}. {said}".strip())
        if plain.exit_code is None:
            return End.PLAIN_RUN_DID_NOT_END
        self.plain, self.plain_runs = plain, 1
        has_duration = _DURATION.search(plain_text(plain.stdout + plain.stderr))
        self.compares_output = plain.exit_code == 0 and not (has_duration or plain.is_output_cut)
        planner = Planner(plain)
        for trial in self._tried(pool, planner.plans()):
            if not trial.log.operations and not self._loads_users_code():
                return End.USERS_CODE_DID_NOT_RUN
            planner.learn(trial)
            if self._differs(trial):
                self._pursue(trial)
            # Other output may be harmless, so the sweep goes on in search of another exit code.
            if self.race and (
                self.race.trial.exit_code != plain.exit_code or planner.is_sweep_over
            ):
                break
        is_late = time.monotonic() >= self._deadline
        if self.race:
            return End.FOUND
        if self.plain_runs == 1 and not is_late:
            self._run_plain()
        if not plain.log.operations and not self._loads_users_code():
            return End.USERS_CODE_DID_NOT_RUN
        if not any(each.can_be_held for each in plain.log.operations):
            return End.NOTHING_TO_HOLD
        return End.LIMIT if is_late else End.NO_MORE_PLANS

    def _loads_users_code(self) -> bool:
        return bool(self._trial(Plan(self.bound_ms), Purpose.SCRIPTS).log.scripts)

    def _tried(self, pool: ThreadPoolExecutor, plans: Iterator[Plan]) -> Iterator[Trial]:
        while time.monotonic() < self._deadline and (batch := list(islice(plans, self._jobs))):
            yield from map(self._note, list(pool.map(self._trial, batch)))

    def _trial(self, plan: Plan, purpose: Purpose = Purpose.TRIAL) -> Trial:
        assert self.plain
        delays = len(plan.holds) * self.bound_ms / 1000
        usual = self.plain.seconds * self._jobs
        return self._trials.run(plan, HANG_FACTOR * usual + delays + HANG_MARGIN_S, purpose)

    def _note(self, trial: Trial) -> Trial:
        self.runs += 1
        self.orders.add(trial.log.order)
        return trial

    def _run_plain(self) -> bool:
        """Returns whether it ended as the first did."""
        assert self.plain
        trial = self._note(self._trial(self.plain.plan))
        self.plain_runs += 1
        if trial.exit_code != self.plain.exit_code:
            self.unsteady = self.unsteady or trial
        if _output(trial) != _output(self.plain):
            self.compares_output = False
        return trial.exit_code == self.plain.exit_code

    # What counts.

    def _differs(self, trial: Trial) -> bool:
        assert self.plain
        if trial.exit_code == self.plain.exit_code:
            is_news = self.compares_output and not self.race
            if not is_news or _output(trial) == _output(self.plain):
                return False
        if trial.log.held and _ran_out_of_time(trial, self.plain):
            self.timeouts += 1
            return False
        return True

    def _ends_as(self, suspect: Trial, holds: Holds) -> Trial | None:
        assert self.plain
        trial = self._note(self._trial(Plan(self.bound_ms, holds)))
        is_by_output = suspect.exit_code == self.plain.exit_code
        is_same = trial.exit_code == suspect.exit_code and not _ran_out_of_time(trial, self.plain)
        is_same &= not is_by_output or _output(trial) != _output(self.plain)
        return trial if is_same and trial.log.held else None

    # From a suspect to a race.

    def _pursue(self, suspect: Trial) -> None:
        seen_at, self.is_confirming = self.seconds, True
        if race := self._confirmed(suspect):
            from evtui.live.holds.places import Places

            scripts = self._trial(Plan(self.bound_ms), Purpose.SCRIPTS).log.scripts
            self.race, self.places = race, Places(self.launch, scripts)
            self.first_failure_s = seen_at
        self.is_confirming = False

    def _is_still_suspect(self, suspect: Trial) -> bool:
        assert self.plain
        return suspect.exit_code != self.plain.exit_code or self.compares_output

    def _confirmed(self, suspect: Trial) -> Race | None:
        self._run_plain()
        if not self._is_still_suspect(suspect):
            return None
        latest = self._ends_as(suspect, suspect.held)
        race = latest and self._repeated(suspect, self._fewest(latest))
        self.unconfirmed += race is None and self._is_still_suspect(suspect)
        return race

    def _repeated(self, suspect: Trial, shrunk: Trial) -> Race | None:
        """By turns with plain runs, since chance, or what a run leaves behind, can fail both."""
        delays = [self._delay(shrunk, hold) for hold in shrunk.held]
        holds = tuple(each.hold for each in delays)
        latest: Trial | None = shrunk
        repeats = unusual = 0
        while latest and repeats < (REPEATS_IF_UNSTEADY if self.unsteady else REPEATS):
            unusual += not self._run_plain()
            if unusual > REPEATS_IF_UNSTEADY / 3 or not self._is_still_suspect(suspect):
                return None
            latest, repeats = self._ends_as(suspect, holds), repeats + 1
        return latest and Race(latest, delays, repeats)

    @property
    def _has_time_to_shrink(self) -> bool:
        return time.monotonic() < self._deadline + self.launch.limits.search

    def _fewest(self, failing: Trial) -> Trial:
        """Leaves out halves of its holds, then quarters, and at last single ones."""
        size = len(failing.held) // 2
        while size and self._has_time_to_shrink:
            holds = failing.held
            rests = (holds[:first] + holds[first + size :] for first in range(0, len(holds), size))
            tries = (self._ends_as(failing, rest) for rest in rests if self._has_time_to_shrink)
            if smaller := next(filter(None, tries), None):
                failing, size = smaller, min(size, len(smaller.held) // 2)
            else:
                size //= 2
        return failing

    def _delay(self, failing: Trial, hold: Hold) -> Delay:
        """Bisects what overtook it, for the first after which it is too late."""
        assert self.plain
        held = (each for each in failing.log.operations if each.was_held and each.key == hold.key)
        operation = max(held, key=lambda each: len(each.overtakers))
        usual = ([each.key for each in thread.ended] for thread in self.plain.log.threads)
        earlier = {
            key for keys in usual if hold.key in keys for key in keys[: keys.index(hold.key)]
        }
        rivals = [each for each in dict.fromkeys(operation.overtakers) if each.key not in earlier]
        if not rivals:
            return Delay(hold, operation, None)
        low, high = 0, len(rivals) - 1
        while low < high and self._has_time_to_shrink:
            middle = (low + high) // 2
            exact = hold._replace(after=rivals[middle].key, is_exact=True)
            holds = tuple(exact if each == hold else each for each in failing.held)
            low, high = (low, middle) if self._ends_as(failing, holds) else (middle + 1, high)
        return Delay(hold._replace(after=rivals[high].key), operation, rivals[high])


def _output(trial: Trial) -> tuple[str, str]:
    """Without stack frames, since a held callback has more of those."""
    return _FRAME.sub("", trial.stdout), _FRAME.sub("", trial.stderr)


def _ran_out_of_time(trial: Trial, plain: Trial) -> bool:
    """A runner's timeout counts only if the test had nothing left to wait for, and so was stuck."""

    def mentions(each: Trial) -> int:
        text = plain_text(each.stdout + each.stderr)
        return len(_TIMEOUT.findall(_QUOTED_CODE.sub("", text)))

    timers = [each.longest_runner_timer for each in trial.log.threads if each.begun]
    _, was_busy = max(filter(None, timers), default=(0, True))
    has_run_out = trial.log.watchdogs > plain.log.watchdogs
    return has_run_out or (mentions(trial) > mentions(plain) and was_busy)
