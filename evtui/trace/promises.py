"""The state of each promise at any step, and what waits on it."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from evtui.trace.happenings import Tally, happened, tally
from evtui.trace.kinds import NONE, Happening, JobKind, Maker
from evtui.trace.queues import BLOCK, STILL_THERE
from evtui.trace.schema import Site
from evtui.trace.store import Trace

_WAITERS = {
    JobKind.THEN: "then {}",
    JobKind.CATCH: "catch {}",
    JobKind.FINALLY: "finally {}",
    JobKind.AWAIT: "await in {}",
    JobKind.LIBRARY: "a handler added in {}",
    JobKind.COMBINE: "a combinator in {}",
    JobKind.ADOPTED: "the promise that adopted it, in {}",
}
_SETTLINGS = (Happening.FULFILLED, Happening.REJECTED)


class Waiter(NamedTuple):
    kind: JobKind
    site: Site
    step: int
    label: str


class Pending(NamedTuple):
    id: int
    maker: Maker
    site: Site
    step: int
    label: str


class Settled(NamedTuple):
    promise: Pending
    """As it was made."""
    step: int
    is_rejected: bool | None
    """None if the recording does not say."""
    value: str


class PromiseHistory:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._settled = array("i")
        self._last_settled: dict[int, int] = {}
        """By block, so that a query can skip most of them."""
        self._waits_on: defaultdict[int, list[int]] = defaultdict(list)
        self._waits_by: defaultdict[int, list[int]] = defaultdict(list)
        self._tallies_of: defaultdict[int, list[int]] = defaultdict(list)
        self._settlements_read = self._waits_read = self._tallies_read = 0

    def catch_up(self) -> None:
        trace, settled = self._trace, self._settled
        if (len(trace.promises), len(trace.settlements)) != (len(settled), self._settlements_read):
            self._last_settled.clear()
        settled += array("i", [STILL_THERE]) * (len(trace.promises) - len(settled))
        first, self._settlements_read = self._settlements_read, len(trace.settlements)
        for promise, step in trace.settlements.rows("promise", "step", first=first):
            settled[promise] = step
        first, self._tallies_read = self._tallies_read, len(trace.tallies)
        for row, promise in enumerate(trace.tallies["promise"][first:], first):
            self._tallies_of[promise].append(row)
        first, self._waits_read = self._waits_read, len(trace.waits)
        new = trace.waits.rows("promise", "owner", first=first)
        for row, (promise, owner) in enumerate(new, first):
            if promise == NONE:
                continue  # A live run did not see it made, and has a row that stands in for it.
            self._waits_on[promise].append(row)
            self._waits_by[owner].append(row)

    def count_at(self, step: int) -> int:
        made, settled = self._trace.promises["step"], self._trace.settlements["step"]
        return bisect_right(made, step) - bisect_right(settled, step)

    def pending_at(self, step: int) -> Iterator[Pending]:
        """Oldest first, lazily."""
        made = bisect_right(self._trace.promises["step"], step)
        for first in range(0, made, BLOCK):
            if first not in self._last_settled:
                self._last_settled[first] = max(self._settled[first : first + BLOCK])
            if self._last_settled[first] > step:
                for promise in range(first, min(first + BLOCK, made)):
                    if self._settled[promise] > step and (found := self.promise(promise)):
                        yield found

    def settled_by(self, step: int) -> Iterator[Settled]:
        """Newest first, lazily."""
        trace, rows = self._trace, self._trace.settlements
        for row in reversed(range(bisect_right(rows["step"], step))):
            index, at, is_rejected = (rows[n][row] for n in ("promise", "step", "is_rejected"))
            # On real Node, a row with no outcome only stood in for a promise that was not seen.
            if index == NONE or (is_rejected == NONE and trace.runtime):
                continue
            if promise := self.promise(index):
                outcome = None if is_rejected == NONE else bool(is_rejected)
                yield Settled(promise, at, outcome, self._value_of(index, at))

    def _value_of(self, promise: int, step: int) -> str:
        rows = self._trace.happenings
        for row in range(bisect_left(rows["step"], step), bisect_right(rows["step"], step)):
            if rows["promise"][row] == promise and rows["kind"][row] in _SETTLINGS:
                return happened(self._trace, row).value
        return ""

    def settled_before(self, promise: int, step: int) -> bool:
        return self._settled[promise] < step

    def tally_of(self, promise: int, step: int) -> Tally | None:
        """If a combinator made it."""
        rows = self._tallies_of.get(promise, [])
        count = bisect_right(rows, step, key=self._trace.tallies["step"].__getitem__)
        return tally(self._trace, rows[count - 1]) if count else None

    def waiters(self, promise: int, step: int) -> Iterator[Waiter]:
        for row in self._waits_on.get(promise, ()):
            if self._trace.waits["step"][row] > step:
                return
            if waiter := self._waiter(row):
                yield waiter

    def paused_at(self, call: int, step: int) -> Waiter | None:
        """The await at which an async call is waiting for a promise that is still pending."""
        waits, rows = self._trace.waits, self._waits_by.get(call, [])
        count = bisect_right(rows, step, key=waits["step"].__getitem__)
        awaited = waits["promise"][rows[count - 1]] if count else NONE
        if awaited == NONE or self._settled[awaited] <= step:
            return None
        return self._waiter(rows[count - 1])

    def innermost_awaits(self, step: int) -> Iterator[tuple[Pending, Waiter]]:
        """An await of a call that is itself paused waits for the same reason, and is left out."""
        for promise in self.pending_at(step):
            pause = self.paused_at(promise.id, step)
            if not (pause and pause.kind is JobKind.AWAIT):
                waiters = self.waiters(promise.id, step)
                yield from ((promise, each) for each in waiters if each.kind is JobKind.AWAIT)

    def promise(self, promise: int) -> Pending | None:
        trace = self._trace
        columns = "step", "maker", "site", "function"
        step, maker, index, function = (trace.promises[name][promise] for name in columns)
        if index == NONE:
            return None
        site = trace.sites[index]
        label = trace.excerpt(site)
        if maker == Maker.UNSEEN:
            label = f"awaited by {label}"
        elif maker != Maker.STATEMENT and (name := trace.sites[function].name):
            label = f"{name}()" if maker == Maker.ASYNC_CALL else f"the promise after {name}"
        return Pending(promise, Maker(maker), site, step, label)

    def _waiter(self, row: int) -> Waiter | None:
        trace = self._trace
        kind, index, step = (trace.waits[c][row] for c in ("kind", "site", "step"))
        if index == NONE:
            return None
        site = trace.sites[index]
        pattern = _WAITERS.get(JobKind(kind), "a built-in, for {}")
        if not site.name and kind in (JobKind.THEN, JobKind.CATCH):
            pattern = pattern.format("in {}")
        return Waiter(JobKind(kind), site, step, pattern.format(trace.sites[site.function].name))
