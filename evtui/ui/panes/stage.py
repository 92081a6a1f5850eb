"""A phase or a drain, with the queue that it serves."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from evtui.analysis.flows import flows_of
from evtui.analysis.next_frame import time_until_frame
from evtui.debugger.breakpoints import When
from evtui.text import duration, one_row
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, Move, Queue, Stage, StepKind, priority_of
from evtui.trace.queues import QueueEntry
from evtui.trace.replay import Moment
from evtui.ui.actions import STAGE_KEYS, toggle_stage
from evtui.ui.flow_labels import with_flow
from evtui.ui.palette import QUEUE_ROLES, STAGE_ROLES
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.rows import Jump, Queued, Row, Span, dimmed, fit, linked, width_of
from evtui.ui.widgets.canvas import View
from evtui.wording.browser_steps import PRIORITY_NAMES, lateness
from evtui.wording.jobs import glyph_of
from evtui.wording.phases import wait_length
from evtui.wording.stages import stage_title

WIDE = 40
BREAKPOINT_MARKS = {When.ALWAYS: "●", When.WITH_WORK: "◐"}

_QUEUES = {
    Stage.TIMERS: Queue.TIMERS,
    Stage.PENDING: Queue.PENDING,
    Stage.POLL: Queue.POLL,
    Stage.CHECK: Queue.IMMEDIATES,
    Stage.CLOSE: Queue.CLOSE,
    Stage.TASK: Queue.TASKS,
    Stage.RENDER: Queue.RENDER,
    Stage.IDLE: Queue.IDLE,
    Stage.TICKS: Queue.TICKS,
    Stage.MICROTASKS: Queue.MICROTASKS,
    None: Queue.TIMERS,
}
_HINTS = {
    Stage.TIMERS: "timeouts, intervals",
    Stage.PENDING: "deferred I/O callbacks",
    Stage.IDLE_PREPARE: "Node's own work",
    Stage.POLL: "I/O, and waiting",
    Stage.CHECK: "setImmediate",
    Stage.CLOSE: "'close' events",
    Stage.TASK: "timers, events, messages",
    Stage.RENDER: "frame callbacks, paint",
    Stage.IDLE: "requestIdleCallback",
    Stage.TICKS: "process.nextTick",
    Stage.MICROTASKS: "then, catch and await",
    None: "timers and requests",
}


class Tag(NamedTuple):
    """What stands at the right of an entry."""

    text: str = ""
    is_ready: bool = False
    is_late: bool = False


def _queue_of(running: Job, moment: Moment) -> Queue | None:
    """A listener runs in a task, unless its event is one that a frame fires."""
    is_in_frame = running.queue is Queue.TASKS and moment.phase.stage is Stage.RENDER
    return Queue.RENDER if is_in_frame else running.queue


class StagePane(Pane):
    """With no stage, it shows what waits to join the browser's task queue."""

    def __init__(self, view: View, stage: Stage | None) -> None:
        super().__init__(view, stage.slug if stage else "web-apis")
        self.stage = stage
        self.queue = _QUEUES.get(stage)
        self._role = STAGE_ROLES[stage] if stage else QUEUE_ROLES[Queue.TIMERS]

    def rows_needed(self) -> int:
        """For the most that it ever holds."""
        queue = self.view.session.cursor.replay.queue
        fakes = queue(Queue.FAKE_TIMERS).peak if self.queue is Queue.TIMERS else 0
        return queue(self.queue).peak + fakes if self.queue else 0

    def heading(self) -> Heading:
        moment, stage, role = self.view.moment, self.stage, self._role
        is_waiting = moment.kind is StepKind.WAIT and stage in (Stage.POLL, None)
        is_lit = is_waiting or (stage is moment.stage and not moment.is_between_stages)
        is_active = is_lit or (stage is moment.phase.stage and not moment.is_between_stages)
        name = (
            f"[{STAGE_KEYS[stage]}] {stage_title(moment.trace.host, stage)}"
            if stage
            else "Web APIs"
        )
        length = moment.length(self.queue) if self.queue else 0
        text = f" {'▶ ' if is_active else ''}{name}{f' · {length:,}' if length else ''} "
        title: list[Span] = [(text, f"{role} lit" if is_lit else role)]
        if stage and (when := self.view.session.cursor.breakpoints.stages.get(stage)):
            title.append((f"{' ' if is_lit else ''}{BREAKPOINT_MARKS[when]} ", "alarm"))
        note = (
            ((f" waits {wait_length(moment)} ", role),)
            if is_waiting and moment.detail != NONE
            else ()
        )
        return Heading(tuple(title), note, role if is_active else "")

    def content(self, width: int) -> Iterator[Row]:
        is_empty = True
        for row in self.entries(width):
            is_empty = False
            yield row
        if is_empty:
            yield fit([(f" for {_HINTS[self.stage]}", "dim aside")], width)

    def entries(self, width: int) -> Iterator[Row]:
        moment, queue = self.view.moment, self.queue
        if queue is None:
            return
        if (running := moment.running) and _queue_of(running, moment) is queue:
            yield self.row("▶", running, Tag("running" if width >= WIDE else ""), "strong", width)
        yield from self._rows_of(queue, width)
        if queue is Queue.TIMERS:
            yield from self._rows_of(Queue.FAKE_TIMERS, width)

    def _rows_of(self, queue: Queue, width: int) -> Iterator[Row]:
        moment = self.view.moment
        for entry in moment.waiting(queue):
            tag = Tag("fake") if queue is Queue.FAKE_TIMERS else self.tag(entry)
            mark, roles = ("+", "fresh") if entry.joined == moment.step else (" ", "")
            yield self.row(mark, entry.job, tag, roles, width)
        for entry in moment.replay.queue(queue).left_at(moment.step, Move.CANCEL):
            yield self.row("✕", entry.job, Tag("cleared"), "dim", width)

    def tag(self, entry: QueueEntry) -> Tag:
        tag = self._timing_tag(entry)
        return tag if entry.is_referenced else Tag(f"unref {tag.text}".strip())

    def _timing_tag(self, entry: QueueEntry) -> Tag:
        moment = self.view.moment
        if entry.due == math.inf:
            return Tag("in flight" if moment.trace.runtime else "in port")
        if self.queue is Queue.TASKS:
            return Tag(PRIORITY_NAMES.get(priority_of(entry.due), ""))
        if self.queue is Queue.RENDER:
            return self._frame_tag(entry)
        if self.queue is Queue.TIMERS:
            wait = moment.time_until(entry)
            return Tag(f"in {duration(wait)}") if wait > 0 else Tag("due", is_ready=True)
        is_put_off = self.queue is Queue.IMMEDIATES and moment.waits_a_turn(entry)
        return Tag("next turn" if is_put_off else "")

    def _frame_tag(self, entry: QueueEntry) -> Tag:
        moment = self.view.moment
        wait, late = time_until_frame(moment, entry), lateness(moment, entry)
        if wait is not None and wait > 0:
            return Tag(f"{'late, ' if late else ''}in {duration(wait)}", is_late=bool(late))
        if late:
            return Tag(f"late {duration(late)}", is_late=True)
        return Tag("next frame") if wait is None else Tag("due", is_ready=True)

    def row(self, mark: str, job: Job, tag: Tag, roles: str, width: int) -> Row:
        glyph = glyph_of(job)
        head = ((f"{mark}{glyph} ", f"{self._role} {roles}"),)
        where = one_row(job.trace.place(job.site, width // 3)) if job.site else ""
        place = ((f" {where}", f"dim {roles}"),)
        tag_role = (
            "alarm strong" if tag.is_late else f"{self._role} strong" if tag.is_ready else "dim"
        )
        right = ((f" {tag.text} " if tag.text else "", f"{tag_role} {roles}"),)
        label_roles = f"{roles}{' aside' if job.is_hidden else ''}{' gone' if mark == '✕' else ''}"
        room = width - width_of((*head, *place, *right))
        moment, followed = self.view.moment, self.view.session.cursor.followed
        flows = flows_of(moment.replay, moment.step)
        flow = flows.of_job(job.id) if mark != "▶" else flows.of_step(moment.step)
        label = with_flow(job, flow, label_roles, room)
        row = fit((*head, *label, *place), width, right, (" ", roles))
        return linked(dimmed(row) if followed and not followed.has(flow) else row, Queued(job))

    def action_choose(self) -> None:
        self._go_to("left")

    def action_go_back(self) -> None:
        self._go_to("scheduled")

    def _go_to(self, end: str) -> None:
        if not isinstance(self.target, Queued):
            return
        history, moment, job = self.view.session.history(), self.view.moment, self.target.job

        def find() -> Jump | str:
            wait = history.wait_of(job, moment.step - (job == moment.running))
            if end == "scheduled":
                cause = history.cause_of(job, wait, moment.step)
                step = cause.step if cause else wait.scheduled if wait else None
            else:
                run = history.run_after(wait) if wait else history.run_at(moment.step)
                step = run.start if run else wait.left if wait else None
            return "It has not run by the end of what is recorded." if step is None else Jump(step)

        self.post_message(self.Sought(find, moment.replay, moment.trace.dropped))

    async def click_elsewhere(self) -> None:
        if self.stage:
            await self.app.run_action(toggle_stage(self.stage))
