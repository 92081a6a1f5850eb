"""What to say of the changes that a step shows."""

from evtui.text import duration
from evtui.trace.causes import Queuings
from evtui.trace.console import writes_by
from evtui.trace.kinds import NONE, JobKind, Move, Queue, Stage
from evtui.trace.queues import QueueEntry
from evtui.trace.replay import Moment
from evtui.wording.browser_steps import browser_arrival
from evtui.wording.jobs import name_of
from evtui.wording.phrases import shortened

EARLY_MOVES = 200


def effect_clause(moment: Moment, with_reason: bool, skips_microtasks: bool = False) -> str:
    """The most telling of the changes that the step shows."""
    histories = {queue: moment.replay.queue(queue) for queue in Queue}
    if skips_microtasks:
        del histories[Queue.MICROTASKS]
    joined = sum(history.count_joined_at(moment.step) for history in histories.values())
    for queue, history in histories.items():
        if entry := next(history.joined_at(moment.step), None):
            if entry.job.kind is JobKind.PAINT:
                why = ": the user sees that only once a frame is painted"
                return f"The page has changed{why if with_reason else ''}"
            what, why = _arrival(moment, queue, entry)
            others = f" ({joined - 1:,} more came too)" if joined > 1 else ""
            return f"{name_of(entry.job)} {what}{others}{f': {why}' if with_reason else ''}"
    for history in histories.values():
        if entry := next(history.left_at(moment.step, Move.CANCEL), None):
            return f"{name_of(entry.job)} was cleared, and will not run"
    trace, first = moment.trace, writes_by(moment.trace, moment.step - 1)
    if writes_by(trace, moment.step) > first:
        text = trace.string(trace.writes["string"][first]).partition("\n")[0]
        printed = f"Printed “{shortened(text)}”"
        return f"{printed} at once: the console waits in no queue" if with_reason else printed
    return ""


def _arrival(moment: Moment, queue: Queue, entry: QueueEntry) -> tuple[str, str]:
    host = moment.trace.host
    match queue:
        case Queue.TICKS:
            why = "it runs once the stack is empty, before any timer or I/O callback"
            if not host.drains_between_callbacks:
                why = "it runs after this batch of callbacks, before any microtask"
            if moment.stage is Stage.MICROTASKS:
                why = "it waits until the microtask queue has been drained"
            return "joined the nextTick queue", why
        case Queue.MICROTASKS:
            queuing = Queuings(moment.trace).of_job(entry.job.id, entry.joined)
            if queuing and queuing.was_pending is False and entry.job.kind is not JobKind.AWAIT:
                state = "rejected" if queuing.is_rejected else "fulfilled"
                why = f"its promise is {state} already, but it waits for an empty stack"
                return "joined the microtask queue", why
            later = "any timer or immediate" if host.drains_between_callbacks else "the next phase"
            later = "the next task" if host.has_page else later
            return "joined the microtask queue", f"it runs on an empty stack, before {later}"
        case Queue.IMMEDIATES:
            turn = "next iteration's" if moment.waits_a_turn(entry) else "coming"
            return "joined the immediates", f"it runs in the {turn} check phase"
        case Queue.TASKS | Queue.RENDER | Queue.IDLE:
            return browser_arrival(moment, queue, entry)
        case Queue.TIMERS if moment.trace.host.has_page:
            return browser_arrival(moment, queue, entry)
        case Queue.POLL if moment.trace.runtime:
            return "is in flight", "its callback runs once the I/O has finished"
        case Queue.POLL if entry.start == NONE:
            return "is ready", "a poll phase will deliver it"
        case Queue.POLL:
            is_queued = entry.start > moment.time
            what = "waits for a free thread" if is_queued else "has work on the thread pool"
            return what, "it runs in the first poll phase after the work is done"
        case Queue.PENDING:
            return "was put off", "it runs in the next pending phase"
        case Queue.CLOSE:
            return "joined the close callbacks", "it runs after the check phase"
        case Queue.HANDLES:
            return "was opened", "while it waits for I/O, it keeps the loop alive"
        case Queue.FAKE_TIMERS:
            return "was set on a fake clock", "it runs only when that clock is moved past it"
        case Queue.FILES:
            return (
                "was changed in memory only",
                "later reads see it, and the real disk is untouched",
            )
        case Queue.TIMERS:
            wait = moment.time_until(entry)
            due = f"due in {duration(wait)}" if wait > 0 else "already due"
            if _is_first_shortest_timer(moment, entry):
                due += " (Node's shortest delay, so 0 counts as 1)"
            return f"joined the timers, {due}", "it runs in the first timers phase after that"


def _is_first_shortest_timer(moment: Moment, timer: QueueEntry) -> bool:
    """The rule is said once, if it comes up among the first timers of a run."""
    trace, names = moment.trace, ("queue", "move", "step", "due", "job")
    rows = zip(*(trace.moves[name][:EARLY_MOVES] for name in names), strict=True)
    shortest = (
        job
        for queue, move, step, due, job in rows
        if (queue, move) == (Queue.TIMERS, Move.JOIN)
        and 0 < step <= moment.step
        and due - int(trace.times[step - 1]) == 1
    )
    return moment.time_until(timer) == 1 and next(shortest, None) == timer.job.id
