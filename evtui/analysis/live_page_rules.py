"""Why a real browser took one callback before another, as far as a recording shows it."""

from evtui.analysis.browser_rules import in_one_turn
from evtui.analysis.history import Run, Wait
from evtui.analysis.rules import Clause, Rule
from evtui.trace.kinds import NONE, JobKind, Queue, Stage, priority_of

_TIMERS = (JobKind.TIMEOUT, JobKind.INTERVAL)
_LOADING = (JobKind.SCRIPT, JobKind.LISTENER)


def live_page_clause(first: Run, second: Run) -> Clause:
    is_one_task = first.phase.iteration == second.phase.iteration
    rule = _in_one_task(first, second) if is_one_task else _between_tasks(first, second)
    return Clause(rule, first, second, second.wait.joined if second.wait else NONE)


def _in_one_task(first: Run, second: Run) -> Rule:
    kinds = first.job.kind, second.job.kind
    if first.phase.stage is Stage.RENDER and kinds[0] is not kinds[1] is not JobKind.PAINT:
        return Rule.FRAME_IN_STAGES
    is_known = JobKind.PAINT in kinds or {*kinds} <= {*_LOADING} or {*kinds} == {JobKind.FRAME}
    return in_one_turn(first.job, second.job) if is_known else Rule.NOT_KNOWN


def _between_tasks(first: Run, second: Run) -> Rule:
    one, two = first.wait, second.wait
    if _is_loading(first) and _is_loading(second):
        return Rule.LOADS_IN_STAGES
    if two is None:
        return Rule.BROWSER_CHOSE
    if two.job.scheduler and second.cause and second.cause.run == first:
        return Rule.QUEUED_BY_FIRST
    if was_asked_for(two) and two.scheduled > first.start:
        return Rule.NEXT_FRAME if _are_frames(one, two) else Rule.QUEUED_LATER
    if _are_frames(one, two) and two.scheduled > first.phase.entered:
        return Rule.NEXT_FRAME
    if two.queue is Queue.IDLE:
        return Rule.IDLE_IN_ORDER if one and one.queue is Queue.IDLE else Rule.IDLE_LAST
    if two.job.kind in (*_TIMERS, JobKind.POSTED) and two.due is not None and two.due > first.time:
        return Rule.TIMER_DUE_LATER
    return _both_queued(one, two, first) if one else Rule.BROWSER_CHOSE


def _is_loading(run: Run) -> bool:
    return JobKind.SCRIPT is run.job.kind or bool(run.wait and run.wait.job.kind is JobKind.LOADING)


def was_asked_for(wait: Wait) -> bool:
    """And listed from then on. Any other task is seen only when its turn comes."""
    asked = (*_TIMERS, JobKind.POSTED, JobKind.FRAME, JobKind.IDLE)
    return wait.job.kind in asked and wait.queuing is not None and wait.queuing.queued is None


def _are_frames(one: Wait | None, two: Wait) -> bool:
    return one is not None and one.job.kind is two.job.kind is JobKind.FRAME


def _both_queued(one: Wait, two: Wait, first: Run) -> Rule:
    if not (one.queue is two.queue is Queue.TASKS):
        return Rule.BROWSER_CHOSE
    if one.job.kind in _TIMERS and two.job.kind in _TIMERS and two.due is not None:
        if one.due is None:
            return Rule.JOINED_AT_ONCE
        return Rule.JOINED_FIRST if one.due <= two.due else Rule.BROWSER_CHOSE
    if max(one.joined, two.joined) >= first.phase.entered and not was_asked_for(two):
        return Rule.BROWSER_CHOSE
    if one.due is not None or two.due is not None or one.job.kind is JobKind.UNSEEN_TASK:
        return Rule.BROWSER_CHOSE
    ours, theirs = priority_of(one.rank), priority_of(two.rank)
    if ours.level < theirs.level:
        return Rule.MORE_URGENT
    if ours.level == theirs.level and ours < theirs:
        return Rule.YIELD_FIRST
    return Rule.QUEUED_FIRST if ours == theirs and one.rank < two.rank else Rule.BROWSER_CHOSE
