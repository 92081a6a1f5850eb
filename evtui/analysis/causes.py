"""The chain of causes behind a callback, back to the main script."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from evtui.analysis.history import Cause, History, Wait
from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind
from evtui.trace.schema import Site

_REACTIONS = (
    *(JobKind.THEN, JobKind.CATCH, JobKind.FINALLY, JobKind.AWAIT, JobKind.PASS_VALUE),
    *(JobKind.PASS_ERROR, JobKind.ADOPTED, JobKind.COMBINE, JobKind.AFTER_FINALLY),
)


class Act(Enum):
    """What one callback did for a job."""

    SCHEDULED = auto()
    """In the way that is usual for the job's kind."""
    SENT_EVENT = auto()
    ADDED_LISTENER = auto()
    SETTLED = auto()
    SETTLED_BY_RETURNING = auto()
    BEGAN_AWAITED_WORK = auto()
    AWAITED_SETTLED_VALUE = auto()
    PRINTED = auto()
    TASK_LED_TO = auto()


class Link(NamedTuple):
    act: Act
    step: int
    actor: Job
    job: Job
    site: Site | None = None
    """The statement that did it, if that is known."""


def link_to(job: Job, wait: Wait | None, cause: Cause) -> Link:
    act = _act(job, wait, cause)
    is_statement = job.trace.steps["depth"][cause.step] > 0
    # A promise that settles as a callback ends may do so by its return, and not by a statement.
    is_unsure = act is Act.SETTLED and cause.step + 1 == cause.run.end
    site = cause.site if is_statement and not is_unsure else None
    return Link(act, cause.step, cause.run.job, job, site)


def _act(job: Job, wait: Wait | None, cause: Cause) -> Act:
    if job.kind is JobKind.LISTENER:
        is_sender = wait and wait.job.kind is JobKind.EVENT and wait.job.scheduler == cause.run.job
        return Act.SENT_EVENT if is_sender else Act.ADDED_LISTENER
    if job.kind not in _REACTIONS:
        return Act.SCHEDULED
    if cause.step == cause.run.end:
        return Act.SETTLED_BY_RETURNING
    if wait and wait.scheduled > cause.run.end:
        return Act.BEGAN_AWAITED_WORK
    origin = job.trace.jobs["origin_site"][job.id]
    if job.scheduler != cause.run.job or cause.site != job.trace.sites[origin]:
        return Act.SETTLED
    return Act.AWAITED_SETTLED_VALUE if job.kind is JobKind.AWAIT else Act.SCHEDULED


def chain(history: History, job: Job, wait: Wait | None, step: int) -> Iterator[Link]:
    """Nearest first, lazily."""
    while True:
        if wait and wait.job.kind in (JobKind.INPUT, JobKind.LOADING) and wait.job != job:
            yield Link(Act.TASK_LED_TO, wait.joined, wait.job, job)
        cause = history.cause_of(job, wait, step)
        if cause is None:
            return
        yield link_to(job, wait, cause)
        job, wait, step = cause.run.job, cause.run.wait, cause.run.start - 1
