"""The browser's loop, when it is open what arrives between two turns."""

from evtui.launch import Launch
from evtui.model.browser.loop import BrowserLoop
from evtui.model.browser.tasks import ORDINARY, Task
from evtui.model.racing.bounds import Time
from evtui.model.racing.browser_idle import RacingIdlePeriods
from evtui.model.racing.browser_sources import Arrival, RacingFrames, RacingTasks
from evtui.model.racing.choices import Event, Gap
from evtui.model.racing.race import Option, Race
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import FRAME_MS, NONE


class RacingBrowser:
    """Fills the seams of the browser's loop."""

    def __init__(self, machine: Machine, timing: Timing, launch: Launch, race: Race) -> None:
        self._machine, self._timing, self._race, self._bounds = machine, timing, race, race.bounds
        self._tasks = RacingTasks(machine, timing, race)
        self._frames = RacingFrames(machine, timing, race)
        self._idle = RacingIdlePeriods(machine, timing, self._frames, self._tasks, race)
        self._woken_for: Arrival | None = None
        self._turn_began = 0.0
        loop = self.loop = BrowserLoop(
            machine, timing, launch, self._tasks, self._frames, self._idle
        )
        loop.before_turn, loop.before_task = self._admit_arrivals, self._note_task
        loop.before_sleep, loop.page.pauses = self._choose_waker, self._parser_pauses
        loop.user.times_presses = True
        machine.services["doubtPointer"] = self._doubt_pointer
        race.describe = self._describe

    def _doubt_pointer(self) -> None:
        self._race.gap = Gap.POINTER_NEEDS_LAYOUT

    @property
    def _expected(self) -> list[Arrival]:
        waiting = [*self._tasks.expected, *self._frames.expected, *self._idle.expected]
        return sorted(waiting, key=lambda each: (not each.is_tap, each.latest, each.turn))

    def _describe(self) -> tuple[object, list[Time]]:
        names, expected = self._race.names, sorted(self._expected, key=lambda each: each.turn)
        queued = [names[task.job] for task in self._tasks.in_order]
        waiting = [names.get(each.job) for each in expected]
        frame = self._frames.place_in(self._tasks.in_order)
        return (queued, waiting, frame, self._idle.state), [each.time for each in expected]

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
            race.allow_delay(self._timing.LOADING_JITTERS * race.jitter)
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
        if come[0].is_tap:
            held = [(None, Option(Event.PRESS_OUTLASTED, self._next_job()))] if may_be_none else []
            return self._race.choose([*self._options(come), *held], "arrival")
        return self._race.first_or_none(
            self._options(come),
            Event.NOT_ARRIVED,
            may_be_none,
            usually_comes=come[0].shown <= clock,
            place="arrival",
        )

    def _options(self, firsts: list[Arrival]) -> list[tuple[Arrival | None, Option]]:
        event = Event.PRESS_OUTLASTED if firsts[0].is_tap else Event.ARRIVED
        return [(each, Option(event, each.job)) for each in firsts]

    def _next_job(self) -> int:
        """What runs if nothing more arrives. A frame is no job."""
        task = next(iter(self._tasks.in_order), None)
        if self._frames.has_arrived and (task is None or self._frames.goes_before(task)):
            return NONE
        return task.job if task else self._idle.oldest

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
        if all(self._frames.ready_at < each.shown for each in self._expected):
            return  # For a frame that only paints, which is no choice.
        other_work = min(self._idle.certainly_ready_at(), self.loop.user.next_act(is_quiet=False))
        firsts = [each for each in self._possible_firsts() if each.shown <= other_work]
        first = self._woken_for = (
            self._race.choose(self._options(firsts), "sleep") if firsts else None
        )
        if first:
            self._put_first(first)
            self._choose_length_of_sleep(first)
            for other in self._expected:
                other.postpone(first.shown)
            self._race.wait_for(first.time, first.shown)

    def _choose_length_of_sleep(self, first: Arrival) -> None:
        """`wait_for` gives what can come at once its usual wait. Another shifts what follows."""
        others = [each for each in self._expected if each is not first]
        if first.is_timer or not (others or first.is_tap):
            return
        race, allows, now = self._race, self._bounds.allows, self._race.reading()
        later = now.plus(race.jitter + 2)
        if not (allows(first.time, later.plus(-1)) and allows(later, first.time)):
            return
        events = [Event.PRESS_HELD if first.is_tap else Event.WAIT_DIFFERED]
        if first.shown - self._machine.now > race.jitter and not first.is_tap:
            events.append(Event.ARRIVED)
        unusual = [(event, Option(event, first.job)) for event in events]
        taken = race.choose([(None, Option(Event.ARRIVED)), *unusual], "length")
        if taken is Event.ARRIVED:
            race.stall_until(first.shown)
        elif taken:
            self._bounds.require(later, first.time)
            longest = self._machine.now + self._bounds.lead(first.time, now)
            first.postpone(min([longest, *(each.shown - self._timing.WAKE_UP for each in others)]))
