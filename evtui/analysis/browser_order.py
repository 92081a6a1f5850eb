"""Why the browser took one callback while another was waiting."""

import math

from evtui.analysis.history import Run, Wait
from evtui.debugger.browser_sentences import PRIORITY_NAMES
from evtui.trace.events import JobKind, Queue, priority_of

_TIMERS = (JobKind.TIMEOUT, JobKind.INTERVAL)
_LOADING = "scripts, then deferred and module scripts, then DOMContentLoaded, then load"


def browser_rule(first: Run, second: Run) -> str:
    one, two = first.wait, second.wait
    if first.phase.iteration == second.phase.iteration:
        return _same_turn(first, second)
    if two is None or two.job.kind is JobKind.LOADING:
        if one is None or one.job.kind is JobKind.LOADING:
            return f"a page loads in stages: {_LOADING}"
        return f"{second.name} is part of the page's loading, which had paused to let tasks run"
    if one is None:
        if two.job.kind is JobKind.INPUT:
            return _not_yet_queued(first, second, two)
        return (
            f"{first.name} is part of the task that loads the page, and nothing interrupts a task"
        )
    if two.queue is Queue.IDLE:
        if one.queue is Queue.IDLE:
            return "both are idle callbacks, which run in the order in which they were asked for"
        return f"{second.name} waits for idle time, which comes only when no task or frame is ready"
    if two.queue is Queue.RENDER:
        return _before_a_frame(first, second, one, two)
    if two.due is None and first.phase.entered < two.joined <= first.start:
        rule = "and the loop takes another only when it is over"
        return f"{second.name} was queued during the turn that {first.name} is a part of, {rule}"
    if two.joined > first.phase.entered:
        return _not_yet_queued(first, second, two)
    if one.queue is not Queue.TASKS:
        rule = "a frame goes ahead of newer tasks, and of all after an input or 100 ms without one"
        return f"{first.name} runs in a frame that was due; {rule}"
    return _both_queued(first, second, one, two)


def _same_turn(first: Run, second: Run) -> str:
    (event, _, target), (next_event, _, next_target) = (
        run.job.note.partition(" on ") for run in (first, second)
    )
    if event and event == next_event and target == next_target:
        rule = "listeners are called in the order in which they were added, capturing ones first"
        return f"both hear {event} on {target}; {rule}"
    if event and event == next_event:
        rule = "it is captured on its way down the tree, and then bubbles up"
        return f"the {event} event reaches {target} before {next_target}: {rule}"
    if event and next_event:
        return f"one task fires both events, {event} and then {next_event}"
    if second.job.kind is JobKind.PAINT:
        return "a frame runs its callbacks first, and then paints"
    if first.job.kind is JobKind.FRAME:
        return "both run in one frame, in the order in which they were asked for"
    if JobKind.REPORT_REJECTIONS in (first.job.kind, second.job.kind):
        return "one task reports each rejection in turn: first to listeners, then to the console"
    return f"one task loads the page from the top, in stages: {_LOADING}"


def _before_a_frame(first: Run, second: Run, one: Wait, frame: Wait) -> str:
    if one.queue is Queue.RENDER:
        return f"{second.name} was asked for during a frame, and so waited for the next one"
    if frame.rank > first.time:
        due = f"which was not due until {frame.rank:,.0f} ms"
        return f"{second.name} waited for a frame, {due}; {first.name} was ready before that"
    rule = "a frame waits for older tasks, unless it follows an input or is 100 ms late"
    return f"{first.name} was queued before the frame for {second.name} could begin, and {rule}"


def _not_yet_queued(first: Run, second: Run, wait: Wait) -> str:
    time = first.job.trace.times[wait.joined] if wait.due in (None, math.inf) else wait.due
    later = f"{time:,.0f} ms, and {first.name} ran at {first.time:,.0f} ms"
    if wait.job.kind is JobKind.INPUT:
        return f"{second.name} waited for the user, who did not act until {later}"
    if wait.due == math.inf:
        return f"{second.name} waited in its port, which queues one message at a time"
    if wait.due is None:
        return f"the browser queued the task for {second.name} only after {first.name} had run"
    if wait.due <= first.time:
        rule = "a wait of 32 ms or more lets a shorter timer that is nearly due go first"
        return f"{second.name} was due at {later}: {rule}"
    if wait.job.kind in (JobKind.RESPONSE, JobKind.EVENT):
        return f"{second.name} waited outside the task queue for an answer until {later}"
    return f"{second.name} was not due until {later}"


def _both_queued(first: Run, second: Run, one: Wait, two: Wait) -> str:
    ours, theirs = (PRIORITY_NAMES.get(priority_of(w.rank), "ordinary") for w in (one, two))
    if ours != theirs:
        ranks = f"{first.name} has {ours} priority, and {second.name} {theirs}"
        return f"{ranks}; the more urgent task goes first"
    if priority_of(one.rank) != priority_of(two.rank):
        return f"{first.name} resumes after scheduler.yield(), which goes ahead of its equals"
    oldest = "the task queue runs the oldest first"
    if one.due is not None and two.due is not None and max(one.due, two.due) < math.inf:
        return f"{first.name} joined at {one.due:,.1f} ms and {second.name} after it; {oldest}"
    if two.due == math.inf:
        return f"the port of {second.name} queues one message at a time, and {oldest}"
    if two.due is not None and two.job.kind in _TIMERS:
        rule = "a timer with a delay joins it only between tasks"
        return f"{first.name} joined the task queue at once, but {second.name} did not: {rule}"
    return f"{first.name} was queued before {second.name}, and {oldest}"
