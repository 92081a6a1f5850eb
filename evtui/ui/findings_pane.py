"""What is probably wrong with the run."""

import asyncio
from collections.abc import Iterator

from evtui.analysis.findings import Finding, findings
from evtui.debugger.wording import sentence
from evtui.text import one_row
from evtui.trace.replay import Replay
from evtui.ui.drawer import Tab
from evtui.ui.rows import Jump, Row, fit, linked, wrap


class FindingsPane(Tab):
    _checked: Replay | None = None
    _found: list[Finding] | None = None

    async def _check(self) -> None:
        self.view.cursor.replay.promises()  # Here, since the other thread may only read.
        self._found = await asyncio.to_thread(lambda: findings(self.view.history()))
        self.redraw()

    def step_changed(self) -> None:
        """The findings are the same at every step."""

    def content(self, width: int) -> Iterator[Row]:
        cursor = self.view.cursor
        trace, cursor.wants_all = cursor.replay.trace, True
        if self._checked is not cursor.replay:
            self._found = None
            if trace.ending:
                self._checked = cursor.replay
                self.run_worker(self._check(), exclusive=True)
        races = self.view.races
        found = [*(self._found or ()), *(races.findings if races else ())]
        if not found:
            state = "no findings" if races and self._found == [] else "checking the whole run…"
            yield fit([(f" {state}", "dim aside")], width)
        for kind, site, evidence, step in found:
            place = f" {one_row(trace.place(site, width // 3))} " if site else ""
            yield linked(fit([(f" ! {kind}", "alarm")], width, ((place, "dim"),)), Jump(step))
            for text in wrap(sentence(evidence), width - 4):
                yield linked(fit([(f"   {text}", "")], width), Jump(step))
