"""The thread pool, when it is open what finishes when."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from evtui.model.node.pool import ThreadPool
from evtui.model.node.system.calls import changes_disk, milliseconds, uses_disk
from evtui.model.racing.bounds import Time
from evtui.model.racing.choices import Event, Gap
from evtui.model.racing.file_operations import FileOperation, new_operation
from evtui.model.racing.race import Option, Race
from evtui.model.schedules import WORK_FACTOR
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import Move, Queue

SLOW_CHANGE_MS = 0.5
"""A call that changes a file can wait so much longer for a busy disk."""
LONG_WORK_MS = 1.5
"""The jitter alone covers anything shorter."""
UNEVEN_THREADS = 2.5
"""By this factor one thread can outrun another, as when there are more of them than cores."""


@dataclass(eq=False, slots=True)
class Work:
    job: int
    name: str
    operation: FileOperation
    submitted: float
    finish: Time
    shown: float
    uses_disk: bool
    changes_disk: bool
    reading: Time | None = None
    """At its submission. While this is kept, later readings stay within the jitter of it."""


class RacingPool(ThreadPool):
    def __init__(self, machine: Machine, timing: Timing, race: Race) -> None:
        super().__init__(machine, timing)
        self._race, self._bounds = race, race.bounds
        self.in_flight: list[Work] = []
        self._first: Work | None = None
        self._delivering: Work | None = None
        self._signal = 0.0
        self._polled = race.reading()
        self.has_rivals: Callable[[], bool] = bool
        """Whether anything else could run between two polls."""

    def describe(self) -> list[int]:
        names = [self._race.names[work.job] for work in self.in_flight]
        return sorted(names[: self._machine.threads]) + names[self._machine.threads :]

    def submit(
        self, job: int, name: str, arguments: list[Any], threads: int | None
    ) -> tuple[float, float]:
        race, clock = self._race, self._machine.now
        now, (start, finish) = race.reading(), super().submit(job, name, arguments, threads)
        usual = finish - clock
        is_heavy = usual >= LONG_WORK_MS
        race.pool_has_worked |= is_heavy
        soonest = max(0, min(math.floor(usual - race.jitter), math.ceil(usual / WORK_FACTOR)))
        latest = math.ceil(max(usual + race.jitter, usual * WORK_FACTOR))
        lows, highs = [now.plus(soonest)], [now.plus(latest)]
        # Jobs that were given to the same machine at the same time differ less.
        for other in (each for each in self.in_flight if is_heavy and each.submitted >= clock - 1):
            if (other.shown - clock) * UNEVEN_THREADS + race.jitter < usual:
                lows.append(other.finish.plus(1))
            elif usual * UNEVEN_THREADS + race.jitter < other.shown - clock:
                highs.append(other.finish.plus(-1))
        time = race.window(lows, highs)
        operation = self._operation_for(job, name, arguments)
        changes = changes_disk(name, arguments)
        work = Work(job, name, operation, clock, time, finish, uses_disk(name), changes)
        work.reading = now if is_heavy else None
        self.in_flight.append(work)
        race.name(job)
        if not work.changes_disk:
            race.quiet_jobs.add(job)
        return start, finish

    def _operation_for(self, job: int, name: str, arguments: list[Any]) -> FileOperation:
        last = self._delivering
        if (
            last
            and last.operation.jobs[-1] == last.job
            and last.operation.goes_on_with(name, arguments)
        ):
            operation = last.operation
        else:
            operation = new_operation(name, arguments)
        operation.jobs.append(job)
        return operation

    def perform(self, name: str, arguments: list[Any]) -> object:
        changes = changes_disk(name, arguments)
        if uses_disk(name) and any(
            w.changes_disk or (w.uses_disk and changes) for w in self.in_flight
        ):
            self._race.gap = Gap.SYNCHRONOUS_FILE_CALL
        self._race.add_work(milliseconds(name, arguments))
        if changes:
            self._race.allow_longer(SLOW_CHANGE_MS)
        return super().perform(name, arguments)

    def possible_firsts(self, among: list[Work]) -> list[Work]:
        """Only as many jobs as there are threads can have begun."""
        allows, begun = self._bounds.allows, self.in_flight[: self._machine.threads]
        found = [w for w in begun if all(allows(w.finish, other.finish) for other in begun)]
        return sorted((work for work in found if work in among), key=lambda work: work.shown)

    def may_all_be_after(self, time: Time) -> bool:
        return all(self._bounds.allows(time, work.finish) for work in self.in_flight)

    def hold_back(self, time: Time, shown: float) -> None:
        self._first = None
        for work in self.in_flight:
            self._bounds.require(time, work.finish)
            if work.shown <= shown:
                self._postpone(work, shown + self._timing.THREAD_WAKE_UP)

    def put_first(self, first: Work, polled: Time) -> None:
        self._first, self._polled, self._signal = first, polled, first.shown
        self._bounds.require(first.finish, polled)
        for other in self.in_flight:
            if other is not first:
                self._bounds.require(first.finish, other.finish)
                if other.shown < first.shown:
                    self._postpone(other, first.shown + self._timing.POOL_REQUEST)

    def _postpone(self, work: Work, shown: float) -> None:
        work.shown, step = shown, self._machine.next_step
        self._machine.move(Queue.POLL, work.job, Move.POSTPONE, step, shown)

    def choose_place_among_sockets(self, ready_since: list[float]) -> None:
        """Ahead of them all, behind them all, or between them if that is where it usually is."""
        if (work := self._first) is None:
            return
        before = -math.inf, Option(Event.WORK_BEFORE_SOCKETS, work.job)
        after = math.inf, Option(Event.WORK_AFTER_SOCKETS, work.job)
        options = [after, before]
        if work.shown < min(ready_since, default=-math.inf):
            options = [before, after]
        elif work.shown < max(ready_since, default=-math.inf):
            options.insert(0, (work.shown, Option(Event.WORK_DONE, work.job)))
        self._signal = self._race.choose(options)

    @property
    def is_busy(self) -> bool:
        return bool(self.in_flight)

    @property
    def next_finish(self) -> float | None:
        return self._first.shown if self._first else None

    def signalled_at(self) -> float | None:
        return self._signal if self._first else None

    def take_finished(self) -> Iterator[int]:
        old, began = list(self.in_flight), self._machine.now
        while work := self._first:
            self._race.stall_until(work.shown)
            self.in_flight.remove(work)
            self.take(work.job)
            work.operation.note_result(work.name, self._results[work.job])
            self._delivering = work
            yield work.job
            self._delivering = None
            self._choose_next([each for each in old if each in self.in_flight], began)

    def _choose_next(self, old: list[Work], began: float) -> None:
        """If nothing can come between, the next poll stands for the rest of this one."""
        polled = self._polled
        done = [w for w in self.possible_firsts(old) if self._bounds.allows(w.finish, polled)]
        may_end = self.may_all_be_after(polled)
        if not done or (may_end and not self.has_rivals()):
            self._first = None
            return
        self.choose_first(done, polled, began, may_end, ("batch", len(old)))

    def choose_first(
        self, done: list[Work], polled: Time, now: float, may_be_none: bool, place: object
    ) -> Work | None:
        """Which of these a poll at that time finds first, if it finds any."""
        work = self._race.first_or_none(
            [(each, Option(Event.WORK_DONE, each.job)) for each in done],
            Event.WORK_NOT_DONE,
            may_be_none,
            usually_comes=bool(done) and done[0].shown <= now,
            place=place,
        )
        if work:
            self.put_first(work, polled)
        else:
            self.hold_back(polled, now)
        return work
