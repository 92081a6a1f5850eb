"""One plain sentence that says what a step did, and why."""

from evtui.debugger.endings import ending_sentence
from evtui.text import counted, duration
from evtui.trace.console import writes_by
from evtui.trace.events import NONE, JobKind, Move, Queue, Stage, StepKind
from evtui.trace.jobs import Job
from evtui.trace.queues import Stay
from evtui.trace.replay import Moment

LONGEST_QUOTE = 26

_WHY_IT_RUNS = {
    JobKind.IMMEDIATE: "it is the oldest immediate in this check phase",
    JobKind.TICK: "it is first in the nextTick queue, which drains before microtasks",
    JobKind.MICROTASK: "it is first in the microtask queue",
    JobKind.THEN: "its promise was fulfilled, and it is first in the microtask queue",
    JobKind.CATCH: "its promise was rejected, and it is first in the microtask queue",
    JobKind.FINALLY: "its promise has settled, and it is first in the microtask queue",
    JobKind.IO: "poll has found its I/O ready",
    JobKind.DEFERRED_IO: "libuv knew its result at once, and put it off until the pending phase",
    JobKind.CLOSE: "its handle was closed, and the last one closed goes first",
    JobKind.LISTENER: "Node is emitting the process event that it listens to",
}
_HIDDEN_WORK = {
    JobKind.PASS_VALUE: "this link of the chain has no handler for a value, so it passes it on",
    JobKind.PASS_ERROR: "this link of the chain has no handler for an error, so it passes it on",
    JobKind.ADOPT: "a promise was resolved with a promise or thenable, and now calls its then()",
    JobKind.ADOPTED: "the adopted promise has settled, and the one that adopted it now follows",
    JobKind.AFTER_FINALLY: "finally() has waited for its callback, and passes the outcome on",
    JobKind.COMBINE: "one of the promises given to a combinator has settled, and is counted",
    JobKind.UNWRAP: "an item of a synchronous iterator is awaited before it is used",
    JobKind.GENERATOR_RETURN: "an async generator has awaited the value given to return()",
    JobKind.BUILTIN_AWAIT: "an async built-in goes on after one of its own awaits",
    JobKind.REPORT_REJECTIONS: "the browser reports promises that are rejected with no handler",
    JobKind.MODULE: "Node's module loader is built on promises, and this is one of its steps",
    JobKind.AFTER_ERROR: "after a handled error, Node queues an immediate so that the loop turns",
}
_EMPTY_PHASES = {
    Stage.PENDING: "This phase runs I/O callbacks that libuv has put off: there are none.",
    Stage.IDLE_PREPARE: "The idle and prepare phases are Node's own, and run none of your code.",
    Stage.CLOSE: "The close phase runs the 'close' callbacks of handles: there are none.",
    Stage.CHECK: "The check phase runs setImmediate callbacks: there are none.",
}


def narrate(moment: Moment) -> str:
    job = moment.job
    match moment.kind:
        case StepKind.ENTRY:
            return _entry(moment)
        case StepKind.WAIT:
            sleeper = "the browser sleeps" if moment.trace.host == "browser" else "poll blocks"
            return f"Nothing is ready, so {sleeper} for {wait_length(moment)}{_until(moment)}."
        case StepKind.CALLBACK_START if job:
            return _start(moment, job)
        case StepKind.CALLBACK_END if job:
            return _end(moment, job)
        case StepKind.CALLBACK_THREW if job:
            return _sentence(f"{_name(job)} threw, and nothing on the stack caught the error")
        case StepKind.FOLDED_WORK:
            return (
                "This callback is too long to show every statement, so from here they are folded"
                " into this step; what they print and schedule is kept."
            )
        case StepKind.FOLDED_WAIT:
            return (
                "This loop only waits for the clock, so its other laps are folded into this step;"
                " no callback can run until it ends."
            )
        case StepKind.END:
            return ending_sentence(moment)
        case _:
            return _statement(moment)


def _entry(moment: Moment) -> str:
    is_browser = moment.trace.host == "browser"
    match moment.stage:
        case Stage.MAIN:
            return "Node runs the whole file first; the event loop starts only after it."
        case Stage.SCRIPT:
            return "The browser runs the whole script first, as one task."
        case Stage.TICKS:
            return "The stack is empty, so Node drains the nextTick queue, ahead of any microtask."
        case Stage.MICROTASKS if moment.length(Queue.TICKS):
            return (
                "An ES module runs inside a microtask, so that drain goes on, ahead of the ticks."
            )
        case Stage.MICROTASKS:
            empty = "stack is" if is_browser else "stack and the nextTick queue are"
            return f"The {empty} empty, so microtasks run until none is left, new ones included."
        case Stage.TASK:
            due = moment.replay.queue(Queue.TIMERS).count_left_at(moment.step, Move.TRANSFER)
            arrival = f"{counted(due, 'timer')} fell due and joined the task queue; " * bool(due)
            return _sentence(f"{arrival}no microtask is left, so the loop takes the oldest task")
        case Stage.TIMERS:
            return _timers_phase(moment)
        case Stage.POLL if moment.has_work:
            return "The poll phase runs one batch of I/O callbacks, after a wait if none is ready."
        case Stage.PENDING if moment.has_work:
            return "The pending phase runs the callbacks of results that libuv knew at once."
        case Stage.CLOSE if moment.has_work:
            return "The close phase finishes closing handles, and runs their 'close' callbacks."
        case Stage.POLL:
            return f"The poll phase has no I/O to deliver, and {_poll_plan(moment)}."
        case Stage.CHECK if moment.has_work:
            waiting = counted(moment.length(Queue.IMMEDIATES), "immediate")
            return f"The check phase runs the {waiting} here now; new ones wait an iteration."
        case Stage.EXIT:
            return "Nothing keeps the loop alive, so Node emits 'beforeExit', and then 'exit'."
        case stage:
            return _EMPTY_PHASES[stage]


def _timers_phase(moment: Moment) -> str:
    opening = "The timers phase" + ", which also runs once before the loop," * (moment.detail == 0)
    first = next(moment.waiting(Queue.TIMERS), None)
    if moment.has_work:
        return f"{opening} runs each timer that is due by {int(moment.time):,} ms."
    if first is None:
        return f"{opening} finds no timers."
    wait = duration(moment.time_until(first))
    return f"{opening} finds nothing due: {_name(first.job)} has {wait} to go."


def _poll_plan(moment: Moment) -> str:
    kinds = moment.trace.steps["kind"]
    if StepKind.WAIT in kinds[moment.step + 1 : moment.step + 2]:
        return "nothing else is ready, so it will wait"
    if any(stay.is_referenced for stay in moment.waiting(Queue.IMMEDIATES)):
        return "does not wait, because an immediate is ready"
    if moment.length(Queue.CLOSE) or moment.length(Queue.PENDING):
        return "does not wait, because a later phase has work"
    first = next(moment.waiting(Queue.TIMERS), None)
    if first and moment.time_until(first) <= 0:
        return "does not wait, because a timer is due"
    if first is None and any(stay.is_referenced for stay in moment.waiting(Queue.HANDLES)):
        return "nothing to wake it, so it would wait for ever"
    return "nothing to wait for"


def wait_length(moment: Moment) -> str:
    return duration(moment.detail) if moment.detail else "<1 ms"


def _until(moment: Moment) -> str:
    if moment.replay.at(moment.phase.entered).has_work and moment.phase.stage is Stage.POLL:
        job = next(moment.waiting(Queue.POLL)).job
        return f", until the pool has done the work for {_name(job)}"
    first = next(moment.waiting(Queue.TIMERS), None)
    if first and moment.time_until(first) <= moment.detail:
        return f", until {_name(first.job)} is due"
    return ", until the time of a timer that has since been cleared or reset"


def _start(moment: Moment, job: Job) -> str:
    kind = job.kind
    if kind is JobKind.SCRIPT:
        return "The main script starts, and no callback can interrupt it."
    if job.is_hidden:
        return f"A hidden job takes its turn: {_HIDDEN_WORK[kind]}."
    if kind is JobKind.AWAIT:
        return f"{_function(job)} resumes: what it awaited has settled, and its microtask is first."
    if job.queue is Queue.TASKS:
        return f"{_name(job)} runs: it is the oldest task."
    if job.queue is Queue.TIMERS:
        timer = next(moment.replay.queue(Queue.TIMERS).left_at(moment.step, Move.RUN))
        late = -moment.time_until(timer)
        lateness = f", {duration(late)} ago" if late > 0 else ""
        return f"{_name(job)} runs: its timer fell due at {timer.due:,.0f} ms{lateness}."
    return f"{_name(job)} runs: {_WHY_IT_RUNS[kind]}."


def _end(moment: Moment, job: Job) -> str:
    if job.kind is JobKind.AWAIT:
        finish = f"{_function(job)} has paused or returned"
    else:
        finish = f"{_name(job)} is done"
    effect = _effect(moment, with_reason=False)
    return _sentence(f"{effect}{'; ' * bool(effect)}{finish}, so the stack is empty")


def _statement(moment: Moment) -> str:
    if effect := _effect(moment, with_reason=True):
        return _sentence(effect)
    before, site = moment.replay.at(moment.step - 1), moment.site
    assert site
    name = _quoted(next((call.name for call in moment.stack()), "the callback"))
    if before.kind in (StepKind.FOLDED_WORK, StepKind.FOLDED_WAIT):
        return f"The folded steps took {duration(moment.time - before.time)}, blocking the loop."
    if 0 < before.depth < moment.depth:
        return f"{name} was called, and went on top of the stack; line {site.line} is next."
    if before.depth > moment.depth > 0:
        callee = _quoted(next(before.stack()).name)
        return f"{callee} left the stack; {name} goes on at line {site.line}."
    return f"Line {site.line} of {name} is next."


def _effect(moment: Moment, with_reason: bool) -> str:
    """The most telling of the changes that the step shows."""
    histories = {queue: moment.replay.queue(queue) for queue in Queue}
    joined = sum(history.count_joined_at(moment.step) for history in histories.values())
    for queue, history in histories.items():
        if stay := next(history.joined_at(moment.step), None):
            what, why = _arrival(moment, queue, stay)
            others = f" ({joined - 1:,} more came too)" if joined > 1 else ""
            return f"{_name(stay.job)} {what}{others}{f': {why}' if with_reason else ''}"
    for history in histories.values():
        if stay := next(history.left_at(moment.step, Move.CANCEL), None):
            return f"{_name(stay.job)} was cleared, and will not run"
    trace, first = moment.trace, writes_by(moment.trace, moment.step - 1)
    if writes_by(trace, moment.step) > first:
        text = trace.string(trace.writes["string"][first]).partition("\n")[0]
        return (
            f"Printed “{_shortened(text)}”{' at once: the console waits in no queue' * with_reason}"
        )
    return ""


def _arrival(moment: Moment, queue: Queue, stay: Stay) -> tuple[str, str]:
    match queue:
        case Queue.TICKS:
            why = "it runs once the stack is empty, before any timer or I/O callback"
            if moment.trace.host == "node10":
                why = "it runs after this batch of callbacks, before any microtask"
            if moment.stage is Stage.MICROTASKS:
                why = "it waits until the microtask queue has been drained"
            return "joined the nextTick queue", why
        case Queue.MICROTASKS:
            later = {"browser": "the next task", "node": "any timer or immediate"}.get(
                moment.trace.host, "the next phase"
            )
            return "joined the microtask queue", f"it runs on an empty stack, before {later}"
        case Queue.IMMEDIATES:
            turn = "next iteration's" if moment.waits_a_turn(stay) else "coming"
            return "joined the immediates", f"it runs in the {turn} check phase"
        case Queue.TASKS:
            return "joined the task queue", "it runs after the older tasks and every microtask"
        case Queue.POLL if stay.start == NONE:
            return "is ready", "a poll phase will deliver it"
        case Queue.POLL:
            is_queued = stay.start > moment.time
            what = "waits for a free thread" if is_queued else "has work on the thread pool"
            return what, "it runs in the first poll phase after the work is done"
        case Queue.PENDING:
            return "was put off", "it runs in the next pending phase"
        case Queue.CLOSE:
            return "joined the close callbacks", "it runs after the check phase"
        case Queue.HANDLES:
            return "was opened", "while it waits for I/O, it keeps the loop alive"
        case Queue.FILES:
            return (
                "was changed in memory only",
                "later reads see it, and the real disk is untouched",
            )
        case Queue.TIMERS:
            wait = moment.time_until(stay)
            due = f"due in {duration(wait)}" if wait > 0 else "already due"
            if moment.trace.host == "browser":
                return f"is a timer, {due}", "then it joins the back of the task queue"
            return f"joined the timers, {due}", "it runs in the first timers phase after that"


def _name(job: Job) -> str:
    return f"{'the hidden job ' * job.is_hidden}{_quoted(job.label)}"


def _function(continuation: Job) -> str:
    return _quoted(continuation.label.removeprefix("resume "))


def _quoted(name: str) -> str:
    return "the main script" if name == "main script" else f"‘{_shortened(name)}’"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 1]}…"


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
