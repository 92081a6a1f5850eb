"""Node's loop, when it is open what poll finds."""

import math

from evtui.loop.node import NodeLoop
from evtui.loop.node_timers import TimerList
from evtui.loop.node_versions import Version
from evtui.loop.racing.bounds import Time
from evtui.loop.racing.node_pool import RacingPool, Work
from evtui.loop.racing.node_timers import RacingTimers, unknown
from evtui.loop.racing.race import Option, Race
from evtui.loop.timing import Timing
from evtui.schedules import Event
from evtui.system.calls import Calls
from evtui.vm.machine import Machine


class RacingNodeLoop(NodeLoop):
    _timers: RacingTimers

    def __init__(self, machine: Machine, timing: Timing, version: Version, race: Race) -> None:
        self._race = race
        super().__init__(machine, timing, version)
        self._timers.has_rivals = lambda: self._has_other_work() or self._pool.is_busy
        self._pool.has_rivals = lambda: self._has_other_work() or self._may_have_timer_due()
        race.describe = self._describe

    def _make_timers(self) -> RacingTimers:
        return RacingTimers(self._machine, self._timing, self._version, self._race)

    def _make_pool(self, calls: Calls) -> RacingPool:
        self._pool = RacingPool(self._machine, self._timing, calls, self._race)
        return self._pool

    def _describe(self) -> tuple[object, list[Time]]:
        timers, times = self._timers.describe()
        return (timers, self._pool.describe()), times

    def _has_other_work(self) -> bool:
        is_cut_off = not (self._timers.referenced or self._pool.is_busy)
        return (
            bool(self._immediates.waiting)
            or self._has_ready_work()
            or self._io.has_ready
            or is_cut_off
        )

    def _may_have_timer_due(self) -> bool:
        now = self._race.reading()
        return any(self._race.bounds.allows(unknown(e.expiry), now) for e in self._timers.lists)

    def _poll(self) -> None:
        """It decides, and then sets the stage so that the usual poll does just that."""
        self._timers.armed_for = math.inf
        if self._has_ready_work() or self._io.has_ready or not self._is_alive():
            self._look()
        else:
            self._block()
        super()._poll()

    def _look(self) -> None:
        race, pool, clock = self._race, self._pool, self._machine.now
        now = race.reading()
        done = [
            w for w in pool.possible_firsts(pool.in_flight) if race.bounds.allows(w.finish, now)
        ]
        options: list[tuple[Work | None, Option]] = [
            (w, Option(Event.WORK_DONE, w.job)) for w in done
        ]
        if not done:
            options = [(None, Option(Event.WORK_NOT_DONE))]
        elif pool.may_all_be_after(now):
            none = None, Option(Event.WORK_NOT_DONE, done[0].job)
            options.insert(len(done) * (done[0].shown <= clock), none)
        if work := race.choose(options, "look"):
            pool.put_first(work, now)
            race.stall_until(work.shown)
            if self._io.has_ready:
                pool.choose_place_among_sockets()
        else:
            pool.hold_back(now, clock)

    def _block(self) -> None:
        race, pool, timers, allows = self._race, self._pool, self._timers, self._race.bounds.allows
        now = race.reading()
        dues = [unknown(each.expiry) for each in timers.lists]
        timed: list[tuple[float, Work | TimerList, Option]] = [
            (work.shown, work, Option(Event.WORK_DONE, work.job))
            for work in pool.possible_firsts(pool.in_flight)
            if allows(work.finish, now) or all(allows(work.finish, due) for due in dues)
        ]
        timed += [
            (max(each.expiry, self._machine.now), each, timers.option(Event.TIMER_FIRST, each))
            for each in timers.possible_firsts()
            if not timed
            or (pool.may_all_be_after(now) and pool.may_all_be_after(unknown(each.expiry)))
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
            woken = race.wait_for(unknown(first.expiry), first.expiry)
            pool.hold_back(woken, max(first.expiry + 1, self._machine.now))
        else:
            pool.hold_back(now, self._machine.now)
