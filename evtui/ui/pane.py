"""A framed, titled list that scrolls."""

from collections.abc import Iterator
from itertools import islice
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType

from evtui.ui.canvas import Canvas, View
from evtui.ui.rows import Row, Span, fit

WHEEL_ROWS = 2


class Heading(NamedTuple):
    title: Row
    note: Row = ()
    frame_role: str = ""
    """Set while the pane is where the action is."""


class Pane(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)"),
        Binding("down,j", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
    ]

    def __init__(self, view: View, id: str) -> None:
        super().__init__(view, id)
        self.is_boxed = True
        """Where rows are scarce, a pane has only its top and left edges."""
        self.skipped = 0
        self.has_more = False
        self._step = view.moment.step

    def heading(self) -> Heading:
        raise NotImplementedError

    def content(self, width: int) -> Iterator[Row]:
        """Every row, lazily."""
        raise NotImplementedError

    def visible_rows(self, width: int, height: int) -> list[Row]:
        rows = list(islice(self.content(width), self.skipped + height + 1))
        self.skipped = max(0, min(self.skipped, len(rows) - height))
        self.has_more = len(rows) > self.skipped + height
        return rows[self.skipped : self.skipped + height]

    def scroll_hint(self) -> str:
        return "↑" * (self.skipped > 0) + "↓" * self.has_more

    def step_changed(self) -> None:
        self.skipped = 0

    def draw(self, width: int, height: int) -> list[Row]:
        if self._step != self.view.moment.step:
            self._step = self.view.moment.step
            self.step_changed()
        inner_width, inner_height = width - 1 - self.is_boxed, height - 1 - self.is_boxed
        rows = self.visible_rows(inner_width, inner_height) if inner_height > 0 else []
        rows += [fit((), inner_width)] * (inner_height - len(rows))

        title, note, active_role = self.heading()
        role = active_role or ("dim" if self.has_focus else "frame")
        flat, upright, *corners = list("━┃┏┓┗┛" if active_role else "─│╭╮╰╯")
        if self.has_focus:
            title = tuple((text, f"{roles} focus") for text, roles in title)
        if hint := self.scroll_hint():
            note = (*note, (f" {hint} ", "dim"))

        def framed(row: Row, left: str, right: str) -> Row:
            closing: tuple[Span, ...] = ((right, role),) if self.is_boxed else ()
            return ((left, role), *row, *closing)

        return [
            framed(fit(title, inner_width, note, (flat, role)), *corners[:2]),
            *(framed(row, upright, upright) for row in rows),
            framed(((flat * inner_width, role),), *corners[2:]),
        ]

    def scroll_by(self, rows: int) -> None:
        self.skipped = max(0, self.skipped + rows)
        self.redraw()

    def action_move(self, rows: int) -> None:
        self.scroll_by(rows)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.drawn_size.height - 3))

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.scroll_by(-WHEEL_ROWS)

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.scroll_by(WHEEL_ROWS)

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()
