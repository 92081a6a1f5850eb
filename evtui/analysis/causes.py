"""The chain of causes behind a callback, back to the main script."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from evtui.analysis.history import Cause, History, Wait
from evtui.trace.causes import Queuing
from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind
from evtui.trace.schema import Site

_IO = (JobKind.IO, JobKind.DEFERRED_IO)


class Act(Enum):
    """What was done for a job."""

    SCHEDULED = auto()
    """In the way that is usual for the job's kind."""
    SENT_EVENT = auto()
    ADDED_LISTENER = auto()
    SETTLED = auto()
    """Its promise was pending when it was added."""
    SETTLED_BY_RETURNING = auto()
    FOUND_SETTLED = auto()
    """It was added to a promise that had settled, which queued it at once."""
    LED_TO = auto()
    """The recording does not say how."""
    PRINTED = auto()
    TASK_LED_TO = auto()


class Link(NamedTuple):
    act: Act
    step: int
    actor: Job | None
    """None if no callback of the program's is known to have led to it."""
    job: Job
    site: Site | None = None
    """The actor's statement, if that is known."""
    is_rejected: bool = False
    via: JobKind | None = None
    """The kind of hidden callback that really did it, to which the actor led."""
    via_name: str = ""
    request: str = ""
    """The method and the path of the HTTP request that arrived."""
    is_before_the_kept_part: bool = False
    """A long run has dropped the step at which the job was queued."""


def link_to(job: Job, wait: Wait | None, cause: Cause | None, step: int) -> Link:
    """The step is for a link that has no cause to point to."""
    queuing = wait.queuing if wait and wait.job == job else None
    act, seen = _act(job, wait, cause, queuing), queuing or Queuing()
    link = Link(act, step, None, job, None, seen.is_rejected, seen.via, seen.via_name, seen.request)
    if cause is None:
        is_early = wait is not None and job.trace.is_before_the_kept_part(wait.scheduled)
        return link._replace(is_before_the_kept_part=is_early)
    site = cause.site
    if act is Act.FOUND_SETTLED and seen.via is None and site and _is_written_in(job, site):
        site = job.site  # A chain of calls is one statement, which can begin lines earlier.
    link = link._replace(step=cause.step, actor=cause.run.job, site=site)
    # One call, such as readFile, can make several requests in turn.
    is_one_operation = job.kind in _IO and seen.via is JobKind.IO
    return link._replace(via=None, via_name="") if is_one_operation else link


def _is_written_in(job: Job, statement: Site) -> bool:
    own = job.site
    if own is None or own.source != statement.source:
        return False
    start, end = (statement.line, statement.column), (statement.end_line, statement.end_column)
    return start <= (own.line, own.column) < end


def _act(job: Job, wait: Wait | None, cause: Cause | None, queuing: Queuing | None) -> Act:
    if job.kind is JobKind.LISTENER:
        event = wait.job if wait and wait.job.kind is JobKind.EVENT else None
        sender = event.scheduler if event else None
        is_sender = sender and (job.trace.runtime or (cause and sender == cause.run.job))
        return Act.SENT_EVENT if is_sender else Act.ADDED_LISTENER
    if queuing is None:
        return Act.LED_TO if job.is_reaction or job.trace.runtime else Act.SCHEDULED
    if queuing.was_pending is None:
        return Act.SCHEDULED
    if not queuing.was_pending:
        return Act.FOUND_SETTLED
    is_return = queuing.by_return and queuing.via is None and cause and not cause.run.job.is_hidden
    return Act.SETTLED_BY_RETURNING if is_return else Act.SETTLED


def chain(history: History, job: Job, wait: Wait | None, step: int) -> Iterator[Link]:
    """Nearest first, lazily. It ends at a script, or with a link that has no actor."""
    while True:
        is_led_to = wait and wait.job.kind in (JobKind.INPUT, JobKind.LOADING) and wait.job != job
        if wait and is_led_to:
            yield Link(Act.TASK_LED_TO, wait.joined, wait.job, job)
        cause = history.cause_of(job, wait, step)
        if cause is None:
            if not is_led_to and job.kind not in (JobKind.SCRIPT, JobKind.INPUT, JobKind.LOADING):
                yield link_to(job, wait, None, min(step + 1, history.length - 1))
            return
        yield link_to(job, wait, cause, step)
        job, wait, step = cause.run.job, cause.run.wait, cause.run.start - 1
