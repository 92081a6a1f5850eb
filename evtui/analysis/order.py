"""The rule that put one callback before another."""

from evtui.analysis.browser_order import browser_rule
from evtui.analysis.causes import deed
from evtui.analysis.history import Run
from evtui.analysis.node_order import node_rule
from evtui.trace.events import JobKind, Queue

_DRAIN_NAMES = {Queue.TICKS: "nextTick queue", Queue.MICROTASKS: "microtask queue"}
_UNQUEUED = (JobKind.LISTENER, JobKind.SCRIPT)


def clauses(first: Run, second: Run) -> list[str]:
    """The second may have been queued only later, so its forebear is what was ordered."""
    rival, between = second, -1
    while (cause := rival.cause) and cause.run.start > first.start:
        rival, between = cause.run, between + 1
    if rival == second:
        return _direct(first, second)
    way = f", by way of {between:,} more" if between else ""
    return [f"{second.name} had to wait for {rival.name}{way}", *_direct(first, rival)]


def _direct(first: Run, second: Run) -> list[str]:
    cause = second.cause
    is_again = first.job == second.job
    if is_again:
        return [f"both are runs of {first.name}, which is set again each time that it runs"]
    is_new = second.wait and second.wait.scheduled > first.start
    if cause and cause.run == first and is_new and second.job.kind not in _UNQUEUED:
        done = deed(first.history, second.job, second.wait, cause, second.name)
        return [f"{first.name} {done}; queued work starts only once the running code has returned"]
    if is_new and second.job.trace.runtime and second.job.kind not in _UNQUEUED:
        return [f"{second.name} was queued by Node or a package, only after {first.name} had begun"]
    if is_new and second.is_in_drain:
        return [
            f"the promise that {second.name} waited for settled only after {first.name} had run"
        ]
    if second.is_in_drain:
        return [_ahead_of_a_drain(first, second)]
    if first.is_in_drain:
        return _drain_first(first, second)
    return [_between_turns(first, second)]


def _between_turns(first: Run, second: Run) -> str:
    return (browser_rule if first.job.trace.host == "browser" else node_rule)(first, second)


def _queuers(first: Run, second: Run) -> str:
    (one, at_one), (two, at_two) = (
        (cause.run.name, run.history.line(cause.site)) if (cause := run.cause) else ("the host", "")
        for run in (first, second)
    )
    if one == two and first.cause and second.cause and first.cause.run == second.cause.run:
        lines = f", at {at_one} and then {at_two}" if at_one != at_two else ", in this order"
        return f"both were queued by {one}{lines * (first.job.queue is second.job.queue)}"
    return f"{first.name} was queued by {one}, and {second.name} by {two}"


def _ahead_of_a_drain(first: Run, second: Run) -> str:
    queue, cause = second.job.queue, second.cause
    assert queue
    if first.job.queue is queue:
        return f"{_queuers(first, second)}; the {_DRAIN_NAMES[queue]} runs the oldest first"
    if first.job.queue is Queue.TICKS:
        return f"{_queuers(first, second)}; the nextTick queue drains before microtasks"
    if first.is_in_drain and cause and cause.run.job.queue is Queue.MICROTASKS:
        rule = "Node goes back to the nextTick queue only when no microtask is left"
        return f"{second.name} was queued from a microtask, and {rule}"
    if first.is_in_drain and cause and cause.run.job.kind is JobKind.SCRIPT:
        rule = "an ES module runs inside a microtask, so that drain goes on ahead of the ticks"
        return f"{_queuers(first, second)}; {rule}"
    if first.job.kind is JobKind.LISTENER:
        return f"{first.name} hears '{first.job.note}' at once, with no drain before it"
    waited = f"{second.name} was already in the {_DRAIN_NAMES[queue]}"
    if first.job.trace.host == "node10":
        return f"{waited}, but Node 10 drains it only after a whole batch of timers or immediates"
    return f"{waited}, but an uncaught error had cut its drain short"


def _drain_first(first: Run, second: Run) -> list[str]:
    host, queue = first.host, first.job.queue
    assert queue
    drained = f"{first.name} ran from the {_DRAIN_NAMES[queue]}"
    is_rival = second.wait is None or second.wait.scheduled <= host.start
    is_page = first.job.trace.sources[0].is_page
    if second.job.kind is JobKind.LISTENER and second.job.trace.host != "browser":
        return [drained, _between_turns(first, second)]
    if host.is_in_drain or not is_rival or (host.job.kind is JobKind.SCRIPT and not is_page):
        return [f"{drained}, which is emptied before the loop goes on to {second.name}"]
    return [f"{drained}, which is emptied as soon as {host.name} returns"] + (
        [] if host.job == second.job else [_between_turns(host, second)]
    )
