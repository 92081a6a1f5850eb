"""The browser's loop, when it is open what arrives between two turns."""

from evtui.launch import Launch
from evtui.model.browser.loop import BrowserLoop
from evtui.model.browser.tasks import ORDINARY, Task
from evtui.model.racing.bounds import Time
from evtui.model.racing.browser_sources import Arrival, RacingFrames, RacingTasks
from evtui.model.racing.choices import Event
from evtui.model.racing.race import Option, Race
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import FRAME_MS

LOADING_JITTERS = 4
"""A browser that has just opened a page is busy with much else."""


class RacingBrowser:
    """Fills the seams of the browser's loop."""

    def __init__(self, machine: Machine, timing: Timing, launch: Launch, race: Race) -> None:
        self._machine, self._timing, self._race, self._bounds = machine, timing, race, race.bounds
        self._tasks = RacingTasks(machine, timing, race)
        self._frames = RacingFrames(machine, timing, race)
        self._woken_for: Arrival | None = None
        self._turn_began = 0.0
        loop = self.loop = BrowserLoop(machine, timing, launch, self._tasks, self._frames)
        loop.before_turn, loop.before_task = self._admit_arrivals, self._note_task
        loop.before_sleep, loop.page.pauses = self._choose_waker, self._parser_pauses
        race.describe = self._describe

    @property
    def _expected(self) -> list[Arrival]:
        waiting = [*self._tasks.expected, *self._frames.expected]
        return sorted(waiting, key=lambda each: (each.latest, each.turn))

    def _describe(self) -> tuple[object, list[Time]]:
        names, expected = self._race.names, sorted(self._expected, key=lambda each: each.turn)
        queued = [names[task.job] for task in self._tasks.in_order]
        waiting = [names.get(each.job) for each in expected]
        return (queued, waiting, self._frames.place_in(self._tasks.in_order)), [
            e.time for e in expected
        ]

    def _parser_pauses(self, is_usual: bool) -> bool:
        options = [(False, Option(Event.PARSER_WENT_ON)), (True, Option(Event.PARSER_PAUSED))]
        is_open = not is_usual and bool(self._tasks.in_order)
        return (
            self._race.choose(options, ("parser", self._machine.statements))
            if is_open
            else is_usual
        )

    def _ahead(self, first: Arrival) -> list[tuple[Time, Time]]:
        """A wait that need not be precise may let a precise one go first."""
        return [
            (
                first.time.plus(first.turn > other.turn and first.is_timer and other.is_timer),
                other.time.plus(max(0, other.leeway - first.leeway)),
            )
            for other in self._expected
            if other is not first
        ]

    def _possible_firsts(self) -> list[Arrival]:
        allows = self._bounds.allows
        return [e for e in self._expected if all(allows(*pair) for pair in self._ahead(e))]

    def _put_first(self, first: Arrival) -> None:
        for pair in self._ahead(first):
            self._bounds.require(*pair)
        for other in self._expected:
            if other is not first and other.shown < first.shown and other.leeway <= first.leeway:
                other.postpone(first.shown + self._timing.WAKE_UP)

    def _admit_arrivals(self) -> None:
        race, clock, allows = self._race, self._machine.now, self._bounds.allows
        if not self._turn_began:
            race.allow_delay(LOADING_JITTERS * race.jitter)
        now = race.reading()
        fresh = [task for task in self._tasks.in_order if task.queued_at >= self._turn_began]
        while expected := self._expected:
            first, self._woken_for = self._woken_for, None
            if first not in expected:
                first = self._choose_arrival(now, clock)
            if first is None:
                break
            self._put_first(first)
            self._bounds.require(first.time, now)
            self._admit(first, [task for task in fresh if task.priority == ORDINARY])
        for waiting in self._expected:
            if allows(now.plus(1), waiting.time):
                self._bounds.require(now.plus(1), waiting.time)
            if waiting.shown <= self._machine.now:
                waiting.postpone(self._machine.now + self._timing.BODY_LATENCY)
        self._turn_began = self._machine.now

    def _choose_arrival(self, now: Time, clock: float) -> Arrival | None:
        allows = self._bounds.allows
        may_be_none = all(allows(now.plus(1), each.time) for each in self._expected)
        is_asleep = not (
            self._tasks.in_order or self._frames.has_arrived or self.loop.idle.is_waiting
        )
        come = [each for each in self._possible_firsts() if allows(each.time, now)]
        if not come or (may_be_none and is_asleep):
            return None
        return self._race.first_or_none(
            [(each, Option(Event.ARRIVED, each.job)) for each in come],
            Event.NOT_ARRIVED,
            may_be_none,
            usually_comes=come[0].shown <= clock,
            place="arrival",
        )

    def _admit(self, arrival: Arrival, fresh: list[Task]) -> None:
        """What another thread sent during the last turn may be ahead of what that turn queued."""
        usual = sum(task.queued_at <= arrival.shown for task in fresh)
        reach = FRAME_MS + self._race.jitter
        places = [usual if arrival.may_overtake else len(fresh)]
        if arrival.may_overtake:
            lowest = sum(
                task.queued_at < max(arrival.shown - reach, arrival.asked_at) for task in fresh
            )
            highest = sum(task.queued_at <= arrival.shown + reach for task in fresh)
            places += [place for place in range(lowest, highest + 1) if place != usual]
        options = [
            (p, Option(Event.AHEAD if p < usual else Event.BEHIND, arrival.job)) for p in places
        ]
        place = self._race.choose(options, "place")
        self._race.stall_until(arrival.shown)
        arrival.admit(fresh[place] if place < len(fresh) else None)

    def _note_task(self, task: Task) -> None:
        if task.action:
            self._race.begin_callback(task.job)

    def _choose_waker(self) -> None:
        other_work = min(self.loop.idle.ready_at(), self.loop.user.next_click(is_quiet=False))
        firsts = [each for each in self._possible_firsts() if each.shown <= other_work]
        if firsts:
            options = [(each, Option(Event.ARRIVED, each.job)) for each in firsts]
            first = self._woken_for = self._race.choose(options, "sleep")
            self._put_first(first)
            for other in self._expected:
                other.postpone(first.shown)
            self._race.wait_for(first.time, first.shown)
