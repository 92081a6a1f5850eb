"""A place to paste or type a program."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static, TextArea

from evtui.debugger.drafts import Draft
from evtui.text import without_escapes
from evtui.ui.screens.dialogs import Chooser, plain

KEEP_FOR_LATER = "Keep it for later: Ctrl+O lists it"


class Buffer(TextArea):
    def on_paste(self, event: events.Paste) -> None:
        """Textual then inserts it. A terminal sends each line's end as a carriage return."""
        event.text = without_escapes(event.text.replace("\r\n", "\n").replace("\r", "\n"))


class BufferScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r,ctrl+s,f5", "run", priority=True),
        Binding("escape", "leave", priority=True),
    ]

    def __init__(
        self, text: str, run: Callable[[str], Awaitable[str]], recovered: Draft | None = None
    ) -> None:
        """`run` returns what is wrong with the text, if anything is."""
        super().__init__()
        self._run, self._before = run, "" if recovered else without_escapes(text)
        self.draft = recovered or Draft("untitled.js")
        self._buffer = Buffer(
            without_escapes(text),
            show_line_numbers=True,
            tab_behavior="indent",
            compact=True,
            placeholder="Paste a script or a page here.",
        )
        self._buffer.indent_width = 2
        self._objection = Static(classes="objection")

    @property
    def unsaved_text(self) -> str | None:
        return self._buffer.text if self._buffer.text != self._before else None

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Your program"
            dialog.border_subtitle = "Ctrl+R runs it · Esc closes"
            yield from (self._buffer, self._objection)

    def on_text_area_changed(self) -> None:
        if (text := self.unsaved_text) is None:
            self.draft.discard()
        elif warning := self.draft.keep(text):
            self._objection.update(plain(warning))

    async def action_run(self) -> None:
        if objection := await self._run(self._buffer.text):
            self._objection.update(plain(objection))
        else:
            self.draft.discard()  # The document has its own now.
            self.dismiss()

    def action_leave(self) -> None:
        def take(answer: str | None) -> None:
            if answer == "discard":
                self.draft.discard()
            if answer:
                self.dismiss()

        if self.unsaved_text is None:
            self.dismiss()
        else:
            answers = [("Keep editing", ""), ("Discard it", "discard"), (KEEP_FOR_LATER, "later")]
            self.app.push_screen(Chooser("This text is not saved", answers), take)
