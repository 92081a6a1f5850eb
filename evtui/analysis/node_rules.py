"""Why Node's loop took one callback while another was waiting."""

from evtui.analysis.history import Run, Wait
from evtui.analysis.rules import Clause, Rule
from evtui.trace.kinds import JobKind, Queue, Stage, entry_code
from evtui.trace.window import Window

SAME_MOMENT_MS = 0.01
_SAME_QUEUE = {
    Queue.IMMEDIATES: Rule.IMMEDIATES_IN_ORDER,
    Queue.PENDING: Rule.PENDING_IN_ORDER,
    Queue.CLOSE: Rule.LAST_CLOSED_FIRST,
}


def node_clause(first: Run, second: Run) -> Clause:
    if first.job.event and first.job.event == second.job.event:
        return Clause(Rule.SAME_PROCESS_EVENT, first, second)
    for run in second, first:
        if run.job.kind is JobKind.LISTENER:
            return Clause(Rule.PROCESS_EVENT, run)
    one, two = first.wait, second.wait
    if one is None or two is None:
        is_main = first.job.kind is JobKind.SCRIPT and first.phase.stage is Stage.MAIN
        return Clause(Rule.SCRIPT_FIRST if is_main else Rule.NOT_KNOWN, first, second)
    if not two.is_seen and two.queue is not Queue.POLL:
        return Clause(Rule.NOT_KNOWN, first, second)
    # The rules that follow look at when the two were queued, and at the phases since.
    is_early = first.job.trace.is_before_the_kept_part(min(one.scheduled, two.scheduled))
    if one.queue is not two.queue:
        if first.job.trace.is_before_the_kept_part(two.scheduled):
            return Clause(Rule.BEFORE_THE_KEPT_PART, first, second)
        return _phases(first, second, two)
    if is_early and one.queue is Queue.TIMERS:
        rule = Rule.DUE_FIRST if one.rank < two.rank else Rule.BEFORE_THE_KEPT_PART
        return Clause(rule, first, second)
    return Clause(_same_queue(first, second, one, two), first, second)


def _same_queue(first: Run, second: Run, one: Wait, two: Wait) -> Rule:
    if one.queue is Queue.TIMERS:
        return _timers(first, one, two)
    if one.queue is Queue.POLL:
        if first.job.trace.runtime or 0 <= two.rank - one.rank < SAME_MOMENT_MS:
            return Rule.IO_AS_IT_FINISHES
        return Rule.IO_IN_TURN if one.rank > two.rank else Rule.IO_READY_FIRST
    if one.queue is Queue.CLOSE and first.phase != second.phase:
        return Rule.CLOSED_TOO_LATE
    return _SAME_QUEUE[one.queue]


def _timers(first: Run, one: Wait, two: Wait) -> Rule:
    if one.due is None or two.due is None:
        return Rule.NOT_KNOWN
    if one.rank < two.rank:
        times = first.job.trace.times
        is_one_call = one.job.site == two.job.site and one.job.origin == two.job.origin
        is_earlier = times[two.scheduled - 1] - times[one.scheduled - 1] >= 1
        is_once = one.job.kind is two.job.kind is JobKind.TIMEOUT
        return Rule.SET_EARLIER if is_one_call and is_once and is_earlier else Rule.DUE_FIRST
    # The recorder's clock and Node's round to different milliseconds.
    if first.job.trace.runtime and one.rank - two.rank <= 1:
        return Rule.DUE_TOGETHER
    if one.rank == two.rank:
        return Rule.SET_FIRST if one.scheduled <= two.scheduled else Rule.OLDER_LIST
    if two.job.kind is JobKind.INTERVAL and first.cause and first.cause.run.job == two.job:
        return Rule.INTERVAL_REJOINS
    return Rule.LIST_BY_LIST


def _phases(first: Run, second: Run, waiting: Wait) -> Clause:
    """Either the loop had not come to the second's phase, or it had come too early."""
    trace, phase = first.job.trace, first.phase
    codes = [entry_code(second.phase.stage, has_work) for has_work in (False, True)]
    since = Window(min(waiting.scheduled, phase.entered), phase.entered, from_end=True)
    passed = since.nearest(trace.steps["kind"], codes)
    if passed is not None and trace.runtime and waiting.queue is Queue.POLL:
        return Clause(Rule.IO_UNFINISHED, first, second, passed)
    if passed is not None and trace.runtime and waiting.queue is Queue.TIMERS:
        return Clause(Rule.NOT_DUE_WHEN_LOOKED, first, second, passed)
    if not waiting.is_seen:
        return Clause(Rule.ARRIVED_LATER, first, second)
    if passed is not None and waiting.due is not None:
        rule = Rule.NOT_DUE_YET if waiting.queue is Queue.TIMERS else Rule.NOT_READY_YET
        return Clause(rule, first, second, passed)
    began = waiting.scheduled - 1
    is_same_stage = first.history.replay.phase_at(began).stage is phase.stage
    if is_same_stage and waiting.scheduled > phase.entered:
        return Clause(Rule.BATCH_FIRST, first, second)
    rule = Rule.TIMERS_PHASE_FIRST if phase.stage is Stage.TIMERS else Rule.PHASE_FIRST
    return Clause(rule, first, second, began)
