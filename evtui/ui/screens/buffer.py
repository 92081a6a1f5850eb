"""The built-in editor: a place to paste or type a program, or to change a file."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Static, TextArea

from evtui.debugger.drafts import Draft
from evtui.debugger.user_file import ChangedOnDiskError, UserFile
from evtui.source.pasted import Cleaned, clean
from evtui.text import without_escapes
from evtui.trace.schema import Source
from evtui.ui.screens.dialogs import Chooser, plain
from evtui.ui.screens.modal import Dialog
from evtui.wording.pasting import cleaning_sentence

KEEP_FOR_LATER = "Keep it for later: Ctrl+O lists it"

# The widget would send these to the terminal, or take them for the end of a line. So it holds a
# character for private use in the place of each, and the program's text comes back out whole.
_PRIVATE = 0x10D000
_UNSAFE = [code for code in range(0x2070) if without_escapes(chr(code)) != chr(code)]
_HELD = {code: _PRIVATE + code for code in _UNSAFE}
_REAL = {held: code for code, held in _HELD.items()}
_SHOWN = {held: without_escapes(chr(code)) for code, held in _HELD.items()}


class Buffer(TextArea):
    class Pasted(Message):
        """The text is in the buffer by the time that this is heard."""

    @property
    def program(self) -> str:
        return self.text.translate(_REAL)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.plain = line.plain.translate(_SHOWN)
        return line

    def on_paste(self, event: events.Paste) -> None:
        """Textual then inserts it. A terminal sends each line's end as a carriage return."""
        event.text = event.text.replace("\r\n", "\n").replace("\r", "\n").translate(_HELD)
        self.post_message(self.Pasted())

    def rewrite(self, text: str) -> None:
        """As one edit, which one undo takes back."""
        self.history.checkpoint()
        self.replace(text.translate(_HELD), (0, 0), self.document.end)
        self.history.checkpoint()


def _cleaned(text: str) -> Cleaned:
    from evtui.model.vm.syntax_errors import is_valid  # It starts a V8, so not on the UI's thread.

    return clean(text, is_valid)


class BufferScreen(Dialog[None]):
    DEFAULT_CSS = "BufferScreen .dialog Static.news { margin: 0; color: $text-success; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r,ctrl+s,f5", "run", priority=True),
        Binding("ctrl+l", "clean", priority=True),
        Binding("escape", "leave", priority=True),
    ]

    def __init__(
        self, text: str, run: Callable[[str], Awaitable[str]], recovered: Draft | None = None
    ) -> None:
        """`run` returns what is wrong with the text, if anything is."""
        super().__init__()
        self._run, self._before = run, "" if recovered else text
        self.draft = recovered or Draft("untitled.js")
        self._buffer = Buffer(
            text.translate(_HELD),
            show_line_numbers=True,
            tab_behavior="indent",
            compact=True,
            placeholder="Paste a script or a page here.",
        )
        self._buffer.indent_width = 2
        self._title, self._keys = "Your program", "Ctrl+R runs it · Ctrl+L cleans it · Esc closes"
        self._remark = Static()
        self._clean_text: str | None = None
        """While the remark is about a cleaning that Ctrl+Z would undo."""
        self._cleaning = asyncio.Lock()

    @property
    def unsaved_text(self) -> str | None:
        text = self._buffer.program
        return text if text != self._before else None

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = plain(self._title), self._keys
            yield from (self._buffer, self._remark)

    def _say(self, text: str, is_objection: bool = True) -> None:
        self._clean_text = None
        self._remark.set_classes("objection" if is_objection else "news")
        self._remark.update(plain(text))

    def on_text_area_changed(self) -> None:
        if self._clean_text not in (None, self._buffer.program):
            self._say("")
        if (text := self.unsaved_text) is None:
            self.draft.discard()
        elif warning := self.draft.keep(text):
            self._say(warning)

    def on_buffer_pasted(self) -> None:
        self._after_paste()

    def _after_paste(self) -> None:
        self.run_worker(self._clean(otherwise=""))

    def action_clean(self) -> None:
        self.run_worker(self._clean(otherwise="There is nothing to clean."))

    async def _clean(self, otherwise: str) -> None:
        async with self._cleaning:
            text = None
            while text != self._buffer.program:  # The user may type meanwhile.
                text = self._buffer.program
                cleaned = await asyncio.to_thread(_cleaned, text)
            if cleaned.text == text:
                self._say(otherwise, is_objection=False)
                return
            self._buffer.rewrite(cleaned.text)
            self._say(f"{cleaning_sentence(cleaned.changes)} Ctrl+Z undoes it.", is_objection=False)
            self._clean_text = cleaned.text

    async def action_run(self) -> None:
        await asyncio.sleep(0)  # A cleaning that has just been asked for goes first.
        async with self._cleaning:
            objection = await self._run(self._buffer.program)
        if objection:
            self._say(objection)
        else:
            self.draft.discard()  # The document has its own now.
            self.close()

    def action_leave(self) -> None:
        def take(answer: str | None) -> None:
            if answer == "discard":
                self.draft.discard()
            if answer:
                self.close()

        if self.unsaved_text is None:
            self.close()
        else:
            answers = [("Keep editing", ""), ("Discard it", "discard"), (KEEP_FOR_LATER, "later")]
            self.app.push_screen(Chooser("This text is not saved", answers), take)


class FileScreen(BufferScreen):
    """Saving writes the user's file. Until then the changes are kept as a draft."""

    def __init__(self, file: UserFile, line: int, run: Callable[[str], Awaitable[str]]) -> None:
        super().__init__(file.text, run)
        self._file, self._line = file, line
        self._title, self._keys = file.path.name, "Ctrl+S saves it · Ctrl+L cleans it · Esc closes"
        self.draft = Draft(f"untitled.{'html' if Source(file.path.name, '').is_page else 'js'}")

    def on_mount(self) -> None:
        self._buffer.move_cursor(
            (min(self._line, self._buffer.document.line_count) - 1, 0), center=True
        )

    def _after_paste(self) -> None:
        """A cleaning could reach beyond the paste, so a file gets one only on request."""

    async def action_run(self, overwrites: bool = False) -> None:
        text = self._buffer.program
        try:
            self._file.save(text, overwrites)
        except ChangedOnDiskError:
            self._ask_about_conflict()
        except OSError as error:
            self._say(f"Cannot save it: {error.strerror}. Your text is still here.")
        else:
            self._before = text
            self.draft.discard()
            if objection := await self._run(text):
                self._say(f"Saved. {objection}")
            else:
                self.close()

    def _ask_about_conflict(self) -> None:
        async def take(answer: str | None) -> None:
            if answer == "overwrite":
                await self.action_run(overwrites=True)
            elif answer == "later":
                if warning := self.draft.keep(self._buffer.program):
                    self._say(warning)
                else:
                    self.close()

        answers = [
            ("Keep editing", ""),
            ("Leave the file alone, and keep my text: Ctrl+O lists it", "later"),
            ("Overwrite that change with my text", "overwrite"),
        ]
        self.app.push_screen(Chooser("The file has changed on disk meanwhile", answers), take)
