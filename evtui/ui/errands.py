"""Keys whose work takes long in a long run. Each is answered at once, and carried out in turn."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from textual.app import App

from evtui.debugger.background import is_long
from evtui.ui.widgets.canvas import View

T = TypeVar("T")
PROGRESS_EVERY_S = 0.1


class _Errand(NamedTuple):
    doing: str
    began: float
    is_current: Callable[[], bool]


class Errands:
    def __init__(self, app: App[None], view: View, show_progress: Callable[[], None]) -> None:
        self._app, self._view, self._show_progress = app, view, show_progress
        self._waiting: list[_Errand] = []
        self._turn = asyncio.Lock()

    def run(
        self,
        doing: str,
        work: Callable[[], T],
        take: Callable[[T], object],
        outlasts_moves: bool = False,
    ) -> None:
        """`work` may be on another thread, and must only read. `take` is on the screen's.

        The answer is dropped on Esc, and once the run, the step or the screen is another.
        """
        session, cursor = self._view.session, self._view.session.cursor
        if not is_long(session.whole):
            take(work())
            return

        def place() -> tuple[object, ...]:
            run = cursor.replay, cursor.replay.trace.dropped
            return run if outlasts_moves else (*run, cursor.step, self._app.screen)

        asked_at = place()
        errand = _Errand(doing, time.monotonic(), lambda: place() == asked_at)
        self._waiting.append(errand)
        if not outlasts_moves:  # The next step would make the answer a stale one.
            self._view.is_playing = False
            cursor.stop()
        self._tell()
        self._app.run_worker(self._carry_out(errand, work, take), group="errands")

    def cancel(self) -> None:
        self._waiting.clear()
        self.drop_stale()

    def drop_stale(self) -> None:
        self._waiting = [each for each in self._waiting if each.is_current()]
        self._view.progress = ""
        if self._waiting:
            doing, began, _ = self._waiting[0]
            waited = time.monotonic() - began
            so_far = f" {waited:.1f} s." if waited >= PROGRESS_EVERY_S else ""
            self._view.progress = f"{doing}…{so_far} Esc stops."

    def _tell(self) -> None:
        self.drop_stale()
        self._show_progress()

    def _is_wanted(self, errand: _Errand) -> bool:
        self.drop_stale()
        return errand in self._waiting

    async def _carry_out(
        self, errand: _Errand, work: Callable[[], T], take: Callable[[T], object]
    ) -> None:
        async with self._turn:  # An earlier key can decide what this one means, as m does for w.
            if not self._is_wanted(errand):
                return
            ticker = self._app.set_interval(PROGRESS_EVERY_S, self._tell)
            try:
                answer = await self._view.session.background.run(work)
            except Exception:
                if self._is_wanted(errand):  # Otherwise the run may have been replaced under it.
                    raise
                return
            finally:
                ticker.stop()
            if self._is_wanted(errand):
                self._waiting.remove(errand)
                self.drop_stale()
                take(answer)
            self._tell()
