"""The user: inputs made at a step of the debugger, and the clicks of `--click`."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, NoReturn

from evtui.errors import misuse
from evtui.launch import Input, Launch
from evtui.model.browser.frames import FrameEvent, Frames
from evtui.model.browser.gestures import positions_in, sizes_in
from evtui.model.browser.keyboard import KEYS, key_name
from evtui.model.browser.tasks import Task, Tasks
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import Priority
from evtui.trace.page import DOCUMENT


class Act(NamedTuple):
    """One part of an input, such as a key going down. It comes on time, whatever the page does."""

    time: float
    label: str = ""
    action: str = ""
    """None is needed to end a wait."""
    node: int | str = DOCUMENT
    detail: object = None


class User:
    def __init__(
        self, machine: Machine, timing: Timing, launch: Launch, tasks: Tasks, frames: Frames
    ) -> None:
        self._machine, self._timing, self._tasks, self._frames = machine, timing, tasks, frames
        self._clicks = deque(launch.clicks)
        self._last_click = 0.0
        self._click_at = math.inf
        self._unbegun: deque[tuple[int, list[Act]]] = deque()
        """The later acts of each input, with the step from which they count."""
        self._coming: list[Act] = []
        self._held_resize: tuple[Act, int] | None = None
        self.times_presses = False
        """Whether a `--click` ends in a task of its own, as the search for other orders needs."""
        machine.services["doubtPointer"] = lambda: None  # Only a search claims to be sure.
        machine.services["missedClick"] = _missed_click
        for sent in launch.inputs:
            first, *later = self._acts(sent)
            # Now, since no job can be made while a callback is running.
            if first.action:
                tasks.expect_after_step(self._task(first), sent.step)
            self._unbegun.append((sent.step + bool(first.action), later))

    def act_if_due(self, loaded_at: float) -> None:
        machine = self._machine
        while self._unbegun and self._unbegun[0][0] <= machine.next_step:
            acts = self._coming + self._unbegun.popleft()[1]
            self._coming = sorted(acts, key=lambda act: act.time)
        while self._coming and self._coming[0].time <= machine.now:
            act = self._coming.pop(0)
            if act.action == "resize":
                self._resize(act, self._job(act))
            elif act.action:
                self._tasks.queue(self._task(act), machine.now, machine.next_step)
        if self._held_resize and self._frames.resized_at <= machine.now:
            act, job = self._held_resize
            self._resize(act._replace(time=machine.now), job)
        if self._clicks:
            self._click_if_due(loaded_at)

    def next_act(self, is_quiet: bool) -> float:
        if self._coming:
            return min(self._coming[0].time, self._click_at)
        if self._clicks and is_quiet:
            self._click_at = min(self._click_at, self._machine.now + self._timing.BEFORE_CLICK)
        return self._click_at

    def _click_if_due(self, loaded_at: float) -> None:
        """A page with an interval or an animation never goes quiet, so the wait has an end."""
        machine = self._machine
        latest = max(loaded_at, self._last_click) + self._timing.LONGEST_WAIT_FOR_QUIET
        self._click_at = min(self._click_at, latest)
        if self._click_at <= machine.now:
            self._last_click, self._click_at = machine.now, math.inf
            selector = self._clicks.popleft()
            click = Act(machine.now, f"click {selector}", "click", selector, self.times_presses)
            self._tasks.queue(self._task(click), machine.now, machine.next_step)

    def _acts(self, sent: Input) -> Iterator[Act]:
        start, gap, node = sent.time, sent.gap, sent.node
        match sent.action:
            case "wait":
                yield from (Act(start), Act(start + gap))
            case "type":
                held = min(self._timing.KEY_HELD, gap / 2)
                for index, key in enumerate(sent.text):
                    down, name = start + index * gap, key_name(key)
                    # After the first, keys go to whatever has the focus.
                    yield Act(down, f"press {name}", "down", DOCUMENT if index else node, KEYS[key])
                    yield Act(down + held, f"release {name}", "up", DOCUMENT, KEYS[key])
            case "scroll":
                for index, position in enumerate(positions_in(sent.text)):
                    yield Act(
                        start + index * gap, f"scroll to {position}", "scroll", node, position
                    )
            case "resize":
                for index, size in enumerate(sizes_in(sent.text)):
                    label = "resize to {}×{}".format(*size)
                    yield Act(start + index * gap, label, "resize", node, size)
            case action:
                detail = KEYS[sent.text] if action == "key" else sent.text
                yield Act(start, sent.label, action, node, detail)

    def _job(self, act: Act) -> int:
        job: int = self._machine.call("inputTask", act.label, act.action, act.node, act.detail)
        return job

    def _task(self, act: Act) -> Task:
        job = self._job(act)
        # The page sees no task for a scroll or a resize. Their job runs in the next frame.
        action = {
            "scroll": partial(self._frames.add_event, FrameEvent.SCROLL, act.node, job),
            "resize": partial(self._resize, act, job),
        }.get(act.action)
        return Task(job, action, Priority.INPUT, is_listed=action is None)

    def _resize(self, act: Act, job: int) -> None:
        """Chromium sends a page no other size until it has drawn the last, and then the newest."""
        self._held_resize = (act, job) if act.time < self._frames.resized_at else None
        if not self._held_resize and self._machine.call("setWindowSize", act.detail):
            self._frames.add_event(FrameEvent.RESIZE, act.node, job)


def _missed_click(selector: str, why: str) -> NoReturn:
    raise misuse(f"--click {selector!r}: {why}")
