"""The steps of some chosen flows, and the time that each flow took."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from evtui.analysis.flows import Flow, Flows
from evtui.trace.kinds import NONE


class Selection:
    """The flows that pass a test, with the calls that they make."""

    def __init__(self, flows: Flows, is_chosen: Callable[[Flow], bool]) -> None:
        self.flows, self._is_chosen = flows, is_chosen
        self.chosen: list[Flow] = []
        self._members: set[int] = set()
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._flows_read = self._stretches_read = self._length = 0

    def catch_up(self) -> None:
        flows = self.flows
        flows.catch_up()
        self._read_flows()
        if self._length == flows.length:
            return
        for start, end, flow in flows.stretches(self._stretches_read):
            if flow in self._members and self._ends and self._ends[-1] >= start:
                self._ends[-1] = end
            elif flow in self._members:
                self._starts.append(start)
                self._ends.append(end)
        self._stretches_read, self._length = len(flows.starts) - 1, flows.length

    def _read_flows(self) -> None:
        for flow in self.flows.all[self._flows_read :]:
            if is_chosen := self._is_chosen(flow):
                self.chosen.append(flow)
            if is_chosen or flow.parent in self._members:
                self._members.add(flow.id)
        self._flows_read = len(self.flows.all)

    def has(self, flow: Flow | None) -> bool:
        self._read_flows()
        return flow is not None and flow.id in self._members

    def has_step(self, step: int) -> bool:
        return self.has_any(step, step + 1)

    def has_any(self, start: int, end: int) -> bool:
        return next(self.within(start, end), None) is not None

    def within(self, start: int, end: int, backwards: bool = False) -> Iterator[tuple[int, int]]:
        """Its stretches, cut to these steps."""
        found = range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        for index in reversed(found) if backwards else found:
            if (first := max(start, self._starts[index])) < (stop := min(end, self._ends[index])):
                yield first, stop

    @property
    def steps(self) -> range:
        """From its first to its last."""
        return range(self._starts[0], self._ends[-1]) if self._starts else range(0)


@dataclass
class Timing:
    """In milliseconds, with the calls that the flow made."""

    first: float
    last: float
    running: float = 0

    @property
    def waiting(self) -> float:
        return max(0, self.last - self.first - self.running)


def as_tree(flows: Flows) -> Iterator[tuple[Flow, int]]:
    """In the order in which they began, each call after its caller. The number is its depth."""
    calls = defaultdict(list)
    for flow in sorted(flows.all, key=lambda each: (each.began, each.id), reverse=True):
        calls[flow.parent].append(flow)
    pending = [(flow, 0) for flow in calls[NONE]]
    while pending:
        flow, depth = pending.pop()
        yield flow, depth
        pending += [(each, depth + 1) for each in calls.get(flow.id, ())]


def timings(flows: Flows) -> dict[int, Timing]:
    """Of each flow that has a step."""
    times, jobs = flows.trace.times, flows.trace.steps["job"]
    found: dict[int, Timing] = {}
    for start, end, index in flows.stretches():
        if index != NONE:
            goes_on = end < flows.length and jobs[end] == jobs[end - 1]
            last = times[end if goes_on else end - 1]
            if (timing := found.get(index)) is None:
                flow = flows.all[index]
                timing = found[index] = Timing(times[start] if flow.function else flow.began, last)
            timing.last = last
            timing.running += last - times[start]
    for flow in reversed(flows.all):
        if flow.parent != NONE and (own := found.get(flow.id)):
            caller = found.setdefault(flow.parent, Timing(own.first, own.last))
            caller.last = max(caller.last, own.last)
            caller.running += own.running
    return found
