"""The browser's event loop, as Chromium runs it."""

import math

from evtui.launch import Launch
from evtui.loop.browser_frames import Frames
from evtui.loop.browser_idle import IdlePeriods
from evtui.loop.browser_page import PageLoad
from evtui.loop.browser_services import SERVICES
from evtui.loop.browser_tasks import Task, Tasks
from evtui.loop.browser_thread import MainThread
from evtui.loop.browser_timers import Timers
from evtui.loop.browser_user import User
from evtui.loop.timing import Timing
from evtui.trace.events import NONE, Ending, Move, Priority, Reason, Stage, StepKind
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request

_INPUT = int(Priority.INPUT)


class BrowserLoop:
    def __init__(self, machine: Machine, timing: Timing, launch: Launch) -> None:
        self._machine, self._timing = machine, timing
        machine.services.update(SERVICES)
        self._thread = MainThread(machine)
        self._tasks = self._make_tasks()
        self._timers = Timers(machine, self._tasks)
        self._frames = self._make_frames()
        self._idle = IdlePeriods(machine, timing, self._thread, self._frames)
        self._page = PageLoad(machine, timing, launch, self._thread, self._tasks, self._frames)
        self._user = User(machine, timing, launch, self._tasks)
        machine.handlers[Request.CLEAR] = lambda job, _t, _d, step: self._remove(
            job, Move.CANCEL, step
        )
        machine.handlers[Request.WITHDRAW] = lambda job, _t, _d, step: self._remove(
            job, Move.TRANSFER, step
        )

    def _make_tasks(self) -> Tasks:
        return Tasks(self._machine, self._timing)

    def _make_frames(self) -> Frames:
        return Frames(self._machine, self._timing, self._thread)

    def _next_task(self) -> Task | None:
        return self._tasks.first()

    def run(self) -> Ending:
        tasks, frames, idle = self._tasks, self._frames, self._idle
        self._page.begin()
        while True:
            self._page.list_if_heard()
            self._user.click_if_due(self._page.loaded_at)
            task = self._next_task()
            if frames.goes_before(task):
                frames.render()
            elif task:
                self._run(task)
            elif idle.can_run(tasks.next_due()):
                idle.run_oldest()
            elif not self._sleep():
                return Ending(Reason.FINISHED, self._page.exit_code)

    def _run(self, task: Task) -> None:
        if task.is_listed:
            self._thread.begin_turn(Stage.TASK)
        self._tasks.take(task)
        self._timers.begin(task)
        if task.action:
            task.action()
        else:
            self._machine.run(task.job)
            self._thread.finish_task()
        self._timers.level = 0
        if task.priority == _INPUT:
            self._frames.hurry()

    def _sleep(self) -> bool:
        """Returns False if nothing will ever happen."""
        machine = self._machine
        work = min(self._tasks.next_due(), self._frames.ready_at, self._idle.ready_at())
        until = min(work, self._user.next_click(is_quiet=work == math.inf))
        if until == math.inf and not self._tasks.has_inputs:
            return False
        machine.step(
            StepKind.WAIT,
            NONE if until == math.inf else min(math.ceil(until - machine.now), 2**31 - 1),
        )
        if self._tasks.first() is None and until < math.inf:  # Unless the user has woken it.
            machine.now = until + self._timing.WAKE_UP
        return True

    def _remove(self, job: int, how: Move, step: int) -> None:
        for holder in self._tasks, self._frames, self._idle:
            holder.remove(job, how, step)
