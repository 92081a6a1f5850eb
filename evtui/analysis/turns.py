"""Two chains of microtasks that take turns, and what made each as long as it is.

The queue runs the oldest first. So once the heads of two chains are both in it, each goes on by one
job a turn, and the shorter ends first.
"""

from enum import Enum, auto
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from evtui.analysis.history import Run
from evtui.trace.happenings import Await, await_form, happened_at
from evtui.trace.kinds import JobKind, Queue


class Cost(Enum):
    """Something that takes a turn, or several."""

    RETURNED_PROMISE = auto()
    RESOLVED_WITH_PROMISE = auto()
    THENABLE = auto()
    ADOPTED_EARLIER = auto()
    FINALLY = auto()
    RETURN_AWAIT = auto()
    HIDDEN_AWAIT = auto()
    NO_HANDLER = auto()
    COMBINATOR = auto()
    AWAIT = auto()
    THEN = auto()


class Chains(NamedTuple):
    first: list[Run]
    """From its head to the run that was asked about. Each job was queued by the one before."""
    second: list[Run]
    costs: list[Cost]


_COSTS = {
    JobKind.ADOPTED: Cost.ADOPTED_EARLIER,
    JobKind.PASS_VALUE: Cost.NO_HANDLER,
    JobKind.PASS_ERROR: Cost.NO_HANDLER,
    JobKind.COMBINE: Cost.COMBINATOR,
    JobKind.THEN: Cost.THEN,
    JobKind.CATCH: Cost.THEN,
}
_HIDDEN_AWAITS = (Await.YIELD, Await.GENERATOR_RETURN)


def chains_between(first: Run, second: Run) -> Chains | None:
    """None unless it is by taking turns that they came in this order."""
    if not first.job.queue is second.job.queue is Queue.MICROTASKS:
        return None
    one, two = _chain(first), _chain(second)
    shared = len(list(takewhile(bool, map(eq, one, two))))
    one, two = one[shared:], two[shared:]
    if not (one and len(one) <= len(two) > 1):
        return None
    waits = [one[0].wait, two[0].wait]
    began = min(one[0].start, two[0].start)
    if not all(wait and wait.is_seen and wait.joined <= began for wait in waits):
        return None
    costs = {*_costs(one), *_costs(two)}
    return Chains(one, two, [cost for cost in Cost if cost in costs])


def _chain(run: Run) -> list[Run]:
    """Oldest first, from a microtask that no microtask is known to have queued."""
    chain = [run]
    while (cause := run.cause) and cause.is_queuer and cause.run.job.queue is Queue.MICROTASKS:
        chain.append(run := cause.run)
    return chain[::-1]


def _costs(chain: list[Run]) -> list[Cost]:
    kinds = [run.job.kind for run in chain]
    costs = []
    for index, run in enumerate(chain):
        kind, before, after = kinds[index], kinds[index - 1 : index], kinds[index + 1 : index + 2]
        if kind is JobKind.ADOPT and before == [JobKind.FINALLY]:
            costs.append(Cost.FINALLY)
        elif kind is JobKind.ADOPT and run.job.adopts_a_thenable:
            costs.append(Cost.THENABLE)
        elif kind is JobKind.ADOPT and after == [JobKind.ADOPTED]:
            costs.append(
                Cost.RETURNED_PROMISE if _was_returned(run) else Cost.RESOLVED_WITH_PROMISE
            )
        elif kind is JobKind.AWAIT and run.job.site:
            form = await_form(run.job.trace, run.job.site)
            is_returned = (
                form is Await.RETURN_AWAIT and bool(after) and _returns_at_once(chain[index + 1])
            )
            is_hidden = form in _HIDDEN_AWAITS
            costs.append(
                Cost.RETURN_AWAIT if is_returned else Cost.HIDDEN_AWAIT if is_hidden else Cost.AWAIT
            )
        elif kind in _COSTS and after and (kind, before) != (JobKind.ADOPTED, [JobKind.ADOPT]):
            costs.append(_COSTS[kind])
    return costs


def _was_returned(adoption: Run) -> bool:
    wait, trace = adoption.wait, adoption.job.trace
    happenings = happened_at(trace, wait.joined) if wait else []
    return any(each.job == adoption.job and each.by_return for each in happenings)


def _returns_at_once(follower: Run) -> bool:
    queuing = follower.wait.queuing if follower.wait else None
    return queuing is not None and queuing.by_return
