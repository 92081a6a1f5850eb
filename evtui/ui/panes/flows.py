"""The requests, tests and async calls of the whole run, with their time running and waiting."""

import time
from collections.abc import Iterator

from evtui.analysis.flows import Flow, Flows, flows_of
from evtui.analysis.following import Timing, as_tree, timings
from evtui.ui.actions import runnable
from evtui.ui.flow_labels import flow_label
from evtui.ui.panes.drawer import Tab
from evtui.ui.rows import Row, dimmed, fit, linked

DEEPEST_INDENT = 4
RESTS_PER_COUNT = 10
TIME_WIDTH = 11


class FlowsPane(Tab):
    _timed: tuple[Flows, int] | None = None
    _next_count = 0.0
    _timings: dict[int, Timing]
    _tree: list[tuple[Flow, int]]

    def step_changed(self) -> None:
        """The flows are the same at every step."""

    def _count(self, flows: Flows) -> None:
        """While the trace grows, this is done seldom enough to leave time for keys."""
        began = time.monotonic()
        if self._timed == (flows, flows.length):
            return
        if self._timed and self._timed[0] is flows and began < self._next_count:
            self.set_timer(self._next_count - began + 0.01, self.redraw)
            return
        self._timed, self._timings = (flows, flows.length), timings(flows)
        self._tree = list(as_tree(flows))
        self._next_count = began + RESTS_PER_COUNT * (time.monotonic() - began)

    def content(self, width: int) -> Iterator[Row]:
        cursor = self.view.session.cursor
        flows, followed = flows_of(cursor.replay), cursor.followed
        self._count(flows)
        if not self._timings:
            yield fit([(" no request, test or async call has run", "dim aside")], width)
            return
        titles = f"{'running':>{TIME_WIDTH}}{'waiting':>{TIME_WIDTH}} "
        yield fit([("   Enter follows one", "dim aside")], width, ((titles, "dim"),))
        current = flows.of_step(self.view.moment.step)
        for flow, depth in self._tree:
            if timing := self._timings.get(flow.id):
                lead = f" {'▶' if flow == current else ' '} {'  ' * min(depth, DEEPEST_INDENT)}"
                times = "".join(map(_milliseconds, (timing.running, timing.waiting))) + " "
                roles = "strong" if followed and followed.has(flow) else ""
                name = flow_label(flow, width - len(lead) - len(times), roles)
                row = fit([(lead, "strong"), *name], width, ((times, ""),))
                yield linked(dimmed(row) if followed and not roles else row, flow)

    def select(self, row: int) -> None:
        super().select(max(1, row))  # The first row has the columns' titles.

    def action_choose(self) -> None:
        if isinstance(self.target, Flow):
            self.app.call_next(self.app.run_action, runnable(f"following.choose({self.target.id})"))


def _milliseconds(amount: float) -> str:
    text = f"{amount:,.1f} ms" if amount < 10_000 else f"{amount / 1000:,.1f} s"
    return text.rjust(TIME_WIDTH)
