"""The browser's event loop, as Chromium runs it."""

import heapq
import math
from collections import OrderedDict
from dataclasses import dataclass
from itertools import count

from evtui.loop.timing import Timing
from evtui.trace.events import Ending, Move, Queue, Reason, Stage, StepKind
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request

UNCLAMPED_LEVELS = 6
CLAMPED_DELAY_MS = 4


@dataclass(slots=True)
class Task:
    job: int
    level: int = 0
    """How many timers deep it is."""
    interval: float | None = None
    due: float = 0.0


class BrowserLoop:
    def __init__(self, machine: Machine, timing: Timing) -> None:
        self._machine = machine
        self._timing = timing
        self._tasks: OrderedDict[int, Task] = OrderedDict()
        self._waiting: dict[int, Task] = {}
        self._by_due: list[tuple[float, int, Task]] = []
        self._arrivals = count()
        self._level = 0
        self._iteration = 0
        machine.handlers[Request.SET_TIMEOUT] = self._set_timeout
        machine.handlers[Request.SET_INTERVAL] = self._set_interval
        machine.handlers[Request.QUEUE_TASK] = lambda job, _t, _d, step: self._queue(
            Task(job), step
        )
        machine.handlers[Request.CLEAR] = self._clear

    def run(self) -> Ending:
        self._script()
        self._checkpoint()
        while self._tasks or self._waiting:
            self._queue_due_timers()
            if self._tasks:
                self._run_oldest_task()
                self._checkpoint()
            else:
                self._sleep()
        return Ending(Reason.FINISHED, 0)

    def _script(self) -> None:
        run_script = self._machine.load_script()
        self._machine.enter(Stage.SCRIPT, True, self._iteration)
        run_script()

    def _checkpoint(self) -> None:
        machine = self._machine
        if machine.microtasks:
            machine.enter(Stage.MICROTASKS, True, self._iteration)
            while not machine.run_microtasks():
                pass  # An error has been reported; the checkpoint goes on.
        if machine.has_rejections:
            machine.call("queueRejectionReport")

    def _run_oldest_task(self) -> None:
        machine = self._machine
        if self._iteration == machine.limits.iterations:
            raise machine.limits.reached("iterations")
        self._iteration += 1
        machine.enter(Stage.TASK, True, self._iteration)
        _, task = self._tasks.popitem(last=False)
        machine.move(Queue.TASKS, task.job, Move.RUN, machine.next_step)
        self._level = task.level  # The task's microtasks inherit it too.
        if task.interval is not None:
            self._repeat(task, task.interval)
        machine.run(task.job)

    def _repeat(self, task: Task, interval: float) -> None:
        """An interval is set again before its callback. It keeps its rhythm, and drops beats."""
        machine = self._machine
        again = Task(task.job, task.level + 1, interval)
        period = _clamped(interval, again.level)
        late = (machine.now - task.due) % period if period else 0
        self._start(again, machine.now - late, period, machine.next_step)

    def _queue_due_timers(self) -> None:
        machine = self._machine
        while (timer := self._next_timer()) and timer.due <= machine.now:
            del self._waiting[timer.job]
            machine.move(Queue.TIMERS, timer.job, Move.TRANSFER, machine.next_step)
            self._queue(timer, machine.next_step)

    def _sleep(self) -> None:
        if timer := self._next_timer():
            machine = self._machine
            machine.step(StepKind.WAIT, math.ceil(timer.due - machine.now))
            machine.now = timer.due + self._timing.WAKE_UP

    def _next_timer(self) -> Task | None:
        while self._by_due:
            timer = self._by_due[0][2]
            if self._waiting.get(timer.job) is timer:
                return timer
            heapq.heappop(self._by_due)
        return None

    def _set_timeout(self, job: int, time: float, delay: float, step: int) -> None:
        timer = Task(job, self._level + 1)
        self._start(timer, time, _clamped(delay, timer.level), step)

    def _set_interval(self, job: int, time: float, delay: float, step: int) -> None:
        timer = Task(job, self._level + 1, interval=delay)
        self._start(timer, time, _clamped(delay, timer.level), step)

    def _start(self, timer: Task, time: float, delay: float, step: int) -> None:
        timer.due = time + delay
        if delay == 0:  # It skips the wait, and so passes timers that are already overdue.
            self._queue(timer, step)
            return
        self._waiting[timer.job] = timer
        heapq.heappush(self._by_due, (timer.due, next(self._arrivals), timer))
        self._machine.move(Queue.TIMERS, timer.job, Move.JOIN, step, timer.due)

    def _queue(self, task: Task, step: int) -> None:
        self._tasks[task.job] = task
        self._machine.move(Queue.TASKS, task.job, Move.JOIN, step)

    def _clear(self, job: int, _time: float, _delay: float, step: int) -> None:
        for queue, holder in (Queue.TIMERS, self._waiting), (Queue.TASKS, self._tasks):
            if holder.pop(job, None):
                self._machine.move(queue, job, Move.CANCEL, step)


def _clamped(delay: float, level: int) -> float:
    return max(delay, CLAMPED_DELAY_MS) if level > UNCLAMPED_LEVELS else delay
