"""What users call the phases, the drains and the queues."""

from evtui.hosts import Host
from evtui.trace.kinds import Queue, Stage

_STAGE_TITLES = {
    Stage.MAIN: "main script",
    Stage.TIMERS: "timers",
    Stage.PENDING: "pending callbacks",
    Stage.IDLE_PREPARE: "idle, prepare",
    Stage.POLL: "poll",
    Stage.CHECK: "check",
    Stage.CLOSE: "close callbacks",
    Stage.EXIT: "exit",
    Stage.SCRIPT: "script",
    Stage.TASK: "task queue",
    Stage.RENDER: "render",
    Stage.IDLE: "idle",
    Stage.TICKS: "nextTick queue",
    Stage.MICROTASKS: "microtask queue",
}
QUEUE_NAMES = {
    Queue.TICKS: "nextTick",
    Queue.MICROTASKS: "microtasks",
    Queue.TIMERS: "timers",
    Queue.IMMEDIATES: "immediates",
    Queue.TASKS: "tasks",
    Queue.RENDER: "render",
    Queue.IDLE: "idle",
    Queue.POLL: "poll",
    Queue.PENDING: "pending",
    Queue.CLOSE: "close",
}


def stage_title(host: Host, stage: Stage) -> str:
    is_old_name = host.timers_come_first and stage is Stage.PENDING
    return "I/O callbacks" if is_old_name else _STAGE_TITLES[stage]
