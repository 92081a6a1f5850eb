"""The hosts side by side."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from evtui.analysis.comparison import Comparison
from evtui.ui.screens.dialogs import plain
from evtui.ui.screens.modal import Dialog
from evtui.wording.comparison import comparison_sentences, comparison_table

MOST_ROWS = 40
FRAME_WIDTH = 5


class ComparisonScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c,X,q", "close")]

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
        found = await asyncio.to_thread(self._comparison.results)
        said = await asyncio.to_thread(comparison_sentences, found)
        rows = comparison_table(found, min(76, self.app.size.width) - FRAME_WIDTH, MOST_ROWS)
        lines = [
            Content.styled(text, "bold $primary" if is_first else "") for text, is_first in rows
        ]
        self._text.update(Content("\n").join([*lines, Content(), *map(plain, said)]))
