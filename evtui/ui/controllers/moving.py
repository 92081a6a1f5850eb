"""Stepping, jumping and playing."""

from textual.timer import Timer

from evtui.debugger.moves import Stride
from evtui.ui.controllers.controller import Controller
from evtui.wording.lessons import takeaway

PLAY_PAUSE_S, SHORTEST_PAUSE_S, LONGEST_PAUSE_S = 0.8, 0.025, 6.4


class Moving(Controller):
    _player: Timer | None = None
    _pause, _plays_backwards = PLAY_PAUSE_S, False

    def move(self, stride: str, backwards: bool) -> None:
        self._stop_playing()
        cursor, before = self.cursor, self.cursor.step
        lesson = self.session.unchanged_lesson
        if lesson and cursor.is_at_end and not backwards:
            self.show(takeaway(lesson))
            return
        cursor.move(Stride[stride], backwards)
        is_held = cursor.followed and cursor.step == before and not cursor.is_seeking
        edge = "earlier" if backwards else "later"
        self.show(f"This flow has no {edge} step. G stops following it." if is_held else "")

    def to_cursor(self, backwards: bool) -> None:
        self._stop_playing()
        line = self.shell.board.source.cursor_line
        has_moved = self.cursor.run_to_line(line, backwards)
        missed = f"Line {line[1]} does not run {'before' if backwards else 'after'} this step."
        self.show("" if has_moved else missed)

    def to_end(self, backwards: bool) -> None:
        self.jump(0 if backwards else None)

    def jump(self, step: int | None) -> None:
        self._stop_playing()
        if step is None:
            self.cursor.jump_to_end()
        else:
            self.cursor.jump(step)
        self.show()

    def halt(self) -> None:
        self._stop_playing()
        self.session.stop()
        self.shell.errands.cancel()
        self.show()

    def play(self, backwards: bool) -> None:
        if self.view.is_playing and (not backwards or self._plays_backwards):
            self.halt()
            return
        self._plays_backwards = backwards
        self._start_playing()
        self._play_one()

    def pace(self, factor: float) -> None:
        self._pause = max(SHORTEST_PAUSE_S, min(self._pause * factor, LONGEST_PAUSE_S))
        if self.view.is_playing:
            self._start_playing()
        self.show(f"Play takes a step every {self._pause:g} s.")

    def _play_one(self) -> None:
        cursor, backwards = self.cursor, self._plays_backwards
        if not self.view.is_playing:  # A jump or a new run has ended it.
            self._stop_playing()
            return
        before = cursor.step
        cursor.move(Stride.STEP, backwards)
        is_at_edge = cursor.step == 0 if backwards else cursor.is_at_end
        is_at_edge |= cursor.step == before and not cursor.is_seeking
        if is_at_edge or cursor.breakpoints.stops_at(cursor.step):
            self._stop_playing()
        self.show()

    def _start_playing(self) -> None:
        self._stop_playing()
        self.view.is_playing = True
        self._player = self.shell.set_interval(self._pause, self._play_one)

    def _stop_playing(self) -> None:
        self.view.is_playing = False
        if self._player:
            self._player.stop()
            self._player = None
