"""A framed, titled list that scrolls, and in which a row can be selected."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from evtui.trace.replay import Replay
from evtui.trace.schema import Dropped
from evtui.ui.rows import Jump, Linked, Row, Shown, Span, fit
from evtui.ui.widgets.canvas import Canvas, View

WHEEL_ROWS = 2
COPIED_WIDTH, MOST_ROWS_COPIED = 400, 2_000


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
        Binding("enter", "choose"),
        Binding("backspace,delete", "go_back"),
    ]

    @dataclass
    class Followed(Message):
        target: Jump | Shown | str
        """A string says why there is nowhere to go."""

    @dataclass
    class Sought(Message):
        find: Callable[[], Jump | str]
        """For a target that takes work to find. It may be called on another thread."""
        replay: Replay
        dropped: Dropped

    def __init__(self, view: View, id: str) -> None:
        super().__init__(view, id)
        self.is_boxed = True
        """Where rows are scarce, a pane has only its top and left edges."""
        self.skipped = 0
        self.has_more = False
        self.selected: int | None = None
        self._visible: list[Row] = []
        self._step = view.moment.step

    def heading(self) -> Heading:
        raise NotImplementedError

    def content(self, width: int) -> Iterator[Row]:
        """Every row, lazily."""
        raise NotImplementedError

    def visible_rows(self, width: int, height: int) -> list[Row]:
        if self.selected is not None:
            self.skipped = max(min(self.skipped, self.selected), self.selected + 1 - height)
        rows = list(islice(self.content(width), self.skipped + height + 1))
        self.skipped = max(0, min(self.skipped, len(rows) - height))
        self.has_more = len(rows) > self.skipped + height
        self._visible = rows[self.skipped : self.skipped + height]
        if self.selected is not None and rows:
            self.selected = min(self.selected, len(rows) - 1)
            if self.has_focus:
                rows[self.selected] = tuple((t, f"{r} selected") for t, r in rows[self.selected])
        return rows[self.skipped : self.skipped + height]

    @property
    def target(self) -> object:
        """What the selected row stands for."""
        place = -1 if self.selected is None else self.selected - self.skipped
        row = self._visible[place] if 0 <= place < len(self._visible) else None
        return row.target if isinstance(row, Linked) else None

    def as_text(self) -> tuple[str, str]:
        """What to call it, and the text."""
        rows = islice(self.content(COPIED_WIDTH), MOST_ROWS_COPIED)
        lines = (re.sub(r"(?<=\S) {2,}|╌+", "  ", "".join(text for text, _ in row)) for row in rows)
        return "this pane", "".join(f"{line.rstrip()}\n" for line in lines)

    def scroll_hint(self) -> str:
        return ("↑" if self.skipped > 0 else "") + ("↓" if self.has_more else "")

    def follow_trim(self, steps: int) -> None:
        """A long run has dropped so many from its start."""
        self._step -= steps

    def step_changed(self) -> None:
        self.skipped, self.selected = 0, None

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
        self.skipped, self.selected = max(0, self.skipped + rows), None
        self.redraw()

    def select(self, row: int) -> None:
        self.selected = max(0, row)
        self.redraw()

    def action_move(self, rows: int) -> None:
        is_first = self.selected is None and abs(rows) == 1
        self.select(self.skipped if is_first else (self.selected or self.skipped) + rows)

    def action_choose(self) -> None:
        if isinstance(self.target, Jump | Shown):
            self.post_message(self.Followed(self.target))

    def action_go_back(self) -> None:
        """Only some panes have a use for it."""

    def row_at(self, y: int) -> int | None:
        is_linked = 0 < y <= len(self._visible) and isinstance(self._visible[y - 1], Linked)
        return self.skipped + y - 1 if is_linked else None

    async def on_click(self, event: events.Click) -> None:
        """A click selects a row, and a second one acts as Enter does."""
        row = self.row_at(event.y)
        if row is None:
            await self.click_elsewhere()
        elif row == self.selected:
            self.action_choose()
        else:
            self.select(row)

    async def click_elsewhere(self) -> None:
        """Only some panes have a use for it."""

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.drawn_size.height - 3))

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.scroll_by(-WHEEL_ROWS)

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.scroll_by(WHEEL_ROWS)

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()
