"""Proves that a run on Node's model will never do anything new, so that it need not be run on.

That is so once nothing waits but intervals whose functions only count, or print literals, counts
and the time. Any other statement might one day clear the interval, throw or exit.
"""

import math
import re
from bisect import bisect_right

from evtui.source.idle_statements import IdleStatement, idle_statement, may_redefine_names
from evtui.trace.jobs import Job, job_at
from evtui.trace.kinds import JobKind, Queue, StepKind
from evtui.trace.replay import Replay
from evtui.trace.store import Trace
from evtui.trace.window import Window

STEPS_SEARCHED = 5_000
"""Back from the latest. Each interval must have run within them."""

_HAS_NO_PARAMETERS = re.compile(r"[\w$ ]*\( ?\)")
"""A parameter's default is code that has no step."""


def idles_from(replay: Replay) -> int | None:
    """A step at which the loop waits, and from which it can only repeat itself for ever."""
    trace, kinds = replay.trace, replay.trace.steps["kind"]
    first = max(0, len(replay) - STEPS_SEARCHED)
    wait = Window(first, len(replay), from_end=True).nearest(kinds, [StepKind.WAIT])
    if wait is None or trace.host.has_page:
        return None
    idlers, statements, end = set(), list[IdleStatement](), wait
    for start in reversed([*Window(first, wait).every(kinds, [StepKind.CALLBACK_START])]):
        if (own := _idle_statements(trace, start, end)) is None:
            break
        statements += own
        idlers.add(trace.steps["job"][start])
        end = start
    if not idlers:
        return None
    is_literal = all(each.is_literal for each in statements)
    if not is_literal and any(may_redefine_names(each.text) for each in trace.sources):
        return None
    moment = replay.at(wait)
    waiting = [each for queue in Queue if queue != Queue.FILES for each in moment.waiting(queue)]
    is_kept_alive = any(each.is_referenced for each in waiting)
    return wait if is_kept_alive and all(each.job.id in idlers for each in waiting) else None


def _idle_statements(trace: Trace, start: int, before: int) -> list[IdleStatement] | None:
    """Those of the callback that starts there, if it does the same harmless thing each time."""
    steps = trace.steps
    job = job_at(trace, steps["job"][start])
    end = Window(start, before).nearest(steps["kind"], [StepKind.CALLBACK_END])
    if job is None or end is None or not _is_plain_interval(job):
        return None
    statements = []
    for step in range(start + 1, end):
        is_its_own = steps["kind"][step] == StepKind.STATEMENT and steps["depth"][step] == 1
        code = trace.excerpt(trace.sites[steps["site"][step]], math.inf) if is_its_own else ""
        if (statement := idle_statement(code)) is None:
            return None
        statements.append(statement)
    # A program can put something else in the place of `console.log`.
    writes = bisect_right(trace.writes["step"], end) - bisect_right(trace.writes["step"], start)
    if writes != sum(each.prints for each in statements):
        return None
    # Any other variable might hold an object, and printing one can run its code.
    names = {name for each in statements for name in each.names}
    return statements if names <= {n for each in statements for n in each.counters} else None


def _is_plain_interval(job: Job) -> bool:
    function = job.function if job.kind is JobKind.INTERVAL else None
    return bool(function and _HAS_NO_PARAMETERS.match(job.trace.excerpt(function)))
