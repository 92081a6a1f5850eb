"""The poll phase: I/O on its way, the thread pool, open handles, and files changed in memory."""

from collections.abc import Iterator

from evtui.text import duration
from evtui.trace.kinds import NONE, Queue, Stage
from evtui.trace.queues import QueueEntry
from evtui.ui.panes.stage import StagePane, Tag
from evtui.ui.rows import Row, fit
from evtui.ui.widgets.canvas import View

MOST_THREADS_DRAWN = 8


class PollPane(StagePane):
    def __init__(self, view: View) -> None:
        super().__init__(view, Stage.POLL)

    def rows_needed(self) -> int:
        queue = self.view.session.cursor.replay.queue
        others = queue(Queue.HANDLES).peak + queue(Queue.FILES).peak
        return super().rows_needed() + queue(Queue.POLL).uses_pool + others

    def entries(self, width: int) -> Iterator[Row]:
        moment = self.view.moment
        if moment.replay.queue(Queue.POLL).uses_pool:
            yield self._pool_row(width)
        yield from super().entries(width)
        for handle in moment.waiting(Queue.HANDLES):
            tag = "keeps alive" if handle.is_referenced else "idle"
            yield self.row(" ", handle.job, Tag(tag), "dim", width)
        for file in moment.waiting(Queue.FILES):
            yield self.row(" ", file.job, Tag("in memory"), "dim", width)

    def _pool_row(self, width: int) -> Row:
        moment, threads = self.view.moment, self.view.moment.trace.threads
        busy, waiting = moment.replay.queue(Queue.POLL).pool_load(moment.step, moment.time)
        drawn = "●" * busy + "○" * (threads - busy)
        load = drawn if threads <= MOST_THREADS_DRAWN else f"{busy} of {threads}"
        queued = ((f"{waiting:,} queued " if waiting else "", "dim"),)
        return fit([(" pool ", "dim"), (load, "io")], width, queued)

    def tag(self, entry: QueueEntry) -> Tag:
        time = self.view.moment.time
        if self.view.moment.trace.runtime:
            return Tag("in flight")
        if entry.start == NONE or entry.due <= time:
            return Tag("ready", is_ready=True)
        if entry.start > time:
            return Tag("no thread")
        return Tag(f"in {duration(entry.due - time)}" if entry.due - time >= 1 else "working")
