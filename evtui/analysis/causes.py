"""The chain of causes behind a callback, back to the main script."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.analysis.history import Cause, History, Wait, title_of
from evtui.trace.events import JobKind, Queue
from evtui.trace.jobs import Job

_REACTIONS = (
    *(JobKind.THEN, JobKind.CATCH, JobKind.FINALLY, JobKind.AWAIT, JobKind.PASS_VALUE),
    *(JobKind.PASS_ERROR, JobKind.ADOPTED, JobKind.COMBINE, JobKind.AFTER_FINALLY),
)
_DEEDS = {
    JobKind.TIMEOUT: "set {} to wait",
    JobKind.INTERVAL: "set {} to repeat",
    JobKind.IMMEDIATE: "queued {} for the check phase",
    JobKind.TICK: "put {} in the nextTick queue",
    JobKind.IO: "began the I/O that {} waited for",
    JobKind.DEFERRED_IO: "began the I/O that {} waited for",
    JobKind.CLOSE: "closed the handle behind {}",
    JobKind.FRAME: "asked for a frame for {}",
    JobKind.IDLE: "asked for idle time for {}",
    JobKind.PAINT: "changed the page, which needs {}",
    JobKind.OBSERVER: "changed the page, which queued {}",
    JobKind.RESPONSE: "began the request behind {}",
    JobKind.REPORT_REJECTIONS: "rejected a promise with no handler, which led to {}",
    JobKind.HANDLE: "opened {}",
    JobKind.FILE: "changed {}",
}


class Link(NamedTuple):
    step: int
    text: str


def deed(history: History, job: Job, wait: Wait | None, cause: Cause, name: str) -> str:
    """What the cause did for the job, and where."""
    origin = history.trace.jobs["origin_site"][job.id]
    is_registrar = job.scheduler == cause.run.job and cause.site == history.trace.sites[origin]
    pattern = _DEEDS.get(job.kind, "queued {}")
    if job.kind is JobKind.LISTENER:
        is_sender = wait and wait.job.kind is JobKind.EVENT and wait.job.scheduler == cause.run.job
        pattern = "began what {} heard" if is_sender else "added the listener {}"
    elif job.kind in _REACTIONS and cause.step == cause.run.end:
        pattern = "returned, which settled the promise that {} waited for"
    elif job.kind in _REACTIONS and wait and wait.scheduled > cause.run.end:
        pattern = "began what {} waited for"
    elif job.kind in _REACTIONS and not is_registrar:
        pattern = "settled the promise that {} waited for"
    elif job.kind is JobKind.AWAIT:
        pattern = "awaited a settled value, which queued {}"
    elif job.queue is Queue.MICROTASKS and job.kind not in _DEEDS:
        pattern = "put {} in the microtask queue"
    is_statement = history.trace.steps["depth"][cause.step] > 0
    # A promise that settles as a callback ends may do so by its return, and not by a statement.
    is_unsure = pattern.startswith("settled") and cause.step + 1 == cause.run.end
    line = history.line(cause.site)
    is_told = is_unsure or not is_statement or name.endswith((line, f"{line})"))
    return pattern.format(name) + ("" if is_told else f", at {line}")


def chain(history: History, job: Job, wait: Wait | None, step: int) -> Iterator[Link]:
    """Nearest first, lazily. Each link's step is the statement that did it."""
    while True:
        if wait and wait.job.kind in (JobKind.INPUT, JobKind.LOADING) and wait.job != job:
            actor = "the user's" if wait.job.kind is JobKind.INPUT else "the browser's task"
            yield Link(wait.joined, f"{actor} ‘{wait.job.label}’ led to {title_of(history, job)}")
        cause = history.cause_of(job, wait, step)
        if cause is None:
            return
        done = deed(history, job, wait, cause, title_of(history, job))
        yield Link(cause.step, f"{cause.run.name} {done}")
        job, wait, step = cause.run.job, cause.run.wait, cause.run.start - 1
