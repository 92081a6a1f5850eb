"""A name and a sentence of evidence for each finding."""

from evtui.analysis.finding_kinds import (
    BlockedLoop,
    BusyPhase,
    CalledAtOnce,
    Delay,
    Finding,
    FullPool,
    KeptAlive,
    LateExit,
    LostUpdate,
    NeverExits,
    NeverReturns,
    PendingAwait,
    RacingOutput,
    Starvation,
    StuckAwait,
    UncaughtError,
    UnhandledRejection,
)
from evtui.analysis.flow_findings import BlockedRequests, OutlivedTest
from evtui.errors import Reason
from evtui.text import counted, duration
from evtui.trace.kinds import Queue
from evtui.trace.store import Trace
from evtui.wording.endings import holdup_text, keeper_text, process_word
from evtui.wording.flow_findings import flow_finding_words
from evtui.wording.jobs import line_of, title_of
from evtui.wording.orders import condition
from evtui.wording.phrases import quoted


def finding_words(trace: Trace, finding: Finding) -> tuple[str, str]:
    match finding:
        case BlockedLoop(_, _, job, took, delays):
            return "blocked loop", f"{title_of(job)} ran for {duration(took)}, {_made_late(delays)}"
        case Starvation(_, _, job, count, delays, is_endless):
            what = "ticks" if job.queue is Queue.TICKS else "microtasks"
            outcome = "and never let the loop go on" if is_endless else _made_late(delays)
            return "starvation", f"{count:,} {what} such as {title_of(job)} ran in a row, {outcome}"
        case BusyPhase(_, _, job, count, took, delays):
            return "blocked loop", (
                f"{count:,} callbacks such as {title_of(job)} ran in a row for {duration(took)},"
                f" {_made_late(delays)}"
            )
        case BlockedRequests() | OutlivedTest():
            return flow_finding_words(finding)
        case UncaughtError(_, _, error):
            effect = "" if trace.host.has_page else f", which ended the {process_word(trace)}"
            return "uncaught error", f"nothing caught {error or 'what was thrown'}{effect}"
        case StuckAwait(_, _, waiter, _, [_, *_] as cycle):
            return "await never resumes", (
                f"the {waiter.label} waits for an import, in a cycle of modules that each wait for"
                f" the next: {' → '.join(cycle)}"
            )
        case StuckAwait(_, _, waiter, promise):
            made = f"the promise from {line_of(trace, promise.site)}"
            return (
                "await never resumes",
                f"the {waiter.label} waits for {made}, which nothing ever settles",
            )
        case PendingAwait(_, _, waiter, promise, waited):
            return "await still pending", (
                f"the {waiter.label} had waited {duration(waited)} for the promise from"
                f" {line_of(trace, promise.site)} {_when_seen(trace)}"
            )
        case KeptAlive(_, _, job, waited):
            return "kept alive", (
                f"{keeper_text(job)} was keeping the process alive {_when_seen(trace)},"
                f" {duration(waited)} after it began"
            )
        case LostUpdate(write, _, read) if write:
            return "lost update", (
                f"{line_of(trace, write)} overwrites what another call wrote to"
                f" {quoted(trace.excerpt(write))} after {line_of(trace, read)} read it;"
                " an await lies between that read and this write"
            )
        case UnhandledRejection(_, _, reason):
            rejected = f"rejected with {reason}" if reason else "rejected"
            return "unhandled rejection", f"a promise was {rejected}, and had no handler in time"
        case CalledAtOnce(_, _, timer, callee):
            return "callback called at once", (
                f"{callee}(…) is called at once, and {timer} gets its result;"
                f" pass a function: () => {callee}(…)"
            )
        case FullPool(_, _, count, (job, waited)):
            return "full thread pool", (
                f"all {counted(trace.threads, 'thread')} were busy, so {counted(count, 'job')} had"
                f" to wait: {title_of(job)} for {duration(waited)}"
            )
        case NeverReturns(_, _, holdup):
            return "still running", f"{holdup_text(holdup)} when the limit came"
        case NeverExits(_, _, holdup, False):
            return "still running", (
                f"the process had not ended when the limit came, after {duration(trace.times[-1])}"
                f" on its clock: {holdup_text(holdup)}"
            )
        case NeverExits(_, _, holdup):
            return "never exits", f"the process did not end: {holdup_text(holdup)}"
        case LateExit(_, _, job, stayed):
            return "late exit", (
                f"the process stayed for {duration(stayed)} after its last output, only for"
                f" {title_of(job)}; if that is not needed, clear its timer or unref() it"
            )
        case RacingOutput(_, _, search, other):
            possible = counted(len(search.outcomes), "possible outcome")
            possible = f"at least {possible}" if search.gap else possible
            return "race", f"the run has {possible}, and changes here {condition(other)}"
    raise TypeError(f"no words for {type(finding).__name__}")


def _when_seen(trace: Trace) -> str:
    if trace.ending is None:
        return "when last checked"
    if trace.ending.reason is Reason.SIGNAL:
        return f"when {trace.ending.message} ended the run"
    return "at the last step that was saved"


def _made_late(delays: list[Delay]) -> str:
    late = (f"{title_of(job)} {duration(milliseconds)} late" for job, milliseconds in delays)
    return f"which made {' and '.join(late)}"
