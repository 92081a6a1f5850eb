"""The screen and its recording. It turns actions into moves of the cursor, and redraws."""

import asyncio
import signal
import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.timer import Timer

from evtui.debugger.cursor import Cursor
from evtui.debugger.document import Document
from evtui.debugger.interactions import interactions
from evtui.debugger.moves import Stride
from evtui.debugger.omissions import omissions
from evtui.feed import Feed
from evtui.launch import Input, Launch
from evtui.recorder import start_recording
from evtui.trace.events import LIVE_HINT, Ended, Reason
from evtui.trace.replay import Replay
from evtui.ui import actions
from evtui.ui.board import Board
from evtui.ui.canvas import View
from evtui.ui.control_bar import ControlBar
from evtui.ui.header import Header
from evtui.ui.palette import DARK, LIGHT, PLAIN, textual_theme
from evtui.ui.pane import Pane
from evtui.ui.rows import Jump, Shown
from evtui.ui.sentence import Sentence

PLAY_PAUSE_S, SHORTEST_PAUSE_S, LONGEST_PAUSE_S = 0.8, 0.025, 6.4
PROGRESS_EVERY_S = 0.1
WARM_UP_EVERY_S, PAUSE_BEFORE_WARM_UP_S = 0.3, 0.03
SHORT_RUN = 100_000
"""A longer one would take long to run again anyway, and needs the memory."""


class Stepper(App[None]):
    TITLE = "evtui"
    BINDINGS: ClassVar[list[BindingType]] = actions.bindings()

    def __init__(
        self,
        cursor: Cursor,
        recorder: Feed,
        document: Document,
        is_light: bool = False,
        starts_in_picker: bool = False,
        saves_values: bool = False,
    ) -> None:
        """The cursor's trace has at least one step; the recorder brings the rest."""
        super().__init__()
        self.cursor, self._recorder, self.document = cursor, recorder, document
        self.failure: BaseException | None = None
        self.starts_in_picker, self.saves_values = starts_in_picker, saves_values
        self._omissions_told = 0
        self.view = View(cursor, cursor.moment, recorder.launch, self._on_answer)
        self.board = Board(self.view)
        self._bars = [Header(self.view), Sentence(self.view), ControlBar(self.view)]
        self._has_moved = asyncio.Event()
        self._player: Timer | None = None
        self._pause, self._plays_backwards = PLAY_PAUSE_S, False
        for name in DARK, LIGHT:
            self.register_theme(textual_theme(name))
        self.theme = PLAIN if self.no_color else LIGHT if is_light else DARK
        self._warn_of_early_end()

    @property
    def host(self) -> str:
        return self.view.launch.host

    def compose(self) -> ComposeResult:
        header, *below = self._bars
        yield from (header, self.board, *below)

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin_run)  # The first screen does not wait for it.
        self.set_interval(WARM_UP_EVERY_S, self._warm_up)
        self.app_resume_signal.subscribe(self, self._resume_program, immediate=True)

    def on_unmount(self) -> None:
        self._recorder.close()  # Frees the thread that is waiting for a chunk.
        self.view.forget_run()
        self.document.close()

    def _handle_exception(self, error: Exception) -> None:
        """It is reported once the terminal is back, with no traceback."""
        self.failure = self.failure or getattr(error, "error", error)
        self.exit()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for name, help, call in actions.commands(self.host):
            yield SystemCommand(name, help, partial(self.run_action, call))

    # Keeping the screen true.

    def _begin_run(self) -> None:
        self.run_worker(self._record(), group="record", exclusive=True)
        self.test_conditions()

    async def _record(self) -> None:
        cursor, shown = self.cursor, 0.0
        while not cursor.replay.trace.ending:
            while not cursor.wants_more:
                self._redraw()
                self._has_moved.clear()
                if not cursor.wants_more:
                    await self._has_moved.wait()
            cursor.replay.add(await asyncio.to_thread(self._recorder.read))
            self.board.fit_queues()
            was_seeking = cursor.is_seeking
            cursor.carry_on()
            self._warn_of_early_end()
            has_arrived = was_seeking and not cursor.is_seeking
            is_urgent = has_arrived or cursor.replay.trace.ending or self.view.launch.live
            if is_urgent or time.monotonic() > shown:
                shown = time.monotonic() + PROGRESS_EVERY_S
                self._redraw()

    async def replace_run(
        self, launch: Launch, step: int = 0, keeps_breakpoints: bool = True
    ) -> None:
        """The old run stays until the new one has reached the step, and if it cannot start."""
        if launch.live:
            self.workers.cancel_group(self, "record")
            self._recorder.close()  # It may hold a port that the new run needs.
        with ExitStack() as unless_taken:
            recorder, replay = (
                unless_taken.enter_context(start_recording(launch)),
                Replay(launch.host),
            )
            while len(replay) <= step and not replay.trace.ending:
                replay.add(await asyncio.to_thread(recorder.read))
            if not replay and replay.trace.ending:
                raise Ended(*replay.trace.ending)
            unless_taken.pop_all()
        self.workers.cancel_group(self, "record")
        self._stop_playing()
        self._recorder.close()
        is_same_host, self._recorder = launch.host == self.host, recorder
        self.view.forget_run()
        self.view.launch, self._omissions_told = launch, 0
        self.cursor.switch_to(replay, keeps_breakpoints)
        self.cursor.jump(step)
        self.view.moment = self.cursor.moment
        self.board.source.open_main(keeps_place=keeps_breakpoints)
        if not is_same_host:
            old, self.board = self.board, Board(self.view)
            await old.remove()
            await self.screen_stack[0].mount(self.board, after=self._bars[0])
            await self.board.open_drawer(old.drawer_name)
        self.board.fit_queues()
        self.show()
        self._begin_run()

    def test_conditions(self) -> None:
        breakpoints = self.cursor.breakpoints
        if self.view.launch.needs_the_model:
            breakpoints.conditions.clear()
        elif conditions := breakpoints.untested_conditions():
            self.view.inspector().test(conditions, breakpoints.take_hits)

    def _on_answer(self) -> None:
        """From the inspector's thread."""
        self.call_later(self._take_answer)

    def _take_answer(self) -> None:
        self.cursor.carry_on()
        self._has_moved.set()
        self._redraw()
        self.set_timer(PAUSE_BEFORE_WARM_UP_S, self._warm_up)

    def _warm_up(self) -> None:
        trace = self.cursor.replay.trace
        is_likely = self.board.drawer_name == "values" or (trace.ending and len(trace) < SHORT_RUN)
        if is_likely and not self.view.launch.needs_the_model:
            self.view.inspector().warm_up()

    def _warn_of_early_end(self) -> None:
        ending = self.cursor.replay.trace.ending
        if ending and ending.reason is Reason.CANNOT_RUN and not self.cursor.is_at_end:
            self.view.notice = f"This run stops early, since {ending.message}."
        trace = self.cursor.replay.trace
        if len(trace.unrecorded) > self._omissions_told:
            self._omissions_told = len(trace.unrecorded)
            self.view.notice = f"Not recorded: {omissions(trace)[self._omissions_told - 1]}."
        if self.offers_live:
            assert ending
            lack = ending.message.removesuffix(LIVE_HINT)
            self.view.notice = f"L runs it on your own Node, where its effects are real: {lack}."

    @property
    def offers_live(self) -> bool:
        ending, launch = self.cursor.replay.trace.ending, self.view.launch
        is_refused = ending is not None and ending.message.endswith(LIVE_HINT)
        return is_refused and self.document.is_users_file and not launch.needs_the_model

    def refuses(self, what: str) -> bool:
        """Says so, if this trace cannot be run again."""
        if why := self.view.launch.needs_the_model:
            self.show(f"{what} {why}.")
        return bool(why)

    def _redraw(self) -> None:
        view = self.view
        if self.cursor.is_at_end and not view.notice:
            self._warn_of_early_end()
        if view.moment.step != self.cursor.step:
            view.frame, view.evaluated = 0, ""
        view.moment = self.cursor.moment
        view.is_playing = self._player is not None
        for canvas in *self._bars, *self.board.panes:
            canvas.redraw()

    def show(self, notice: str = "") -> None:
        self.view.notice = notice
        self._has_moved.set()
        self._redraw()

    def follow(self, target: Jump | Shown | None) -> None:
        if isinstance(target, Jump):
            self.action_jump(target.step)
        elif target:
            self.board.source.show_line(*target)
            self.show()

    def on_pane_followed(self, event: Pane.Followed) -> None:
        if isinstance(event.target, str):
            self.show(event.target)
        else:
            self.follow(event.target)

    # Moving.

    def action_move(self, stride: str, backwards: bool) -> None:
        self._stop_playing()
        self.cursor.move(Stride[stride], backwards)
        self.show()

    def action_to_cursor(self, backwards: bool) -> None:
        self._stop_playing()
        line = self.board.source.cursor_line
        has_moved = self.cursor.run_to_line(line, backwards)
        missed = f"Line {line[1]} does not run {'before' if backwards else 'after'} this step."
        self.show("" if has_moved else missed)

    def action_to_end(self, backwards: bool) -> None:
        self.action_jump(0 if backwards else None)

    def action_jump(self, step: int | None) -> None:
        self._stop_playing()
        if step is None:
            self.cursor.jump_to_end()
        else:
            self.cursor.jump(step)
        self.show()

    def action_halt(self) -> None:
        self._stop_playing()
        self.cursor.stop()
        self.show()

    def action_play(self, backwards: bool) -> None:
        if self._player and (not backwards or self._plays_backwards):
            self.action_halt()
            return
        self._plays_backwards = backwards
        self._start_playing()
        self._play_one()

    def action_pace(self, factor: float) -> None:
        self._pause = max(SHORTEST_PAUSE_S, min(self._pause * factor, LONGEST_PAUSE_S))
        if self._player:
            self._start_playing()
        self.show(f"Play takes a step every {self._pause:g} s.")

    def _play_one(self) -> None:
        cursor, backwards = self.cursor, self._plays_backwards
        cursor.move(Stride.STEP, backwards)
        is_at_edge = cursor.step == 0 if backwards else cursor.is_at_end
        if is_at_edge or cursor.breakpoints.stops_at(cursor.step):
            self._stop_playing()
        self.show()

    def _start_playing(self) -> None:
        self._stop_playing()
        self._player = self.set_interval(self._pause, self._play_one)

    def _stop_playing(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None

    # The page.

    def action_interact(self) -> None:
        from evtui.ui.interact_screen import InteractScreen

        self.action_halt()
        moment = self.cursor.moment
        ending = moment.trace.ending
        if self.refuses("A click"):
            return
        if self.host != "browser":
            self.show("Only the browser has a page to click, and h switches to it.")
        elif self.cursor.is_at_end and ending and ending.reason is not Reason.FINISHED:
            self.show("The recording stops here, so step back before you click.")
        elif choices := interactions(moment):
            self.push_screen(InteractScreen(choices, moment.step), self._send_input)
        else:
            self.show("At this step nothing in the page listens for a click, a key or an edit.")

    def _send_input(self, sent: Input | None) -> None:
        if sent:
            self.show(f"Recording what follows ‘{sent.label}’…")
            launch = self.view.launch.with_input(sent)
            self.run_worker(self.replace_run(launch, sent.step + 1), group="load", exclusive=True)

    # The rest.

    async def action_interrupt(self) -> None:
        if self.view.launch.live and not self.cursor.replay.trace.ending:
            self._recorder.send_signal(signal.SIGINT)
            self.show("The program got SIGINT. Its trace stays, and q leaves.")
        else:
            await self.action_quit()

    def action_suspend(self) -> None:
        """A live program has a session of its own, which the terminal's Ctrl+Z does not reach."""
        if self.view.launch.live:
            self._recorder.send_signal(signal.SIGSTOP)
        self.action_suspend_process()

    def _resume_program(self, _: object) -> None:
        if self.view.launch.live:
            self._recorder.send_signal(signal.SIGCONT)

    def action_help(self) -> None:
        from evtui.ui.help_screen import HelpScreen

        self.push_screen(HelpScreen())

    def action_zoom(self) -> None:
        self.board.toggle_zoom()

    def action_focus_next(self) -> None:
        self.board.focus_next_pane(1)

    def action_focus_previous(self) -> None:
        self.board.focus_next_pane(-1)

    def action_switch_theme(self) -> None:
        if not self.no_color:
            self.theme = LIGHT if self.theme == DARK else DARK
