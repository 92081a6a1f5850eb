"""Why the browser took one callback while another was waiting."""

import math

from evtui.analysis.history import Run, Wait
from evtui.analysis.rules import Clause, Rule
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, JobKind, Queue, priority_of


def browser_clause(first: Run, second: Run) -> Clause:
    return Clause(_rule(first, second), first, second, second.wait.joined if second.wait else NONE)


def _rule(first: Run, second: Run) -> Rule:
    one, two = first.wait, second.wait
    if first.phase.iteration == second.phase.iteration:
        is_frame_event = one and one.queue is Queue.RENDER and first.job.event and one != two
        return Rule.FRAME_EVENTS_FIRST if is_frame_event else in_one_turn(first.job, second.job)
    if two is None or two.job.kind is JobKind.LOADING:
        is_loading_too = one is None or one.job.kind is JobKind.LOADING
        return Rule.LOADS_IN_STAGES if is_loading_too else Rule.LOADING_PAUSED
    if one is None:
        return Rule.USER_ACTED_LATER if two.job.kind is JobKind.INPUT else Rule.LOADING_TASK
    if two.queue is Queue.IDLE:
        return Rule.IDLE_IN_ORDER if one.queue is Queue.IDLE else Rule.IDLE_LAST
    if two.queue is Queue.RENDER:
        if two.job.kind is JobKind.INPUT and two.joined > first.phase.entered:
            return Rule.USER_ACTED_LATER
        if one.queue is Queue.RENDER:
            return Rule.NEXT_FRAME
        return Rule.FRAME_NOT_DUE if two.rank > first.time else Rule.FRAME_WAITS
    if two.due is None and first.phase.entered < two.joined <= first.start:
        return Rule.QUEUED_DURING_TURN
    if two.joined > first.phase.entered:
        return _not_yet_queued(first, two)
    return _both_queued(one, two) if one.queue is Queue.TASKS else Rule.FRAME_DUE


def in_one_turn(first: Job, second: Job) -> Rule:
    if first.event and first.event == second.event:
        return Rule.LISTENERS_IN_ORDER if first.target == second.target else Rule.PROPAGATION
    if first.event and second.event:
        return Rule.TWO_EVENTS
    if second.kind is JobKind.PAINT:
        return Rule.PAINT_LAST
    if first.kind is JobKind.FRAME:
        return Rule.FRAME_CALLBACKS_IN_ORDER
    if JobKind.REPORT_REJECTIONS in (first.kind, second.kind):
        return Rule.REJECTIONS_IN_TURN
    return Rule.LOADS_FROM_THE_TOP


def _not_yet_queued(first: Run, wait: Wait) -> Rule:
    if wait.job.kind is JobKind.INPUT:
        return Rule.USER_ACTED_LATER
    if wait.due == math.inf:
        return Rule.WAITED_IN_PORT
    if wait.due is None:
        return Rule.TASK_QUEUED_LATER
    if wait.due <= first.time:
        return Rule.TIMER_LEEWAY
    is_answer = wait.job.kind in (JobKind.RESPONSE, JobKind.EVENT)
    return Rule.ANSWER_CAME_LATER if is_answer else Rule.TIMER_DUE_LATER


def _both_queued(one: Wait, two: Wait) -> Rule:
    ours, theirs = priority_of(one.rank), priority_of(two.rank)
    if ours.level != theirs.level:
        return Rule.MORE_URGENT
    if ours != theirs:
        return Rule.YIELD_FIRST
    if one.due is not None and two.due is not None and max(one.due, two.due) < math.inf:
        return Rule.JOINED_FIRST
    if two.due == math.inf:
        return Rule.PORT_ONE_AT_A_TIME
    if two.due is not None and two.job.kind in (JobKind.TIMEOUT, JobKind.INTERVAL):
        return Rule.JOINED_AT_ONCE
    return Rule.QUEUED_FIRST
