"""Pending promises and paused async functions with what waits on each, then settled ones."""

from collections.abc import Iterator

from evtui.text import one_row
from evtui.trace.kinds import Maker
from evtui.trace.schema import Site
from evtui.ui.panes.drawer import Tab
from evtui.ui.rows import Jump, Row, Span, fit, linked
from evtui.wording.combinators import combinator_name, progress
from evtui.wording.phrases import shortened

_OUTCOMES = {
    False: (" ✓ ", "immediates", "fulfilled"),
    True: (" ✕ ", "alarm", "rejected"),
    None: (" ● ", "dim", "settled"),
}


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
            if tally := promises.tally_of(promise.id, step):
                spans[1] = (progress(tally), "")
            if is_call and (pause := promises.paused_at(promise.id, step)):
                spans.append((f" is paused at line {pause.site.line}", "dim"))
            yield self._row(spans, promise.site, promise.step, width)
            for waiter in promises.waiters(promise.id, step):
                spans = [("   ↳ ", "dim"), (one_row(waiter.label), "microtasks")]
                yield self._row(spans, waiter.site, waiter.step, width)
        if is_empty:
            yield fit([(" no promise is pending", "dim aside")], width)
        for settled in promises.settled_by(step):
            glyph, role, state = _OUTCOMES[settled.is_rejected]
            tally = promises.tally_of(settled.promise.id, step)
            label = combinator_name(tally) if tally else settled.promise.label
            outcome = f"{state}: {shortened(settled.value)}" if settled.value else state
            spans = [(glyph, role), (one_row(f"{outcome} "), role), (one_row(label), "dim")]
            yield self._row(spans, settled.promise.site, settled.step + 1, width)

    def _row(self, spans: list[Span], site: Site, step: int, width: int) -> Row:
        place = f" {one_row(self.view.moment.trace.place(site, width // 3))} "
        return linked(fit(spans, width, ((place, "dim"),)), Jump(step - 1))
