"""The debugger's screen. It turns actions into moves of the cursor, and redraws."""

import asyncio
import time
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.timer import Timer

from evtui.debugger.breakpoints import When
from evtui.debugger.cursor import Cursor
from evtui.debugger.interactions import interactions
from evtui.debugger.moves import Stride
from evtui.hosts import HOSTS, stage_title
from evtui.launch import Input, Launch
from evtui.recorder import Recorder
from evtui.trace.events import Reason, Stage
from evtui.trace.replay import Replay
from evtui.ui import actions
from evtui.ui.board import Board
from evtui.ui.canvas import View
from evtui.ui.control_bar import ControlBar
from evtui.ui.header import Header
from evtui.ui.palette import DARK, LIGHT, PLAIN, textual_theme
from evtui.ui.sentence import Sentence

PLAY_PAUSE_S, SHORTEST_PAUSE_S, LONGEST_PAUSE_S = 0.8, 0.025, 6.4
PROGRESS_EVERY_S = 0.1


class Debugger(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "evtui"
    BINDINGS: ClassVar[list[BindingType]] = actions.bindings()

    def __init__(self, cursor: Cursor, recorder: Recorder, is_light: bool = False) -> None:
        """The cursor's trace has at least one step; the recorder brings the rest."""
        super().__init__()
        self.cursor, self._recorder = cursor, recorder
        self.view = View(cursor, cursor.moment, recorder.launch)
        self._host = cursor.replay.trace.host
        self._stages = HOSTS[self._host].stages
        self._board = Board(self.view)
        self._bars = [Header(self.view), Sentence(self.view), ControlBar(self.view)]
        self._has_moved = asyncio.Event()
        self._player: Timer | None = None
        self._pause, self._plays_backwards = PLAY_PAUSE_S, False
        for name in DARK, LIGHT:
            self.register_theme(textual_theme(name))
        self.theme = PLAIN if self.no_color else LIGHT if is_light else DARK
        self._warn_of_early_end()

    def compose(self) -> ComposeResult:
        header, *below = self._bars
        yield from (header, self._board, *below)

    def on_mount(self) -> None:
        self.run_worker(self._record(), exclusive=True)

    def on_unmount(self) -> None:
        self._recorder.close()  # Frees the thread that is waiting for a chunk.

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        calls = [
            (each.name, f"{each.help} ({each.shown_keys[0]})", each.call) for each in actions.ALL
        ]
        for stage in self._stages:
            help = f"Set or clear the breakpoint ({actions.STAGE_KEYS[stage]})"
            calls.append(
                (
                    f"Break on {stage_title(self._host, stage)}",
                    help,
                    f"toggle_stage('{stage.name}')",
                )
            )
        for name, help, call in calls:
            yield SystemCommand(name, help, partial(self.run_action, call))

    # Keeping the screen true.

    async def _record(self) -> None:
        cursor, shown = self.cursor, 0.0
        while not cursor.replay.trace.ending:
            while not cursor.wants_more:
                self._redraw()
                self._has_moved.clear()
                await self._has_moved.wait()
            cursor.replay.add(await asyncio.to_thread(self._recorder.read))
            self._board.fit_queues()
            was_seeking = cursor.is_seeking
            cursor.carry_on()
            self._warn_of_early_end()
            has_arrived = was_seeking and not cursor.is_seeking
            if has_arrived or cursor.replay.trace.ending or time.monotonic() > shown:
                shown = time.monotonic() + PROGRESS_EVERY_S
                self._redraw()

    async def _record_again(self, launch: Launch, step: int) -> None:
        """The old recording stays on screen until the new one has reached the step."""
        self._recorder.close()
        self._recorder, replay = Recorder(launch), Replay(launch.host)
        while len(replay) <= step and not replay.trace.ending:
            replay.add(await asyncio.to_thread(self._recorder.read))
        self.view.launch = launch
        self.cursor.switch_to(replay)
        self._board.fit_queues()
        self.action_jump(step)
        self._warn_of_early_end()
        await self._record()

    def _warn_of_early_end(self) -> None:
        ending = self.cursor.replay.trace.ending
        if ending and ending.reason is Reason.CANNOT_RUN and not self.cursor.is_at_end:
            self.view.notice = f"This run stops early, since {ending.message}."

    def _redraw(self) -> None:
        self.view.moment = self.cursor.moment
        self.view.is_playing = self._player is not None
        for canvas in *self._bars, *self._board.panes:
            canvas.redraw()

    def _show(self, notice: str = "") -> None:
        self.view.notice = notice
        self._has_moved.set()
        self._redraw()

    # Moving.

    def action_move(self, stride: str, backwards: bool) -> None:
        self._stop_playing()
        self.cursor.move(Stride[stride], backwards)
        self._show()

    def action_to_cursor(self, backwards: bool) -> None:
        self._stop_playing()
        line = self._board.source.cursor_line
        has_moved = self.cursor.run_to_line(line, backwards)
        missed = f"Line {line[1]} does not run {'before' if backwards else 'after'} this step."
        self._show("" if has_moved else missed)

    def action_to_end(self, backwards: bool) -> None:
        self.action_jump(0 if backwards else None)

    def action_jump(self, step: int | None) -> None:
        self._stop_playing()
        if step is None:
            self.cursor.jump_to_end()
        else:
            self.cursor.jump(step)
        self._show()

    def action_halt(self) -> None:
        self._stop_playing()
        self.cursor.stop()
        self._show()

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
        self._show(f"Play takes a step every {self._pause:g} s.")

    def _play_one(self) -> None:
        cursor, backwards = self.cursor, self._plays_backwards
        cursor.move(Stride.STEP, backwards)
        is_at_edge = cursor.step == 0 if backwards else cursor.is_at_end
        if is_at_edge or cursor.breakpoints.stops_at(cursor.step):
            self._stop_playing()
        self._show()

    def _start_playing(self) -> None:
        self._stop_playing()
        self._player = self.set_interval(self._pause, self._play_one)

    def _stop_playing(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None

    # Breakpoints.

    def action_toggle_line(self) -> None:
        breakpoints, wanted = self.cursor.breakpoints, self._board.source.cursor_line
        line = breakpoints.toggle_line(wanted)
        if line is None:
            self._show(f"There is no statement from line {wanted[1]} on.")
        else:
            self._announce(f"line {line[1]}", line in breakpoints.lines)

    def action_toggle_digit(self, key: str) -> None:
        for stage in self._stages:
            if actions.STAGE_KEYS[stage] == key:
                self.action_toggle_stage(stage.name)

    def action_toggle_stage(self, name: str) -> None:
        breakpoints, stage = self.cursor.breakpoints, Stage[name]
        is_set = stage not in breakpoints.stages
        breakpoints.set_stage(stage, When.ALWAYS if is_set else None)
        what = (
            f"draining the {stage_title(self._host, stage)}"
            if stage.is_drain
            else f"entering {stage_title(self._host, stage)}"
        )
        self._announce(what, is_set)

    def _announce(self, where: str, is_set: bool) -> None:
        outcome = "set: c runs to it, and C runs back to it" if is_set else "cleared"
        self._show(f"Breakpoint on {where} {outcome}.")

    def action_choose_stages(self) -> None:
        from evtui.ui.breakpoint_screen import BreakpointScreen

        screen = BreakpointScreen(self.cursor.breakpoints, self._host)
        self.push_screen(screen, lambda _: self._show())

    # The page.

    def action_interact(self) -> None:
        from evtui.ui.interact_screen import InteractScreen

        self.action_halt()
        moment = self.cursor.moment
        ending = moment.trace.ending
        if self._host != "browser":
            self._show(
                "Only the browser has a page to click: open the program with --host browser."
            )
        elif self.cursor.is_at_end and ending and ending.reason is not Reason.FINISHED:
            self._show("The recording stops here, so step back before you click.")
        elif choices := interactions(moment):
            self.push_screen(InteractScreen(choices, moment.step), self._send_input)
        else:
            self._show("At this step nothing in the page listens for a click, a key or an edit.")

    def _send_input(self, sent: Input | None) -> None:
        if sent:
            self._show(f"Recording what follows ‘{sent.label}’…")
            launch = self.view.launch.with_input(sent)
            self.run_worker(self._record_again(launch, sent.step + 1), exclusive=True)

    # The rest.

    def action_help(self) -> None:
        from evtui.ui.help_screen import HelpScreen

        self.push_screen(HelpScreen())

    def action_zoom(self) -> None:
        self._board.toggle_zoom()

    def action_focus_next(self) -> None:
        self._board.focus_next_pane(1)

    def action_focus_previous(self) -> None:
        self._board.focus_next_pane(-1)

    def action_switch_theme(self) -> None:
        if not self.no_color:
            self.theme = LIGHT if self.theme == DARK else DARK
