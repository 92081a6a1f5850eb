"""Says how a run ended, and what kept it going if it met a limit."""

from evtui.analysis.interactions import interactions
from evtui.analysis.liveness import Holdup, holdup_at
from evtui.errors import Ending, Reason
from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind
from evtui.trace.replay import Moment
from evtui.trace.store import Trace
from evtui.wording.jobs import line_of, words_for
from evtui.wording.phrases import quoted

INPUT_HINT = " Press i to click or type."


def ending_sentence(end: Moment) -> str:
    ending = end.trace.ending
    assert ending
    status, whole = f"with exit code {ending.exit_code}", process_word(end.trace)
    match ending.reason:
        case Reason.FINISHED if end.trace.host.has_page and end.trace.runtime:
            return "The page had gone quiet, so the recording ended."
        case Reason.KILLED if end.trace.host.has_page:
            return "The page was closed, or left for another document."
        case Reason.FINISHED if end.trace.host.has_page:
            hint = INPUT_HINT if interactions(end) else ""
            return f"No task, microtask or timer is left, so the page is idle.{hint}"
        case Reason.FINISHED:
            return f"The {whole} has ended, {status}."
        case Reason.EXIT_CALLED:
            return f"process.exit() ended the {whole} {status}; what is still queued never runs."
        case Reason.UNCAUGHT:
            return f"An uncaught error ended the {whole} {status}; nothing queued runs."
        case Reason.UNHANDLED_REJECTION:
            return f"A promise was rejected with no handler, which ended the {whole} {status}."
        case Reason.SIGNAL:
            return f"The signal {ending.message} ended the run."
        case Reason.STILL_RUNNING:
            return "The program was still running when this recording ended."
        case Reason.KILLED:
            return "It was ended from outside, as a test runner does with its workers."
        case Reason.LIMIT:
            return f"The recording {ending.message}: {holdup_text(holdup_at(end))}."
        case _:
            what = "run" if end.trace.runtime else "model"
            return f"The {what} stops here: {ending_message(ending)}."


def process_word(trace: Trace) -> str:
    return "worker" if trace.is_worker else "process"


def ending_message(ending: Ending) -> str:
    hint = "; --live runs it on your own Node or browser"
    return ending.message + hint if ending.is_unmodelled else ending.message


def holdup_text(holdup: Holdup) -> str:
    running, site, keepers, is_endless_drain = holdup
    if running and is_endless_drain:
        return f"{_describe(running)} was running, in a drain that never let the loop go on"
    causes = []
    if running:
        causes.append(f"{_describe(running)} was running{f' at line {site.line}' if site else ''}")
    if keepers:
        causes.append(f"kept alive by {', '.join(map(_describe, keepers))}")
    return "; ".join(causes) or "the loop was still turning"


def keeper_text(job: Job) -> str:
    """One with no function of the program's, such as a package's timer, goes by its cause."""
    words = words_for(job)
    noun = words.noun if words.call else job.label
    if job.function:
        return f"the {noun}" if job.function.is_anonymous else f"the {noun} {quoted(job.label)}"
    name = f" {quoted(job.label)}" if words.call and job.label != "anonymous" else ""
    cause = f"{line_of(job.trace, job.site)} led to" if job.site else "a package or Node made"
    return f"the {noun}{name} that {cause}"


def _describe(job: Job) -> str:
    site = job.site
    is_placed = site and job.kind is not JobKind.SCRIPT
    place = f" ({job.trace.sources[site.source].name}:{site.line})" if site and is_placed else ""
    return f"{words_for(job).call} {job.label}{place}".lstrip()
