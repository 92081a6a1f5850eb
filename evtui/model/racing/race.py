"""Makes a loop's choices about timing as a schedule says, and notes the other options of each.

The virtual clock still runs on its usual costs, but only for the screen. Each reading of it is also
an unknown, within the jitter of those costs, in a difference-bound matrix. An option is offered
only if the matrix allows it, and taking it adds a constraint. Each choice carries a hash of the
run's state, so that the search can skip a state that it has already explored.
"""

import math
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from evtui.errors import Ended, cannot_run, misuse
from evtui.model.racing.bounds import Bounds, Point, Time
from evtui.model.racing.choices import MOST_UNKNOWNS, Choice, Event, Gap
from evtui.model.racing.file_operations import FileOperation
from evtui.model.schedules import WORK_FACTOR, Schedule, digest
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import NONE

T = TypeVar("T")


class Option(NamedTuple):
    event: Event
    job: int = NONE


class Pace(NamedTuple):
    """A moment's time on the fastest machine and on the slowest, leaving out the jitter."""

    fastest: float
    slowest: float


class Race:
    def __init__(self, machine: Machine, schedule: Schedule, is_strict: bool) -> None:
        """A strict one refuses a schedule that does not fit. A user's input can change the fit."""
        self._machine, self.jitter, self._is_strict = machine, schedule.jitter, is_strict
        self._answers = dict(schedule.deviations)
        self.bounds = Bounds()
        self.choices: list[Choice] = []
        self.gap: Gap | None = None
        self.pool_has_worked = False
        self.describe: Callable[[], tuple[object, list[Time]]] = lambda: ((), [])
        """For the state's hash: the waiting work, and the unknowns that it depends on."""
        self.only_waiting: Callable[[], tuple[tuple[int, FileOperation], ...]] = tuple
        self._stalled = 0.0
        self._stretch: WeakKeyDictionary[Point, Pace] = WeakKeyDictionary()
        """The readings since the last real wait."""
        self._anchor = self._last = self.bounds.between([], [])
        self._stretch[self._anchor.point] = Pace(0, 0)
        self._last_clock = self._could_save = self._could_add = 0.0
        self._spun = 0
        self._leeway: WeakKeyDictionary[Point, int] = WeakKeyDictionary()
        # A job's number depends on the order, so hashes use a name that comes from its causes.
        self.names: dict[int, int] = {}
        self.quiet_jobs: set[int] = set()
        """Steps of the library's own, whose order matters only if the program sees them."""
        self._past = self._running = 0
        self._children = count()
        self._unjudged: tuple[int, int, int] | None = None
        machine.on_run = self.begin_callback
        machine.handlers |= {
            Request.SPUN: self._add_spin,
            Request.STALLED: self._add_stall,
            Request.WORKED: lambda _job, _time, length, _step: self.add_work(length),
            Request.MAY_BE_FASTER: lambda _job, _time, length, _step: self._widen(length, 0),
            Request.MAY_BE_SLOWER: lambda _job, _time, length, _step: self.allow_longer(length),
            Request.CAUGHT_UP: self._add_catching_up,
        }

    # Time.

    def reading(self, clock: float | None = None) -> Time:
        self._last_clock = self._machine.now if clock is None else clock
        pace, jitter = self._pace(self._last_clock), self.jitter
        lows, highs = [], []
        for point, then in self._stretch.items():
            least, most = max(0, pace.fastest - then.fastest), max(0, pace.slowest - then.slowest)
            lows.append(Time(point, math.floor(least - jitter)))
            highs.append(Time(point, math.ceil(most + jitter) + self._leeway.get(point, 0)))
        self._last = self.window([self._last.plus(self._spun), *lows], highs)
        self._stretch[self._last.point], self._spun = pace, 0
        return self._last

    def _pace(self, clock: float) -> Pace:
        usual = clock - self._stalled
        return Pace(usual - self._could_save, usual + self._could_add)

    @property
    def has_worked(self) -> bool:
        return self._could_add >= 1 or self.pool_has_worked

    def add_work(self, milliseconds: float) -> None:
        """So much of the time that has passed was work, whose length depends on the machine."""
        self._widen(milliseconds * (1 - 1 / WORK_FACTOR), milliseconds * (WORK_FACTOR - 1))

    def allow_longer(self, milliseconds: float) -> None:
        self._widen(0, milliseconds)

    def _widen(self, less: float, more: float) -> None:
        self._could_save += less
        self._could_add += more

    def _add_stall(self, _job: int, _time: float, milliseconds: float, _step: int) -> None:
        self._stalled += milliseconds
        self._spun += int(milliseconds)

    def _add_catching_up(self, _job: int, _time: float, milliseconds: float, _step: int) -> None:
        self._stalled += milliseconds

    def window(self, lows: list[Time], highs: list[Time], takes_any: bool = False) -> Time:
        if len(self.bounds) > MOST_UNKNOWNS:
            self.gap = Gap.TOO_MANY_UNKNOWNS
            raise cannot_run(f"over {MOST_UNKNOWNS} timers and jobs wait at once under a schedule")
        return self.bounds.between(lows, highs, takes_any)

    def wait_for(self, due: Time, clock: float) -> Time:
        """If the loop really has to sleep, the jitter so far is forgotten and starts again."""
        now = self.reading()
        if self.bounds.allows(due, now) and self._is_within_jitter(due, now):
            self.bounds.require(due, now)
            return now
        self._anchor = self._last = self.window([now, due], [now, due], takes_any=True)
        pace = self._pace(max(clock, self._machine.now))
        self._stretch = WeakKeyDictionary({self._anchor.point: pace})
        return self._anchor

    def _is_within_jitter(self, due: Time, now: Time) -> bool:
        """Otherwise, taking it to be due already would rule out the machines that are faster."""
        then, pace = self._stretch[self._anchor.point], self._stretch[now.point]
        spread = (pace.slowest - pace.fastest) - (then.slowest - then.fastest)
        return spread < 1 and self.bounds.lead(due, now) <= 2 * (
            self.jitter + 1
        ) + self._leeway.get(self._anchor.point, 0)

    def allow_delay(self, milliseconds: int) -> None:
        """Lets the next reading be so much later than the jitter alone allows."""
        for point in self._stretch:
            self._leeway[point] = self._leeway.get(point, 0) + milliseconds

    def stall_until(self, clock: float) -> None:
        """Moves the clock on the screen on, to agree with the option that was taken."""
        if clock > self._machine.now:
            self._stalled += clock - self._machine.now
            self._machine.now = clock

    def _add_spin(self, _job: int, end: float, length: float, _step: int) -> None:
        """A busy-wait takes at least the time that it waits for, whatever the jitter."""
        self._spun += max(0, int(end) - int(max(end - length, self._last_clock)))

    # Choices.

    def choose(self, options: Sequence[tuple[T, Option]], place: object = ()) -> T:
        """The options come likeliest first. `place` tells apart the choices of one state."""
        if len(options) == 1:
            return options[0][0]
        self._judge_last_callback()
        waiting, times = self.describe()
        times = [*times, self._last]
        leads = [self.bounds.lead(one, other) for one in times for other in times]
        room = self.bounds.lead(self._last, self._anchor) if len(times) > 1 else 0
        asked = [(event.value, self.names.get(job, 0)) for _, (event, job) in options]
        state = digest(self._past, place, waiting, leads, room, sorted(asked))
        taken = self._answers.pop(len(self.choices), 0)
        if taken >= len(options) and self._is_strict:
            raise misfit()
        taken %= len(options)
        answer, (event, job) = options[taken]
        step, alone = self._machine.next_step, self.only_waiting()
        self.choices.append(Choice(state, len(options), taken, event, job, step, alone))
        return answer

    def first_or_none(
        self,
        candidates: Sequence[tuple[T, Option]],
        otherwise: Event,
        may_be_none: bool,
        usually_comes: bool,
        place: object,
    ) -> T | None:
        """Which candidate has come first, if any has yet. The likeliest is listed first."""
        if not candidates:
            return None
        options: list[tuple[T | None, Option]] = list(candidates)
        if may_be_none:
            none = None, Option(otherwise, candidates[0][1].job)
            options.insert(len(options) if usually_comes else 0, none)
        return self.choose(options, place)

    def name(self, job: int) -> None:
        self.names.setdefault(job, digest(self._running, next(self._children)))

    def begin_callback(self, job: int) -> None:
        self._judge_last_callback()
        name, is_quiet = self.names.get(job, 0), job in self.quiet_jobs
        self._running, self._children = name if is_quiet else digest(self._past, name), count()
        self._unjudged = name, self._machine.statements if is_quiet else NONE, len(self.quiet_jobs)

    def _judge_last_callback(self) -> None:
        """A library's step that only began its next one is left out of the state's hash."""
        if self._unjudged:
            (name, *before), self._unjudged = self._unjudged, None
            if before != [self._machine.statements, len(self.quiet_jobs) - 1]:
                self._past = digest(self._past, name)

    def check_schedule_was_used(self) -> None:
        if self._answers and self._is_strict:
            raise misfit()


def misfit() -> Ended:
    return misuse("--schedule: that id does not fit this program, one of whose files has changed")
