"""The screen. It draws a session, and keeps up as the session's run grows or is replaced."""

import asyncio
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from threading import Thread

from textual import events
from textual.app import App, ComposeResult

from evtui.analysis.flows import flows_of
from evtui.debugger.background import is_long
from evtui.debugger.session import Session
from evtui.errors import Reason
from evtui.trace.replay import Replay
from evtui.trace.schema import Dropped
from evtui.ui.errands import Errands
from evtui.ui.input_queue import InputQueue, is_from_terminal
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
THREAD_TURN_S = 0.0003
"""A key passes through several threads. Each would wait Python's usual 5 ms for a busy one."""
_LOADED_AHEAD = "evtui.ui.panes.findings", "evtui.ui.screens.dialogs", "evtui.wording.why"


def _load_ahead() -> None:
    """The first screen does not wait for these, and nor should the first question."""
    for module in _LOADED_AHEAD:
        import_module(module)


class Shell(App[None]):
    def __init__(self, session: Session, is_light: bool = False) -> None:
        super().__init__()
        self.session, self.view = session, View(session, session.cursor.moment, is_starting=True)
        session.on_answer = partial(self.call_later, self._take_answer)
        self.board = Board(self.view)
        sentence_bar = Sentence(self.view)
        self._bars = [Header(self.view), sentence_bar, ControlBar(self.view)]
        self.errands = Errands(self, self.view, sentence_bar.redraw)
        self.input_queue = InputQueue(self, session.background, super().on_event)
        session.until_replaceable = self.input_queue.until_all_tasks_wait
        self._indexed: tuple[Replay, int] | None = None
        self.before_redraw: list[Callable[[], None]] = []
        """For controllers that act on wherever the cursor has got to, however it got there."""
        self._next_progress, self._omissions_told = 0.0, 0
        self._dropped = Dropped()
        for name in DARK, LIGHT:
            self.register_theme(textual_theme(name))
        self._start_with_theme(PLAIN if self.no_color else LIGHT if is_light else DARK)
        self._warn_of_what_is_missing()

    def _start_with_theme(self, name: str) -> None:
        """Setting it has every style sheet parsed twice, which one of the same kind can avoid."""
        usual, wanted = self.current_theme, self.available_themes[name]
        if (usual.dark, usual.ansi) == (wanted.dark, wanted.ansi):
            self.set_reactive(Shell.theme, name)
            self.stylesheet.set_variables(self.get_css_variables())
        else:
            self.theme = name

    def compose(self) -> ComposeResult:
        header, *below = self._bars
        yield from (header, self.board, *below)

    def on_mount(self) -> None:
        sys.setswitchinterval(THREAD_TURN_S)
        # From Python 3.12, Textual has tasks start eagerly. A worker that a pane starts as it draws
        # could then finish at once, and redraw the pane in the middle of that drawing.
        asyncio.get_running_loop().set_task_factory(None)
        self.call_after_refresh(self._begin_run)  # The first screen does not wait for it.
        self.input_queue.start()
        self.set_interval(WARM_UP_EVERY_S, self._warm_up)
        self.set_timer(WARM_UP_EVERY_S, Thread(target=_load_ahead, daemon=True).start)

    @property
    def fault(self) -> BaseException | None:
        """The error that has ended the screen. Textual has no public way to give it."""
        return getattr(self._exception, "error", self._exception)  # A worker's comes wrapped.

    async def on_event(self, event: events.Event) -> None:
        if is_from_terminal(event):
            await self.input_queue.put(event)
        else:
            await super().on_event(event)

    def on_pane_followed(self, event: Pane.Followed) -> None:
        self._go_to(event.target)

    def on_pane_sought(self, event: Pane.Sought) -> None:
        if (event.replay, event.dropped) == (
            self.session.cursor.replay,
            self.session.trace.dropped,
        ):
            self.errands.run("Finding that step", event.find, self._go_to)

    def _go_to(self, target: Jump | Shown | str) -> None:
        if isinstance(target, str):
            self.show(target)
        else:
            self.follow(target)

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
        self.view.is_starting = False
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
        replay = session.cursor.replay
        may_wait = replay.trace.ending or not session.launch.live
        if may_wait and is_long(replay) and (replay, len(replay)) != self._indexed:
            self._indexed = replay, len(replay)
            # A jump needs the flows that it passes.
            self.run_worker(session.background.run(partial(flows_of, replay)), group="index")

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
        self.errands.drop_stale()
        view, cursor = self.view, self.session.cursor
        if cursor.is_at_end and not view.notice:
            self._warn_of_what_is_missing()
        if view.moment.step != cursor.step:
            view.frame, view.evaluated = 0, ""
        view.moment = cursor.moment
        for canvas in *self._bars, *self.board.panes:
            canvas.redraw()
