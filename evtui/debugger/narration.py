"""One plain sentence that says what a step did, and why."""

from evtui.debugger.browser_sentences import browser_start, browser_wait
from evtui.debugger.effect_sentences import effect_clause
from evtui.debugger.endings import ending_sentence
from evtui.debugger.live_sentences import live_sentence
from evtui.debugger.phase_sentences import entry_sentence, until_clause, wait_length
from evtui.debugger.wording import name_of, quoted, sentence
from evtui.text import duration
from evtui.trace.events import JobKind, Move, Queue, StepKind
from evtui.trace.jobs import Job
from evtui.trace.replay import Moment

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
    JobKind.FRAME: "it was asked for before this frame began",
    JobKind.IDLE: "the browser has time to spare, and it is the oldest idle callback",
    JobKind.OBSERVER: "the page has changed, and this one microtask serves every observer",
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
    JobKind.RESPONSE: "the network has answered, and this task settles the promise",
    JobKind.LIBRARY: "it passes on the outcome of a promise, or belongs to a library",
    JobKind.YIELD: "this task fulfils the promise of scheduler.yield(), so the code goes on",
}


def narrate(moment: Moment) -> str:
    job, is_browser = moment.job, moment.trace.host == "browser"
    if moment.trace.runtime and (said := live_sentence(moment)):
        return said
    match moment.kind:
        case StepKind.ENTRY:
            return entry_sentence(moment)
        case StepKind.WAIT if is_browser:
            return browser_wait(moment)
        case StepKind.WAIT:
            return (
                f"Nothing is ready, so poll blocks for {wait_length(moment)}{until_clause(moment)}."
            )
        case StepKind.CALLBACK_START if job:
            return (is_browser and browser_start(moment, job)) or _start(moment, job)
        case StepKind.CALLBACK_END if job:
            return _end(moment, job)
        case StepKind.CALLBACK_THREW if job:
            return sentence(f"{name_of(job)} threw, and nothing on the stack caught the error")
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


def _start(moment: Moment, job: Job) -> str:
    kind = job.kind
    if kind is JobKind.SCRIPT:
        return sentence(f"{name_of(job)} starts, and no callback can interrupt it")
    if job.is_hidden:
        return f"A hidden job takes its turn: {_HIDDEN_WORK[kind]}."
    if kind is JobKind.AWAIT:
        return f"{_function(job)} resumes: what it awaited has settled, and its microtask is first."
    if timer := next(moment.replay.queue(Queue.TIMERS).left_at(moment.step, Move.RUN), None):
        late = -moment.time_until(timer)
        lateness = f", {duration(late)} ago" if late > 0 else ""
        return f"{name_of(job)} runs: its timer fell due at {timer.due:,.0f} ms{lateness}."
    return f"{name_of(job)} runs: {_WHY_IT_RUNS.get(kind, 'its turn has come')}."


def _end(moment: Moment, job: Job) -> str:
    if job.kind is JobKind.PAINT:
        return "The screen now shows the page as it is."
    if job.kind is JobKind.AWAIT:
        finish = f"{_function(job)} has paused or returned"
    else:
        finish = f"{name_of(job)} is done"
    effect = effect_clause(moment, with_reason=False)
    return sentence(f"{effect}{'; ' * bool(effect)}{finish}, so the stack is empty")


def _statement(moment: Moment) -> str:
    if effect := effect_clause(moment, with_reason=True):
        return sentence(effect)
    before, site = moment.replay.at(moment.step - 1), moment.site
    assert site
    name = quoted(next((call.name for call in moment.stack()), "the callback"))
    if before.kind in (StepKind.FOLDED_WORK, StepKind.FOLDED_WAIT):
        return f"The folded steps took {duration(moment.time - before.time)}, blocking the loop."
    if 0 < before.depth < moment.depth:
        return f"{name} was called, and went on top of the stack; line {site.line} is next."
    if before.depth > moment.depth > 0:
        callee = quoted(next(before.stack()).name)
        return f"{callee} left the stack; {name} goes on at line {site.line}."
    return f"Line {site.line} of {name} is next."


def _function(continuation: Job) -> str:
    return quoted(continuation.label.removeprefix("resume "))
