"""Proves that a run on Node's model will never do anything new, so that it need not be run on.

That is so once nothing waits but intervals whose functions are empty or only print literals. Any
other statement might one day clear the interval, throw or exit, so it proves nothing.
"""

import math
import re
from bisect import bisect_right

from evtui.trace.jobs import Job, job_at
from evtui.trace.kinds import JobKind, Queue, StepKind
from evtui.trace.replay import Replay
from evtui.trace.store import Trace
from evtui.trace.window import Window

STEPS_SEARCHED = 5_000
"""Back from the latest. Each interval must have run within them."""

_LITERAL = r"""(?:'[^'\\]*'|"[^"\\]*"|`[^`\\$]*`|\d+)"""
_PRINTS_LITERALS = re.compile(rf"console\.(?:log|info|warn|error|debug)\((?: ?{_LITERAL},?)* ?\);?")
_HAS_NO_PARAMETERS = re.compile(r"[\w$ ]*\( ?\)")
"""A parameter's default is code that has no step."""


def idles_from(replay: Replay) -> int | None:
    """A step at which the loop waits, and from which it can only repeat itself for ever."""
    trace, kinds = replay.trace, replay.trace.steps["kind"]
    first = max(0, len(replay) - STEPS_SEARCHED)
    wait = Window(first, len(replay), from_end=True).nearest(kinds, [StepKind.WAIT])
    if wait is None or trace.host.has_page:
        return None
    idlers, end = set(), wait
    for start in reversed([*Window(first, wait).every(kinds, [StepKind.CALLBACK_START])]):
        if not _is_idle(trace, start, end):
            break
        idlers.add(trace.steps["job"][start])
        end = start
    if not idlers:
        return None
    moment = replay.at(wait)
    waiting = [each for queue in Queue if queue != Queue.FILES for each in moment.waiting(queue)]
    is_kept_alive = any(each.is_referenced for each in waiting)
    return wait if is_kept_alive and all(each.job.id in idlers for each in waiting) else None


def _is_idle(trace: Trace, start: int, before: int) -> bool:
    """Whether the callback that starts there does the same harmless thing each time."""
    steps = trace.steps
    job = job_at(trace, steps["job"][start])
    end = Window(start, before).nearest(steps["kind"], [StepKind.CALLBACK_END])
    if job is None or end is None or not _is_plain_interval(job):
        return False
    inside, writes = range(start + 1, end), trace.writes["step"]
    # A program can put something else in the place of `console.log`.
    has_printed = bisect_right(writes, end) - bisect_right(writes, start) == len(inside)
    return has_printed and all(
        steps["kind"][step] == StepKind.STATEMENT
        and _PRINTS_LITERALS.fullmatch(trace.excerpt(trace.sites[steps["site"][step]], math.inf))
        for step in inside
    )


def _is_plain_interval(job: Job) -> bool:
    function = job.function if job.kind is JobKind.INTERVAL else None
    return bool(function and _HAS_NO_PARAMETERS.match(job.trace.excerpt(function)))
