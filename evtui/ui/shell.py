"""The screen. It draws a session, and keeps up as the session's run grows or is replaced."""

import time
from collections.abc import Callable
from functools import partial

from textual.app import App, ComposeResult

from evtui.debugger.session import Session
from evtui.errors import Reason
from evtui.trace.schema import Dropped
from evtui.ui.palette import DARK, LIGHT, PLAIN, textual_theme
from evtui.ui.panes.pane import Pane
from evtui.ui.rows import Jump, Shown
from evtui.ui.widgets.board import Board
from evtui.ui.widgets.canvas import View
from evtui.ui.widgets.control_bar import ControlBar
from evtui.ui.widgets.header import Header
from evtui.ui.widgets.sentence import Sentence
from evtui.wording.endings import ending_message
from evtui.wording.omissions import dropped_part, omissions
from evtui.wording.phrases import missed_holds_clause, needs_the_model, sentence

PROGRESS_EVERY_S = 0.1
WARM_UP_EVERY_S, PAUSE_BEFORE_WARM_UP_S = 0.3, 0.03


class Shell(App[None]):
    def __init__(self, session: Session, is_light: bool = False) -> None:
        super().__init__()
        self.session, self.view = session, View(session, session.cursor.moment)
        session.on_answer = partial(self.call_later, self._take_answer)
        self.board = Board(self.view)
        self._bars = [Header(self.view), Sentence(self.view), ControlBar(self.view)]
        self.before_redraw: list[Callable[[], None]] = []
        """For controllers that act on wherever the cursor has got to, however it got there."""
        self._next_progress, self._omissions_told = 0.0, 0
        self._dropped = Dropped()
        for name in DARK, LIGHT:
            self.register_theme(textual_theme(name))
        self.theme = PLAIN if self.no_color else LIGHT if is_light else DARK
        self._warn_of_what_is_missing()

    def compose(self) -> ComposeResult:
        header, *below = self._bars
        yield from (header, self.board, *below)

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin_run)  # The first screen does not wait for it.
        self.set_interval(WARM_UP_EVERY_S, self._warm_up)

    def on_unmount(self) -> None:
        self.session.close()

    def on_pane_followed(self, event: Pane.Followed) -> None:
        if isinstance(event.target, str):
            self.show(event.target)
        else:
            self.follow(event.target)

    def show(self, notice: str = "") -> None:
        self.view.notice = notice
        self.session.note_move()
        self._redraw()

    def follow(self, target: Jump | Shown | None) -> None:
        if isinstance(target, Jump):
            self.view.is_playing = False
            self.session.cursor.jump(target.step)
        elif target:
            self.board.source.show_line(*target)
        if target:
            self.show()

    def refuses(self, what: str) -> bool:
        """Says so, if this trace cannot be run again."""
        launch = self.session.launch
        if not launch.can_rerun:
            self.show(f"{what} {needs_the_model(launch)}.")
        return not launch.can_rerun

    async def show_new_run(self, keeps_place: bool = True) -> None:
        """Once the session has replaced its run."""
        await self.show_other_process(keeps_place)
        self._begin_run()

    async def show_other_process(self, keeps_place: bool = False) -> None:
        view, old_host = self.view, self.view.moment.trace.host
        view.moment, view.frame, view.is_playing = self.session.cursor.moment, 0, False
        self._omissions_told, self._dropped = 0, self.session.trace.dropped
        self.board.source.open_main(keeps_place)
        if self.session.launch.host != old_host:
            old, self.board = self.board, Board(view)
            await old.remove()
            await self.screen_stack[0].mount(self.board, after=self._bars[0])
            await self.board.open_drawer(old.drawer_name)
        self.board.fit_queues()
        self.show()

    def _begin_run(self) -> None:
        self.run_worker(self.session.record_ahead(self._on_progress), group="run", exclusive=True)
        self.run_worker(self.session.record_others(self._on_progress), group="run")
        self.session.test_conditions()

    def _on_progress(self, is_awaited: bool) -> None:
        self.board.fit_queues()
        self._warn_of_what_is_missing()
        if is_awaited or time.monotonic() > self._next_progress:
            self._next_progress = time.monotonic() + PROGRESS_EVERY_S
            self._redraw()

    def _take_answer(self) -> None:
        self.session.cursor.carry_on()
        self.show(self.view.notice)
        self.set_timer(PAUSE_BEFORE_WARM_UP_S, self._warm_up)

    def _warm_up(self) -> None:
        session = self.session
        if session.launch.can_rerun and (self.board.drawer_name == "values" or session.is_short):
            session.inspector().warm_up()

    def _warn_of_what_is_missing(self) -> None:
        session, trace = self.session, self.session.trace
        if len(trace.unrecorded) > self._omissions_told:
            self._omissions_told = len(trace.unrecorded)
            self.view.notice = f"Not recorded: {omissions(trace)[self._omissions_told - 1]}."
        if session.missed_holds and session.cursor.is_at_end:
            self.view.notice = sentence(missed_holds_clause(session.launch, session.missed_holds))
        if trace.dropped != self._dropped:
            self._follow_trim()
        if trace.ending is None or trace.ending.reason is not Reason.CANNOT_RUN:
            return
        if session.offers_live:
            lack = trace.ending.message
            place = "in your own browser" if trace.host.has_page else "on your own Node"
            self.view.notice = f"L runs it {place}, where its effects are real: {lack}."
        elif not session.cursor.is_at_end:
            self.view.notice = f"This run stops early, since {ending_message(trace.ending)}."

    def _follow_trim(self) -> None:
        """The cursor has followed it already."""
        view, trace = self.view, self.session.trace
        dropped = trace.dropped.steps - self._dropped.steps
        step = view.moment.step - dropped
        for pane in self.board.panes:
            pane.follow_trim(dropped)
        if step < 0 or not any(self._dropped):
            view.notice = f"Not recorded: {dropped_part(trace)}."
        if step == self.session.cursor.step:
            view.moment = self.session.cursor.moment
        self._dropped = trace.dropped

    def _redraw(self) -> None:
        for watch in self.before_redraw:
            watch()
        view, cursor = self.view, self.session.cursor
        if cursor.is_at_end and not view.notice:
            self._warn_of_what_is_missing()
        if view.moment.step != cursor.step:
            view.frame, view.evaluated = 0, ""
        view.moment = cursor.moment
        for canvas in *self._bars, *self.board.panes:
            canvas.redraw()
