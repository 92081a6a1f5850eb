"""The answer to "why did this line never run", or else when it did."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.analysis import why
from evtui.analysis.coverage import is_whole
from evtui.analysis.obstacles import Doubt, Obstacle, Stop
from evtui.analysis.why_not import Verdict
from evtui.errors import Reason
from evtui.trace.kinds import JobKind
from evtui.trace.schema import Site
from evtui.trace.store import Trace
from evtui.wording.endings import ending_message, process_word
from evtui.wording.jobs import line_of, title_of, words_for
from evtui.wording.omissions import dropped_part, omissions
from evtui.wording.phrases import outsiders, quoted, sentence
from evtui.wording.why import cause_texts

LONGEST_ERROR = 80
ELSEWHERE = "This is about another process of the run; switch to it in order to jump."

# `{at}` is " at line 3", and is empty if the line is not known.
_CLAUSES = {
    Stop.BRANCH_NOT_TAKEN: "the `if`{at} ran{times}, and its condition was never true",
    Stop.ELSE_NOT_TAKEN: "the `if`{at} ran{times}, and never took its `else`",
    Stop.NO_LAP: "the loop{at} never began a lap",
    Stop.CASE_NOT_CHOSEN: "the `switch`{at} ran{times}, and never came to this case",
    Stop.NOTHING_THROWN: "no error came out of the `try`{at}, so its `catch` was not needed",
    Stop.RETURNED: "the function returned first,{at}",
    Stop.JUMPED: "the `{text}`{at} jumped past it",
    Stop.THREW: "{line} threw an error first",
    Stop.THROWN_IN_CALL: "the error came from {line}",
    Stop.LAST_BEFORE_ERROR: "the last statement to begin before that error was {line}",
    Stop.YIELDED: "the generator never went on from the `yield`{at}",
    Stop.AWAIT_PENDING: "the await{at} never resumed{in_calls}",
    Stop.AWAIT_REJECTED: "the await{at} threw, since its promise was rejected",
    Stop.AWAIT_QUEUED: "the await{at} was ready to resume, and still in the microtask queue",
    Stop.NEVER_FINISHED: "{line} began, and never finished",
    Stop.WENT_NO_FURTHER: "it got as far as {line}; the recording does not say why it stopped",
    Stop.IN_UNCALLED_FUNCTION: "it is in {function}, which never ran",
    Stop.NEVER_MADE: "{line} would have made that function, and never ran",
    Stop.USE_NEVER_RAN: "the name {name} is used{at}, which never ran{nor_others}",
    Stop.NAMED_BUT_NOT_CALLED: "{line} has the name {name} and ran, but did not call that function",
    Stop.GENERATOR_NOT_STARTED: "{line} uses it, but nothing asked the generator for a value",
    Stop.NEVER_NAMED: "nothing called it, and no other recorded statement names {name}",
    Stop.ARGUMENT_NOT_CALLED: "it is an argument of {callee}{at}, and nothing called it",
    Stop.NOT_CALLED: "nothing called it",
    Stop.CALLED_IN_VAIN: "it was called, but its first statement never began",
    Stop.PARAMETERS_MAY_HAVE_THROWN: "or else it was called, and its parameters threw an error",
    Stop.SCRIPT_NEVER_BEGAN: "it is in {name}, which was loaded and never ran",
    Stop.SCHEDULED: "{job} was scheduled{at}{last_of}",
    Stop.CLEARED: "it was cleared{at}, before its turn",
    Stop.UNREFERENCED: "it was unreferenced{at}, so Node left without waiting for it",
    Stop.STILL_WAITING: "it was still waiting {at_the_end}",
    Stop.HANDLER_PENDING: "it waits for a promise that {stayed_pending}{last_of}",
    Stop.SKIPPED_BY_REJECTION: "its promise was rejected, and a rejection skips `then`{last_of}",
    Stop.CATCH_NOT_NEEDED: "its promise was fulfilled, so there was no error to catch{last_of}",
    Stop.REJECTED: "the rejection began{at_or_in}",
    Stop.REJECTED_ALREADY: "it comes from a promise that was rejected before it was waited for",
    Stop.REJECTED_OUTSIDE: "the rejection came from {outsiders}{after_line}",
    Stop.PROMISE_AWAITS: "that is the result of {call}, which is paused at the await{at}",
    Stop.PROMISE_FOLLOWS: "that promise,{made}, waits for another",
    Stop.COMBINATOR_WAITS: "that promise,{made}, combines others; {pending_inputs}",
    Stop.NEVER_SETTLED: "the promise{made} {stayed_pending}",
    Stop.WAITS_FOR_ITSELF: "that is the promise{made} again: they wait for one another",
    Stop.RESOLVE_UNUSED: "its executor{at} never uses `resolve` or `reject`",
    Stop.RESOLVE_NEVER_RAN: "{line} could have settled it, and never ran",
    Stop.RESOLVE_PASSED_OVER: "{line} settles others, but this promise's executor did not reach it",
    Stop.LISTENER_ADDED: "a listener for {name} was added{at}{last_of}",
    Stop.EMITTED_BEFORE: "that was too late: {name} had been emitted already{comma_at}",
    Stop.LISTENER_REMOVED: "it was removed{at}, before any {name} reached it",
    Stop.EMITTED_AFTER_REMOVAL: "{name} was emitted after that{comma_at}",
    Stop.PROPAGATION_STOPPED: "another listener{at} stopped the {name} event",
    Stop.EVENT_FELL_SHORT: "{name} was emitted{at}, but did not get as far as this listener",
    Stop.EVENT_NEVER_CAME: "no {name} reached it after that{unseen_events}",
    Stop.EXITED: "process.exit(){at} ended the {process} first",
    Stop.CRASHED: "an uncaught error{at} ended the {process} first{error}",
    Stop.UNHANDLED_REJECTION: "an unhandled rejection{at} ended the {process} first{error}",
    Stop.STARVED: "it was starved: {job} was running, in a drain that never let the loop go on",
    Stop.BLOCKED: "{job} was still running{comma_at}, and nothing else runs until that returns",
}
_MAYBE_CALLED = (Stop.CALLED_IN_VAIN, Stop.PARAMETERS_MAY_HAVE_THROWN)
_SO_FAR = {
    "never ran": "had not run",
    "never resumed": "had not resumed",
    "never finished": "had not finished",
    "never went on": "had not gone on",
    "; the recording does not say why it stopped": "",
}
"""For a recording that stops short of the program's end."""


class Row(NamedTuple):
    """A line of an answer, with the step that shows it, or else its code."""

    text: str
    step: int | None
    site: Site | None


def question(line: int, verdicts: list[Verdict]) -> str:
    if all(each.steps and not each.obstacles for each in verdicts):
        return f"Why line {line}?"
    return f"Why not line {line}?"


def no_code_sentence(line: int, is_page: bool) -> str:
    return f"Line {line} has no statement{' of a script that was loaded' if is_page else ''}."


def answer_rows(verdict: Verdict, line: int, is_alone: bool, step: int = 0) -> Iterator[Row]:
    """The verdict, and then its reasons. Of several runs, the last to begin by the step is told."""
    history, trace = verdict.history, verdict.history.trace
    title = _title(trace, verdict.site, line, is_alone)
    if verdict.steps:
        told = max((each for each in verdict.steps if each <= step), default=verdict.steps[0])
        yield Row(sentence(f"{title} {_ran(verdict, told)}"), told, verdict.site)
        run = history.run_at(told)
        if run and not verdict.obstacles:
            for at, text in cause_texts(history, why.of_run(run)):
                yield Row(text, at, None)
    else:
        is_here = verdict.doubted_in is history
        said = sentence(_not_seen(verdict, title)).replace("Evtui", "evtui", 1)
        yield Row(said, verdict.fold if is_here else None, verdict.site)
    for obstacle in verdict.obstacles:
        yield Row(_clause(trace, obstacle), obstacle.step, obstacle.site)


def _title(trace: Trace, site: Site, line: int, is_alone: bool) -> str:
    if site.name:
        return _function(trace, site)
    if not is_alone:
        return f"the statement {quoted(trace.excerpt(site))} at {line_of(trace, site)}"
    if site.line == line and not site.source:
        return line_of(trace, site)
    return f"the statement at {line_of(trace, site)}"


def _function(trace: Trace, site: Site) -> str:
    name = "" if site.is_anonymous or not site.name else f" {quoted(site.name)}"
    return f"the function{name} at {line_of(trace, site)}"


def _times(count: int) -> str:
    return {0: "", 1: " once", 2: " twice"}.get(count, f" {count:,} times")


def _ran(verdict: Verdict, step: int) -> str:
    history, count = verdict.history, len(verdict.steps)
    run = history.run_at(step)
    when = f"at {history.trace.times[step]:,.2f} ms"
    is_its_own = run and run.job.function == verdict.site and run.job.kind is not JobKind.AWAIT
    when += f", in {title_of(run.job)}" if run and not is_its_own else ""
    verb = "began" if verdict.obstacles else "ran"
    if count == 1 or not verdict.is_count_whole:
        said = f"{verb}{_times(count if verdict.is_count_whole else 0)}, {when}"
    else:
        which = (
            "the first" if step == verdict.steps[0] else f"run {verdict.steps.index(step) + 1:,}"
        )
        said = f"{verb}{_times(count)}; {which} was {when}"
    return f"{said}, but did not {'always ' * (count > 1)}finish" if verdict.obstacles else said


def _not_seen(verdict: Verdict, title: str) -> str:
    if verdict.site.name and any(each.stop in _MAYBE_CALLED for each in verdict.obstacles):
        title = f"the body of {title}"
    if verdict.doubt is None:
        return f"{title} never ran in this run"
    assert verdict.doubted_in
    trace, unknown = verdict.doubted_in.trace, f"evtui cannot tell whether {title} ran"
    is_here = verdict.doubted_in is verdict.history
    where = "" if is_here else " in another process"
    match verdict.doubt:
        case Doubt.NO_PROBE:
            return f"{unknown}: the code that was run had no probe there"
        case Doubt.FOLDED:
            site = None if verdict.fold is None else verdict.doubted_in.site_at(verdict.fold)
            fold = f"steps were folded{where} from {line_of(trace, site)} on"
            return f"{unknown}: it has no step, but {fold}, and those are not recorded"
        case Doubt.TRIMMED:
            lost = dropped_part(trace)
            return f"{unknown}: it has no step in what was kept{where}, which lacks {lost}"
        case Doubt.UNRECORDED_COPY:
            missed = "; ".join(omissions(trace))
            return f"{unknown}: it has no step, but the recording lacks {missed}"
    if trace.ending is None:
        return f"{title} has not run so far, and the recording goes on{where}"
    return f"{title} had not run when the recording{where} ended{_why_it_ended(trace)}"


def _why_it_ended(trace: Trace) -> str:
    ending = trace.ending
    assert ending
    match ending.reason:
        case Reason.LIMIT:
            return f": it {ending.message}"
        case Reason.SIGNAL:
            return f", with the signal {ending.message}"
        case Reason.STILL_RUNNING:
            return ", with the program still running"
        case Reason.KILLED:
            return ": it was ended from outside, and its last steps may be lost"
    return f": {ending_message(ending).splitlines()[0]}" if ending.message else ""


def _clause(trace: Trace, obstacle: Obstacle) -> str:
    stop, _, site, job, name, count, is_maker_known = obstacle
    line, is_over = line_of(trace, site), trace.ending is not None
    has_finished = (
        is_whole(trace) and trace.ending is not None and trace.ending.reason is Reason.FINISHED
    )
    at = f" at {line}" if line else ""
    title = title_of(job) if job else ""
    if job and stop is Stop.SCHEDULED:
        words = words_for(job)
        is_plain = job.function or (words.call and not job.is_hidden)
        title = f"the {words.noun}" if is_plain else f"the job {quoted(job.label)}"
    callee = name if len(name) <= LONGEST_ERROR // 2 else f"…{name[name.rfind('.') :][:30]}"
    clause, made = _CLAUSES[stop], "made" if is_maker_known else "waited for"
    for final, so_far in _SO_FAR.items() if not is_whole(trace) else ():
        clause = clause.replace(final, so_far)
    return clause.format(
        at=at,
        comma_at=f",{at}" if at else "",
        after_line=f", in work that {line} led to" if line else "",
        at_or_in=at or f" in {title}",
        outsiders=outsiders(trace.host),
        made=f" {made}{at}" if at else f" that {outsiders(trace.host)} made",
        line=line or "a statement",
        name=quoted(name),
        text=name,
        callee=f"`{callee}`",
        call=f"a call of {quoted(name)}" if name.isidentifier() else "an async call",
        function=_function(trace, site) if site else "",
        job=title,
        times=_times(count),
        in_calls=f", in {count:,} calls" if count > 1 else "",
        last_of=f" (the last of {count:,} times)" if count > 1 else "",
        nor_others=f" (one of {count:,} such uses)" if count > 1 else "",
        pending_inputs=f"{count:,} of them {'is' if count == 1 else 'are'} pending",
        stayed_pending="never settled" if has_finished else "was still pending",
        at_the_end="when the run ended" if is_over else "at the latest step",
        unseen_events=f" (one that {outsiders(trace.host)} emitted earlier may not show)"
        * bool(trace.runtime),
        process=process_word(trace),
        error=f": {name[:LONGEST_ERROR]}{'…' * (len(name) > LONGEST_ERROR)}" if name else "",
    )
