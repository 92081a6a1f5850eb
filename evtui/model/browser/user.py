"""The user: inputs made at a step of the debugger, and the clicks of `--click`."""

import math
from collections import deque
from typing import NoReturn

from evtui.errors import misuse
from evtui.launch import Launch
from evtui.model.browser.keyboard import KEYS
from evtui.model.browser.tasks import Task, Tasks
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import Priority


class User:
    def __init__(self, machine: Machine, timing: Timing, launch: Launch, tasks: Tasks) -> None:
        self._machine, self._timing, self._tasks = machine, timing, tasks
        self._clicks = deque(launch.clicks)
        self._last_click = 0.0
        self._click_at = math.inf
        self.times_presses = False
        """Whether a `--click` ends in a task of its own, as the search for other orders needs."""
        machine.services["doubtPointer"] = lambda: None  # Only a search claims to be sure.
        machine.services["missedClick"] = _missed_click
        # Now, since no job can be made while a callback is running.
        for step, action, node, text, label in launch.inputs:
            detail = KEYS[text] if action == "key" else text
            tasks.expect_after_step(self._task(label, action, node, detail), step)

    def click_if_due(self, loaded_at: float) -> None:
        """A page with an interval or an animation never goes quiet, so the wait has an end."""
        if not self._clicks:
            return
        machine = self._machine
        latest = max(loaded_at, self._last_click) + self._timing.LONGEST_WAIT_FOR_QUIET
        self._click_at = min(self._click_at, latest)
        if self._click_at <= machine.now:
            self._last_click, self._click_at = machine.now, math.inf
            selector = self._clicks.popleft()
            task = self._task(f"click {selector}", "click", selector, self.times_presses)
            self._tasks.queue(task, machine.now, machine.next_step)

    def next_click(self, is_quiet: bool) -> float:
        if self._clicks and is_quiet:
            self._click_at = min(self._click_at, self._machine.now + self._timing.BEFORE_CLICK)
        return self._click_at

    def _task(self, label: str, action: str, target: int | str, detail: object) -> Task:
        job = self._machine.call("inputTask", label, action, target, detail)
        return Task(job, priority=Priority.INPUT)


def _missed_click(selector: str, why: str) -> NoReturn:
    raise misuse(f"--click {selector!r}: {why}")
