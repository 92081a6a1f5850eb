"""The browser's timers: their nesting, their clamp and an interval's rhythm."""

from evtui.model.browser.tasks import Task, Tasks
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request

UNCLAMPED_LEVELS = 6
CLAMPED_DELAY_MS = 4
PRECISE_BELOW_MS = 32


class Timers:
    def __init__(self, machine: Machine, tasks: Tasks) -> None:
        self._machine, self._tasks = machine, tasks
        self.level = 0
        """Of the running task. Its microtasks inherit it."""
        machine.handlers[Request.SET_TIMEOUT] = self._set_timeout
        machine.handlers[Request.SET_INTERVAL] = self._set_interval

    def begin(self, task: Task) -> None:
        """An interval is set again before its callback. It keeps its rhythm, and drops beats."""
        self.level = task.level
        if task.interval is not None:
            machine = self._machine
            again = Task(task.job, level=task.level + 1, interval=task.interval)
            period = _clamped(task.interval, again.level)
            late = (machine.now - task.due) % period if period else 0
            self._start(again, machine.now - late, period, machine.next_step)

    def _set_timeout(self, job: int, time: float, delay: float, step: int) -> None:
        timer = Task(job, level=self.level + 1)
        self._start(timer, time, _clamped(delay, timer.level), step)

    def _set_interval(self, job: int, time: float, delay: float, step: int) -> None:
        timer = Task(job, level=self.level + 1, interval=delay)
        self._start(timer, time, _clamped(delay, timer.level), step)

    def _start(self, timer: Task, time: float, delay: float, step: int) -> None:
        if delay == 0:  # It skips the wait, and so passes timers that are already overdue.
            timer.due = time
            self._tasks.queue(timer, time, step)
        else:
            self._tasks.delay(timer, time, delay, step, is_precise=delay < PRECISE_BELOW_MS)


def _clamped(delay: float, level: int) -> float:
    return max(delay, CLAMPED_DELAY_MS) if level > UNCLAMPED_LEVELS else delay
