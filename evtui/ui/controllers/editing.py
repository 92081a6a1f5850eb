"""The edit loop: opening, editing and saving a program, and recording it again."""

import os
import subprocess
from collections.abc import Awaitable, Callable
from pathlib import Path

from textual.app import SuspendNotSupported

from evtui import platforms
from evtui.debugger.document import Document
from evtui.debugger.drafts import Draft
from evtui.errors import Ended, Reason
from evtui.hosts import BROWSER, HOSTS, NODE, Host
from evtui.launch import Live
from evtui.trace.schema import Source
from evtui.ui.controllers.controller import Controller
from evtui.ui.private_terminal import shared_terminal
from evtui.ui.shell import Shell
from evtui.wording.endings import ending_message
from evtui.wording.phrases import sentence

CHECK_FILES_EVERY_S = 0.2


class Editing(Controller):
    def __init__(self, shell: Shell, starts_in_picker: bool, saves_values: bool) -> None:
        super().__init__(shell)
        self._starts_in_picker, self._saves_values = starts_in_picker, saves_values
        self._editor: subprocess.Popen[bytes] | None = None
        self._is_editing_a_file = False

    def start(self) -> None:
        self.shell.set_interval(CHECK_FILES_EVERY_S, self._reload_if_saved)
        if self._starts_in_picker:
            self.open()

    def _reload_if_saved(self) -> None:
        if self._is_editing_a_file or not self.session.has_a_file_changed():
            return
        if self.session.launch.live:
            self.show("A file has changed. r runs the program again, with real effects.")
        else:
            self.reload()

    def run_live(self) -> None:
        if self.session.offers_live:
            host = BROWSER if self.session.launch.host.has_page else NODE
            self.session.document.live, self.session.document.host = Live(), host
            self.reload()
        else:
            self.show("L is for a saved file that the model refuses. Any other needs --live.")

    def reload(self) -> None:
        if self.session.launch.is_stored and self.shell.refuses("Running it again"):
            return

        async def reload() -> None:
            objection = await self._load(self.session.document)
            kept = f"{objection} The last good run is still on screen."
            self.show(kept if objection else "Recorded again.")

        self.shell.run_worker(reload(), group="load", exclusive=True)

    async def _load(self, document: Document) -> str:
        """Returns what is wrong, if it cannot run."""
        is_same = document is self.session.document
        try:
            await self.session.load(document)
        except Ended as ended:
            lines = [
                line.strip() for line in ending_message(ended.ending).splitlines() if line.strip()
            ]
            said = f"{': '.join(dict.fromkeys([lines[0], lines[-1]])).rstrip('.')}."
            hint = ended.ending.message.splitlines()[-2:-1]
            is_hinted = ended.ending.reason is Reason.SYNTAX_ERROR and any(hint)
            return f"{said} {hint[0].removeprefix('evtui: ')}" if is_hinted else said
        await self.shell.show_new_run(keeps_place=is_same)
        return ""

    def choose_host(self) -> None:
        from evtui.ui.screens.dialogs import Chooser

        if self.shell.refuses("Switching hosts"):
            return

        async def switch(host: Host) -> None:
            before, self.session.document.host = self.session.document.host, host
            if objection := await self._load(self.session.document):
                self.session.document.host = before
            self.show(objection or f"Recorded on {host.title}.")

        def take(host: Host | None) -> None:
            if host:
                self.shell.run_worker(switch(host), group="load", exclusive=True)

        others = [(host.title, host) for host in HOSTS.values() if host != self.session.launch.host]
        self.shell.push_screen(Chooser("Run it on", others), take)

    # Editing.

    def edit(self) -> None:
        if self.session.launch.is_stored and self.shell.refuses("Editing"):
            return
        if (live := self.session.launch.live) and live.url:
            self.show("Its server has the files. Edit them there, and r opens the page again.")
            return
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        if editor:
            self._run_editor(editor)
        elif path := self.session.document.users_file(self._source_on_screen()):
            self._open_file(path)
        else:
            self._open_buffer(self.session.document)

    def _source_on_screen(self) -> Source | None:
        """None for the model's main file."""
        trace, (index, _) = self.session.trace, self.shell.board.source.cursor_line
        return trace.sources[index] if index or trace.runtime else None

    def _open_file(self, path: Path) -> None:
        from evtui.debugger.user_file import UserFile
        from evtui.ui.screens.buffer import FileScreen

        document = self.session.document

        async def run(_text: str) -> str:
            if self.session.launch.live:  # It has real effects, so it runs only on request.
                return ""
            self.session.document = document  # An abandoned Ctrl+Q has put the text in its place.
            self.session.has_a_file_changed()  # This change needs no second run.
            objection = await self._load(document)
            self.show(objection or "Saved, and recorded again.")
            return objection

        def closed(_: None) -> None:
            self._is_editing_a_file, self.session.document = False, document
            self.show(self.view.notice)

        try:
            file = UserFile(path)
        except (OSError, Ended) as error:
            why = error.ending.message if isinstance(error, Ended) else error.strerror
            self.show(f"Cannot edit {path.name}: {why}.")
            return
        self._is_editing_a_file = True
        line = self.shell.board.source.cursor_line[1]
        self.shell.push_screen(FileScreen(file, max(line, 1), run), closed)

    def _run_editor(self, editor: str) -> None:
        failure: Exception | None = None
        try:
            path = self.session.document.file_to_edit(self._source_on_screen())
            with self.shell.suspend():
                try:  # Textual would not take the terminal back after an error.
                    with shared_terminal():
                        self._editor = platforms.start_editor(editor, path)
                    self._editor.wait()
                except (OSError, ValueError) as error:
                    failure = error
        except (OSError, SuspendNotSupported) as error:
            failure = error
        self.show(f"Cannot run the editor ‘{editor}’: {failure}" if failure else "")
        self._reload_if_saved()

    def close_editor(self) -> None:
        """From a signal handler."""
        if self._editor:
            self._editor.terminate()

    def _open_buffer(self, document: Document, recovered: Draft | None = None) -> None:
        from evtui.ui.screens.buffer import BufferScreen

        async def run(text: str) -> str:
            before = document.text, document.is_unsaved
            document.set_text(text)
            if objection := await self._load(document):
                document.text, document.is_unsaved = before
                return objection
            self.show(document.keep_draft() if document.is_unsaved else "")
            return ""

        try:
            text = recovered.read() if recovered else document.text
        except OSError as error:
            self.show(f"Cannot read that text: {error.strerror}.")
            return
        self.shell.push_screen(
            BufferScreen(text, run, recovered), lambda _: self.show(self.view.notice)
        )

    # Opening and leaving.

    def open(self) -> None:
        from evtui.debugger.rescued_traces import RescuedTrace
        from evtui.ui.screens.picker import PickerScreen

        async def take(name: str | Draft | None) -> None:
            if isinstance(name, RescuedTrace):
                await self._open_rescued(name)
            elif isinstance(name, Draft):
                self._open_buffer(self.session.document.successor(None), name)
            elif name == "":
                self._open_buffer(self.session.document.successor(None))
            elif name:
                self.show(await self._load(self.session.document.successor(name)))

        async def pick() -> None:
            self.shell.push_screen(PickerScreen(self.session.document.draft), take)

        self._unless_text_is_lost(pick)

    async def _open_rescued(self, rescued: Draft) -> None:
        from evtui.wording.rescuing import OPENED

        try:
            await self.session.load_rescued(rescued)
        except Ended as ended:
            self.show(sentence(ending_message(ended.ending)))
        else:
            await self.shell.show_new_run(keeps_place=False)
            self.show(OPENED)

    @property
    def _has_rescued_trace(self) -> bool:
        return self.session.launch.is_stored and self.session.document.is_unsaved

    def open_lesson(self, name: str) -> None:
        async def load() -> None:
            self.show(await self._load(self.session.document.successor(name)))

        self._unless_text_is_lost(load)

    def quit(self) -> None:
        from evtui.ui.screens.buffer import BufferScreen

        buffer = self.shell.screen
        if isinstance(buffer, BufferScreen) and buffer.unsaved_text is not None:
            self.session.document.close()
            self.session.document = self.session.document.successor(None)
            self.session.document.set_text(buffer.unsaved_text)
            self.session.document.draft = buffer.draft

        async def leave() -> None:
            self.shell.exit()

        self._unless_text_is_lost(leave)

    def _unless_text_is_lost(self, go_on: Callable[[], Awaitable[None]]) -> None:
        if not self.session.document.is_unsaved:
            self.shell.call_next(go_on)
            return
        from evtui.ui.screens.dialogs import Chooser

        async def take(answer: str | None) -> None:
            if answer == "save":
                self.save(go_on)
            elif answer == "discard":
                self.session.document.discard_draft()
                await go_on()

        answers = [("Save it as a file…", "save"), ("Discard it", "discard"), ("Go back", "")]
        title = (
            "This trace is not saved" if self._has_rescued_trace else "This program is not saved"
        )
        self.shell.push_screen(Chooser(title, answers), take)

    def save(self, go_on: Callable[[], Awaitable[None]] | None = None) -> None:
        from evtui.ui.screens.dialogs import Prompt

        def save(name: str) -> str:
            try:
                self.session.document.save_as(Path(name).expanduser())
            except (OSError, RuntimeError, ValueError) as error:
                return f"Cannot save it: {getattr(error, 'strerror', error)}."
            return ""

        async def saved(name: str | None) -> None:
            if name and go_on:
                await go_on()
            elif name:
                self.reload()

        if self._has_rescued_trace or (self.session.launch.live and not go_on):
            self._save_trace(go_on)
        elif self.session.document.is_users_file:
            self.show("This program is a file already.")
        else:
            self.shell.push_screen(
                Prompt("Save as a new file", "", self.session.document.name, save), saved
            )

    def _save_trace(self, go_on: Callable[[], Awaitable[None]] | None) -> None:
        from evtui.debugger.rescued_traces import recording_name
        from evtui.trace.saving import check_output, free_name, save
        from evtui.ui.screens.dialogs import Prompt
        from evtui.wording.saving import saved_sentence

        # A rescued trace has values only if they were asked for, and saving it must not lose them.
        keeps_values = (
            any(len(each.trace.values) for each in self.session.replays)
            if self._has_rescued_trace
            else self._saves_values
        )

        def accept(name: str) -> str:
            replays, output = self.session.replays, Path(os.path.expanduser(name))  # noqa: PTH111
            try:
                check_output(output)
                output = save(replays, output, keeps_values)
            except (Ended, OSError, ValueError) as error:
                return sentence(f"cannot save it: {error}")
            self.show(sentence(saved_sentence(replays, output, keeps_values)))
            return ""

        async def saved(name: str | None) -> None:
            if name and self._has_rescued_trace:
                self.session.document.discard_draft()
            if name and go_on:
                await go_on()

        name = free_name(recording_name(self.session.cursor.replay))
        title = f"Save the trace, {'with' if keeps_values else 'without'} its values"
        self.shell.push_screen(Prompt(title, "", str(name), accept), saved)
