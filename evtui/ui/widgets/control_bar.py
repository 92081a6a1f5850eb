"""The timeline and the buttons. All of it can be clicked."""

from functools import partial
from itertools import groupby

from textual import events

from evtui.errors import Reason
from evtui.ui import actions
from evtui.ui.actions import Action, Travel
from evtui.ui.palette import STAGE_ROLES
from evtui.ui.rows import Row, Span, fit, width_of
from evtui.ui.widgets.canvas import Canvas, View

RIGHT_BUTTON = 3

_REVERSE = Action("", "Shift", "Back", "")
_TIMELINE = Action("", "", "Timeline", "")
_REVEAL = actions.PREDICT._replace(name="Reveal")
Control = Action | Travel


class ControlBar(Canvas):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._is_reversed = False
        """Clicks go backwards, for terminals that keep Shift+click to themselves."""
        self._targets: list[tuple[int, range, Control]] = []
        self._colours_for: tuple[object, ...] = ()
        self._colours: list[str] = []

    def draw(self, width: int, height: int) -> list[Row]:
        self._targets.clear()
        breaks = (actions.LINE_BREAK, actions.PHASE_BREAKS)
        values, findings = actions.TABS["values"], actions.TABS["findings"]
        upper: list[Control] = [actions.PLAY, _TIMELINE, *self._for_learning()]
        upper += [actions.WHY, values, findings]
        upper += [
            *([actions.INTERACT] if self.view.session.launch.host.has_page else []),
            actions.EDIT,
        ]
        upper += [*breaks, actions.QUIT]
        for extra in actions.EDIT, findings, *breaks, values:
            if sum(width_of(self._button(control, "")) for control in upper) + 2 > width:
                upper.remove(extra)
        lower: list[Control] = [*actions.STRIDES, actions.TO_CURSOR, _REVERSE, actions.HELP]
        for spare in actions.TO_CURSOR, *actions.STRIDES[2:0:-1]:
            if sum(width_of(self._button(control, "")) for control in lower) > width:
                lower.remove(spare)
        return [self._row(0, upper, width, ""), self._row(1, lower, width, "bar")]

    def _for_learning(self) -> list[Control]:
        session = self.view.session
        if session.hidden:
            return [_REVEAL]
        if session.lesson is None:
            return []
        return [actions.NEXT_LESSON if session.cursor.is_at_end else actions.PREDICT]

    def _row(self, y: int, controls: list[Control], width: int, roles: str) -> Row:
        button = partial(self._button, roles=roles)
        room = width - sum(width_of(button(each)) for each in controls if each is not _TIMELINE)
        spans: list[Span] = []
        for control in controls:
            if control is actions.HELP:
                spans.append((" " * room, roles))
            start = width_of(spans)
            spans += self._timeline(room) if control is _TIMELINE else button(control)
            self._targets.append((y, range(start, width_of(spans)), control))
        return fit(spans, width)

    def _button(self, control: Control, roles: str) -> list[Span]:
        action = control.forward if isinstance(control, Travel) else control
        name = action.name
        if isinstance(control, Travel) and self._is_reversed:
            action = control.back
        if control is actions.PLAY:
            name = "Pause" if self.view.is_playing else "Play "
        if control is _REVERSE and self._is_reversed:
            roles = "key lit"
        return [(f" {action.shown_keys[0]}", f"key {roles}"), (f" {name} ", roles)]

    def _timeline(self, width: int) -> list[Span]:
        """Each cell has the colour of the phase or drain at that point of the run."""
        cursor = self.view.session.cursor
        if width < 3:
            return []
        if self._colours_for != (width, cursor.last, cursor.replay):
            self._colours_for = (width, cursor.last, cursor.replay)
            steps = (self._step_at(x, width) for x in range(width))
            self._colours = [STAGE_ROLES[cursor.replay.stage_at(step)] for step in steps]
        knob = round(cursor.step / max(1, cursor.last) * (width - 1))
        cells = [("━", role) for role in self._colours[:knob]] + [("●", "strong")]
        cells += [("─", "frame")] * (width - len(cells))
        for step in self.view.session.races.steps if self.view.session.races else ():
            if (x := round(step / max(1, cursor.last) * (width - 1))) != knob:
                cells[x] = ("⇅", "alarm")
        ending = cursor.replay.trace.ending
        if ending and ending.reason in (Reason.CANNOT_RUN, Reason.LIMIT) and knob < width - 1:
            cells[-1] = ("✕", "alarm")
        return [(glyph * len(list(run)), role) for (glyph, role), run in groupby(cells)]

    def _step_at(self, x: int, width: int) -> int:
        return round(x / max(1, width - 1) * self.view.session.cursor.last)

    async def on_click(self, event: events.Click) -> None:
        for y, columns, control in self._targets:
            if y == event.y and event.x in columns:
                if control is _REVERSE:
                    self._is_reversed = not self._is_reversed
                    self.redraw()
                elif control is _TIMELINE:
                    step = self._step_at(event.x - columns.start, len(columns))
                    await self.app.run_action(actions.jump_to(step))
                elif isinstance(control, Travel):
                    is_back = self._is_reversed != (event.shift or event.button == RIGHT_BUTTON)
                    await self.app.run_action(actions.runnable(control[is_back].call))
                else:
                    await self.app.run_action(actions.runnable(control.call))
                return
