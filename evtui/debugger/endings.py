"""Says how a run ended, and what kept it going if it met a limit."""

from itertools import islice

from evtui.debugger.interactions import interactions
from evtui.trace.events import JobKind, Queue, Reason
from evtui.trace.jobs import Job
from evtui.trace.replay import DRAINS, Moment

CULPRITS_SHOWN = 3
STARVED_AFTER_STEPS = 1_000

_CALLS = {
    JobKind.TIMEOUT: "setTimeout",
    JobKind.INTERVAL: "setInterval",
    JobKind.IMMEDIATE: "setImmediate",
    JobKind.TICK: "process.nextTick",
    JobKind.FRAME: "requestAnimationFrame",
    JobKind.IDLE: "requestIdleCallback",
}
_KEEPERS = (
    Queue.TIMERS,
    Queue.IMMEDIATES,
    Queue.TASKS,
    Queue.RENDER,
    Queue.IDLE,
    Queue.HANDLES,
    Queue.POLL,
)


def ending_sentence(end: Moment) -> str:
    ending = end.trace.ending
    assert ending
    status = f"with exit code {ending.exit_code}"
    match ending.reason:
        case Reason.FINISHED if end.trace.host == "browser":
            hint = " Press i to click or type." if interactions(end) else ""
            return f"No task, microtask or timer is left, so the page is idle.{hint}"
        case Reason.FINISHED:
            return f"The process has ended, {status}."
        case Reason.EXIT_CALLED:
            return f"process.exit() ended the process {status}; what is still queued never runs."
        case Reason.UNCAUGHT:
            return f"An uncaught error ended the process {status}; nothing queued runs."
        case Reason.UNHANDLED_REJECTION:
            return f"A promise was rejected with no handler, which ended the process {status}."
        case Reason.SIGNAL:
            return f"The signal {ending.message} ended the run."
        case Reason.STILL_RUNNING:
            return "The program was still running when this recording was saved."
        case Reason.LIMIT:
            return f"The recording {ending.message}: {what_kept_it_going(end)}."
        case _:
            return f"The {'run' if end.trace.runtime else 'model'} stops here: {ending.message}."


def what_kept_it_going(end: Moment) -> str:
    before = end.replay.at(end.step - 1)
    job = before.job
    if job and job.queue in DRAINS and end.step - end.phase.entered > STARVED_AFTER_STEPS:
        return f"{_describe(job)} was running, in a drain that never let the loop go on"
    waiting = (stay.job for queue in _KEEPERS for stay in end.waiting(queue) if stay.is_referenced)
    culprits = [_describe(culprit) for culprit in islice(waiting, CULPRITS_SHOWN)]
    causes = [f"kept alive by {', '.join(culprits)}"] if culprits else []
    if job and (before.running or not culprits):
        at = f" at line {before.site.line}" if before.site else ""
        causes.insert(0, f"{_describe(job)} was running{at}")
    return "; ".join(causes) or "the loop was still turning"


def _describe(job: Job) -> str:
    site = job.site
    is_placed = site and job.kind is not JobKind.SCRIPT
    place = f" ({job.trace.sources[site.source].name}:{site.line})" if site and is_placed else ""
    return f"{_CALLS.get(job.kind, '')} {job.label}{place}".lstrip()
