"""Node's timers, when it is open which are due."""

from collections.abc import Callable

from evtui.loop.node_timers import Timer, TimerList, Timers
from evtui.loop.node_versions import Version
from evtui.loop.racing.bounds import Time
from evtui.loop.racing.race import Option, Race
from evtui.loop.timing import Timing
from evtui.schedules import Event
from evtui.trace.events import NONE, Move, Queue
from evtui.vm.machine import Machine


class Reading(int):
    """What the clock shows, and the unknown that it stands for."""

    time: Time

    def __new__(cls, shown: int, time: Time) -> "Reading":
        reading = super().__new__(cls, shown)
        reading.time = time
        return reading

    def __add__(self, milliseconds: int) -> "Reading":
        return Reading(int(self) + milliseconds, self.time.plus(milliseconds))


def unknown(reading: int) -> Time:
    assert isinstance(reading, Reading)
    return reading.time


def _job_of(timer_list: TimerList) -> int:
    return timer_list.first.job if timer_list.first else NONE


class RacingTimers(Timers):
    def __init__(self, machine: Machine, timing: Timing, version: Version, race: Race) -> None:
        super().__init__(machine, timing, version)
        self._race, self._bounds = race, race.bounds
        self._now = self._reading(0)
        self.has_rivals: Callable[[], bool] = bool
        """Whether anything else could run if a timer were not yet due."""

    @property
    def lists(self) -> list[TimerList]:
        return sorted(self._lists.values(), key=lambda each: (each.expiry, each.turn))

    def describe(self) -> tuple[object, list[Time]]:
        lists = sorted(self._lists.values(), key=lambda each: each.turn)
        timers = [timer for each in lists for timer in each.timers.values()]
        times = [unknown(each.expiry) for each in lists] + [unknown(t.start) for t in timers]
        names = [self._race.names[timer.job] for timer in timers]
        return names, times + [unknown(self._now)] * bool(times)

    def _reading(self, time: float) -> int:
        return Reading(int(time), self._race.reading(time))

    def _insert(self, timer: Timer, start: int, step: int) -> None:
        self._race.name(timer.job)
        super()._insert(timer, start, step)

    def _schedule(self, timer_list: TimerList, expiry: int) -> None:
        timer_list.expiry, timer_list.turn = expiry, next(self._turns)

    def has_due(self, now: int) -> bool:
        self._now, self.armed_for = self._reading(self._machine.now), 0
        return self._ready_list(now) is not None

    # Which list comes first.

    def _ahead(self, first: TimerList) -> list[tuple[Time, Time]]:
        ours = unknown(first.expiry)
        others = (each for each in self._lists.values() if each is not first)
        return [(ours.plus(first.turn > each.turn), unknown(each.expiry)) for each in others]

    def possible_firsts(self) -> list[TimerList]:
        allows = self._bounds.allows
        return [each for each in self.lists if all(allows(*pair) for pair in self._ahead(each))]

    def put_first(self, first: TimerList) -> None:
        for pair in self._ahead(first):
            self._bounds.require(*pair)
        for other in self.lists:
            if (other.expiry, other.turn) < (first.expiry, first.turn):
                self._postpone(other, int(first.expiry) + 1)

    def option(self, event: Event, timer_list: TimerList) -> Option:
        return Option(event, _job_of(timer_list))

    # Whether it is due.

    def _expired_list(self, _now: int) -> TimerList | None:
        now, allows = unknown(self._now), self._bounds.allows
        firsts = self.possible_firsts()
        due = [each for each in firsts if allows(unknown(each.expiry), now)]
        may_be_none = all(allows(now.plus(1), unknown(each.expiry)) for each in self.lists)
        is_open = may_be_none and (self._matters() or len(due) < len(firsts))
        event = Event.TIMER_DUE if len(due) == 1 else Event.TIMER_FIRST
        options: list[tuple[TimerList | None, Option]] = [(e, self.option(event, e)) for e in due]
        if is_open or not due:
            none = None, Option(Event.TIMER_NOT_DUE, _job_of(due[0]) if due else NONE)
            options.insert(len(due) if due and due[0].expiry <= self._now else 0, none)
        first = self._race.choose(options, "timers")
        if first is None:
            for each in self.lists:
                self._hold_back(each, unknown(each.expiry))
            return None
        self.put_first(first)
        self._let_fall_due(first.expiry, is_either=may_be_none and not is_open)
        return first

    def _is_due(self, timer: Timer, _now: int) -> bool:
        now, due, allows = unknown(self._now), timer.start + timer.duration, self._bounds.allows
        own = self._lists[timer.duration]
        may_be_due, may_not = allows(unknown(due), now), allows(now.plus(1), unknown(due))
        others = (unknown(each.expiry) for each in self.lists if each is not own)
        is_open = may_not and (self._matters() or any(allows(e, unknown(due)) for e in others))
        options = [(True, Option(Event.TIMER_DUE, timer.job))] * may_be_due
        if is_open or not may_be_due:
            options.insert(due <= self._now, (False, Option(Event.TIMER_NOT_DUE, timer.job)))
        is_due = self._race.choose(options, "list")
        if is_due:
            self._let_fall_due(due, is_either=may_not and not is_open)
        else:
            self._hold_back(own, unknown(due))
        return is_due

    def _matters(self) -> bool:
        return self.has_rivals() or any(not timer.is_referenced for timer in self._timers.values())

    def _let_fall_due(self, due: int, is_either: bool) -> None:
        """If nothing can come between, this pass stands both for itself and for the next."""
        race, now = self._race, unknown(self._now)
        if is_either:
            latest = race.wait_for(unknown(due), due)
            now = race.window([now, unknown(due)], [latest])
        self._bounds.require(unknown(due), now)
        race.stall_until(due)
        self._now = Reading(max(int(self._now), int(due)), now)

    def _hold_back(self, timer_list: TimerList, due: Time) -> None:
        self._bounds.require(unknown(self._now).plus(1), due)
        self._postpone(timer_list, int(self._now) + 1)

    def _postpone(self, timer_list: TimerList, shown: int) -> None:
        if timer_list.expiry < shown:
            timer_list.expiry = Reading(shown, unknown(timer_list.expiry))
        for timer in timer_list.timers.values():
            if timer.start + timer.duration < shown:
                timer.start = Reading(shown - timer.duration, unknown(timer.start))
                step = self._machine.next_step
                self._machine.move(Queue.TIMERS, timer.job, Move.POSTPONE, step, shown)
