"""Finds the rules that put one callback before another."""

from evtui.analysis.browser_rules import browser_clause
from evtui.analysis.history import Run
from evtui.analysis.live_page_rules import live_page_clause, was_asked_for
from evtui.analysis.node_rules import node_clause
from evtui.analysis.rules import Clause, Rule
from evtui.trace.kinds import JobKind, Queue, StepKind
from evtui.trace.window import Window

_UNQUEUED = (JobKind.LISTENER, JobKind.SCRIPT)
_DRAINED = (JobKind.TICK, JobKind.MICROTASK, JobKind.ADOPT, JobKind.LIBRARY)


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
    wait, cause = second.wait, second.cause
    if wait is None:
        return None
    is_queued = second.job.kind not in _UNQUEUED
    if is_queued and cause and cause.run == first:
        return Rule.QUEUED_BY_FIRST
    if wait.scheduled <= first.start or not wait.is_seen:
        return None
    trace = second.job.trace
    if trace.runtime and trace.host.has_page and not (second.is_in_drain or was_asked_for(wait)):
        return None
    if second.job.is_reaction and wait.queuing and wait.queuing.was_pending:
        return Rule.SETTLED_LATER
    is_librarys = wait.queuing and wait.queuing.via
    return (
        Rule.QUEUED_BY_LIBRARY if is_librarys else Rule.QUEUED_LATER if second.is_in_drain else None
    )


def _between_turns(first: Run, second: Run) -> Clause:
    trace = first.job.trace
    if not trace.host.has_page:
        return node_clause(first, second)
    return (live_page_clause if trace.runtime else browser_clause)(first, second)


def _ahead_of_a_drain(first: Run, second: Run) -> Rule:
    wait, cause, trace = second.wait, second.cause, first.job.trace
    queuer = cause.run.job if cause and cause.is_queuer else None
    if first.job.queue is second.job.queue:
        return Rule.OLDEST_IN_DRAIN
    if wait is None or not wait.is_seen:
        return Rule.NOT_KNOWN
    if first.job.queue is Queue.TICKS:
        return Rule.TICKS_FIRST
    if trace.is_before_the_kept_part(wait.joined):
        return Rule.BEFORE_THE_KEPT_PART
    if first.is_in_drain and queuer and queuer.queue is Queue.MICROTASKS:
        return Rule.TICK_FROM_MICROTASK
    since = Window(min(wait.joined, first.start), first.start)
    has_thrown = since.nearest(trace.steps["kind"], [StepKind.CALLBACK_THREW]) is not None
    if first.is_in_drain and queuer and queuer.kind is JobKind.SCRIPT and not has_thrown:
        return Rule.MODULE_IN_MICROTASK
    if first.job.kind is JobKind.LISTENER:
        return Rule.EMITTED_AT_ONCE
    if first.is_in_drain:
        return Rule.MICROTASKS_UNDER_WAY
    if cause and cause.run.phase == first.phase and not trace.host.drains_between_callbacks:
        return Rule.DRAINED_AFTER_BATCH
    return Rule.DRAIN_CUT_SHORT if has_thrown else Rule.NOT_DRAINED_YET


def _descends(run: Run, task: Run) -> bool:
    """By way of drains alone."""
    while run.start > task.start and (cause := run.cause):
        via = run.wait.queuing.via if run.wait and run.wait.queuing else None
        if via and via not in _DRAINED:
            return False
        run = cause.run
    return run == task


def _drain_first(first: Run, second: Run) -> list[Clause]:
    task, trace = first.macrotask, first.job.trace
    if second.job.kind is JobKind.LISTENER and not trace.host.has_page:
        return [Clause(Rule.RAN_FROM_DRAIN, first), _between_turns(first, second)]
    if trace.runtime and task.job.kind is not JobKind.SCRIPT and not _descends(first, task):
        # The drain may have followed a callback that has no steps.
        return [Clause(Rule.DRAINED_BEFORE_NEXT, first, second)]
    is_rival = second.wait is None or second.wait.scheduled <= task.start
    is_only_script = task.job.kind is JobKind.SCRIPT and not trace.sources[0].is_page
    if task.is_in_drain or is_only_script or not is_rival:
        return [Clause(Rule.DRAINED_BEFORE_NEXT, first, second)]
    drained = Clause(Rule.DRAINED_AFTER_CALLBACK, first, task)
    return [drained] if task.job == second.job else [drained, _between_turns(task, second)]
