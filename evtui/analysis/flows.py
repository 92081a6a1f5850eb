"""The request, interaction, test or call of an async function that each step belongs to."""

import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from evtui.trace.fair_lock import FairLock
from evtui.trace.kinds import NONE, StepKind
from evtui.trace.owners import Owner, Owners
from evtui.trace.replay import CALLBACK_ENDS, Replay
from evtui.trace.schema import HOOK, TEST, Site
from evtui.trace.store import Trace
from evtui.trace.window import Window, windows

_UNSEEN = -2
_START = int(StepKind.CALLBACK_START)
STEPS_AT_ONCE = 2_048
"""Between two such reads, the screen can have its turn."""
_EDGES = (StepKind.CALLBACK_START, *CALLBACK_ENDS)
_ASYNC = re.compile(
    r"((export|default|public|private|protected|static|override) )*"
    r"async\b(?! ?(function ?)?\*| ?=>)(?!\([^()]*\) ?\{)"
)


class FlowKind(Enum):
    REQUEST = auto()
    TEST = auto()
    HOOK = auto()
    CALL = auto()
    INTERACTION = auto()


class Flow(NamedTuple):
    id: int
    kind: FlowKind
    name: str
    number: int
    """Among those of its name, from 1."""
    parent: int
    """The call that made this one. Only a call has one."""
    function: Site | None
    began: float


def is_async(trace: Trace, function: Site) -> bool:
    """An async generator is not: it serves whoever asks it for a value."""
    return not function.is_main and bool(_ASYNC.match(trace.excerpt(function)[:200]))


class Flows:
    """It reads each step once, however the trace grows. Get one from `flows_of`."""

    def __init__(self, replay: Replay) -> None:
        self._replay: Replay = proxy(replay)
        self.trace, self.owners = replay.trace, Owners(replay.trace)
        self.all: list[Flow] = []
        self.length = 0
        self.starts, self.ids = array("i", [0]), array("i", [NONE])
        """The steps in stretches: where each starts, and its flow."""
        self.requests: list[int] = []
        """The flow of each arrival."""
        self._of_job, self._of_frame = array("i"), array("i")
        self._beginners: dict[int, FlowKind] = {}
        self._runner_jobs: set[int] = set()
        """Those that called a test or a hook, and what the runner's own code went on to do."""
        self._sites_read = 0
        self._counts = Counter[str]()
        self._run_flow = NONE
        self._size_read, self._dropped = 0, replay.trace.dropped
        self._lock = FairLock()  # Questions are worked out on other threads.
        steps, frames = replay.trace.steps, replay.trace.frames
        self._kinds, self._jobs = steps["kind"], steps["job"]
        self._frames, self._depths = steps["frame"], steps["depth"]
        self._schedulers = replay.trace.jobs["origin_job"]
        self._parents, self._functions = frames["parent"], frames["function"]

    @property
    def is_stale(self) -> bool:
        """The trace has dropped its oldest part since, and renumbered the rest."""
        return self._dropped != self.trace.dropped

    def catch_up(self, step: int | None = None) -> None:
        """At least as far as the step, or else to the end."""
        trace, length = self.trace, len(self._replay)
        end = length if step is None else min(length, step + 2)
        while True:
            with self._lock:
                size = len(trace) + len(trace.jobs) + len(trace.frames) + self.owners.row_count
                has_any = self._beginners or self.all or size != self._size_read
                part = self._end_of_slice(end) if has_any else end
                if size != self._size_read or end > self.length:
                    self._size_read = size
                    self._read_to(max(part, self.length))
            if part == end:
                return

    def _end_of_slice(self, end: int) -> int:
        """Between two runs, since a flow's time is that of the stretch in which it is found."""
        ahead = windows(self.length + STEPS_AT_ONCE, end, from_end=False)
        starts = (window.nearest(self._kinds, [_START]) for window in ahead)
        return next((start for start in starts if start is not None), end)

    def _read_to(self, end: int) -> None:
        trace, first = self.trace, self.length
        self.owners.catch_up()
        self._read_sites()
        for row in range(len(self.requests), self.owners.arrival_count):
            _, time, name = self.owners.arrival(row)
            kind = FlowKind.INTERACTION if trace.host.has_page else FlowKind.REQUEST
            self.requests.append(self._begin(kind, name, NONE, None, time))
        can_have_flows = bool(self._beginners or self.all)
        for known, table in (self._of_job, trace.jobs), (self._of_frame, trace.frames):
            known += array("i", [_UNSEEN if can_have_flows else NONE]) * (len(table) - len(known))
        kinds = self._kinds
        # A callback's first step goes by the function that it turns out to call.
        if first < end and kinds[end - 1] == _START:
            end -= 1
        if can_have_flows and first < end:
            edges = Window(first, end).every(kinds, _EDGES)
            cuts = [step + (kinds[step] != _START) for step in edges]
            for start, stop in pairwise(dict.fromkeys((first, *cuts, end))):
                if not self._read_resumption(start, stop):
                    self._read_steps(start, stop)
        self.length = end  # Last, since `of_step` takes no lock.

    def of_step(self, step: int) -> Flow | None:
        if step >= self.length:
            return None
        return self._flow(self.ids[bisect_right(self.starts, step) - 1])

    def of_job(self, job: int) -> Flow | None:
        with self._lock:
            is_unseen = self._of_job[job] == _UNSEEN
            flow = self._job_flow(job, self.trace.times[-1])
            if is_unseen:  # Until it has run, a live run can still correct its owner.
                self._of_job[job] = _UNSEEN
        return self._flow(flow)

    def with_callers(self, flow: Flow | None) -> Iterator[Flow]:
        while flow:
            yield flow
            flow = self._flow(flow.parent)

    def stretches(self, first: int = 0) -> Iterator[tuple[int, int, int]]:
        """Each one's first step, the step after its last, and its flow."""
        ends = self.starts[first + 1 :] + array("i", [self.length])
        return zip(self.starts[first:], ends, self.ids[first:], strict=True)

    def _flow(self, index: int) -> Flow | None:
        return None if index == NONE else self.all[index]

    def _read_sites(self) -> None:
        sites = self.trace.sites
        for index in range(self._sites_read, len(sites)):
            if (name := sites[index].name).startswith(TEST):
                self._beginners[index] = FlowKind.TEST
            elif name.endswith(HOOK) and not sites[index].is_anonymous:
                self._beginners[index] = FlowKind.HOOK
            elif name and is_async(self.trace, sites[index]):
                self._beginners[index] = FlowKind.CALL
        self._sites_read = len(sites)

    def _begin(self, kind: FlowKind, name: str, parent: int, site: Site | None, time: float) -> int:
        self._counts[name] += 1
        self.all.append(Flow(len(self.all), kind, name, self._counts[name], parent, site, time))
        return len(self.all) - 1

    def _read_resumption(self, start: int, end: int) -> bool:
        """A short cut for the commonest run: a call goes on after an await, and calls nothing."""
        job, of_job, of_frame = self._jobs[start], self._of_job, self._of_frame
        if job == NONE or end - start < 3 or self._kinds[start] != _START or self._runner_jobs:
            return False
        paused, scheduler = self.owners.paused_frame(job), self._schedulers[job]
        if paused == NONE or not NONE < scheduler < job:
            return False
        frames, flow = self._frames[start:end], of_frame[paused]
        frame = frames[1]
        if (
            frame == NONE
            or flow == _UNSEEN
            or of_job[scheduler] == _UNSEEN
            or not of_job[job] == of_frame[frame] == _UNSEEN
            or self._parents[frame] != NONE
            or self._functions[frame] != self._functions[paused]
            or frames.count(frame) + frames.count(NONE) != end - start
        ):
            return False
        of_job[job] = of_frame[frame] = self._run_flow = flow
        self._mark(start, flow)
        return True

    def _read_steps(self, start: int, end: int) -> None:
        """They are all in one run, or all between runs."""
        job, of_frame = self._jobs[start], self._of_frame
        if job == NONE:
            self._mark(start, NONE)
            return
        frames, time = self._frames[start:end], self.trace.times[start]
        job_flow, flows = self._job_flow(job, time), {}
        for frame in dict.fromkeys(frames):
            if frame != NONE:
                flow = of_frame[frame]
                flows[frame] = self._frame_flow(frame, job, time) if flow == _UNSEEN else flow
        if self._kinds[start] == _START:
            is_called = end - start > 1 and self._depths[start + 1] == 1
            self._run_flow = flows[frames[1]] if is_called else job_flow
        flows[NONE] = self._run_flow
        if len({*flows.values()}) == 1:
            self._mark(start, self._run_flow)
            return
        for flow, same in groupby(map(flows.__getitem__, frames)):
            self._mark(start, flow)
            start += len(list(same))

    def _mark(self, step: int, flow: int) -> None:
        if self.ids[-1] != flow:
            self.ids.append(flow)  # First, for a thread that is in `of_step`.
            self.starts.append(step)

    def _job_flow(self, job: int, time: float) -> int:
        known, unseen = self._of_job, []
        while job != NONE and known[job] == _UNSEEN:
            owner = self.owners.of_job(job)
            unseen.append((job, owner))
            job = owner.job if owner.job < job else NONE
        flow = NONE if job == NONE else known[job]
        for job, owner in reversed(unseen):
            if owner.arrival != NONE:
                flow = self.requests[owner.arrival]
            elif self._runner_jobs and self._continues_a_runner(job, owner):
                self._runner_jobs.add(job)
                flow = NONE
            elif owner.frame != NONE and owner.job < job:
                flow = self._of_frame[owner.frame]
                if flow == _UNSEEN:
                    flow = self._frame_flow(owner.frame, owner.job, time)
            known[job] = flow
        return flow

    def _continues_a_runner(self, job: int, owner: Owner) -> bool:
        """A runner's code would otherwise belong for ever to the last test that called `done`."""
        scheduler = self._schedulers[job]
        return scheduler in self._runner_jobs and scheduler != owner.job

    def _frame_flow(self, frame: int, job: int, time: float) -> int:
        known, parents, unseen = self._of_frame, self._parents, []
        while frame != NONE and known[frame] == _UNSEEN:
            unseen.append(frame)
            frame = parents[frame]
        flow = known[frame] if frame != NONE else NONE if job == NONE else self._of_job[job]
        for frame in reversed(unseen):
            function = self._functions[frame]
            if (kind := self._beginners.get(function)) and not (
                parents[frame] == NONE and job != NONE and self.owners.resumes(job, frame)
            ):
                flow = self._call(kind, self.trace.sites[function], flow, time)
                if kind is not FlowKind.CALL:
                    self._runner_jobs.add(job)
            known[frame] = flow
        return flow

    def _call(self, kind: FlowKind, function: Site, caller: int, time: float) -> int:
        if kind is not FlowKind.CALL:  # A runner goes from one test to the next.
            return self._begin(kind, function.name, NONE, function, time)
        if caller != NONE and self.all[caller].kind is not FlowKind.CALL:
            return caller
        name = f"async:{function.line}" if function.is_anonymous else function.name
        return self._begin(kind, name, caller, function, time)


_KNOWN = WeakKeyDictionary[Replay, Flows]()


def flows_of(replay: Replay, step: int | None = None) -> Flows:
    """Known as far as the step, or else to the end. Everything that reads one replay shares it."""
    flows = _KNOWN.get(replay)
    if flows is None or flows.is_stale:
        flows = _KNOWN[replay] = Flows(replay)
    flows.catch_up(step)
    return flows
