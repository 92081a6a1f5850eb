"""What kept a program going when its run met a limit."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from evtui.trace.jobs import Job
from evtui.trace.kinds import Queue
from evtui.trace.queues import QueueEntry
from evtui.trace.replay import DRAINS, Moment
from evtui.trace.schema import Site

KEEPERS_NAMED = 3
STARVED_AFTER_STEPS = 1_000

_KEEPING = (
    *(Queue.TIMERS, Queue.IMMEDIATES, Queue.TASKS, Queue.RENDER, Queue.IDLE),
    *(Queue.HANDLES, Queue.POLL),
)


class Holdup(NamedTuple):
    running: Job | None
    site: Site | None
    keepers: list[Job]
    """The first few that wait and are referenced."""
    is_endless_drain: bool = False


def keepers_at(end: Moment) -> Iterator[QueueEntry]:
    return (each for queue in _KEEPING for each in end.waiting(queue) if each.is_referenced)


def holdup_at(end: Moment) -> Holdup:
    before = end.replay.at(end.step - 1)
    job = before.job
    if job and job.queue in DRAINS and end.step - end.phase.entered > STARVED_AFTER_STEPS:
        return Holdup(job, before.site, [], is_endless_drain=True)
    keepers = [each.job for each in islice(keepers_at(end), KEEPERS_NAMED)]
    return Holdup(job if before.running or not keepers else None, before.site, keepers)
