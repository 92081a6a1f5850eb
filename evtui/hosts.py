"""What each host has, and what users call it."""

from typing import NamedTuple

from evtui.trace.events import Queue, Stage


class Host(NamedTuple):
    title: str
    phases: tuple[Stage, ...]
    drains: tuple[Stage, ...]

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.phases + self.drains


_LIBUV = (Stage.TIMERS, Stage.PENDING, Stage.IDLE_PREPARE, Stage.POLL, Stage.CHECK, Stage.CLOSE)
HOSTS = {
    "node": Host("Node 24", _LIBUV, (Stage.TICKS, Stage.MICROTASKS)),
    "node10": Host("Node 10", _LIBUV, (Stage.TICKS, Stage.MICROTASKS)),
    "browser": Host("Browser", (Stage.TASK, Stage.RENDER, Stage.IDLE), (Stage.MICROTASKS,)),
}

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


def stage_title(host: str, stage: Stage) -> str:
    is_old_name = host == "node10" and stage is Stage.PENDING
    return "I/O callbacks" if is_old_name else _STAGE_TITLES[stage]
