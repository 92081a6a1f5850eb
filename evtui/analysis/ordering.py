"""Finds the rules that put one callback before another."""

from evtui.analysis.browser_rules import browser_clause
from evtui.analysis.history import Run
from evtui.analysis.node_rules import node_clause
from evtui.analysis.rules import Clause, Rule
from evtui.trace.kinds import JobKind, Queue

_UNQUEUED = (JobKind.LISTENER, JobKind.SCRIPT)


def clauses(first: Run, second: Run) -> list[Clause]:
    """The second may have been queued only later, so its forebear is what was ordered."""
    rival, between = second, -1
    while (cause := rival.cause) and cause.run.start > first.start:
        rival, between = cause.run, between + 1
    if rival == second:
        return _direct(first, second)
    rule = Rule.WAITED_FOR_A_CHAIN if between else Rule.WAITED_FOR
    return [Clause(rule, rival, second, between=between), *_direct(first, rival)]


def _direct(first: Run, second: Run) -> list[Clause]:
    if rule := _queued_later(first, second):
        return [Clause(rule, first, second)]
    if second.is_in_drain:
        return [Clause(_ahead_of_a_drain(first, second), first, second)]
    if first.is_in_drain:
        return _drain_first(first, second)
    return [_between_turns(first, second)]


def _queued_later(first: Run, second: Run) -> Rule | None:
    if first.job == second.job:
        return Rule.SAME_JOB
    if second.wait is None or second.wait.scheduled <= first.start:
        return None
    if second.job.kind not in _UNQUEUED:
        if second.cause and second.cause.run == first:
            return Rule.QUEUED_BY_FIRST
        if second.job.trace.runtime:
            return Rule.QUEUED_BY_LIBRARY
    return Rule.SETTLED_LATER if second.is_in_drain else None


def _between_turns(first: Run, second: Run) -> Clause:
    return (browser_clause if first.job.trace.host.has_page else node_clause)(first, second)


def _ahead_of_a_drain(first: Run, second: Run) -> Rule:
    queuer = second.cause.run.job if second.cause else None
    if first.job.queue is second.job.queue:
        return Rule.OLDEST_IN_DRAIN
    if first.job.queue is Queue.TICKS:
        return Rule.TICKS_FIRST
    if first.is_in_drain and queuer and queuer.queue is Queue.MICROTASKS:
        return Rule.TICK_FROM_MICROTASK
    if first.is_in_drain and queuer and queuer.kind is JobKind.SCRIPT:
        return Rule.MODULE_IN_MICROTASK
    if first.job.kind is JobKind.LISTENER:
        return Rule.EMITTED_AT_ONCE
    is_one_batch = second.cause and second.cause.run.phase == first.phase
    if is_one_batch and not first.job.trace.host.drains_between_callbacks:
        return Rule.DRAINED_AFTER_BATCH
    return Rule.DRAIN_CUT_SHORT


def _drain_first(first: Run, second: Run) -> list[Clause]:
    task, trace = first.macrotask, first.job.trace
    if second.job.kind is JobKind.LISTENER and not trace.host.has_page:
        return [Clause(Rule.RAN_FROM_DRAIN, first), _between_turns(first, second)]
    is_rival = second.wait is None or second.wait.scheduled <= task.start
    is_only_script = task.job.kind is JobKind.SCRIPT and not trace.sources[0].is_page
    if task.is_in_drain or is_only_script or not is_rival:
        return [Clause(Rule.DRAINED_BEFORE_NEXT, first, second)]
    drained = Clause(Rule.DRAINED_AFTER_CALLBACK, first, task)
    return [drained] if task.job == second.job else [drained, _between_turns(task, second)]
