"""What to say of the browser's turns: tasks, frames, idle periods and waits."""

import math

from evtui.text import counted, duration
from evtui.trace.jobs import Job
from evtui.trace.kinds import FRAME_MS, NONE, JobKind, Move, Priority, Queue, Stage, priority_of
from evtui.trace.queues import QueueEntry
from evtui.trace.replay import Moment
from evtui.wording.jobs import name_of
from evtui.wording.phrases import sentence

PRIORITY_NAMES = {
    Priority.INPUT: "input",
    Priority.USER_BLOCKING_YIELD: "user-blocking",
    Priority.USER_BLOCKING: "user-blocking",
    Priority.BACKGROUND_YIELD: "background",
    Priority.BACKGROUND: "background",
}


def browser_entry(moment: Moment) -> str:
    match moment.stage:
        case Stage.SCRIPT if not moment.trace.sources[0].is_page:
            return "The browser runs the whole script first, as one task."
        case Stage.SCRIPT if moment.step == 0:
            return "The browser parses the page from the top, and stops at each script to run it."
        case Stage.SCRIPT:
            return "The page is still loading, and this task runs its next script."
        case Stage.RENDER:
            return _frame(moment)
        case Stage.IDLE:
            return "No task is ready and no frame is due, so the oldest idle callback gets a turn."
        case _ if not moment.has_work:
            return "The same task goes on, and fires an event of the page's loading."
        case _:
            return _task(moment)


def _task(moment: Moment) -> str:
    came = moment.replay.queue(Queue.TIMERS).count_left_at(moment.step, Move.TRANSFER)
    opening = (
        f"{counted(came, 'task')} came from the Web APIs; " if came else "no microtask is left; "
    )
    first = next(moment.waiting(Queue.TASKS), None)
    if first is None:
        return sentence(f"{opening}the loop looks for a task")
    priority = priority_of(first.due)
    why = "the oldest task"
    if priority is Priority.INPUT:
        why = "since the user's input goes first"
    elif first.job.kind is JobKind.YIELD:
        why = "since what has yielded goes ahead of its equals"
    elif priority in PRIORITY_NAMES:
        why = f"the oldest {PRIORITY_NAMES[priority]} task, since none is more urgent"
    return sentence(f"{opening}the loop takes {name_of(first.job)}, {why}")


def lateness(moment: Moment, frame: QueueEntry) -> float:
    """Zero unless the display has refreshed again since the frame fell due."""
    late = -moment.time_until(frame)
    return late if late >= FRAME_MS else 0


def _frame(moment: Moment) -> str:
    first = next(moment.waiting(Queue.RENDER), None)
    if first is None:
        return "A frame begins."
    work = {
        JobKind.PAINT: "the page is painted",
        JobKind.INPUT: "it fires resize and scroll events, runs its callbacks, and paints",
    }.get(first.job.kind, "its callbacks run, and then any change is painted")
    if late := lateness(moment, first):
        return f"This frame is {duration(late)} late, because the thread was busy: only now {work}."
    return f"A frame is due: {work}."


def browser_start(moment: Moment, job: Job) -> str | None:
    """None if the hosts say the same."""
    match job.kind:
        case JobKind.LISTENER if moment.phase.stage is Stage.RENDER:
            why = "a frame fires this at most once, before its animation callbacks"
            return f"{name_of(job)} hears {job.event} on {job.target}: {why}."
        case JobKind.LISTENER:
            why = "the stack is empty, so microtasks run as soon as it returns"
            return f"{name_of(job)} hears {job.event} on {job.target}: {why}."
        case JobKind.PAINT:
            return "The frame ends with a paint: only now does the user see what has changed."
        case _ if job.queue is Queue.TASKS and not job.is_hidden:
            return f"{name_of(job)} runs: it was first in the task queue."
    return None


def browser_wait(moment: Moment) -> str:
    if moment.detail == NONE:
        return "Nothing is left to do, so the browser sleeps until the user does something."
    if own := _users_act(moment):
        return f"The user's {name_of(own)} is no task: its event waits for the next frame."
    length = duration(moment.detail)
    after = moment.replay.at(min(moment.step + 1, len(moment.replay) - 1))
    slept, act = after.time - moment.time, _users_act(after)
    if act and slept < moment.detail - 1:
        return f"Nothing is ready, so the browser would sleep for {length}, but the user wakes it."
    has_begun = after.phase.entered == after.step
    clause = ""
    if has_begun and after.stage is Stage.RENDER:
        length, clause = duration(slept), ", until the next frame"
    elif has_begun and after.stage is Stage.IDLE:
        clause = ", until an idle period can begin"
    elif act:
        clause = f", until the user's {name_of(act)}"
    elif first := next(after.waiting(Queue.TASKS), None):
        clause = f", until {name_of(first.job)} is due"
    return f"Nothing is ready, so the browser sleeps for {length}{clause}."


def _users_act(moment: Moment) -> Job | None:
    """One that the step adds to a queue."""
    for queue in Queue.TASKS, Queue.RENDER:
        for entry in moment.replay.queue(queue).joined_at(moment.step):
            if entry.job.kind is JobKind.INPUT:
                return entry.job
    return None


def browser_arrival(moment: Moment, queue: Queue, entry: QueueEntry) -> tuple[str, str]:
    """What has happened to a job, and what that means."""
    if queue is Queue.IDLE:
        return "joined the idle callbacks", "it runs when no task is ready and no frame is due"
    if queue is Queue.RENDER and entry.job.kind is JobKind.INPUT:
        return "waits for the next frame", "that fires its event, before any animation callback"
    if queue is Queue.RENDER:
        return "waits for the next frame", "it runs just before that frame is painted"
    if queue is Queue.TASKS:
        priority = priority_of(entry.due)
        why = "it runs after the older tasks and every microtask"
        if priority != Priority.USER_VISIBLE:
            place = "ahead of" if priority < Priority.USER_VISIBLE else "behind"
            why = f"it goes {place} ordinary tasks, but after every microtask"
        return "joined the task queue", why
    if entry.due == math.inf and moment.trace.runtime:
        return "is in flight", "a task will tell the page once it is done"
    if entry.due == math.inf:
        return "waits in its port", "a started port puts one message at a time in the task queue"
    wait = moment.time_until(entry)
    due = f"due in {duration(wait)}" if wait > 0 else "already due"
    return f"waits with the Web APIs, {due}", "then it joins the back of the task queue"
