"""Node's loop, when it is open what poll finds."""

import math

from evtui.hosts import Host
from evtui.model.node.deadlines import TimerList
from evtui.model.node.loop import NodeLoop
from evtui.model.racing.bounds import Time
from evtui.model.racing.choices import Event
from evtui.model.racing.file_operations import FileOperation
from evtui.model.racing.node_deadlines import RacingDeadlines, option_for
from evtui.model.racing.node_pool import RacingPool, Work
from evtui.model.racing.race import Option, Race
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine


class RacingNode:
    """Fills the seams of Node's loop."""

    def __init__(self, machine: Machine, timing: Timing, host: Host, race: Race) -> None:
        self._machine, self._race = machine, race
        self._deadlines = RacingDeadlines(machine, race)
        self._pool = RacingPool(machine, timing, race)
        self.loop = NodeLoop(machine, timing, host, self._deadlines, self._pool)
        self.loop.before_poll = self._decide_poll
        self._deadlines.has_rivals = lambda: (
            self._has_other_work() or self._pool.is_busy or self.loop.timers.has_unreferenced
        )
        self._pool.has_rivals = lambda: self._has_other_work() or self._may_have_timer_due()
        race.describe, race.only_waiting = self._describe, self._only_waiting

    def _describe(self) -> tuple[object, list[Time]]:
        timers, times = self._deadlines.describe()
        return (timers, self._pool.describe()), times

    def _only_waiting(self) -> tuple[tuple[int, FileOperation], ...]:
        if self._deadlines.lists or self._has_other_work():
            return ()
        return tuple((work.job, work.operation) for work in self._pool.in_flight)

    def _has_other_work(self) -> bool:
        loop = self.loop
        is_cut_off = not (loop.timers.referenced or self._pool.is_busy)
        return (
            bool(loop.immediates.waiting)
            or loop.has_ready_work()
            or loop.io.has_ready
            or is_cut_off
        )

    def _expiries(self) -> list[Time]:
        return [self._deadlines.expiry_of(each) for each in self._deadlines.in_order]

    def _may_have_timer_due(self) -> bool:
        now = self._race.reading()
        return any(self._race.bounds.allows(expiry, now) for expiry in self._expiries())

    def _decide_poll(self) -> None:
        """Leaves the deadlines and the pool so that the plain poll finds what has been chosen."""
        loop, self._deadlines.armed_for = self.loop, math.inf
        if loop.has_ready_work() or loop.io.has_ready or not loop.is_alive():
            self._look()
        else:
            self._block()

    def _look(self) -> None:
        race, pool = self._race, self._pool
        now = race.reading()
        done = [
            w for w in pool.possible_firsts(pool.in_flight) if race.bounds.allows(w.finish, now)
        ]
        if work := pool.choose_first(
            done, now, self._machine.now, pool.may_all_be_after(now), "look"
        ):
            race.stall_until(work.shown)
            if self.loop.io.has_ready:
                pool.choose_place_among_sockets(self.loop.io.ready_since)

    def _timeout_for(self, timer_list: TimerList) -> float:
        """When poll gives up. It waits for whole milliseconds."""
        now = self._machine.now
        return now + max(0, timer_list.expiry - int(now))

    def _block(self) -> None:
        race, pool, timers, allows = (
            self._race,
            self._pool,
            self._deadlines,
            self._race.bounds.allows,
        )
        now = race.reading()
        dues = self._expiries()
        timed: list[tuple[float, Work | TimerList, Option]] = [
            (work.shown, work, Option(Event.WORK_DONE, work.job))
            for work in pool.possible_firsts(pool.in_flight)
            if allows(work.finish, now) or all(allows(work.finish, due) for due in dues)
        ]
        timed += [
            (self._timeout_for(each), each, option_for(Event.TIMER_FIRST, each))
            for each in timers.possible_firsts()
            if not timed
            or (pool.may_all_be_after(now) and pool.may_all_be_after(timers.expiry_of(each)))
        ]
        timed.sort(key=lambda each: each[0])
        first = race.choose([each[1:] for each in timed], "block") if timed else None
        if isinstance(first, Work):
            for due in dues if not allows(first.finish, now) else ():
                race.bounds.require(first.finish, due)
            pool.put_first(first, race.wait_for(first.finish, first.shown))
        elif first:
            timers.put_first(first)
            timers.armed_for = first.expiry
            woken = race.wait_for(timers.expiry_of(first), first.expiry)
            pool.hold_back(woken, self._timeout_for(first))
        else:
            pool.hold_back(now, self._machine.now)
