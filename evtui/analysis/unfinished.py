"""What a live program is waiting for, while it runs or when a signal stopped it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from evtui.analysis.finding_kinds import Finding, KeptAlive, PendingAwait
from evtui.analysis.history import History
from evtui.analysis.liveness import KEEPERS_NAMED, keepers_at
from evtui.errors import Reason
from evtui.trace.kinds import JobKind, Queue
from evtui.trace.promises import Pending, Waiter
from evtui.trace.replay import Moment

LONG_WAIT_MS = 2_000
LONGEST_STATEMENT = 1_000
"""In steps, with those of the functions that it calls."""

_SERVER = "server"
_EVENT_OF_A_LIFETIME = re.compile(r"""['"`](close|connection|request|SIG[A-Z]+)['"`]""")


def unfinished(history: History, silence_ms: float) -> Iterator[Finding]:
    trace, ending = history.trace, history.trace.ending
    is_stopped = ending is not None and ending.reason is Reason.SIGNAL
    is_running = ending is None or ending.reason is Reason.STILL_RUNNING
    is_a_process = trace.runtime and not trace.host.has_page  # A page is meant to wait.
    if not is_a_process or history.length < 2 or not (is_stopped or is_running):
        return
    end = history.replay.at(history.length - 1)
    now = end.time + silence_ms
    handles = end.waiting(Queue.HANDLES)
    is_serving = any(each.is_referenced and each.job.label == _SERVER for each in handles)
    timers = (each for each in end.waiting(Queue.TIMERS) if each.job.kind is JobKind.TIMEOUT)
    timers_set = sorted(each.joined for each in timers if each.is_referenced)

    for promise, waiter in history.replay.promises().innermost_awaits(end.step):
        waited = now - trace.times[waiter.step - 1]
        if waited < LONG_WAIT_MS or _has_timer(history, promise, waiter, timers_set):
            continue
        if not (is_serving and _EVENT_OF_A_LIFETIME.search(trace.excerpt(promise.site, 5))):
            yield PendingAwait(waiter.site, waiter.step - 1, waiter, promise, waited)

    # A server is meant to stay up, and so its timers and sockets keep nothing from ending.
    if not is_serving and (is_stopped or now - _last_output(end) >= LONG_WAIT_MS):
        for keeper in islice(keepers_at(end), KEEPERS_NAMED):
            job = keeper.job
            began = min(end.step, trace.moves["step"][trace.moves["job"].index(job.id)])
            yield KeptAlive(job.origin or job.site, began, job, now - trace.times[began])


def _last_output(end: Moment) -> float:
    steps = end.trace.writes["step"]
    return end.trace.times[min(steps[-1], end.step) if steps else 0]


def _has_timer(history: History, promise: Pending, waiter: Waiter, timers_set: list[int]) -> bool:
    """A sleep, or a wait with a deadline: a timer that was set for it has yet to run."""
    for first, last in (
        (_statement_began(history, waiter), waiter.step),
        (promise.step, promise.step + 2),  # The executor's first statement may set it.
    ):
        index = bisect_left(timers_set, first)
        if index < len(timers_set) and timers_set[index] <= last:
            return True
    return False


def _statement_began(history: History, waiter: Waiter) -> int:
    """The first step that shows what the await's statement did."""
    for step in range(waiter.step - 1, max(0, waiter.step - LONGEST_STATEMENT), -1):
        site = history.site_at(step)
        if site is None or site.function == waiter.site.function:
            return step + 1
    return waiter.step
