"""The browser's timers, requests and frames, as things that arrive at an unknown time."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from evtui.loop.browser_frames import Frames
from evtui.loop.browser_tasks import Task, Tasks
from evtui.loop.browser_thread import MainThread
from evtui.loop.racing.bounds import Time
from evtui.loop.racing.race import Race
from evtui.loop.timing import Timing
from evtui.trace.events import FRAME_MS, NONE, Move, Queue
from evtui.vm.machine import Machine

ROOM_BETWEEN_TASKS = 128
_turns = count()


@dataclass(eq=False)
class Arrival:
    job: int
    time: Time
    shown: float
    on_postpone: Callable[[float], None]
    admit: Callable[[Task | None], None]
    """Ahead of a task, or else at the back."""
    may_overtake: bool
    is_timer: bool = False
    leeway: int = 0
    asked_at: float = -math.inf
    """An answer cannot pass a task that was queued before its request."""
    turn: int = field(default_factory=_turns.__next__)

    @property
    def latest(self) -> float:
        return self.shown + self.leeway

    def postpone(self, shown: float) -> None:
        if shown > self.shown:
            self.shown = shown
            self.on_postpone(shown)


class RacingTasks(Tasks):
    def __init__(self, machine: Machine, timing: Timing, race: Race) -> None:
        super().__init__(machine, timing)
        self._race = race
        self._arrivals = count(ROOM_BETWEEN_TASKS, ROOM_BETWEEN_TASKS)
        self._expected: dict[int, Arrival] = {}
        self._beats: dict[int, tuple[Time, float]] = {}

    @property
    def expected(self) -> list[Arrival]:
        self._expected = {job: each for job, each in self._expected.items() if job in self._waiting}
        return list(self._expected.values())

    @property
    def in_order(self) -> list[Task]:
        return sorted(self._queued.values(), key=lambda task: (task.priority, task.arrival))

    def next_due(self) -> float:
        return min((each.shown for each in self.expected), default=math.inf)

    def delay(self, task: Task, time: float, delay: float, step: int, is_precise: bool) -> None:
        """An interval counts from its last beat, however late that ran."""
        if task.job in self._beats:
            beat, shown = self._beats[task.job]
            due = beat.plus(round((time + delay - shown) / delay) * round(delay))
        else:
            due = self._race.reading(time).plus(round(delay))
        arrival = self._expect(task, due, time + delay, step, may_overtake=False)
        arrival.is_timer, arrival.leeway = True, 0 if is_precise else int(self._timing.LEEWAY)

    def expect(self, task: Task, time: float, due: float, step: int) -> None:
        """It may come almost at once, or take three times as long."""
        race, now, length = self._race, self._race.reading(time), max(0, due - time)
        window = race.window(
            [now.plus(length >= 1)], [now.plus(math.ceil(3 * length + race.jitter))]
        )
        self._expect(task, window, due, step, length >= 1).asked_at = time

    def _expect(self, task: Task, time: Time, due: float, step: int, may_overtake: bool) -> Arrival:
        def postpone(shown: float) -> None:
            task.due = shown
            self._machine.move(
                Queue.TIMERS, task.job, Move.POSTPONE, self._machine.next_step, shown
            )

        def admit(before: Task | None) -> None:
            machine = self._machine
            if task.interval is not None:
                self._beats[task.job] = time, task.due
            del self._waiting[task.job]
            machine.move(Queue.TIMERS, task.job, Move.TRANSFER, machine.next_step)
            task.queued_at, task.arrival = machine.now, next(self._arrivals)
            if before:
                taken = {each.arrival for each in self._queued.values()}
                gap = range(before.arrival - ROOM_BETWEEN_TASKS + 1, before.arrival)
                task.queued_at, task.arrival = before.queued_at, min(set(gap) - taken)
            self._queued[task.job] = task
            self._place(task, machine.next_step)

        self._race.name(task.job)
        self._wait(task, due, step)
        arrival = self._expected[task.job] = Arrival(
            task.job, time, due, postpone, admit, may_overtake
        )
        return arrival

    def _join(self, task: Task, time: float, step: int) -> None:
        self._race.name(task.job)
        super()._join(task, time, step)


class RacingFrames(Frames):
    def __init__(self, machine: Machine, timing: Timing, thread: MainThread, race: Race) -> None:
        super().__init__(machine, timing, thread)
        self._race = race
        self._arrival: Arrival | None = None
        self._last: Time | None = None

    @property
    def expected(self) -> list[Arrival]:
        """One that answers an input does not wait, and one that only paints is not noticed."""
        is_open = bool(self._callbacks) and self.not_before < math.inf and not self._is_hurried
        if not (is_open and self._arrival):
            return []
        self._arrival.postpone(self.not_before)
        return [self._arrival]

    @property
    def has_arrived(self) -> bool:
        return self._due < math.inf and (self._arrival is None or self._is_hurried)

    def place_in(self, tasks: list[Task]) -> int:
        return sum(task.queued_at <= self._due for task in tasks) if self.has_arrived else NONE

    def render(self) -> None:
        self._last = self._last if self._arrival is None else self._race.reading()
        self._arrival = None
        super().render()

    def _schedule(self, time: float) -> float:
        if self._due < math.inf:
            return self._due
        race, now = self._race, self._race.reading(time)
        is_quiet = self._beat is not None and time - self._beat >= 2 * FRAME_MS
        is_next = (
            self._rendering_due is not None and time - self.last_began < FRAME_MS - race.jitter
        )
        due, frame = super()._schedule(time), math.ceil(FRAME_MS)
        if is_next and self._last:
            window = race.window([self._last.plus(frame - 1)], [self._last.plus(frame)])
        else:
            window = race.window([now], [now.plus(race.jitter + (1 if is_quiet else frame))])

        def postpone(shown: float) -> None:
            self._due = shown

        def admit(before: Task | None) -> None:
            self._arrival, self._last = None, window
            self._due = math.nextafter(before.queued_at, 0) if before else self._machine.now
            self.not_before = min(self.not_before, self._due)

        self._arrival = Arrival(NONE, window, due, postpone, admit, not is_quiet)
        return due
