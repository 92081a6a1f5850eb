"""Pending promises and suspended async functions, each with what waits on it."""

from collections.abc import Iterator

from evtui.text import one_row
from evtui.trace.kinds import Maker
from evtui.trace.schema import Site
from evtui.ui.panes.drawer import Tab
from evtui.ui.rows import Jump, Row, Span, fit, linked


class PromisesPane(Tab):
    def note(self) -> Row:
        moment = self.view.moment
        count = moment.replay.promises().count_at(moment.step)
        return ((f" {count:,} ", "dim"),) if count else ()

    def content(self, width: int) -> Iterator[Row]:
        step, promises = self.view.moment.step, self.view.moment.replay.promises()
        is_empty = True
        for promise in promises.pending_at(step):
            is_empty = False
            is_call = promise.maker is Maker.ASYNC_CALL
            spans = [(" ‖ " if is_call else " ○ ", "microtasks"), (one_row(promise.label), "")]
            if is_call and (pause := promises.paused_at(promise.id, step)):
                spans.append((f" is paused at line {pause.site.line}", "dim"))
            yield self._row(spans, promise.site, promise.step, width)
            for waiter in promises.waiters(promise.id, step):
                spans = [("   ↳ ", "dim"), (one_row(waiter.label), "microtasks")]
                yield self._row(spans, waiter.site, waiter.step, width)
        if is_empty:
            yield fit([(" no promise is pending", "dim aside")], width)

    def _row(self, spans: list[Span], site: Site, step: int, width: int) -> Row:
        place = f" {one_row(self.view.moment.trace.place(site, width // 3))} "
        return linked(fit(spans, width, ((place, "dim"),)), Jump(step - 1))
