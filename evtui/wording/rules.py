"""A sentence for each rule of order. `{a}` is the first run of the clause, and `{b}` the second."""

import math
from collections.abc import Callable, Iterable, Iterator

from evtui.analysis.causes import Act, Link, link_to
from evtui.analysis.history import History, Run
from evtui.analysis.rules import Clause, Rule
from evtui.trace.kinds import Stage, priority_of
from evtui.trace.replay import DRAINS
from evtui.wording.browser_steps import PRIORITY_NAMES
from evtui.wording.causes import link_text
from evtui.wording.jobs import function_name, line_of
from evtui.wording.phrases import MODULE_IN_MICROTASK, TICKS_GO_FIRST, outsiders
from evtui.wording.stages import stage_title

_LOADING = "scripts, then deferred and module scripts, then DOMContentLoaded, then load"
_OLDEST_TASK = "the task queue runs the oldest first"
_EMITTED = {
    "beforeExit": "only when nothing keeps the loop alive",
    "exit": "last of all",
    "uncaughtException": "as soon as an error escapes a callback",
    "uncaughtExceptionMonitor": "just before 'uncaughtException'",
    "unhandledRejection": "when a drain ends and a rejected promise still has no handler",
    "rejectionHandled": "at the end of the drain in which a late handler was added",
}

SENTENCES = {
    Rule.STARTS_BEFORE_PRINTING: "{a} has to start before it can print",
    Rule.ONE_WRITE: "one call prints both, in {a}",
    Rule.REPORTED_AFTER: "the host reported that once {a} had returned",
    Rule.ONE_RUN: "one run of {a} prints both, statement by statement, with no queue between",
    Rule.ONE_RUN_WITH_A_CALL: (
        "one run of {a} prints both, statement by statement, with no queue between; {callee} is"
        " called at once"
    ),
    Rule.STILL_WAITING: "it was still waiting when the recording ended",
    Rule.NO_LISTENER: "its task had its turn, but had no listener to call",
    Rule.CLEARED: "it was cleared or closed{at_line}, before its turn came",
    Rule.WAITED_FOR: "{b} had to wait for {a}",
    Rule.WAITED_FOR_A_CHAIN: "{b} had to wait for {a}, by way of {between:,} more",
    Rule.SAME_JOB: "both are runs of {a}, which is set again each time that it runs",
    Rule.QUEUED_BY_FIRST: "{b.cause}; queued work starts only once the running code has returned",
    Rule.QUEUED_BY_LIBRARY: "{b} was queued by {outsiders}, only after {a} had begun",
    Rule.SETTLED_LATER: "the promise that {b} waited for settled only after {a} had begun",
    Rule.QUEUED_LATER: "{b} was queued only after {a} had begun",
    Rule.OLDEST_IN_DRAIN: "{queuers}; the {b.drain} runs the oldest first",
    Rule.TICKS_FIRST: "{queuers}; the nextTick queue " + TICKS_GO_FIRST,
    Rule.TICK_FROM_MICROTASK: (
        "{b} was queued from a microtask, and Node goes back to the nextTick queue only when no"
        " microtask is left"
    ),
    Rule.MODULE_IN_MICROTASK: "{queuers}; " + MODULE_IN_MICROTASK,
    Rule.EMITTED_AT_ONCE: "{a} hears '{a.event}' at once, with no drain before it",
    Rule.DRAINED_AFTER_BATCH: (
        "{b} was already in the {b.drain}, but {host} drains it only after a whole batch of "
        "timers or immediates"
    ),
    Rule.DRAIN_CUT_SHORT: (
        "{b} was already in the {b.drain}, but an uncaught error had cut its drain short"
    ),
    Rule.NOT_DRAINED_YET: "{b} was already in the {b.drain}, but no drain came before {a}",
    Rule.MICROTASKS_UNDER_WAY: (
        "the microtask queue was being drained, and Node goes back to the nextTick queue only when"
        " no microtask is left"
    ),
    Rule.NOT_KNOWN: "the recording does not show what put {a} ahead of {b}",
    Rule.BEFORE_THE_KEPT_PART: "what put {a} ahead of {b} began before the part that was kept",
    Rule.RAN_FROM_DRAIN: "{a} ran from the {a.drain}",
    Rule.DRAINED_BEFORE_NEXT: (
        "{a} ran from the {a.drain}, which is emptied before the loop goes on to {b}"
    ),
    Rule.DRAINED_AFTER_CALLBACK: (
        "{a} ran from the {a.drain}, which is emptied as soon as {b} returns"
    ),
    Rule.SAME_PROCESS_EVENT: (
        "both hear '{a.event}'; Node emits each event in turn, to its listeners in the order in"
        " which they were added"
    ),
    Rule.PROCESS_EVENT: "{a} hears '{a.event}', which Node emits {a.emitted}",
    Rule.SCRIPT_FIRST: "{a} runs to its end before the loop starts",
    Rule.IO_AS_IT_FINISHES: (
        "both are I/O callbacks, and poll delivers I/O in the order in which it finishes"
    ),
    Rule.IO_IN_TURN: "both were ready in poll, which serves each socket, port and the pool in turn",
    Rule.IO_READY_FIRST: (
        "poll delivers I/O in the order in which it finishes: {a} was ready at {a.rank:,.2f} "
        "ms, and {b} at {b.rank:,.2f}"
    ),
    Rule.CLOSED_TOO_LATE: "the close phase had begun before the handle behind {b} was closed",
    Rule.IMMEDIATES_IN_ORDER: "both are immediates, which run in the order in which they were set",
    Rule.PENDING_IN_ORDER: "both were put off to the pending phase, which runs the oldest first",
    Rule.LAST_CLOSED_FIRST: (
        "both are close callbacks, and the handle that was closed last goes first"
    ),
    Rule.DUE_FIRST: "timers run in the order in which they fall due: {dues}",
    Rule.SET_EARLIER: "{a} was set {head_start:,.0f} ms earlier, and fell due first",
    Rule.DUE_TOGETHER: "both timers were due at about {a.rank:,.0f} ms, and Node took {a} first",
    Rule.SET_FIRST: "both timers were due at {a.rank:,.0f} ms, and {a} was set first",
    Rule.OLDER_LIST: "both timers were due at {a.rank:,.0f} ms, and {a} was in the older list",
    Rule.INTERVAL_REJOINS: (
        "{dues}, but an interval rejoins its list after its callback, behind what that set"
    ),
    Rule.LIST_BY_LIST: (
        "{dues}, but Node finishes the overdue timers of one duration before those of another"
    ),
    Rule.IO_UNFINISHED: "the I/O for {b} had not finished when poll last looked",
    Rule.ARRIVED_LATER: "{b} waited for something from outside, which poll delivered after {a}",
    Rule.NOT_DUE_WHEN_LOOKED: "{b} was not yet due when the timers phase last looked",
    Rule.NOT_DUE_YET: "{b} was not due until {b.due:,.0f} ms, and {missed}",
    Rule.NOT_READY_YET: "{b} was not ready until {b.due:,.2f} ms, and {missed}",
    Rule.BATCH_FIRST: "{phases}; the {a.phase} phase finishes its batch before the loop moves on",
    Rule.PHASE_FIRST: "{phases}; from {origin}, the loop comes to {a.phase} first",
    Rule.TIMERS_PHASE_FIRST: (
        "{phases}; from {origin}, the loop comes to {a.phase} first, and by then {a} was due"
    ),
    Rule.LOADS_IN_STAGES: "a page loads in stages: " + _LOADING,
    Rule.LOADING_PAUSED: "{b} is part of the page's loading, which had paused to let tasks run",
    Rule.LOADING_TASK: "{a} is part of the task that loads the page, and nothing interrupts a task",
    Rule.IDLE_IN_ORDER: (
        "both are idle callbacks, which run in the order in which they were asked for"
    ),
    Rule.IDLE_LAST: "{b} waits for idle time, which comes only when no task or frame is ready",
    Rule.QUEUED_DURING_TURN: (
        "{b} was queued during the turn that {a} is a part of, and the loop takes another only "
        "when it is over"
    ),
    Rule.FRAME_DUE: (
        "{a} runs in a frame that was due; a frame goes ahead of newer tasks, and of all after "
        "an input or 100 ms without one"
    ),
    Rule.LISTENERS_IN_ORDER: (
        "both hear {a.event} on {a.target}; listeners are called in the order in which they "
        "were added, capturing ones first"
    ),
    Rule.PROPAGATION: (
        "the {a.event} event reaches {a.target} before {b.target}: it is captured on its way "
        "down the tree, and then bubbles up"
    ),
    Rule.TWO_EVENTS: "one task fires both events, {a.event} and then {b.event}",
    Rule.FRAME_EVENTS_FIRST: (
        "a frame fires resize events, then scroll events, and then runs its callbacks"
    ),
    Rule.PAINT_LAST: "a frame runs its callbacks first, and then paints",
    Rule.FRAME_CALLBACKS_IN_ORDER: (
        "both run in one frame, in the order in which they were asked for"
    ),
    Rule.REJECTIONS_IN_TURN: (
        "one task reports each rejection in turn: first to listeners, then to the console"
    ),
    Rule.LOADS_FROM_THE_TOP: "one task loads the page from the top, in stages: " + _LOADING,
    Rule.NEXT_FRAME: "{b} was asked for during a frame, and so waited for the next one",
    Rule.FRAME_NOT_DUE: (
        "{b} waited for a frame, which was not due until {b.rank:,.0f} ms; {a} was ready before"
        " that"
    ),
    Rule.FRAME_WAITS: (
        "{a} was queued before the frame for {b} could begin, and a frame waits for older "
        "tasks, unless it follows an input or is 100 ms late"
    ),
    Rule.USER_ACTED_LATER: "{b} waited for the user, who did not act until {later}",
    Rule.WAITED_IN_PORT: "{b} waited in its port, which queues one message at a time",
    Rule.TASK_QUEUED_LATER: "the browser queued the task for {b} only after {a} had run",
    Rule.TIMER_LEEWAY: (
        "{b} was due at {later}: a wait of 32 ms or more lets a shorter timer that is nearly "
        "due go first"
    ),
    Rule.ANSWER_CAME_LATER: "{b} waited outside the task queue for an answer until {later}",
    Rule.TIMER_DUE_LATER: "{b} was not due until {later}",
    Rule.MORE_URGENT: (
        "{a} has {a.priority} priority, and {b} {b.priority}; the more urgent task goes first"
    ),
    Rule.YIELD_FIRST: "{a} resumes after scheduler.yield(), which goes ahead of its equals",
    Rule.JOINED_FIRST: "{a} joined at {a.due:,.1f} ms and {b} after it; " + _OLDEST_TASK,
    Rule.PORT_ONE_AT_A_TIME: "the port of {b} queues one message at a time, and " + _OLDEST_TASK,
    Rule.JOINED_AT_ONCE: (
        "{a} joined the task queue at once, but {b} did not: a timer with a delay joins it only"
        " between tasks"
    ),
    Rule.FRAME_IN_STAGES: (
        "one frame runs both: first its events, then its animation callbacks, then resize observers"
    ),
    Rule.BROWSER_CHOSE: "the recording does not show why the browser took {a} before {b}",
    Rule.QUEUED_FIRST: "{a} was queued before {b}, and " + _OLDEST_TASK,
}


def clause_texts(
    history: History, clauses: Iterable[Clause], title: Callable[[Run], str]
) -> Iterator[str]:
    for index, clause in enumerate(clauses):
        pattern = SENTENCES[clause.rule]
        if index and pattern.startswith("both"):  # A later clause is about another pair.
            pattern = "as for {a} and {b}, " + pattern
        yield pattern.format_map(_Blanks(history, clause, title))


def _link_of(run: Run) -> Link:
    return link_to(run.job, run.wait, run.cause, run.start)


class _RunWords:
    """What a sentence can say of one run. By itself it stands for the run's name."""

    def __init__(self, run: Run, title: str) -> None:
        self._title = title
        self._run, job, wait = run, run.job, run.wait
        self.time, self.event, self.target = run.time, job.event, job.target
        self.rank = wait.rank if wait else 0
        self.due = wait.due if wait else None
        self.phase = stage_title(job.trace.host, run.phase.stage)
        self.drain = stage_title(job.trace.host, DRAINS[job.queue]) if job.queue in DRAINS else ""
        self.emitted = _EMITTED.get(job.event, "")

    def __str__(self) -> str:
        return self._title

    @property
    def cause(self) -> str:
        return link_text(_link_of(self._run))

    @property
    def priority(self) -> str:
        return PRIORITY_NAMES.get(priority_of(self.rank), "ordinary")


class _Blanks:
    """Each method fills the blank of its name, and is called only if the sentence has it."""

    def __init__(self, history: History, clause: Clause, title: Callable[[Run], str]) -> None:
        self._title = title
        self._history, self._trace, self._clause = history, history.trace, clause

    def __getitem__(self, blank: str) -> object:
        return getattr(self, blank)()

    def _runs(self) -> tuple[Run, Run]:
        first, second = self._clause.first, self._clause.second
        assert first
        return first, second or first

    def a(self) -> _RunWords:
        return _RunWords(run := self._runs()[0], self._title(run))

    def b(self) -> _RunWords:
        return _RunWords(run := self._runs()[1], self._title(run))

    def between(self) -> int:
        return self._clause.between

    def host(self) -> str:
        return self._trace.host.title

    def outsiders(self) -> str:
        return outsiders(self._trace.host)

    def at_line(self) -> str:
        site = self._history.site_at(self._clause.step)
        return f" at {line_of(self._trace, site)}" if site else ""

    def callee(self) -> str:
        function = next(self._history.replay.at(self._clause.step).stack()).function
        assert function
        if function.is_anonymous:
            return f"the function at {line_of(self._trace, function)}"
        return function_name(function)

    def queuers(self) -> str:
        first, second = self._runs()
        one, two = _link_of(first), _link_of(second)
        if not all(
            link.actor and not link.via and link.act is not Act.LED_TO for link in (one, two)
        ):
            is_one_queue = first.job.queue is second.job.queue
            return f"{self.a()} was queued first" if is_one_queue else "both were waiting"
        assert first.cause and second.cause
        by_one, by_two = self._title(first.cause.run), self._title(second.cause.run)
        if first.cause.run != second.cause.run:
            return f"{self.a()} was queued by {by_one}, and {self.b()} by {by_two}"
        both = f"both were queued by {by_one}"
        if first.job.queue is not second.job.queue:
            return both
        at_one, at_two = (line_of(self._trace, link.site) for link in (one, two))
        has_lines = at_one and at_two and at_one != at_two
        both += f", at {at_one} and then {at_two}" if has_lines else ", in this order"
        if all(link.act is Act.FOUND_SETTLED and not link.is_rejected for link in (one, two)):
            return f"{both}: both promises were fulfilled already"
        return both

    def head_start(self) -> float:
        one, two = (run.wait for run in self._runs())
        assert one and two
        return self._trace.times[two.scheduled - 1] - self._trace.times[one.scheduled - 1]

    def dues(self) -> str:
        a, b = self.a(), self.b()
        return f"{a} was due at {a.rank:,.0f} ms, and {b} at {b.rank:,.0f} ms"

    def phases(self) -> str:
        a, b = self.a(), self.b()
        return f"{a} runs in the {a.phase} phase, and {b} in {b.phase}"

    def missed(self) -> str:
        a, b, looked = self.a(), self.b(), self._trace.times[self._clause.step]
        return (
            f"the {b.phase} phase last looked at {looked:,.2f} ms;"
            f" so the {a.phase} phase came first, and ran {a}"
        )

    def origin(self) -> str:
        stage = self._history.replay.phase_at(self._clause.step).stage
        title = stage_title(self._trace.host, stage)
        return f"the {title}" if stage is Stage.MAIN else f"the {title} phase"

    def later(self) -> str:
        a, b = self.a(), self.b()
        time = self._trace.times[self._clause.step] if b.due in (None, math.inf) else b.due
        return f"{time:,.0f} ms, and {a} ran at {a.time:,.0f} ms"
