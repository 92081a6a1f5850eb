"""One plain sentence that says what a step did, and why."""

import re

from evtui.text import duration
from evtui.trace.causes import Queuings
from evtui.trace.happenings import Await, await_form
from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind, Move, Queue, StepKind
from evtui.trace.replay import Moment
from evtui.wording.browser_steps import browser_start, browser_wait
from evtui.wording.effects import effect_clause
from evtui.wording.endings import ending_sentence
from evtui.wording.happenings import happening_clause
from evtui.wording.jobs import function_name, name_of, words_for
from evtui.wording.live_page_steps import live_page_sentence
from evtui.wording.live_steps import live_sentence
from evtui.wording.phases import entry_sentence, until_clause, wait_length
from evtui.wording.phrases import sentence

_GENERATOR = re.compile(r"(async ?)?(function ?)?\*")
ROOM = 146
"""What two rows of 80 columns hold, once words are wrapped."""


def narrate(moment: Moment) -> str:
    held = moment.trace.held_steps() if moment.trace.runtime else []
    if moment.step not in held:
        return _what_it_did(moment)
    if moment.step == held[0]:
        return f"The runs part here: --schedule holds I/O back. {_what_it_did(moment)}"
    return f"--schedule holds more I/O back. {_what_it_did(moment)}"


def _what_it_did(moment: Moment) -> str:
    said = _uncapitalised(moment)
    return said[0].upper() + said[1:]


def _uncapitalised(moment: Moment) -> str:
    """A callback's name can begin with "the"."""
    job, is_browser = moment.job, moment.trace.host.has_page
    if moment.trace.is_before_the_kept_part(moment.step):
        return "The part that was kept begins here, with what was still waiting from before it."
    live = live_page_sentence if is_browser else live_sentence
    if moment.trace.runtime and (said := live(moment)):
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
            return _happening(moment) or _end(moment, job)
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
            return _happening(moment) or _statement(moment)


def _happening(moment: Moment) -> str:
    """With the step's other effect, if there is room for it."""
    clause, tells_the_queue = happening_clause(moment)
    if not clause:
        return ""
    effect = effect_clause(moment, with_reason=False, skips_microtasks=tells_the_queue)
    both = " ".join(map(sentence, filter(None, (effect, clause))))
    return both if len(both) <= ROOM else sentence(clause)


def _resumption(moment: Moment, job: Job) -> str:
    name, site = _function(job), job.site
    form = await_form(moment.trace, site) if site else Await.PLAIN
    entry = next(moment.replay.queue(Queue.MICROTASKS).left_at(moment.step, Move.RUN), None)
    queuing = Queuings(moment.trace).of_job(job.id, entry.joined) if entry else None
    if queuing and queuing.is_rejected:
        return f"{name} resumes: what it awaited was rejected, so the await throws that error."
    if form is Await.YIELD:
        return f"{name} resumes: the await that is hidden in its yield is over."
    return f"{name} resumes: what it awaited has settled, and its microtask is first."


def _start(moment: Moment, job: Job) -> str:
    kind = job.kind
    if kind is JobKind.SCRIPT:
        return sentence(f"{name_of(job)} starts, and no callback can interrupt it")
    if job.is_hidden:
        return f"A hidden job takes its turn: {words_for(job).runs.format(job.own_name)}."
    if kind is JobKind.AWAIT:
        return _resumption(moment, job)
    if timer := next(moment.replay.queue(Queue.TIMERS).left_at(moment.step, Move.RUN), None):
        late = -moment.time_until(timer)
        lateness = f", {duration(late)} ago" if late > 0 else ""
        return f"{name_of(job)} runs: its timer fell due at {timer.due:,.0f} ms{lateness}."
    return f"{name_of(job)} runs: {words_for(job).runs}."


def _end(moment: Moment, job: Job) -> str:
    if job.kind is JobKind.PAINT:
        return "The screen now shows the page as it is."
    if job.kind is JobKind.AWAIT:
        finish = f"{_function(job)} has paused or returned"
    else:
        finish = "this hidden job is done" if job.is_hidden else f"{name_of(job)} is done"
    effect = effect_clause(moment, with_reason=False)
    return sentence("; ".join(filter(None, [effect, f"{finish}, so the stack is empty"])))


def _statement(moment: Moment) -> str:
    if effect := effect_clause(moment, with_reason=True):
        return sentence(effect)
    before, site = moment.replay.at(moment.step - 1), moment.site
    assert site
    name = _innermost(moment)
    if before.kind in (StepKind.FOLDED_WORK, StepKind.FOLDED_WAIT):
        return f"The folded steps took {duration(moment.time - before.time)}, blocking the loop."
    if 0 < before.depth < moment.depth and _is_in_a_generator(moment):
        return f"{name} was asked to go on, and is on top of the stack; line {site.line} is next."
    if 0 < before.depth < moment.depth:
        return f"{name} was called, and went on top of the stack; line {site.line} is next."
    if before.depth > moment.depth > 0:
        callee = _innermost(before)
        return f"{callee} left the stack; {name} goes on at line {site.line}."
    return f"Line {site.line} of {name} is next."


def _is_in_a_generator(moment: Moment) -> bool:
    trace, site = moment.trace, moment.site
    return bool(site and _GENERATOR.match(trace.excerpt(trace.sites[site.function])))


def _innermost(moment: Moment) -> str:
    function = next((call.function for call in moment.stack()), None)
    job = moment.job
    if job and function == job.function and job.kind not in (JobKind.AWAIT, JobKind.SCRIPT):
        return name_of(job) if function else "the callback"
    return function_name(function) if function else "the callback"


def _function(continuation: Job) -> str:
    return function_name(continuation.function) if continuation.function else name_of(continuation)
