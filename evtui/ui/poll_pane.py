"""The poll phase: I/O on its way, the thread pool, open handles, and files changed in memory."""

from collections.abc import Iterator

from evtui.text import duration
from evtui.trace.events import NONE, Queue, Stage
from evtui.trace.queues import Stay
from evtui.ui.canvas import View
from evtui.ui.rows import Row, fit
from evtui.ui.stage_pane import StagePane

MOST_THREADS_DRAWN = 8


class PollPane(StagePane):
    def __init__(self, view: View) -> None:
        super().__init__(view, Stage.POLL)

    def rows_needed(self) -> int:
        queue = self.view.cursor.replay.queue
        others = queue(Queue.HANDLES).peak + queue(Queue.FILES).peak
        return super().rows_needed() + queue(Queue.POLL).uses_pool + others

    def entries(self, width: int) -> Iterator[Row]:
        moment = self.view.moment
        if moment.replay.queue(Queue.POLL).uses_pool:
            yield self._pool_row(width)
        yield from super().entries(width)
        for handle in moment.waiting(Queue.HANDLES):
            tag = "keeps alive" if handle.is_referenced else "idle"
            yield self.row(" ", handle.job, tag, "dim", width)
        for file in moment.waiting(Queue.FILES):
            yield self.row(" ", file.job, "in memory", "dim", width)

    def _pool_row(self, width: int) -> Row:
        moment, threads = self.view.moment, self.view.moment.trace.threads
        busy, waiting = moment.replay.queue(Queue.POLL).pool_load(moment.step, moment.time)
        drawn = "●" * busy + "○" * (threads - busy)
        load = drawn if threads <= MOST_THREADS_DRAWN else f"{busy} of {threads}"
        queued = ((f"{waiting:,} queued " if waiting else "", "dim"),)
        return fit([(" pool ", "dim"), (load, "io")], width, queued)

    def tag(self, stay: Stay) -> str:
        time = self.view.moment.time
        if self.view.moment.trace.runtime:
            return "in flight"
        if stay.start == NONE or stay.due <= time:
            return "ready"
        if stay.start > time:
            return "no thread"
        return f"in {duration(stay.due - time)}" if stay.due - time >= 1 else "working"
