"""The browser's timers, requests, presses and frames, as things that arrive at an unknown time."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from evtui.model.browser.frames import Frames
from evtui.model.browser.tasks import Task, Tasks
from evtui.model.racing.bounds import Time
from evtui.model.racing.race import Race
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import FRAME_MS, NONE, Move, Priority, Queue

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
    is_tap: bool = False
    """The end of a press, which is likeliest to come before all else."""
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
        self._expected: dict[int, Arrival] = {}
        self._beats: dict[int, tuple[Time, float]] = {}
        machine.handlers[Request.AWAIT_MOUSE_UP] = self.expect_release

    @property
    def expected(self) -> list[Arrival]:
        self._expected = {job: each for job, each in self._expected.items() if job in self.waiting}
        return list(self._expected.values())

    @property
    def in_order(self) -> list[Task]:
        return sorted(self.queued.values(), key=lambda task: (task.priority, task.arrival))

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
            [now.plus(int(length >= 1))], [now.plus(math.ceil(3 * length + race.jitter))]
        )
        self._expect(task, window, due, step, length >= 1).asked_at = time

    def expect_release(self, job: int, time: float, held: float, step: int) -> None:
        now, task = self._race.reading(time), Task(job, priority=Priority.INPUT)
        window = self._race.window([now], [now.plus(self._timing.LONGEST_PRESS)])
        self._expect(task, window, time + held, step, may_overtake=False).is_tap = not held

    def _expect(self, task: Task, time: Time, due: float, step: int, may_overtake: bool) -> Arrival:
        def postpone(shown: float) -> None:
            task.due = shown
            self._machine.move(
                Queue.TIMERS, task.job, Move.POSTPONE, self._machine.next_step, shown
            )

        def admit(before: Task | None) -> None:
            if task.interval is not None:
                self._beats[task.job] = time, task.due
            self.admit(task, self._machine.now, self._machine.next_step, before)

        self._race.name(task.job)
        self.wait(task, due, step)
        arrival = self._expected[task.job] = Arrival(
            task.job, time, due, postpone, admit, may_overtake
        )
        return arrival

    def join(self, task: Task, time: float, step: int) -> None:
        self._race.name(task.job)
        super().join(task, time, step)


class RacingFrames(Frames):
    def __init__(self, machine: Machine, timing: Timing, race: Race) -> None:
        super().__init__(machine, timing)
        self._race = race
        self._arrival: Arrival | None = None
        self._last: Time | None = None
        """When the last frame came, if that was as the display refreshed."""
        self._allowed_at = math.inf
        self.seen = 0
        """How many frames have had callbacks."""

    @property
    def may_be_before_first(self) -> bool:
        """Usually the page's first frame comes at once, but it need not."""
        return not self.seen and self._machine.now - self._allowed_at < FRAME_MS + self._race.jitter

    def window_from(self, time: float) -> Time:
        """When the display can answer what the page asks of it at that time."""
        race, now = self._race, self._race.reading(time)
        wait = 1 if self._is_quiet(time) else math.ceil(FRAME_MS)
        jitters = 1 + self._timing.LOADING_JITTERS * self.may_be_before_first
        return race.window([now], [now.plus(wait + jitters * race.jitter)])

    def _is_quiet(self, time: float) -> bool:
        return self.beat is not None and time - self.beat >= 2 * FRAME_MS

    def allow(self) -> None:
        """The wait for the first frame begins only now."""
        if self.not_before == math.inf:
            self._allowed_at = self._machine.now
            if self._arrival:
                self._arrival.time = self.window_from(self._allowed_at)
        super().allow()

    @property
    def expected(self) -> list[Arrival]:
        """One that answers an input does not wait, and one that only paints is not noticed."""
        is_open = self.runs_code and self.not_before < math.inf and not self.is_hurried
        if not (is_open and self._arrival):
            return []
        self._arrival.postpone(self.not_before)
        return [self._arrival]

    @property
    def has_arrived(self) -> bool:
        return self.due < math.inf and (self._arrival is None or self.is_hurried)

    def place_in(self, tasks: list[Task]) -> int:
        return sum(task.queued_at <= self.due for task in tasks) if self.has_arrived else NONE

    def render(self) -> None:
        if self._arrival:
            self._last = None
        self._arrival = None
        self.seen += self.runs_code
        super().render()

    def schedule(self, time: float) -> float:
        if self.due < math.inf:
            return self.due
        race, frame, is_quiet = self._race, math.ceil(FRAME_MS), self._is_quiet(time)
        is_next = self.rendering_due is not None and time - self.last_began < FRAME_MS - race.jitter
        if is_next and self._last:
            window = race.window([self._last.plus(frame - 1)], [self._last.plus(frame)])
        else:
            window = self.window_from(time)
        # A frame that comes at once says nothing of when the display next refreshes.
        is_on_beat = self.seen > 0 and not is_quiet
        due = super().schedule(time)

        def postpone(shown: float) -> None:
            self.due = shown

        def admit(before: Task | None) -> None:
            self._arrival, self._last = None, arrival.time if is_on_beat else None
            self.due = math.nextafter(before.queued_at, 0) if before else self._machine.now
            self.not_before = min(self.not_before, self.due)

        arrival = self._arrival = Arrival(NONE, window, due, postpone, admit, not is_quiet)
        return due
