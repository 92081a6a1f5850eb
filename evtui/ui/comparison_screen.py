"""The hosts side by side."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from evtui.analysis.comparison import Comparison, explanation, table
from evtui.ui.dialogs import plain

MOST_ROWS = 40
FRAME_WIDTH = 5


class ComparisonScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,X,q", "dismiss")]

    def __init__(self, comparison: Comparison) -> None:
        super().__init__()
        self._comparison = comparison
        self._text = Static("Running it on each host…")

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "On each host", "↑ ↓ scroll · Esc closes"
            yield self._text

    def on_mount(self) -> None:
        self.run_worker(self._compare())

    def on_unmount(self) -> None:
        self._comparison.close()

    async def _compare(self) -> None:
        found = await asyncio.to_thread(self._comparison.columns)
        said = await asyncio.to_thread(explanation, found)
        rows = table(found, min(76, self.app.size.width) - FRAME_WIDTH, MOST_ROWS)
        lines = [Content.styled(row, "bold $primary" * row.startswith(">")) for row in rows]
        self._text.update(Content("\n").join([*lines, Content(), *map(plain, said)]))
