"""What to say when a call returns or pauses, or something happens to a promise."""

from evtui.trace.happenings import Await, Happened, Tally, await_form, happened_at, last_tally_at
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, Happening, JobKind, Maker
from evtui.trace.replay import Moment
from evtui.trace.schema import Site
from evtui.wording import combinators
from evtui.wording.jobs import function_name, line_of, name_of
from evtui.wording.phrases import shortened

_SETTLINGS = (Happening.FULFILLED, Happening.REJECTED)
_ONLY_THE_FIRST = "only the first call of resolve or reject counts"
_IGNORED = {
    Happening.RESOLVE_IGNORED: f"this resolve() is ignored: for one promise, {_ONLY_THE_FIRST}",
    Happening.REJECT_IGNORED: f"this reject() is ignored: for one promise, {_ONLY_THE_FIRST}",
    Happening.THROW_IGNORED: "the error is lost: resolve or reject had been called before it",
}
_PAUSES = {
    Await.PLAIN: "{} pauses, off the stack, to await a value",
    Await.RETURN_AWAIT: "{} pauses, off the stack, to await a value",
    Await.YIELD: "{} pauses: in an async generator, yield first awaits its value",
    Await.YIELD_STAR: "{} pauses: yield* waits for the inner iterator's answer",
    Await.GENERATOR_RETURN: "{} pauses: in an async generator, return first awaits its value",
    Await.FOR_AWAIT: "{} pauses: for await waits for the iterator's answer",
    Await.DISPOSAL: "{} pauses to await a disposal",
}


def happening_clause(moment: Moment) -> tuple[str, bool]:
    """Empty if nothing was noted. The flag is whether it tells what joined the microtasks."""
    happenings = happened_at(moment.trace, moment.step)
    tally = last_tally_at(moment.trace, moment.step)
    settlings = [each for each in happenings if each.kind in _SETTLINGS]
    if tally and (said := _of_combinator(moment, tally, happenings)):
        return said, bool(settlings)
    if not happenings:
        return "", False
    # A generator that has answered can pause again, and what a library does inside comes first.
    answers = (Happening.YIELDED, Happening.GENERATOR_ENDED)
    if answer := next((each for each in happenings if each.kind in answers), None):
        settled = next((each for each in settlings if each.promise == answer.promise), None)
        return _answered(answer, settled), settled is not None
    last = next((each for each in reversed(happenings) if each.job), happenings[-1])
    if happenings[-1].kind in (Happening.PAUSED, Happening.RETURNED):
        last = happenings[-1]
    return _clause(moment, last), last.job is not None


def _clause(moment: Moment, happened: Happened) -> str:
    match happened.kind:
        case Happening.RETURNED if happened.site:
            return f"{function_name(happened.site)} returns {_value(happened) or 'a value'}"
        case Happening.PAUSED if happened.site:
            return _paused(moment, happened.site, happened.job)
        case Happening.ADOPTING:
            return _adopting(moment, happened)
        case Happening.FULFILLED | Happening.REJECTED:
            return _settled(moment, happened) + _consequence(happened)
        case kind:
            return _IGNORED.get(kind, "")


def _value(happened: Happened) -> str:
    return "a promise" if happened.value == "Promise {…}" else shortened(happened.value)


def _with_value(happened: Happened) -> str:
    return f" with {_value(happened)}" if happened.value not in ("", "undefined") else ""


def _state(happened: Happened) -> str:
    state = "rejected" if happened.kind is Happening.REJECTED else "fulfilled"
    return state + _with_value(happened)


def _paused(moment: Moment, site: Site, resumer: Job | None) -> str:
    trace = moment.trace
    opening = _PAUSES[await_form(trace, site)].format(function_name(trace.sites[site.function]))
    if resumer:
        return f"{opening}. That has settled already, so the rest is queued at once"
    if trace.runtime:
        return opening
    return f"{opening}. The rest will be queued once that has settled"


def _maker(moment: Moment, happened: Happened) -> tuple[Maker | None, str]:
    """With the function whose result the promise is, or else its line."""
    trace, promise = moment.trace, happened.promise
    if promise == NONE or trace.promises["site"][promise] == NONE:
        return None, ""
    maker = Maker(trace.promises["maker"][promise])
    if maker is Maker.ASYNC_CALL:
        return maker, function_name(trace.sites[trace.promises["function"][promise]])
    return maker, line_of(trace, trace.sites[trace.promises["site"][promise]])


def _title(moment: Moment, happened: Happened) -> str:
    maker, name = _maker(moment, happened)
    if maker is Maker.ASYNC_CALL:
        return f"the promise of {name}"
    if maker is Maker.THEN:
        return "the chain's next promise"
    return f"a promise from {name}" if name else "a promise"


def _returner(moment: Moment, happened: Happened) -> tuple[str, str] | None:
    """The function whose end has resolved the promise, and what to call that promise."""
    maker, name = _maker(moment, happened)
    if not happened.by_return or not moment.job:
        return None
    if maker is Maker.ASYNC_CALL:
        return name, "its promise"
    return None if moment.job.is_hidden else ("the callback", "the chain's next promise")


def _settled(moment: Moment, happened: Happened) -> str:
    returner = _returner(moment, happened)
    if returner is None:
        return f"{_title(moment, happened)} is {_state(happened)}"
    name, promise = returner
    if happened.kind is Happening.REJECTED:
        return f"{name} throws{f' {_value(happened)}'.rstrip()}, which rejects {promise}"
    deed = "ends" if happened.value in ("", "undefined") else f"returns {_value(happened)}"
    return f"{name} {deed}, which fulfils {promise}"


def _consequence(happened: Happened) -> str:
    if happened.job:
        others = f" and {happened.job_count - 1:,} more" if happened.job_count > 1 else ""
        return f", so {name_of(happened.job)}{others} joined the microtask queue"
    if happened.job_count == NONE:
        return ""
    return f"; nothing {'handles' if happened.kind is Happening.REJECTED else 'waits for'} it yet"


def _adopting(moment: Moment, happened: Happened) -> str:
    job = happened.job
    is_thenable = job is not None and job.adopts_a_thenable
    what = "a thenable" if is_thenable else "a promise"
    cost = f"adopting it takes at least {'one more turn' if is_thenable else 'two more turns'}"
    returner = _returner(moment, happened)
    if returner is None:
        title = _title(moment, happened)
        return f"{title} is resolved with {what}, so it stays pending: {cost}"
    if moment.job and moment.job.kind is JobKind.FINALLY and moment.depth == 0:
        return "a finally waits for its callback's result, which takes at least two more turns"
    return f"{returner[0]} returns {what}, so {returner[1]} stays pending: {cost}"


def _answered(answer: Happened, settled: Happened | None) -> str:
    assert answer.site
    name, value = function_name(answer.site), _value(answer)
    deed = f"yields {value or 'a value'}" if answer.kind is Happening.YIELDED else "is finished"
    consequence = _consequence(settled) if settled else ""
    return f"{name} {deed}, which fulfils the caller's promise{consequence}"


def _of_combinator(moment: Moment, tally: Tally, happenings: list[Happened]) -> str:
    promises = moment.replay.promises()
    own = [each for each in happenings if each.promise == tally.promise]
    if settled := next((each for each in own if each.kind in _SETTLINGS), None):
        queued = f"; {name_of(settled.job)} is queued" if settled.job else ""
        return f"{combinators.decided_by(tally)}, so it is {_state(settled)}{queued}"
    if tally.promise == NONE or len(own) < len(happenings):
        return ""
    if promises.settled_before(tally.promise, moment.step):
        return combinators.too_late(tally)
    if promises.settled_before(tally.promise, moment.step + 1):
        return f"{combinators.decided_by(tally)}, so it has settled"
    return combinators.still_waiting(tally)
