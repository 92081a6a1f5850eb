"""Idle periods, when it is open whether one begins."""

import math

from evtui.model.browser.idle import IdlePeriods
from evtui.model.browser.tasks import Task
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
        if self._word is None or frames.callbacks or frames.not_before == math.inf:
            return []
        self._word.postpone(frames.not_before)
        return [self._word]

    @property
    def state(self) -> object:
        """For the search's hash."""
        return [self._race.names[job] for job in self._callbacks], self.is_paused

    def request(self, job: int, time: float, delay: float, step: int) -> None:
        self._race.name(job)
        is_prompt = self.is_paused or time < self._deadline or self._frames.rendering_due
        if not (self.is_waiting or is_prompt):
            self._frames_seen, window = self._frames.seen, self._frames.window_from(time)
            self._word = Arrival(job, window, time, lambda _: None, self._hear, may_overtake=False)
        super().request(job, time, delay, step)

    def _hear(self, _before: Task | None) -> None:
        self._word = None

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
