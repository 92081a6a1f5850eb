"""Answers a loop's questions about timing from a schedule, and notes what else they could be.

The clock still runs on its usual costs, but decides nothing. Beside it, each reading is an unknown
within the jitter of those costs, and each answer narrows the unknowns for later questions.
"""

import math
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from evtui.loop.racing.bounds import Bounds, Point, Time
from evtui.schedules import Choice, Event, Schedule, digest
from evtui.trace.events import NONE, Ended, cannot_run, misuse
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request

MOST_UNKNOWNS = 100

T = TypeVar("T")


class Option(NamedTuple):
    event: Event
    job: int = NONE


class Race:
    def __init__(self, machine: Machine, schedule: Schedule, is_strict: bool) -> None:
        """It is not strict once the user's input has changed the future that it was made for."""
        self._machine, self.jitter, self._is_strict = machine, schedule.jitter, is_strict
        self._answers = dict(schedule.departures)
        self.bounds = Bounds()
        self.choices: list[Choice] = []
        self.doubt = ""
        """Something that can vary, and that no question covers."""
        self.describe: Callable[[], tuple[object, list[Time]]] = lambda: ((), [])
        """What is waiting, and the times that matter to it."""
        self._stalled = 0.0
        self._stretch: WeakKeyDictionary[Point, float] = WeakKeyDictionary()
        """The readings since the last real wait, each with its usual time."""
        self._anchor = self._last = self.bounds.between([], [])
        self._stretch[self._anchor.point] = self._last_clock = 0.0
        self._spun = 0
        self._leeway: WeakKeyDictionary[Point, int] = WeakKeyDictionary()
        # A callback's name is the same in every run that has it.
        self.names: dict[int, int] = {}
        self.quiet_jobs: set[int] = set()
        """Steps of the library's own, whose order matters only if the program sees them."""
        self._past = self._running = 0
        self._children = count()
        self._unjudged: tuple[int, int, int] | None = None
        machine.on_run = self.begin_callback
        machine.handlers[Request.SPUN] = self._add_spin

    # Time.

    def reading(self, clock: float | None = None) -> Time:
        self._last_clock = self._machine.now if clock is None else clock
        usual, jitter = self._last_clock - self._stalled, self.jitter
        since = [(Time(point), max(0, usual - then)) for point, then in self._stretch.items()]
        lows = [time.plus(math.floor(passed - jitter)) for time, passed in since]
        highs = [
            time.plus(math.ceil(passed + jitter) + self._leeway.get(time.point, 0))
            for time, passed in since
        ]
        self._last = self.window([self._last.plus(self._spun), *lows], highs)
        self._stretch[self._last.point], self._spun = usual, 0
        return self._last

    def window(self, lows: list[Time], highs: list[Time], takes_any: bool = False) -> Time:
        if len(self.bounds) > MOST_UNKNOWNS:
            self.doubt = f"about {MOST_UNKNOWNS} timers and jobs wait at once, too many to search"
            raise cannot_run(self.doubt)
        return self.bounds.between(lows, highs, takes_any)

    def wait_for(self, due: Time, clock: float) -> Time:
        """A wait that is over within the jitter brings no more of it."""
        now = self.reading()
        if self.bounds.allows(due, now):
            self.bounds.require(due, now)
            return now
        self._anchor = self._last = self.window([now, due], [now, due], takes_any=True)
        usual = max(clock, self._machine.now) - self._stalled
        self._stretch = WeakKeyDictionary({self._anchor.point: usual})
        return self._anchor

    def allow_delay(self, milliseconds: int) -> None:
        """Just now, on top of the jitter."""
        for point in self._stretch:
            self._leeway[point] = self._leeway.get(point, 0) + milliseconds

    def stall_until(self, clock: float) -> None:
        """Keeps the clock on the screen in step with an answer."""
        if clock > self._machine.now:
            self._stalled += clock - self._machine.now
            self._machine.now = clock

    def _add_spin(self, _job: int, end: float, length: float, _step: int) -> None:
        """Code that waits for the clock cannot be quicker than it looks."""
        self._spun += max(0, int(end) - int(max(end - length, self._last_clock)))

    # Questions.

    def choose(self, options: Sequence[tuple[T, Option]], place: object = ()) -> T:
        """The likeliest comes first."""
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
        self.choices.append(Choice(state, len(options), taken, event, job, self._machine.next_step))
        return answer

    def name(self, job: int) -> None:
        self.names.setdefault(job, digest(self._running, next(self._children)))

    def begin_callback(self, job: int) -> None:
        self._judge_last_callback()
        name, is_quiet = self.names.get(job, 0), job in self.quiet_jobs
        self._running, self._children = name if is_quiet else digest(self._past, name), count()
        self._unjudged = name, self._machine.statements if is_quiet else NONE, len(self.quiet_jobs)

    def _judge_last_callback(self) -> None:
        """One that ran none of the program, and only began its next step, leaves no mark."""
        if self._unjudged:
            (name, *before), self._unjudged = self._unjudged, None
            if before != [self._machine.statements, len(self.quiet_jobs) - 1]:
                self._past = digest(self._past, name)

    def check_all_was_asked(self) -> None:
        if self._answers and self._is_strict:
            raise misfit()


def misfit() -> Ended:
    return misuse("--schedule: that id does not fit this program, one of whose files has changed")
