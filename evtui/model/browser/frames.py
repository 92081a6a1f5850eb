"""Rendering: when a frame comes, its events and callbacks, and the paint that ends it."""

import math
from enum import IntEnum

from evtui.model.browser.tasks import ORDINARY, Task
from evtui.model.browser.thread import MainThread
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import FRAME_MS, Move, Priority, Queue, Stage


class FrameEvent(IntEnum):
    """In the order in which a frame fires them, before its callbacks."""

    RESIZE = -2
    SCROLL = -1


class Frames:
    """The search for other orders overrides `schedule` and `render`, and moves `due`."""

    def __init__(self, machine: Machine, timing: Timing) -> None:
        self._machine, self._timing, self.thread = machine, timing, MainThread(machine)
        self.callbacks: dict[int, None] = {}
        self._running: dict[int, None] = {}
        self._events: dict[tuple[FrameEvent, int | str], int] = {}
        """The job for each kind and target."""
        self._first_due = math.inf
        """Before the search moved it. The queue is ranked by this."""
        self._paint: int | None = None
        self.due = math.inf
        self.rendering_due: float | None = None
        self.beat: float | None = None
        """A moment at which the display refreshed. None until the page's first frame."""
        self.is_hurried = False
        self.not_before = math.inf
        """The end of the last frame, or when the first can come."""
        self.last_began = 0.0
        self.resized_at = -math.inf
        """The end of the frame that draws the window's newest size. Infinite until that is over."""
        machine.handlers[Request.REQUEST_FRAME] = self._request_callback
        machine.handlers[Request.REQUEST_PAINT] = self._request_paint

    @property
    def ready_at(self) -> float:
        return self.not_before if self.is_hurried else max(self.due, self.not_before)

    @property
    def runs_code(self) -> bool:
        """Whether the next frame does more than paint."""
        return bool(self.callbacks or self._events)

    def leaves_time_to_idle(self, asked_at: float) -> bool:
        """The time between two frames of an animation is for what was waiting when it began."""
        if self.due == math.inf:
            return self.not_before <= self._machine.now
        if asked_at > self.not_before or self._machine.now < self.not_before:
            return False
        return self.beat is not None and self.due - self.last_began <= FRAME_MS + 1e-3

    def allow(self) -> None:
        """The page has a body, and the parser has let go of the thread."""
        if self.not_before == math.inf:
            now, timing = self._machine.now, self._timing
            self.not_before = now + timing.FIRST_FRAME if now < timing.FRAME_STARVED else now
            if self.due == math.inf:  # The first frame has nothing to show, so it has no steps.
                self.beat = self.last_began = self.not_before

    def hurry(self) -> None:
        """The answer to an input is drawn before any other task runs."""
        self.is_hurried = self.due < math.inf

    def goes_before(self, task: Task | None) -> bool:
        if self.due == math.inf or (ready_at := self.ready_at) > self._machine.now:
            return False
        if task is None:
            return True
        if self.is_hurried or self._machine.now - self.last_began >= self._timing.FRAME_STARVED:
            return task.priority > Priority.INPUT
        return (ORDINARY, ready_at) < (task.priority, task.queued_at)

    def render(self) -> None:
        machine = self._machine
        self.thread.begin_turn(Stage.RENDER)
        now = self.last_began = machine.now
        if self.beat is None or now < self.due:
            self.beat = now
        beat = self.beat = self._timing.last_beat(now, self.beat)
        self.rendering_due = self.due
        # The frame is still open during its events, so a callback that they ask for is in time.
        for _, job in sorted(self._events.items(), key=lambda each: each[0][0]):
            self._run(job, beat)
        self._events, self.due, self.is_hurried = {}, math.inf, False
        self._running, self.callbacks = self.callbacks, {}
        for job in list(self._running):
            if job in self._running:
                del self._running[job]
                self._run(job, beat)
        self.rendering_due = None
        if (paint := self._paint) is not None:
            self._paint = None
            self._run(paint, beat)
        self.not_before = machine.now
        self.resized_at = min(self.resized_at, machine.now)

    def add_event(self, event: FrameEvent, target: int | str, job: int) -> None:
        """A frame fires one of a kind at a target, so the newest takes the place of another."""
        machine, step = self._machine, self._machine.next_step
        if (older := self._events.pop((event, target), None)) is not None:
            machine.move(Queue.RENDER, older, Move.TRANSFER, step)
        self.schedule(machine.now)
        self._events[event, target] = job
        if event is FrameEvent.RESIZE:
            self.resized_at = math.inf
        rank = self._first_due + event * math.ulp(self._first_due)
        machine.move(Queue.RENDER, job, Move.JOIN, step, rank)

    def remove(self, job: int, how: Move, step: int) -> None:
        for holder in self.callbacks, self._running:
            if job in holder:
                del holder[job]
                self._machine.move(Queue.RENDER, job, how, step)
        if not self.runs_code and self._paint is None:
            self.due, self.is_hurried = math.inf, False

    def _run(self, job: int, beat: float) -> None:
        machine = self._machine
        machine.move(Queue.RENDER, job, Move.RUN, machine.next_step)
        machine.run_at(job, beat)
        self.thread.finish_task()

    def schedule(self, time: float) -> float:
        if self.due == math.inf:
            if self.beat is None:
                self.due = time + self._timing.FIRST_FRAME
            else:
                self.due, self.beat = self._timing.next_frame(time, self.beat)
            self._first_due = self.due
        return self.due

    def _request_callback(self, job: int, time: float, _delay: float, step: int) -> None:
        self.callbacks[job] = None
        self._machine.move(Queue.RENDER, job, Move.JOIN, step, self.schedule(time))

    def _request_paint(self, job: int, time: float, _delay: float, step: int) -> None:
        """It is ranked just behind the callbacks of its frame."""
        self._paint = job
        due = self.schedule(time) if self.rendering_due is None else self.rendering_due
        self._machine.move(Queue.RENDER, job, Move.JOIN, step, math.nextafter(due, math.inf))
