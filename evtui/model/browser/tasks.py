"""The browser's task queues, as one order, and what is waiting to join them."""

import heapq
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Move, Priority, Queue, task_rank

ORDINARY = int(Priority.USER_VISIBLE)
ROOM_BETWEEN_TASKS = 128
"""Gaps in their numbers, for `admit` to put one ahead of another."""


@dataclass(slots=True)
class Task:
    job: int
    action: Callable[[], None] | None = None
    """Work of the loop's own, for which the job is only a name."""
    priority: int = ORDINARY
    is_listed: bool = True
    due: float = 0.0
    queued_at: float = 0.0
    arrival: int = 0
    level: int = 0
    """How many timers deep it is."""
    interval: float | None = None


_Heap = list[tuple[float, int, Task]]


class Tasks:
    """The search for other orders overrides `delay`, `expect…`, `join` and `next_due`."""

    def __init__(self, machine: Machine, timing: Timing) -> None:
        self._machine, self._timing = machine, timing
        self.queued: dict[int, Task] = {}
        self.waiting: dict[int, Task] = {}
        self._by_rank: _Heap = []
        self._delayed: _Heap = []
        self._incoming: _Heap = []
        self._inputs: deque[tuple[int, Task]] = deque()
        self._priorities: dict[int, int] = {}
        self._arrivals = count(ROOM_BETWEEN_TASKS, ROOM_BETWEEN_TASKS)
        machine.handlers |= {
            Request.QUEUE_TASK: self._queue_requested,
            Request.SET_PRIORITY: self._set_priority,
            Request.HOLD_TASK: lambda job, _t, _d, step: self.wait(Task(job), math.inf, step),
            Request.AWAIT_RESPONSE: lambda job, time, trips, step: self.expect(
                Task(job), time, time + trips * timing.LATENCY, step
            ),
            Request.AWAIT_BODY: self._await_body,
            Request.AWAIT_KEY_UP: lambda job, time, _d, step: self.expect_release(
                job, time, timing.KEY_HELD, step
            ),
        }

    # Ways in.

    def queue(self, task: Task, time: float, step: int) -> None:
        if self._incoming or self._inputs:
            self._admit_incoming(time, step)
        self.join(task, time, step)

    def delay(self, task: Task, time: float, delay: float, step: int, is_precise: bool) -> None:
        """It joins between tasks, and so behind all that the running one queues."""
        due = time + delay
        latest = due if is_precise else due + self._timing.LEEWAY
        heapq.heappush(self._delayed, (latest, next(self._arrivals), task))
        self.wait(task, due, step)

    def expect(self, task: Task, time: float, due: float, step: int) -> None:
        """Asked for at the time, it comes from another thread, and joins even during a task."""
        heapq.heappush(self._incoming, (due, next(self._arrivals), task))
        self.wait(task, due, step)

    def expect_release(self, job: int, time: float, held: float, step: int) -> None:
        """The end of a press that usually lasts so long."""
        self.expect(Task(job, priority=Priority.INPUT), time, time + held, step)

    def expect_after_step(self, task: Task, step: int) -> None:
        self._inputs.append((step, task))

    def admit(self, task: Task, time: float, step: int, before: Task | None = None) -> None:
        """Its wait is over. It joins at the back, or ahead of a task."""
        del self.waiting[task.job]
        self._machine.move(Queue.TIMERS, task.job, Move.TRANSFER, step)
        if before is None:
            self.join(task, time, step)
            return
        gap = range(before.arrival - ROOM_BETWEEN_TASKS + 1, before.arrival)
        task.arrival = min(set(gap) - {each.arrival for each in self.queued.values()})
        task.queued_at, self.queued[task.job] = before.queued_at, task
        self._place(task, step)

    def show(self, task: Task, step: int) -> None:
        task.is_listed = True
        rank = task_rank(task.priority, task.arrival)
        self._machine.move(Queue.TASKS, task.job, Move.JOIN, step, rank)

    # Ways out.

    def first(self) -> Task | None:
        """The next to run, once all that are due have joined."""
        now, step = self._machine.now, self._machine.next_step
        if self._incoming or self._inputs:
            self._admit_incoming(now, step)
        if self._delayed:
            self._admit_due(self._delayed, now, step)
        by_rank = self._by_rank
        while by_rank:
            _, priority, task = by_rank[0]
            if priority == task.priority and self.queued.get(task.job) is task:
                return task
            heapq.heappop(by_rank)
        return None

    def take(self, first: Task) -> None:
        heapq.heappop(self._by_rank)
        del self.queued[first.job]
        if first.is_listed:
            self._machine.move(Queue.TASKS, first.job, Move.RUN, self._machine.next_step)

    def remove(self, job: int, how: Move, step: int) -> None:
        for queue, holder in (Queue.TIMERS, self.waiting), (Queue.TASKS, self.queued):
            if holder.pop(job, None):
                self._machine.move(queue, job, how, step)

    def next_due(self) -> float:
        firsts = self._first_of(self._delayed), self._first_of(self._incoming)
        return min((task.due for task in firsts if task), default=math.inf)

    @property
    def has_inputs(self) -> bool:
        return bool(self._inputs)

    def _queue_requested(self, job: int, time: float, delay: float, step: int) -> None:
        task = Task(job, priority=self._priorities.pop(job, ORDINARY))
        if self.waiting.pop(job, None):
            self._machine.move(Queue.TIMERS, job, Move.TRANSFER, step)
        if delay:
            self.delay(task, time, delay, step, is_precise=False)
        else:
            self.queue(task, time, step)

    def _await_body(self, job: int, time: float, response_time: float, step: int) -> None:
        """A body follows its response closely. Once it is there, reading it still takes a task."""
        if time < (due := response_time + self._timing.BODY_LATENCY):
            self.expect(Task(job), time, due, step)
        else:
            self.queue(Task(job), time, step)

    def _set_priority(self, job: int, time: float, priority: float, step: int) -> None:
        self._admit_incoming(time, step)
        if task := self.queued.get(job):
            self._machine.move(Queue.TASKS, job, Move.TRANSFER, step)
            task.priority = int(priority)
            self._place(task, step)
        elif task := self.waiting.get(job):
            task.priority = int(priority)
        else:
            self._priorities[job] = int(priority)

    def wait(self, task: Task, due: float, step: int) -> None:
        task.due = due
        self.waiting[task.job] = task
        self._machine.move(Queue.TIMERS, task.job, Move.JOIN, step, due)

    def join(self, task: Task, time: float, step: int) -> None:
        task.queued_at, task.arrival = time, next(self._arrivals)
        self.queued[task.job] = task
        self._place(task, step)

    def _place(self, task: Task, step: int) -> None:
        heapq.heappush(self._by_rank, (task_rank(task.priority, task.arrival), task.priority, task))
        if task.is_listed:
            self.show(task, step)

    def _admit_incoming(self, time: float, step: int) -> None:
        while self._inputs and self._inputs[0][0] < step:
            after, task = self._inputs.popleft()
            self.join(task, time, after + 1)
        self._admit_due(self._incoming, time, step)

    def _admit_due(self, heap: _Heap, time: float, step: int) -> None:
        while (task := self._first_of(heap)) and task.due <= time:
            self.admit(task, task.due if heap is self._incoming else time, step)

    def _first_of(self, heap: _Heap) -> Task | None:
        while heap:
            task = heap[0][2]
            if self.waiting.get(task.job) is task:
                return task
            heapq.heappop(heap)
        return None
