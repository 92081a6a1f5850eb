"""What a queue holds at any step, in the order in which it will run.

Each time that a job joins a queue makes an entry. Entries are sorted by a rank, and then by age.
The rank is the due time, where a queue has one. Only for timers and poll is it raised with
hindsight, for an entry that one due later has overtaken, as happens in Node once the loop is late.
A real browser does not show its tasks, so there they too are ordered by what ran.
"""

import heapq
import math
from array import array
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, TIMED_QUEUES, Move, Queue, Stage, entry_code
from evtui.trace.store import Trace
from evtui.trace.window import Window

BLOCK = 512
STILL_THERE = 2**31 - 1

_JOIN, _RUN, _REF, _UNREF = map(int, (Move.JOIN, Move.RUN, Move.REF, Move.UNREF))
_POSTPONE = int(Move.POSTPONE)


class QueueEntry(NamedTuple):
    job: Job
    joined: int
    left: int
    due: float
    start: float
    """When a thread of the pool takes it; NONE if it needs none."""
    is_referenced: bool


class _Block(NamedTuple):
    by_rank: Sequence[int]
    all_left_by: Sequence[int]
    """For each place in `by_rank`, the step by which the entries up to it have left."""


def _rows_at(steps: Sequence[int], step: int) -> slice:
    return slice(bisect_right(steps, step - 1), bisect_right(steps, step))


class QueueHistory:
    def __init__(self, trace: Trace, queue: Queue) -> None:
        self._trace, self._queue = trace, queue
        self._moves_read = 0
        # By entry.
        self._jobs, self._joined, self._left = array("i"), array("i"), array("i")
        self._due, self._rank = array("d"), array("d")
        self._references: dict[int, list[tuple[int, bool]]] = {}
        self._starts: dict[int, float] = {}
        # Work on the pool, each in rising order.
        self._pool_joins, self._pool_starts, self._pool_ends = array("i"), array("d"), array("d")
        # By the order in which they left.
        self._leavers, self._left_at, self._left_how = array("i"), array("i"), array("b")
        # By block of entries, so that a query can skip most of them.
        self._lowest_rank: list[float] = []
        self._last_left: list[int] = []
        self._blocks: dict[int, _Block] = {}
        self._present: dict[int, int] = {}
        self._highest_run = (-math.inf, 0)
        self._last_closed = self._close_phases = 0
        self.peak = 0
        """The most that it has held at once."""

    def catch_up(self) -> None:
        moves, first = self._trace.moves, self._moves_read
        self._moves_read = len(moves)
        if first == self._moves_read or self._queue not in moves["queue"][first:]:
            return
        rows = moves.rows("move", "job", "step", "due", "start", first=first)
        present, changed = self._present, set()
        is_stack = self._queue is Queue.CLOSE
        is_ours = map(int(self._queue).__eq__, moves["queue"][first:])
        for move, job, step, due, start in compress(rows, is_ours):
            if move == _JOIN:
                entry = present[job] = len(self._jobs)
                self._jobs.append(job)
                self._joined.append(step)
                self._left.append(STILL_THERE)
                self._due.append(due)
                self._rank.append(self._closing_rank(step) if is_stack and due >= 0 else due)
                if start != NONE:
                    self._starts[entry] = start
                    self._pool_joins.append(step)
                    self._pool_starts.append(start)
                    insort(self._pool_ends, due)
                if len(present) > self.peak:
                    self.peak = len(present)
            elif move in (_REF, _UNREF):
                entry = present[job]
                self._references.setdefault(entry, []).append((step, move == _REF))
            elif move == _POSTPONE:
                entry = present[job]
                if entry in self._starts:
                    self._pool_ends.remove(self._due[entry])
                    insort(self._pool_ends, due)
                self._due[entry] = self._rank[entry] = due
            else:
                entry = present.pop(job)
                self._leave(entry, move, step)
            changed.add(entry // BLOCK)
        for block in sorted(changed):
            self._summarise(block)

    def _closing_rank(self, step: int) -> float:
        """The last handle closed goes first, but after those of a close phase that has begun."""
        since, self._last_closed = self._last_closed, step
        if (
            Window(since, step).nearest(self._trace.steps["kind"], [entry_code(Stage.CLOSE, True)])
            is not None
        ):
            self._close_phases += 1
        return (self._close_phases + 1) * STILL_THERE - len(self._jobs)

    def _leave(self, entry: int, move: int, step: int) -> None:
        self._left[entry] = step
        self._leavers.append(entry)
        self._left_at.append(step)
        self._left_how.append(move)
        if self._uses_hindsight:
            if (self._rank[entry], entry) < self._highest_run:
                self._rank[entry] = math.nextafter(self._highest_run[0], math.inf)
            if move == _RUN:
                self._highest_run = (self._rank[entry], entry)

    @property
    def _uses_hindsight(self) -> bool:
        is_the_browsers_choice = self._queue in (Queue.TASKS, Queue.RENDER) and self._trace.runtime
        return self._queue in TIMED_QUEUES or bool(is_the_browsers_choice)

    def _summarise(self, block: int) -> None:
        entries = slice(block * BLOCK, (block + 1) * BLOCK)
        self._blocks.pop(block, None)
        left = self._left[entries]
        self._last_left[block : block + 1] = [STILL_THERE if STILL_THERE in left else max(left)]
        if block >= len(self._lowest_rank) - 1:  # Ranks only rise, so an old bound stays one.
            self._lowest_rank[block : block + 1] = [min(self._rank[entries])]
        if self._queue is Queue.TIMERS and self._last_left[block] != STILL_THERE:
            self._sort(block)  # One query about timers can open every block, and a key is waiting.

    def _sort(self, block: int) -> _Block:
        entries = range(len(self._jobs))[block * BLOCK : (block + 1) * BLOCK]
        by_rank = array("i", sorted(entries, key=self._rank.__getitem__))
        left = map(self._left.__getitem__, by_rank)
        self._blocks[block] = _Block(by_rank, array("i", accumulate(left, max)))
        return self._blocks[block]

    def length_at(self, step: int) -> int:
        return bisect_right(self._joined, step) - bisect_right(self._left_at, step)

    @property
    def uses_pool(self) -> bool:
        return bool(self._starts)

    def pool_load(self, step: int, time: float) -> tuple[int, int]:
        """How many jobs are on a thread, and how many wait for one."""
        joined = bisect_right(self._pool_joins, step)
        started = min(joined, bisect_right(self._pool_starts, time))
        return started - bisect_right(self._pool_ends, time), joined - started

    def waiting_at(self, step: int) -> Iterator[QueueEntry]:
        """Lazy, so the first few of a million cost little."""
        overtaken: list[int] = []  # They have not left, so their ranks have not been raised yet.
        for entry in self._by_rank(step):
            if (self._rank[entry], entry) > self._highest_run:
                yield from (self._entry(each, step) for each in overtaken)
                overtaken = []
            elif self._left[entry] == STILL_THERE:
                overtaken.append(entry)
                continue
            yield self._entry(entry, step)
        yield from (self._entry(each, step) for each in overtaken)

    def _by_rank(self, step: int) -> Iterator[int]:
        begun = math.ceil(bisect_right(self._joined, step) / BLOCK)
        # A block is opened only when its lowest rank comes up.
        heap: list[tuple[float, int, Iterator[int] | None]] = [
            (self._lowest_rank[block], block * BLOCK, None)
            for block in range(begun)
            if self._last_left[block] > step
        ]
        heapq.heapify(heap)
        while heap:
            _, entry, rest = heapq.heappop(heap)
            if rest is None:
                rest = self._waiting_in(entry // BLOCK, step)
            else:
                yield entry
            if (following := next(rest, None)) is not None:
                heapq.heappush(heap, (self._rank[following], following, rest))

    def _waiting_in(self, block: int, step: int) -> Iterator[int]:
        by_rank, all_left_by = self._blocks.get(block) or self._sort(block)
        for entry in by_rank[bisect_right(all_left_by, step) :]:
            if self._joined[entry] <= step < self._left[entry]:
                yield entry

    def joined_at(self, step: int) -> Iterator[QueueEntry]:
        """Those that the step adds, and that are still there at its end."""
        entries = range(len(self._joined))[_rows_at(self._joined, step)]
        return (self._entry(entry, step) for entry in entries if self._left[entry] > step)

    def count_joined_at(self, step: int) -> int:
        rows = _rows_at(self._joined, step)
        return int(rows.stop - rows.start)

    def left_at(self, step: int, how: Move) -> Iterator[QueueEntry]:
        rows = _rows_at(self._left_at, step)
        leavers = compress(self._leavers[rows], map(how.__eq__, self._left_how[rows]))
        return (self._entry(entry, step) for entry in leavers)

    def count_left_at(self, step: int, how: Move) -> int:
        return self._left_how[_rows_at(self._left_at, step)].count(how)

    def first_run_from(self, step: int) -> int:
        """The step at which the queue next starts a job."""
        try:
            return self._left_at[self._left_how.index(_RUN, bisect_right(self._left_at, step - 1))]
        except ValueError:
            return STILL_THERE

    def _entry(self, entry: int, step: int) -> QueueEntry:
        changes = self._references.get(entry, ())
        is_referenced = next((is_ref for at, is_ref in reversed(changes) if at <= step), True)
        job = Job(self._trace, self._jobs[entry])
        return QueueEntry(
            job,
            self._joined[entry],
            self._left[entry],
            self._due[entry],
            self._starts.get(entry, NONE),
            is_referenced,
        )
