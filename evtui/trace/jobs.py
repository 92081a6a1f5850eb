"""A callback as the user knows it: what it is called, where it is, and who scheduled it."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.trace.kinds import NONE, JobKind, Queue
from evtui.trace.schema import HELD, Site
from evtui.trace.store import Trace


class Traits(NamedTuple):
    """What every job of one kind has in common."""

    queue: Queue | None = Queue.MICROTASKS
    is_task: bool = False
    """In a page it runs from the task queue instead."""
    hidden_label: str = ""
    """Only for a kind that runs none of the program's functions. `{}` takes the job's own name."""


_TRAITS = {int(kind): Traits() for kind in JobKind} | {
    JobKind.SCRIPT: Traits(None),
    JobKind.LISTENER: Traits(None, is_task=True),
    JobKind.TIMEOUT: Traits(Queue.TIMERS, is_task=True),
    JobKind.INTERVAL: Traits(Queue.TIMERS, is_task=True),
    JobKind.IMMEDIATE: Traits(Queue.IMMEDIATES),
    JobKind.TICK: Traits(Queue.TICKS),
    JobKind.IO: Traits(Queue.POLL),
    JobKind.DEFERRED_IO: Traits(Queue.PENDING),
    JobKind.CLOSE: Traits(Queue.CLOSE),
    JobKind.FRAME: Traits(Queue.RENDER),
    JobKind.IDLE: Traits(Queue.IDLE),
    JobKind.POSTED: Traits(is_task=True),
    JobKind.EVENT: Traits(is_task=True),
    JobKind.INPUT: Traits(is_task=True),
    JobKind.LOADING: Traits(is_task=True),
    JobKind.PASS_VALUE: Traits(hidden_label="pass value on"),
    JobKind.PASS_ERROR: Traits(hidden_label="pass error on"),
    JobKind.ADOPT: Traits(hidden_label="adopt {}"),
    JobKind.ADOPTED: Traits(hidden_label="finish adopting"),
    JobKind.AFTER_FINALLY: Traits(hidden_label="finish finally"),
    JobKind.COMBINE: Traits(hidden_label="{} item"),
    JobKind.UNWRAP: Traits(hidden_label="unwrap sync item"),
    JobKind.GENERATOR_RETURN: Traits(hidden_label="finish return()"),
    JobKind.BUILTIN_AWAIT: Traits(hidden_label="resume {}"),
    JobKind.REPORT_REJECTIONS: Traits(is_task=True, hidden_label="report rejections"),
    JobKind.AFTER_ERROR: Traits(Queue.IMMEDIATES, hidden_label="recover from error"),
    JobKind.MODULE: Traits(hidden_label="{}"),
    JobKind.RESPONSE: Traits(is_task=True, hidden_label="{}"),
    JobKind.YIELD: Traits(is_task=True, hidden_label="end yield()"),
    JobKind.PAINT: Traits(Queue.RENDER, hidden_label="paint"),
    JobKind.LIBRARY: Traits(hidden_label="promise job"),
    JobKind.NO_RECORDS: Traits(hidden_label="notify observers"),
    JobKind.UNSEEN: Traits(None),
    JobKind.UNSEEN_TASK: Traits(is_task=True, hidden_label="unseen task"),
    JobKind.FRAME_OBSERVER: Traits(Queue.RENDER),
    JobKind.TASK_OBSERVER: Traits(is_task=True),
}
_REACTIONS = frozenset(
    (
        *(JobKind.THEN, JobKind.CATCH, JobKind.FINALLY, JobKind.AWAIT, JobKind.PASS_VALUE),
        *(JobKind.PASS_ERROR, JobKind.ADOPTED, JobKind.COMBINE, JobKind.AFTER_FINALLY),
        *(JobKind.UNWRAP, JobKind.GENERATOR_RETURN, JobKind.BUILTIN_AWAIT, JobKind.LIBRARY),
    )
)
_KINDS = {int(kind): kind for kind in JobKind}
_ON_TARGET = " on "
"""Between the event and its target, in the note that is stored for a page's listener."""


class Call(NamedTuple):
    """A function on a stack, and where in it the program is."""

    name: str
    site: Site
    function: Site | None = None


class Job(NamedTuple):
    trace: Trace
    id: int

    @property
    def kind(self) -> JobKind:
        return _KINDS[self.trace.jobs["kind"][self.id]]

    @property
    def is_hidden(self) -> bool:
        """It runs none of the program's functions, yet takes a turn in its queue."""
        return bool(_TRAITS[self.kind].hidden_label)

    @property
    def is_reaction(self) -> bool:
        """It waits for a promise."""
        return self.kind in _REACTIONS

    @property
    def origin(self) -> Site | None:
        """Where it was made, if the program's code was running."""
        frame, site = (self.trace.jobs[name][self.id] for name in ("origin_frame", "origin_site"))
        return None if NONE in (frame, site) else self.trace.sites[site]

    @property
    def site(self) -> Site | None:
        """Its function, or else the statement that it comes from."""
        index = self.trace.jobs["site"][self.id]
        return None if index == NONE else self.trace.sites[index]

    @property
    def function(self) -> Site | None:
        """The program's function that it runs or resumes. A built-in or a hidden job has none."""
        site = self.site
        if site is None or self.is_hidden or self._string("name"):
            return None
        return self.trace.sites[site.function]

    @property
    def own_name(self) -> str:
        """Of a job that runs none of the program's functions."""
        return self._string("name")

    @property
    def adopts_a_thenable(self) -> bool:
        """One that is not a promise."""
        return self.kind is JobKind.ADOPT and bool(self.own_name)

    @property
    def was_held(self) -> bool:
        return self.kind is JobKind.IO and self._string("note") == HELD

    @property
    def label(self) -> str:
        return f"{HELD}: {self._own_label}" if self.was_held else self._own_label

    @property
    def _own_label(self) -> str:
        if function := self.function:
            return f"resume {function.name}" if self.kind is JobKind.AWAIT else function.name
        name, pattern = self._string("name"), _TRAITS[self.kind].hidden_label
        return pattern.format(name or "promise") if pattern else name

    @property
    def queue(self) -> Queue | None:
        """The queue that it runs from."""
        traits = _TRAITS[self.kind]
        return Queue.TASKS if traits.is_task and self.trace.host.has_page else traits.queue

    @property
    def event(self) -> str:
        """What a listener hears."""
        return self._string("note").partition(_ON_TARGET)[0]

    @property
    def target(self) -> str:
        """Where in the page a listener hears it."""
        return self._string("note").partition(_ON_TARGET)[2]

    def _string(self, column: str) -> str:
        index = self.trace.jobs[column][self.id]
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
        function = trace.sites[frames["function"][frame]]
        yield Call(function.name, trace.sites[site], function)
        frame, site = frames["parent"][frame], frames["call_site"][frame]
