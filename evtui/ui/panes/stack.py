"""The call stack, and under it the chain of callbacks that scheduled the running one."""

from collections.abc import Iterator
from itertools import islice

from evtui.analysis.flows import flows_of
from evtui.text import one_row
from evtui.trace.jobs import Job
from evtui.trace.schema import Site
from evtui.ui.flow_labels import flow_label
from evtui.ui.palette import QUEUE_ROLES
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.rows import Row, Shown, fit, linked
from evtui.wording.flows import MOST_NAMED


class StackPane(Pane):
    def heading(self) -> Heading:
        depth = self.view.moment.depth
        return Heading(((f" Call stack{f' · {depth:,}' if depth > 1 else ''} ", "strong"),))

    def content(self, width: int) -> Iterator[Row]:
        moment = self.view.moment
        job: Job | None = moment.running
        if job is None:
            yield fit([(" empty", "dim aside")], width)
            return
        role = QUEUE_ROLES[job.queue]
        flows = flows_of(moment.replay, moment.step)
        flow = flows.of_step(moment.step)
        if moment.depth == 0:
            yield self._row(job.label, job.site, f"{role} strong", width)
        for index, call in enumerate(moment.stack()):
            is_selected = index == self.view.frame
            yield self._row(
                call.name, call.site, f"{role}{' strong' if is_selected else ''}", width
            )
        for each in islice(flows.with_callers(flow), MOST_NAMED):
            yield fit([(" in ", "dim"), *flow_label(each, width - 5)], width)
        while scheduler := job.scheduler:
            yield fit([(" ╌ scheduled by ", "dim")], width, ((" ", ""),), ("╌", "frame"))
            for call in job.scheduling_stack():
                yield self._row(call.name, call.site, "dim", width)
            job = scheduler

    def _row(self, name: str, site: Site | None, roles: str, width: int) -> Row:
        place = f" {one_row(self.view.moment.trace.place(site, width // 2))} " if site else ""
        row = fit([(f" {one_row(name)}", roles)], width, ((place, "dim"),))
        return linked(row, Shown(site.source, site.line)) if site else row

    def select(self, row: int) -> None:
        """The values and the source follow the selected frame."""
        super().select(row)
        if self.selected is not None and self.selected < self.view.moment.depth:
            self.view.frame = self.selected
        self.action_choose()
