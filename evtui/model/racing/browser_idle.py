"""Idle periods, when it is open whether one begins."""

import math

from evtui.model.browser.idle import IdlePeriods
from evtui.model.browser.tasks import Task
from evtui.model.racing.bounds import Time
from evtui.model.racing.browser_sources import Arrival, RacingFrames, RacingTasks
from evtui.model.racing.choices import Event
from evtui.model.racing.race import Option, Race
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine


class RacingIdlePeriods(IdlePeriods):
    """A period follows a frame, or else word from the display that no frame is on its way."""

    _frames: RacingFrames

    def __init__(
        self, machine: Machine, timing: Timing, frames: RacingFrames, tasks: RacingTasks, race: Race
    ) -> None:
        super().__init__(machine, timing, frames)
        self._tasks, self._race = tasks, race
        self._word: Arrival | None = None
        self._frames_seen = 0

    @property
    def expected(self) -> list[Arrival]:
        frames = self._frames
        if not self.is_waiting or frames.seen > self._frames_seen:
            self._word = None
        if self._word is None or frames.runs_code or frames.not_before == math.inf:
            return []
        if self._callbacks[self.oldest] <= self._began:
            return []
        self._word.postpone(frames.not_before)
        return [self._word]

    def ready_at(self) -> float:
        return min([self.certainly_ready_at(), *(each.shown for each in self.expected)])

    def certainly_ready_at(self) -> float:
        """Nothing that is due later can come first."""
        return math.inf if self.expected else super().ready_at()

    @property
    def state(self) -> object:
        """For the search's hash."""
        return [self._race.names[job] for job in self._callbacks], self.is_paused

    def request(self, job: int, time: float, delay: float, step: int) -> None:
        self._race.name(job)
        race, frames = self._race, self._frames
        if time < self._deadline and self._began >= frames.last_began:
            # The word can also cut short a period that is under way.
            now, left = race.reading(time), math.ceil(self._deadline - time)
            self._await(job, race.window([now], [now.plus(left + race.jitter)]), self._deadline)
        elif not (self.is_waiting or self.is_paused or frames.rendering_due):
            self._await(job, frames.window_from(time), time)
        super().request(job, time, delay, step)

    def _await(self, job: int, window: Time, shown: float) -> None:
        def hear(_before: Task | None) -> None:
            self._word, self._deadline = None, -math.inf

        self._frames_seen = self._frames.seen
        self._word = Arrival(job, window, shown, lambda _: None, hear, may_overtake=False)

    def begins(self, is_usual: bool) -> bool:
        is_early = self._frames.may_be_before_first
        if is_usual and not self.expected:
            return True
        if not is_early and (self.expected or not self.frames_leave_time):
            return False
        # The bounds count whole milliseconds, so only a gap of two is sure to hold one.
        race, job = self._race, self.oldest
        end = race.reading().plus(math.ceil(self._timing.SHORTEST_IDLE) + 1)
        timers = [each.time for each in self._tasks.expected if each.is_timer]
        if not all(race.bounds.allows(end, time) for time in timers):
            return False
        event = Event.IDLE_BEFORE_FIRST_FRAME if is_early else Event.IDLE_FITTED_IN
        if not race.choose([(False, Option(event, job)), (True, Option(event, job))], "idle"):
            return False
        for time in timers:
            race.bounds.require(end, time)
        self._word = None
        return True
