"""The browser's event loop, as Chromium runs it."""

import math
from collections.abc import Callable

from evtui.errors import Ending, Reason
from evtui.launch import Launch
from evtui.model.browser.frames import Frames
from evtui.model.browser.idle import IdlePeriods
from evtui.model.browser.page import PageLoad
from evtui.model.browser.services import SERVICES
from evtui.model.browser.tasks import Task, Tasks
from evtui.model.browser.timers import Timers
from evtui.model.browser.user import User
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import NONE, Move, Priority, Stage, StepKind

_INPUT = int(Priority.INPUT)


class BrowserLoop:
    """All that timing decides is behind seams: tasks, frames, idle periods and three hooks."""

    def __init__(
        self,
        machine: Machine,
        timing: Timing,
        launch: Launch,
        tasks: Tasks,
        frames: Frames,
        idle: IdlePeriods | None = None,
    ) -> None:
        self._machine, self._timing, self._tasks, self._frames = machine, timing, tasks, frames
        machine.services.update(SERVICES)
        self._thread = frames.thread
        self._timers = Timers(machine, tasks)
        self.idle = idle or IdlePeriods(machine, timing, frames)
        self.page = PageLoad(machine, timing, launch, self._thread, tasks, frames)
        self.user = User(machine, timing, launch, tasks, frames)
        self.before_turn: Callable[[], None] = lambda: None
        self.before_task: Callable[[Task], None] = lambda _: None
        self.before_sleep: Callable[[], None] = lambda: None
        machine.handlers[Request.CLEAR] = lambda job, _t, _d, step: self._remove(
            job, Move.CANCEL, step
        )
        machine.handlers[Request.WITHDRAW] = lambda job, _t, _d, step: self._remove(
            job, Move.TRANSFER, step
        )

    def run(self) -> Ending:
        tasks, frames, idle = self._tasks, self._frames, self.idle
        self.page.begin()
        while True:
            self.page.list_if_heard()
            self.user.act_if_due(self.page.loaded_at)
            self.before_turn()
            task = tasks.first()
            if frames.goes_before(task):
                frames.render()
            elif task:
                self._run(task)
            elif idle.can_run(tasks.next_due()):
                idle.run_oldest()
            elif not self._sleep():
                return Ending(Reason.FINISHED, self.page.exit_code)

    def _run(self, task: Task) -> None:
        self.before_task(task)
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
        if task.priority == _INPUT and task.is_listed:  # A scroll or a resize waits for the beat.
            self._frames.hurry()

    def _sleep(self) -> bool:
        """Returns False if nothing will ever happen."""
        self.before_sleep()
        machine = self._machine
        work = min(self._tasks.next_due(), self._frames.ready_at, self.idle.ready_at())
        until = min(work, self.user.next_act(is_quiet=work == math.inf))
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
        for holder in self._tasks, self._frames, self.idle:
            holder.remove(job, how, step)
