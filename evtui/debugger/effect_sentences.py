"""What to say of the changes that a step shows."""

from evtui.debugger.browser_sentences import browser_arrival
from evtui.debugger.wording import name_of, shortened
from evtui.text import duration
from evtui.trace.console import writes_by
from evtui.trace.events import NONE, JobKind, Move, Queue, Stage
from evtui.trace.queues import Stay
from evtui.trace.replay import Moment


def effect_clause(moment: Moment, with_reason: bool) -> str:
    """The most telling of the changes that the step shows."""
    histories = {queue: moment.replay.queue(queue) for queue in Queue}
    joined = sum(history.count_joined_at(moment.step) for history in histories.values())
    for queue, history in histories.items():
        if stay := next(history.joined_at(moment.step), None):
            if stay.job.kind is JobKind.PAINT:
                why = ": the user sees that only once a frame is painted"
                return f"The page has changed{why * with_reason}"
            what, why = _arrival(moment, queue, stay)
            others = f" ({joined - 1:,} more came too)" if joined > 1 else ""
            return f"{name_of(stay.job)} {what}{others}{f': {why}' if with_reason else ''}"
    for history in histories.values():
        if stay := next(history.left_at(moment.step, Move.CANCEL), None):
            return f"{name_of(stay.job)} was cleared, and will not run"
    trace, first = moment.trace, writes_by(moment.trace, moment.step - 1)
    if writes_by(trace, moment.step) > first:
        text = trace.string(trace.writes["string"][first]).partition("\n")[0]
        return (
            f"Printed “{shortened(text)}”{' at once: the console waits in no queue' * with_reason}"
        )
    return ""


def _arrival(moment: Moment, queue: Queue, stay: Stay) -> tuple[str, str]:
    match queue:
        case Queue.TICKS:
            why = "it runs once the stack is empty, before any timer or I/O callback"
            if moment.trace.host == "node10":
                why = "it runs after this batch of callbacks, before any microtask"
            if moment.stage is Stage.MICROTASKS:
                why = "it waits until the microtask queue has been drained"
            return "joined the nextTick queue", why
        case Queue.MICROTASKS:
            later = {"browser": "the next task", "node": "any timer or immediate"}.get(
                moment.trace.host, "the next phase"
            )
            return "joined the microtask queue", f"it runs on an empty stack, before {later}"
        case Queue.IMMEDIATES:
            turn = "next iteration's" if moment.waits_a_turn(stay) else "coming"
            return "joined the immediates", f"it runs in the {turn} check phase"
        case Queue.TASKS | Queue.RENDER | Queue.IDLE:
            return browser_arrival(moment, queue, stay)
        case Queue.TIMERS if moment.trace.host == "browser":
            return browser_arrival(moment, queue, stay)
        case Queue.POLL if moment.trace.runtime:
            return "is in flight", "its callback runs once the I/O has finished"
        case Queue.POLL if stay.start == NONE:
            return "is ready", "a poll phase will deliver it"
        case Queue.POLL:
            is_queued = stay.start > moment.time
            what = "waits for a free thread" if is_queued else "has work on the thread pool"
            return what, "it runs in the first poll phase after the work is done"
        case Queue.PENDING:
            return "was put off", "it runs in the next pending phase"
        case Queue.CLOSE:
            return "joined the close callbacks", "it runs after the check phase"
        case Queue.HANDLES:
            return "was opened", "while it waits for I/O, it keeps the loop alive"
        case Queue.FILES:
            return (
                "was changed in memory only",
                "later reads see it, and the real disk is untouched",
            )
        case Queue.TIMERS:
            wait = moment.time_until(stay)
            due = f"due in {duration(wait)}" if wait > 0 else "already due"
            return f"joined the timers, {due}", "it runs in the first timers phase after that"
