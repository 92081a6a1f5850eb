"""Why Node's loop took one callback while another was waiting."""

from evtui.analysis.history import Run, Wait
from evtui.hosts import stage_title
from evtui.trace.events import JobKind, Queue, Stage, entry_code
from evtui.trace.search import Window

_EMITTED = {
    "beforeExit": "only when nothing keeps the loop alive",
    "exit": "last of all",
    "uncaughtException": "as soon as an error escapes a callback",
    "uncaughtExceptionMonitor": "just before 'uncaughtException'",
    "unhandledRejection": "when a drain ends and a rejected promise still has no handler",
    "rejectionHandled": "at the end of the drain in which a late handler was added",
}
_SAME_QUEUE = {
    Queue.IMMEDIATES: "both are immediates, which run in the order in which they were set",
    Queue.PENDING: "both were put off to the pending phase, which runs the oldest first",
    Queue.CLOSE: "both are close callbacks, and the handle that was closed last goes first",
}


def node_rule(first: Run, second: Run) -> str:
    if first.job.note and first.job.note == second.job.note:
        rule = "each event in turn, to its listeners in the order in which they were added"
        return f"both hear '{first.job.note}'; Node emits {rule}"
    for run in second, first:
        if run.job.kind is JobKind.LISTENER:
            return f"{run.name} hears '{run.job.note}', which Node emits {_EMITTED[run.job.note]}"
    one, two = first.wait, second.wait
    if one is None or two is None:
        return f"{first.name} runs to its end before the loop starts"
    if one.queue is not two.queue:
        return _phases(first, second, two)
    if one.queue is Queue.TIMERS:
        return _timers(first, second, one, two)
    if one.queue is Queue.POLL:
        if first.job.trace.runtime or 0 <= two.rank - one.rank < 0.01:
            return "both are I/O callbacks, and poll delivers I/O in the order in which it finishes"
        if one.rank > two.rank:
            return "both were ready in poll, which serves each socket, port and the pool in turn"
        ready = (
            f"{first.name} was ready at {one.rank:,.2f} ms, and {second.name} at {two.rank:,.2f}"
        )
        return f"poll delivers I/O in the order in which it finishes: {ready}"
    if one.queue is Queue.CLOSE and first.phase != second.phase:
        return f"the close phase had begun before the handle behind {second.name} was closed"
    return _SAME_QUEUE[one.queue]


def _timers(first: Run, second: Run, one: Wait, two: Wait) -> str:
    dues = f"{first.name} was due at {one.rank:,.0f} ms, and {second.name} at {two.rank:,.0f} ms"
    if one.rank < two.rank:
        return f"timers run in the order in which they fall due: {dues}"
    if one.rank == two.rank:
        tie = "was set first" if one.scheduled <= two.scheduled else "was in the older list"
        return f"both timers were due at {one.rank:,.0f} ms, and {first.name} {tie}"
    if two.job.kind is JobKind.INTERVAL and first.cause and first.cause.run.job == two.job:
        return f"{dues}, but an interval rejoins its list after its callback, behind what that set"
    return f"{dues}, but Node finishes the overdue timers of one duration before those of another"


def _phases(first: Run, second: Run, waiting: Wait) -> str:
    """Either the loop had not come to the second's phase, or it had come too early."""
    trace, phase = first.job.trace, first.phase
    ours, theirs = (stage_title(trace.host, run.phase.stage) for run in (first, second))
    codes = [entry_code(second.phase.stage, has_work) for has_work in (False, True)]
    since = Window(min(waiting.scheduled, phase.entered), phase.entered, from_end=True)
    passed = since.nearest(trace.steps["kind"], codes)
    if passed is not None and trace.runtime and waiting.queue is Queue.POLL:
        return f"the I/O for {second.name} had not finished when poll last looked"
    if passed is not None and waiting.due is not None:
        what = "due" if waiting.queue is Queue.TIMERS else "ready"
        too_early = f"the {theirs} phase last looked at {trace.times[passed]:,.2f} ms"
        late = f"{second.name} was not {what} until {waiting.due:,.{2 * (what == 'ready')}f} ms"
        return f"{late}, and {too_early}; so the {ours} phase came first, and ran {first.name}"
    began = first.history.replay.phase_at(waiting.scheduled - 1).stage
    where = (
        "the main script" if began is Stage.MAIN else f"the {stage_title(trace.host, began)} phase"
    )
    places = f"{first.name} runs in the {ours} phase, and {second.name} in {theirs}"
    if began is phase.stage and waiting.scheduled > phase.entered:
        return f"{places}; the {ours} phase finishes its batch before the loop moves on"
    due = f", and by then {first.name} was due" * (phase.stage is Stage.TIMERS)
    return f"{places}; from {where}, the loop comes to {ours} first{due}"
