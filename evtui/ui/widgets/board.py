"""Arranges the panes to fill any terminal. The queues that a program uses get the most rows."""

from collections.abc import Iterator
from importlib import import_module
from itertools import cycle

from textual.app import ComposeResult
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import DockArrangeResult, WidgetPlacement
from textual.widget import Widget

from evtui.trace.kinds import Stage
from evtui.ui.panes.console import ConsolePane
from evtui.ui.panes.drawer import Tab
from evtui.ui.panes.page import PagePane
from evtui.ui.panes.pane import Pane
from evtui.ui.panes.poll import PollPane
from evtui.ui.panes.source import SourcePane
from evtui.ui.panes.stack import StackPane
from evtui.ui.panes.stage import StagePane
from evtui.ui.widgets.canvas import View

THREE_COLUMNS_FROM = 110
BOXES_FROM = 28
MOST_ROWS_WANTED = 16
STACK_ROWS_WANTED = 9
PAGE_ROWS_WANTED = 9
DRAWER_ROWS = 10
OFTEN_UNUSED = (
    Stage.PENDING,
    Stage.IDLE_PREPARE,
    Stage.POLL,
    Stage.CLOSE,
    Stage.RENDER,
    Stage.IDLE,
)
"""Unless the program uses them, these do not grow."""

Placements = Iterator[tuple[Pane, Region]]


def _tab(name: str) -> type[Tab]:
    """Loaded on first use, so that the first screen does not wait for it."""
    tab: type[Tab] = getattr(import_module(f"evtui.ui.panes.{name}"), f"{name.title()}Pane")
    return tab


class Board(Widget):
    def __init__(self, view: View) -> None:
        super().__init__()
        host = view.moment.trace.host
        self.source = SourcePane(view)
        self._stack_pane, self._console_pane = (
            StackPane(view, "stack"),
            ConsolePane(view, "console"),
        )
        self._drains = [StagePane(view, stage) for stage in host.drains]
        waiting_timers = [None] if host.has_page else []
        self._phases = [
            PollPane(view) if stage is Stage.POLL else StagePane(view, stage)
            for stage in (*waiting_timers, *host.phases)
        ]
        self._pages: list[Pane] = [PagePane(view, "page")] if host.has_page else []
        self._drawer: Tab | None = None
        self.panes: list[Pane] = [
            self.source,
            self._stack_pane,
            self._console_pane,
            *self._pages,
            *self._drains,
            *self._phases,
        ]
        self._zoomed: Pane | None = None
        self._wanted = self._rows_wanted()

    def compose(self) -> ComposeResult:
        yield from self.panes

    def arrange(self, size: Size, optimal: bool = False) -> DockArrangeResult:
        placements = [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, pane)
            for pane, region in self._place_panes(size)
            if pane in self.children
        ]
        return DockArrangeResult(placements, {each.widget for each in placements}, NULL_SPACING)

    @property
    def drawer_name(self) -> str | None:
        return self._drawer.id if self._drawer else None

    async def open_drawer(self, name: str | None) -> None:
        if name == self.drawer_name:
            return
        old, was_zoomed = self._drawer, self._zoomed is not None
        self._drawer = _tab(name)(self.source.view, name) if name else None
        self.panes[1 : 1 + bool(old)] = [self._drawer] if self._drawer else []
        self._zoomed = self._drawer if was_zoomed else None
        if old:
            old.drawn_size = Size(0, 0)
            await old.remove()
        if self._drawer:
            await self.mount(self._drawer)
        self.screen.set_focus(self._drawer or self.source, scroll_visible=False)
        self.refresh(layout=True)

    def toggle_zoom(self) -> None:
        self._zoomed = None if self._zoomed else self.focused_pane
        self.refresh(layout=True)

    def focus_next_pane(self, direction: int) -> None:
        panes = [pane for pane in self.panes if pane not in self._pages or pane in self._wanted]
        pane = panes[(panes.index(self.focused_pane) + direction) % len(panes)]
        self.screen.set_focus(pane, scroll_visible=False)
        if self._zoomed:
            self._zoomed = pane
            self.refresh(layout=True)

    @property
    def focused_pane(self) -> Pane:
        return next((pane for pane in self.panes if pane is self.screen.focused), self.source)

    def fit_queues(self) -> None:
        """More has been recorded, and a queue may have turned out longer."""
        before, self._wanted = self._wanted, self._rows_wanted()
        if self._wanted != before:
            self.refresh(layout=True)

    def _rows_wanted(self) -> dict[Pane, int]:
        """From the whole run, so that nothing moves while the user steps."""
        wanted: dict[Pane, int] = {self._stack_pane: STACK_ROWS_WANTED}
        for pane in self._drains + self._phases:
            if (needed := pane.rows_needed()) or pane.stage not in OFTEN_UNUSED:
                wanted[pane] = min(needed + 1, MOST_ROWS_WANTED)
        replay = self.source.view.session.cursor.replay
        if len(replay.page().trace.page):  # A snippet may never touch its page.
            wanted |= dict.fromkeys(self._pages, PAGE_ROWS_WANTED)
        return wanted

    def _place_panes(self, size: Size) -> Placements:
        width, height = size
        is_boxed = height >= BOXES_FROM
        for pane in self.panes:
            pane.is_boxed = is_boxed
        if self._zoomed:
            yield self._zoomed, size.region
            return
        is_wide = width >= THREE_COLUMNS_FROM
        column = min(width * 4 // 15, 50) if is_wide else width * 3 // 8
        left, right = size.region.split_vertical(width - column)
        if is_wide:
            left, middle = left.split_vertical(left.width - column)
        source, console = left.split_horizontal(height - max(6, height * 3 // 10))
        if self._drawer:
            source, console = left.split_horizontal(height - max(4, height // 5))
            rows = min(DRAWER_ROWS + 1 + is_boxed, source.height * 11 // 20)
            source, drawer = source.split_horizontal(source.height - rows)
            yield self._drawer, drawer
        pages = [pane for pane in self._pages if pane in self._wanted]
        if is_wide:
            yield from self._column([self._stack_pane, *self._drains, *pages], middle, is_boxed)
            yield from self._column([*self._phases], right, is_boxed)
        else:
            stack, console = console.split_vertical(console.width * 9 // 20)
            yield self._stack_pane, stack
            yield from self._column([*self._drains, *self._phases, *pages], right, is_boxed)
        yield self.source, source
        yield self._console_pane, console

    def _column(self, panes: list[Pane], region: Region, is_boxed: bool) -> Placements:
        """Each pane gets the least it needs; then a row in turn to those that want more."""
        rows = {pane: int(is_boxed or pane in self._wanted) for pane in panes}
        edges = 1 + is_boxed
        growing = [pane for pane in panes if pane in self._wanted]
        turns = [
            pane
            for level in range(1, MOST_ROWS_WANTED)
            for pane in growing
            if self._wanted[pane] > level
        ]
        spare = region.height - sum(rows.values()) - edges * len(panes)
        rest = cycle(growing)
        for turn in range(spare):
            rows[turns[turn] if turn < len(turns) else next(rest)] += 1
        y = region.y
        for pane in panes:
            yield pane, Region(region.x, y, region.width, rows[pane] + edges)
            y += rows[pane] + edges
