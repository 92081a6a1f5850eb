"""What is probably wrong with the run."""

import math
import time
from collections.abc import Iterator

from evtui.analysis.finding_kinds import Finding
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.debugger.background import is_long
from evtui.text import one_row
from evtui.trace.replay import Replay
from evtui.ui.panes.drawer import Tab
from evtui.ui.rows import Jump, Row, fit, linked, wrap
from evtui.wording.findings import finding_words
from evtui.wording.omissions import omissions
from evtui.wording.orders import incomplete_search_sentence
from evtui.wording.phrases import sentence

RESTS_PER_CHECK = 20
LEAST_REST_S = 0.5


class FindingsPane(Tab):
    _checked: Replay | None = None
    _found: list[Finding] | None = None
    _so_far: list[Finding] | None = None
    _last_growth = 0, 0.0
    """The trace's length, and when it was first seen to have that."""
    _next_check = 0.0

    async def _check(self, history: History) -> None:
        found = await self.view.session.background.run(lambda: findings(history))
        if history.replay is self._checked:
            self._found = found
            self.redraw()

    def _check_so_far(self) -> None:
        """A live run may never end, and must wait while it is checked, so that is done seldom."""
        replay, began = self.view.session.cursor.replay, time.monotonic()
        if len(replay) != self._last_growth[0]:
            self._last_growth = len(replay), began
        if began >= self._next_check:
            silence_ms = 1000 * (began - self._last_growth[1])
            if is_long(replay):
                self._next_check = math.inf
                self.run_worker(self._check_long_run(silence_ms, began), group="so far")
            else:
                self._take_so_far(findings(self.view.session.history(), silence_ms), began)
        self._found = self._so_far

    async def _check_long_run(self, silence_ms: float, began: float) -> None:
        session, history = self.view.session, self.view.session.history()
        found = await session.background.run(lambda: findings(history, silence_ms))
        self._take_so_far(found if history.replay is session.cursor.replay else None, began)
        self.redraw()

    def _take_so_far(self, found: list[Finding] | None, began: float) -> None:
        rest = max(LEAST_REST_S, RESTS_PER_CHECK * (time.monotonic() - began))
        self._so_far, self._next_check = found, began + rest
        # A program that hangs sends nothing, and yet its awaits grow older.
        self.set_timer(rest + 0.01, self.redraw)

    def follow_trim(self, steps: int) -> None:
        """Those that were found refer to rows that have moved."""
        self._so_far, self._next_check = None, 0.0

    def step_changed(self) -> None:
        """The findings are the same at every step."""

    def content(self, width: int) -> Iterator[Row]:
        if self.view.session.hidden:
            yield fit([(" hidden while you predict; u reveals them", "dim aside")], width)
            return
        cursor = self.view.session.cursor
        trace, cursor.wants_all = cursor.replay.trace, True
        if self._checked is not cursor.replay:
            self._found = self._checked = None
            if trace.ending:
                self._checked = cursor.replay
                self.run_worker(self._check(self.view.session.history()), exclusive=True)
        if self.view.session.launch.live and not trace.ending:
            self._check_so_far()
        races = self.view.session.races
        found = [*(self._found or ()), *(races.findings if races else ())]
        omitted = omissions(trace)
        for omission in omitted:
            yield fit([(" ? not recorded", "alarm")], width)
            for text in wrap(f"{omission}.", width - 4):
                yield fit([(f"   {text}", "")], width)
        if not found:
            is_done = self._found == [] and (races or not trace.ending)
            verdict = "nothing found in the rest" if omitted else "no findings"
            state = verdict if is_done else "checking the whole run…"
            state += " so far" if is_done and not trace.ending else ""
            yield fit([(f" {state}", "dim aside")], width)
            if is_done and races and races.exploration.gap:
                for text in wrap(incomplete_search_sentence(races.exploration), width - 2):
                    yield fit([(f" {text}", "dim aside")], width)
        for finding in found:
            (kind, evidence), site, step = finding_words(trace, finding), finding.site, finding.step
            place = f" {one_row(trace.place(site, width // 3))} " if site else ""
            yield linked(fit([(f" ! {kind}", "alarm")], width, ((place, "dim"),)), Jump(step))
            for text in wrap(sentence(evidence), width - 4):
                yield linked(fit([(f"   {text}", "")], width), Jump(step))
