"""A callback as the user knows it: what it is called, where it is, and who scheduled it."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.trace.events import NONE, JobKind, Queue, Site
from evtui.trace.store import Trace

_HIDDEN_LABELS = {
    JobKind.PASS_VALUE: "pass value on",
    JobKind.PASS_ERROR: "pass error on",
    JobKind.ADOPT: "adopt {}",
    JobKind.ADOPTED: "finish adopting",
    JobKind.AFTER_FINALLY: "finish finally",
    JobKind.COMBINE: "{} item",
    JobKind.UNWRAP: "unwrap sync item",
    JobKind.GENERATOR_RETURN: "finish return()",
    JobKind.BUILTIN_AWAIT: "resume {}",
    JobKind.REPORT_REJECTIONS: "report rejections",
    JobKind.AFTER_ERROR: "recover from error",
    JobKind.MODULE: "{}",
    JobKind.RESPONSE: "{}",
    JobKind.YIELD: "end yield()",
    JobKind.PAINT: "paint",
    JobKind.LIBRARY: "promise job",
}
_QUEUES = {
    JobKind.SCRIPT: None,
    JobKind.LISTENER: None,
    JobKind.TIMEOUT: Queue.TIMERS,
    JobKind.INTERVAL: Queue.TIMERS,
    JobKind.IMMEDIATE: Queue.IMMEDIATES,
    JobKind.AFTER_ERROR: Queue.IMMEDIATES,
    JobKind.TICK: Queue.TICKS,
    JobKind.IO: Queue.POLL,
    JobKind.DEFERRED_IO: Queue.PENDING,
    JobKind.CLOSE: Queue.CLOSE,
    JobKind.FRAME: Queue.RENDER,
    JobKind.PAINT: Queue.RENDER,
    JobKind.IDLE: Queue.IDLE,
}
_BROWSER_QUEUES = _QUEUES | dict.fromkeys(
    [
        *(JobKind.TIMEOUT, JobKind.INTERVAL, JobKind.LISTENER, JobKind.POSTED, JobKind.EVENT),
        *(
            JobKind.INPUT,
            JobKind.LOADING,
            JobKind.RESPONSE,
            JobKind.YIELD,
            JobKind.REPORT_REJECTIONS,
        ),
    ],
    Queue.TASKS,
)
_KINDS = {int(kind): kind for kind in JobKind}


class Call(NamedTuple):
    """A function on a stack, and where in it the program is."""

    name: str
    site: Site


class Job(NamedTuple):
    trace: Trace
    id: int

    @property
    def kind(self) -> JobKind:
        return _KINDS[self.trace.jobs["kind"][self.id]]

    @property
    def is_hidden(self) -> bool:
        """It runs none of the program's functions, yet takes a turn in its queue."""
        return self.kind in _HIDDEN_LABELS

    @property
    def site(self) -> Site | None:
        """Its function, or else the statement that it comes from."""
        index = self.trace.jobs["site"][self.id]
        return None if index == NONE else self.trace.sites[index]

    @property
    def label(self) -> str:
        index, kind, site = self.trace.jobs["name"][self.id], self.kind, self.site
        name = "" if index == NONE else self.trace.string(index)
        if kind in _HIDDEN_LABELS:
            return _HIDDEN_LABELS[kind].format(name or "promise")
        if name or site is None:
            return name
        function = self.trace.sites[site.function].name
        return f"resume {function}" if kind is JobKind.AWAIT else function

    @property
    def queue(self) -> Queue | None:
        """The queue that it runs from."""
        queues = _BROWSER_QUEUES if self.trace.host == "browser" else _QUEUES
        return queues.get(self.kind, Queue.MICROTASKS)

    @property
    def note(self) -> str:
        """For a listener, its event, and in a page where that is heard."""
        index = self.trace.jobs["note"][self.id]
        return "" if index == NONE else self.trace.string(index)

    @property
    def scheduler(self) -> "Job | None":
        return job_at(self.trace, self.trace.jobs["origin_job"][self.id])

    def scheduling_stack(self) -> Iterator[Call]:
        frame, site = (self.trace.jobs[name][self.id] for name in ("origin_frame", "origin_site"))
        scheduler = self.scheduler
        if frame == NONE and site != NONE and scheduler:
            return iter([Call(scheduler.label, self.trace.sites[site])])
        return stack(self.trace, frame, site)


def job_at(trace: Trace, index: int) -> Job | None:
    return None if index == NONE else Job(trace, index)


def stack(trace: Trace, frame: int, site: int) -> Iterator[Call]:
    """Innermost first."""
    frames = trace.frames
    while frame != NONE:
        yield Call(trace.sites[frames["function"][frame]].name, trace.sites[site])
        frame, site = frames["parent"][frame], frames["call_site"][frame]
