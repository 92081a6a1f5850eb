"""Rendering: when a frame comes, its callbacks, and the paint that ends it."""

import math

from evtui.loop.browser_tasks import ORDINARY, Task
from evtui.loop.browser_thread import MainThread
from evtui.loop.timing import Timing
from evtui.trace.events import FRAME_MS, Move, Priority, Queue, Stage
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request


class Frames:
    def __init__(self, machine: Machine, timing: Timing, thread: MainThread) -> None:
        self._machine, self._timing, self._thread = machine, timing, thread
        self._callbacks: dict[int, None] = {}
        self._running: dict[int, None] = {}
        self._paint: int | None = None
        self._due = math.inf
        self._rendering_due: float | None = None
        self._beat: float | None = None
        """A moment at which the display refreshed. None until the page's first frame."""
        self._is_hurried = False
        self.not_before = math.inf
        """The end of the last frame, or when the first can come."""
        self.last_began = 0.0
        machine.handlers[Request.REQUEST_FRAME] = self._request_callback
        machine.handlers[Request.REQUEST_PAINT] = self._request_paint

    @property
    def ready_at(self) -> float:
        return self.not_before if self._is_hurried else max(self._due, self.not_before)

    @property
    def leaves_time_to_idle(self) -> bool:
        """A frame that is on its way goes first, unless it is the next of an animation."""
        if self._due == math.inf:
            return self.not_before <= self._machine.now
        return self._beat is not None and self._due - self.last_began <= FRAME_MS + 1e-3

    def allow(self) -> None:
        """The page has a body, and the parser has let go of the thread."""
        if self.not_before == math.inf:
            now, timing = self._machine.now, self._timing
            self.not_before = now + timing.FIRST_FRAME * (now < timing.FRAME_STARVED)
            if self._due == math.inf:  # The first frame has nothing to show, so it has no steps.
                self._beat = self.last_began = self.not_before

    def hurry(self) -> None:
        """The answer to an input is drawn before any other task runs."""
        self._is_hurried = self._due < math.inf

    def goes_before(self, task: Task | None) -> bool:
        if self._due == math.inf or (ready_at := self.ready_at) > self._machine.now:
            return False
        if task is None:
            return True
        if self._is_hurried or self._machine.now - self.last_began >= self._timing.FRAME_STARVED:
            return task.priority > Priority.INPUT
        return (ORDINARY, ready_at) < (task.priority, task.queued_at)

    def render(self) -> None:
        machine = self._machine
        self._thread.begin_turn(Stage.RENDER)
        now = self.last_began = machine.now
        if self._beat is None or now < self._due:
            self._beat = now
        beat = self._beat = self._timing.last_beat(now, self._beat)
        self._rendering_due, self._due, self._is_hurried = self._due, math.inf, False
        self._running, self._callbacks = self._callbacks, {}
        for job in list(self._running):
            if job in self._running:
                del self._running[job]
                self._run(job, beat)
        self._rendering_due = None
        if (paint := self._paint) is not None:
            self._paint = None
            self._run(paint, beat)
        self.not_before = machine.now

    def remove(self, job: int, how: Move, step: int) -> None:
        for holder in self._callbacks, self._running:
            if job in holder:
                del holder[job]
                self._machine.move(Queue.RENDER, job, how, step)
        if not self._callbacks and self._paint is None:
            self._due, self._is_hurried = math.inf, False

    def _run(self, job: int, beat: float) -> None:
        machine = self._machine
        machine.move(Queue.RENDER, job, Move.RUN, machine.next_step)
        machine.run_at(job, beat)
        self._thread.checkpoint()

    def _schedule(self, time: float) -> float:
        if self._due == math.inf:
            if self._beat is None:
                self._due = time + self._timing.FIRST_FRAME
            else:
                self._due, self._beat = self._timing.next_frame(time, self._beat)
        return self._due

    def _request_callback(self, job: int, time: float, _delay: float, step: int) -> None:
        self._callbacks[job] = None
        self._machine.move(Queue.RENDER, job, Move.JOIN, step, self._schedule(time))

    def _request_paint(self, job: int, time: float, _delay: float, step: int) -> None:
        """It is ranked just behind the callbacks of its frame."""
        self._paint = job
        due = self._schedule(time) if self._rendering_due is None else self._rendering_due
        self._machine.move(Queue.RENDER, job, Move.JOIN, step, math.nextafter(due, math.inf))
