"""Node's timers, when it is open which are due."""

from collections.abc import Callable

from evtui.model.node.deadlines import Deadlines, Timer, TimerList
from evtui.model.racing.bounds import Time
from evtui.model.racing.choices import Event
from evtui.model.racing.race import Option, Race
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import NONE, Move, Queue


def option_for(event: Event, timer_list: TimerList) -> Option:
    return Option(event, timer_list.first.job if timer_list.first else NONE)


class RacingDeadlines(Deadlines):
    """A timer's own times are those on the screen. The unknowns behind them are kept here."""

    fires_for_nothing = can_look_ahead = False

    def __init__(self, machine: Machine, race: Race) -> None:
        super().__init__()
        self._machine, self._race, self._bounds = machine, race, race.bounds
        self._starts: dict[int, Time] = {}
        self._expiries: dict[int, Time] = {}
        self._now, self._shown_now = race.reading(0), 0
        self.has_rivals: Callable[[], bool] = bool
        """Whether anything else could run, or the loop could end, if a timer were not yet due."""

    @property
    def in_order(self) -> list[TimerList]:
        return sorted(self.lists.values(), key=lambda each: (each.expiry, each.turn))

    def expiry_of(self, timer_list: TimerList) -> Time:
        return self._expiries[timer_list.duration]

    def describe(self) -> tuple[object, list[Time]]:
        lists = sorted(self.lists.values(), key=lambda each: each.turn)
        jobs = [job for each in lists for job in each.timers]
        times = [*map(self.expiry_of, lists), *(self._starts[job] for job in jobs)]
        return [self._race.names[job] for job in jobs], [*times, self._now] if times else []

    # The seam.

    def read_clock(self, time: float) -> Time:
        self._forget_what_has_gone()
        return self._race.reading(time)

    def on_start(self, timer: Timer, reading: Time) -> None:
        self._race.name(timer.job)
        self._starts[timer.job] = reading

    def on_expiry_set(self, timer_list: TimerList, timer: Timer) -> None:
        self._expiries[timer_list.duration] = self._due(timer)

    def begin_pass(self, now: int) -> bool:
        self._now, self._shown_now = self.read_clock(self._machine.now), now
        return True

    def expired_list(self, now: int) -> TimerList | None:
        allows, firsts = self._bounds.allows, self.possible_firsts()
        due = [each for each in firsts if allows(self.expiry_of(each), self._now)]
        may_be_none = all(allows(self._now.plus(1), self.expiry_of(e)) for e in self.in_order)
        is_open = may_be_none and (self.has_rivals() or len(due) < len(firsts))
        event = Event.TIMER_DUE if len(due) == 1 else Event.TIMER_FIRST
        first = self._race.first_or_none(
            [(each, option_for(event, each)) for each in due],
            Event.TIMER_NOT_DUE,
            is_open,
            usually_comes=bool(due) and due[0].expiry <= self._shown_now,
            place="timers",
        )
        if first is None:
            for each in self.in_order:
                self._hold_back(each, self.expiry_of(each))
            return None
        self.put_first(first)
        self._let_fall_due(self.expiry_of(first), first.expiry, may_be_none and not is_open)
        return first

    def is_due(self, timer: Timer, now: int) -> bool:
        due, own, allows = self._due(timer), self.lists[timer.duration], self._bounds.allows
        may_not_be = allows(self._now.plus(1), due)
        others = (self.expiry_of(each) for each in self.in_order if each is not own)
        is_open = may_not_be and (self.has_rivals() or any(allows(each, due) for each in others))
        is_due = self._race.first_or_none(
            [(True, Option(Event.TIMER_DUE, timer.job))] if allows(due, self._now) else [],
            Event.TIMER_NOT_DUE,
            is_open,
            usually_comes=timer.due <= self._shown_now,
            place="list",
        )
        if is_due:
            self._let_fall_due(due, timer.due, may_not_be and not is_open)
        else:
            self._hold_back(own, due)
        return bool(is_due)

    # Which list comes first.

    def possible_firsts(self) -> list[TimerList]:
        allows = self._bounds.allows
        return [each for each in self.in_order if all(allows(*pair) for pair in self._ahead(each))]

    def put_first(self, first: TimerList) -> None:
        for pair in self._ahead(first):
            self._bounds.require(*pair)
        for other in self.in_order:
            if (other.expiry, other.turn) < (first.expiry, first.turn):
                self._postpone(other, first.expiry + 1)

    def _ahead(self, first: TimerList) -> list[tuple[Time, Time]]:
        """The constraints that put it first. A tie goes to the list that was scheduled earlier."""
        ours, others = self.expiry_of(first), (e for e in self.lists.values() if e is not first)
        return [(ours.plus(int(first.turn > each.turn)), self.expiry_of(each)) for each in others]

    def _due(self, timer: Timer) -> Time:
        return self._starts[timer.job].plus(timer.duration)

    def _let_fall_due(self, due: Time, shown: int, is_either_pass: bool) -> None:
        """If nothing can come between, this pass stands both for itself and for the next."""
        if is_either_pass:
            latest = self._race.wait_for(due, shown)
            self._now = self._race.window([self._now, due], [latest])
        self._bounds.require(due, self._now)
        self._race.stall_until(shown)
        self._shown_now = max(self._shown_now, shown)

    def _hold_back(self, timer_list: TimerList, due: Time) -> None:
        self._bounds.require(self._now.plus(1), due)
        self._postpone(timer_list, self._shown_now + 1)

    def _postpone(self, timer_list: TimerList, shown: int) -> None:
        timer_list.expiry = max(timer_list.expiry, shown)
        for timer in timer_list.timers.values():
            if timer.due < shown:
                timer.start, step = shown - timer.duration, self._machine.next_step
                self._machine.move(Queue.TIMERS, timer.job, Move.POSTPONE, step, shown)

    def _forget_what_has_gone(self) -> None:
        """The matrix drops an unknown once nothing refers to it."""
        lists = self.lists.values()
        self._starts = {job: self._starts[job] for each in lists for job in each.timers}
        self._expiries = {each.duration: self.expiry_of(each) for each in lists}
