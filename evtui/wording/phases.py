"""What to say on entering a phase or a drain, and of a wait."""

from evtui.text import counted, duration
from evtui.trace.kinds import Queue, Stage, StepKind, entry_code
from evtui.trace.replay import Moment
from evtui.trace.window import windows
from evtui.wording.browser_steps import browser_entry
from evtui.wording.jobs import name_of
from evtui.wording.phrases import MODULE_IN_MICROTASK, sentence

_EMPTY_PHASES = {
    Stage.PENDING: "This phase runs I/O callbacks that libuv has put off: there are none.",
    Stage.IDLE_PREPARE: "The idle and prepare phases are Node's own, and run none of your code.",
    Stage.CLOSE: "The close phase runs the 'close' callbacks of handles: there are none.",
    Stage.CHECK: "The check phase runs setImmediate callbacks: there are none.",
}


def entry_sentence(moment: Moment) -> str:
    is_browser = moment.trace.host.has_page
    match moment.stage:
        case Stage.MAIN:
            return "Node runs the whole file first; the event loop starts only after it."
        case Stage.SCRIPT | Stage.TASK | Stage.RENDER | Stage.IDLE:
            return browser_entry(moment)
        case Stage.TICKS:
            return "The stack is empty, so Node drains the nextTick queue, ahead of any microtask."
        case Stage.MICROTASKS if moment.length(Queue.TICKS):
            return sentence(MODULE_IN_MICROTASK)
        case Stage.MICROTASKS:
            empty = "stack is" if is_browser else "stack and the nextTick queue are"
            return f"The {empty} empty, so microtasks run until none is left, new ones included."
        case Stage.TIMERS:
            return _timers_phase(moment)
        case Stage.POLL if moment.has_work:
            return "The poll phase runs one batch of I/O callbacks, after a wait if none is ready."
        case Stage.PENDING if moment.has_work:
            return "The pending phase runs the callbacks of results that libuv knew at once."
        case Stage.CLOSE if moment.has_work:
            return "The close phase finishes closing handles, and runs their 'close' callbacks."
        case Stage.POLL:
            return f"The poll phase has no I/O to deliver, and {_poll_plan(moment)}."
        case Stage.CHECK if moment.has_work:
            waiting = counted(moment.length(Queue.IMMEDIATES), "immediate")
            return f"The check phase runs the {waiting} here now; new ones wait an iteration."
        case Stage.EXIT:
            return "Nothing keeps the loop alive, so Node emits 'beforeExit', and then 'exit'."
        case stage:
            return _EMPTY_PHASES[stage]


def _timers_phase(moment: Moment) -> str:
    opening = "The timers phase"
    if moment.phase.iteration == 0:
        opening += ", which also runs once before the loop,"
    first = next(moment.waiting(Queue.TIMERS), None)
    if moment.has_work and _is_first_to_end_an_iteration(moment):
        return (
            f"{opening} runs what is due by {int(moment.time):,} ms. Since Node 20 it ends each"
            " iteration; it is drawn first as it also runs once before the loop."
        )
    if moment.has_work:
        return f"{opening} runs each timer that is due by {int(moment.time):,} ms."
    if first is None:
        return f"{opening} finds no timers."
    wait = duration(moment.time_until(first))
    return f"{opening} finds nothing due: {name_of(first.job)} has {wait} to go."


def _is_first_to_end_an_iteration(moment: Moment) -> bool:
    if moment.trace.host.timers_come_first or moment.phase.iteration == 0:
        return False
    steps, code = moment.trace.steps, entry_code(Stage.TIMERS, has_work=True)
    found = (s for w in windows(0, moment.step, True) for s in w.every(steps["kind"], [code]))
    return not any(steps["detail"][step] > 0 for step in found)


def _poll_plan(moment: Moment) -> str:
    kinds = moment.trace.steps["kind"]
    if StepKind.WAIT in kinds[moment.step + 1 : moment.step + 2]:
        return "nothing else is ready, so it will wait"
    if any(entry.is_referenced for entry in moment.waiting(Queue.IMMEDIATES)):
        return "does not wait, because an immediate is ready"
    if moment.length(Queue.CLOSE) or moment.length(Queue.PENDING):
        return "does not wait, because a later phase has work"
    first = next(moment.waiting(Queue.TIMERS), None)
    if first and moment.time_until(first) <= 0:
        return "does not wait, because a timer is due"
    if first is None and any(entry.is_referenced for entry in moment.waiting(Queue.HANDLES)):
        return "nothing to wake it, so it would wait for ever"
    return "nothing to wait for"


def wait_length(moment: Moment) -> str:
    return duration(moment.detail) if moment.detail else "<1 ms"


def until_clause(moment: Moment) -> str:
    has_work = moment.replay.at(moment.phase.entered).has_work and moment.phase.stage is Stage.POLL
    if has_work and (request := next(moment.waiting(Queue.POLL), None)):
        return f", until the pool has done the work for {name_of(request.job)}"
    first = next(moment.waiting(Queue.TIMERS), None)
    if first and moment.time_until(first) <= moment.detail:
        return f", until {name_of(first.job)} is due"
    return ", until the time of a timer that has since been cleared or reset"
