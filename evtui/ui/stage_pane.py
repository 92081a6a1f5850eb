"""A phase or a drain, with the queue that it serves."""

import math
from collections.abc import Iterator

from evtui.debugger.breakpoints import When
from evtui.debugger.browser_sentences import PRIORITY_NAMES, lateness
from evtui.debugger.phase_sentences import wait_length
from evtui.hosts import stage_title
from evtui.text import duration, one_row
from evtui.trace.events import NONE, JobKind, Move, Queue, Stage, StepKind, priority_of
from evtui.trace.jobs import Job
from evtui.trace.queues import Stay
from evtui.ui.actions import STAGE_KEYS
from evtui.ui.canvas import View
from evtui.ui.palette import QUEUE_ROLES, STAGE_ROLES
from evtui.ui.pane import Heading, Pane
from evtui.ui.rows import Jump, Queued, Row, Span, cut, fit, linked, width_of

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
_GLYPHS = {
    JobKind.TIMEOUT: "◷",
    JobKind.INTERVAL: "↻",
    JobKind.IMMEDIATE: "»",
    JobKind.TICK: "▪",
    **dict.fromkeys([JobKind.IO, JobKind.DEFERRED_IO, JobKind.CLOSE], "⇄"),
    **dict.fromkeys([JobKind.EVENT, JobKind.INPUT, JobKind.LISTENER], "↯"),
    JobKind.LOADING: "⇄",
    JobKind.POSTED: "»",
    JobKind.FRAME: "▣",
    JobKind.IDLE: "◌",
    JobKind.HANDLE: "◎",
    JobKind.FILE: "✎",
}


class StagePane(Pane):
    """With no stage, it shows what waits to join the browser's task queue."""

    def __init__(self, view: View, stage: Stage | None) -> None:
        super().__init__(view, stage.slug if stage else "web-apis")
        self.stage = stage
        self.queue = _QUEUES.get(stage)
        self._role = STAGE_ROLES[stage] if stage else QUEUE_ROLES[Queue.TIMERS]

    def rows_needed(self) -> int:
        """For the most that it ever holds."""
        return self.view.cursor.replay.queue(self.queue).peak if self.queue else 0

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
        text = f" {'▶ ' * is_active}{name}{f' · {length:,}' if length else ''} "
        title: list[Span] = [(text, f"{role} lit" if is_lit else role)]
        if stage and (when := self.view.cursor.breakpoints.stages.get(stage)):
            title.append((f"{' ' * is_lit}{BREAKPOINT_MARKS[when]} ", "alarm"))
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
            yield fit([(f" for {_HINTS[self.stage]}", "frame aside")], width)

    def entries(self, width: int) -> Iterator[Row]:
        moment, queue = self.view.moment, self.queue
        if queue is None:
            return
        if (running := moment.running) and running.queue is queue:
            yield self.row("▶", running, "running", "strong", width)
        for stay in moment.waiting(queue):
            is_new = stay.joined == moment.step
            yield self.row(" +"[is_new], stay.job, self.tag(stay), "fresh" * is_new, width)
        for stay in moment.replay.queue(queue).left_at(moment.step, Move.CANCEL):
            yield self.row("✕", stay.job, "cleared", "dim", width)

    def tag(self, stay: Stay) -> str:
        moment, words = self.view.moment, ["unref"] * (not stay.is_referenced)
        if stay.due == math.inf:
            words.append("in port")
        elif self.queue is Queue.TASKS:
            words.append(PRIORITY_NAMES.get(priority_of(stay.due), ""))
        elif self.queue is Queue.RENDER and (late := lateness(moment, stay)):
            words.append(f"late {duration(late)}")
        elif self.queue in (Queue.TIMERS, Queue.RENDER):
            wait = moment.time_until(stay)
            words.append(f"in {duration(wait)}" if wait > 0 else "due")
        elif self.queue is Queue.IMMEDIATES and moment.waits_a_turn(stay):
            words.append("next turn")
        return " ".join(words)

    def row(self, mark: str, job: Job, tag: str, roles: str, width: int) -> Row:
        glyph = "◇" if job.is_hidden else _GLYPHS.get(job.kind, "◆")
        head = ((f"{mark}{glyph} ", f"{self._role} {roles}"),)
        where = one_row(job.trace.place(job.site, width // 3)) if job.site else ""
        place = ((f" {where}", f"dim {roles}"),)
        if tag == "running" and width < 40:
            tag = ""
        tag_role = f"{self._role} strong" if tag in ("due", "ready") else "dim"
        if tag.startswith("late"):
            tag_role = "alarm strong"
        right = ((f" {tag} " if tag else "", f"{tag_role} {roles}"),)
        label_roles = f"{roles}{' aside' * job.is_hidden}{' gone' * (mark == '✕')}"
        room = width - width_of((*head, *place, *right))
        label = cut([(one_row(job.label), label_roles)], room)
        return linked(fit((*head, *label, *place), width, right, (" ", roles)), Queued(job))

    def action_choose(self) -> None:
        self._go_to("left")

    def action_go_back(self) -> None:
        self._go_to("scheduled")

    def _go_to(self, end: str) -> None:
        if not isinstance(self.target, Queued):
            return
        history, moment, job = self.view.history(), self.view.moment, self.target.job
        wait = history.wait_of(job, moment.step - (job == moment.running))
        if end == "scheduled":
            cause = history.cause_of(job, wait, moment.step)
            step = cause.step if cause else wait.scheduled if wait else None
        else:
            run = history.run_after(wait) if wait else history.run_at(moment.step)
            step = run.start if run else wait.left if wait else None
        never = "It has not run by the end of what is recorded."
        self.post_message(self.Followed(never if step is None else Jump(step)))

    async def click_elsewhere(self) -> None:
        if self.stage:
            await self.app.run_action(f"toggle_stage('{self.stage.name}')")
