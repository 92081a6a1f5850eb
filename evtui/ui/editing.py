"""The edit loop: opening, editing and saving a program, and recording it again."""

import os
import shlex
import subprocess
from collections.abc import Awaitable, Callable
from pathlib import Path

from textual.app import SuspendNotSupported

from evtui.debugger.document import Document
from evtui.debugger.drafts import Draft
from evtui.debugger.wording import sentence
from evtui.hosts import HOSTS
from evtui.launch import Live
from evtui.trace.events import RECORDING_SUFFIX, Ended
from evtui.ui.stepper import Stepper

CHECK_FILES_EVERY_S = 0.2


class Editing(Stepper):
    _editor: "subprocess.Popen[bytes] | None" = None

    def on_mount(self) -> None:
        self.set_interval(CHECK_FILES_EVERY_S, self._reload_if_saved)
        if self.starts_in_picker:
            self.action_open()

    def _reload_if_saved(self) -> None:
        launch = self.view.launch
        if launch.is_stored or not self.document.has_changed(self.cursor.replay.trace.sources):
            return
        if launch.live:
            self.show("A file has changed. r runs the program again, with real effects.")
        else:
            self.action_reload()

    def action_run_live(self) -> None:
        if self.offers_live:
            self.document.live, self.document.host = Live(), "node"
            self.action_reload()
        else:
            self.show("L is for a saved file that the model refuses. Any other needs --live.")

    def action_reload(self) -> None:
        if self.view.launch.is_stored and self.refuses("Running it again"):
            return

        async def reload() -> None:
            objection = await self._load(self.document)
            kept = f"{objection} The last good run is still on screen."
            self.show(kept if objection else "Recorded again.")

        self.run_worker(reload(), group="load", exclusive=True)

    async def _load(self, document: Document) -> str:
        """Returns what is wrong, if it cannot run."""
        is_same = document is self.document
        try:
            await self.replace_run(document.read(), keeps_breakpoints=is_same)
        except Ended as ended:
            document.live = self.view.launch.live if is_same else None
            lines = [line.strip() for line in ended.ending.message.splitlines() if line.strip()]
            return f"{': '.join(dict.fromkeys([lines[0], lines[-1]])).rstrip('.')}."
        if not is_same:
            self.document.close()
            self.document = document
        return ""

    def action_choose_host(self) -> None:
        from evtui.ui.dialogs import Chooser

        if self.refuses("Switching hosts"):
            return

        async def switch(host: str) -> None:
            before, self.document.host = self.document.host, host
            if objection := await self._load(self.document):
                self.document.host = before
            self.show(objection or f"Recorded on {HOSTS[host].title}.")

        def take(host: str | None) -> None:
            if host:
                self.run_worker(switch(host), group="load", exclusive=True)

        others = [(host.title, name) for name, host in HOSTS.items() if name != self.host]
        self.push_screen(Chooser("Run it on", others), take)

    # Editing.

    def action_edit(self) -> None:
        if self.view.launch.is_stored and self.refuses("Editing"):
            return
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        if editor:
            self._run_editor(editor)
        elif self.document.is_users_file:
            self.show("$EDITOR is not set. Save the file in any editor, and it is recorded again.")
        else:
            self._open_buffer(self.document)

    def _run_editor(self, editor: str) -> None:
        trace, (index, _) = self.cursor.replay.trace, self.board.source.cursor_line
        failure: Exception | None = None
        try:
            path = self.document.file_to_edit(trace.sources[index] if index else None)
            with self.suspend():
                try:  # Textual would not take the terminal back after an error.
                    self._editor = subprocess.Popen([*shlex.split(editor), str(path)])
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
        from evtui.ui.buffer_screen import BufferScreen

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
        self.push_screen(BufferScreen(text, run, recovered), lambda _: self.show(self.view.notice))

    # Opening and leaving.

    def action_open(self) -> None:
        from evtui.ui.picker_screen import PickerScreen

        async def take(name: str | Draft | None) -> None:
            if isinstance(name, Draft):
                self._open_buffer(self.document.successor(None), name)
            elif name == "":
                self._open_buffer(self.document.successor(None))
            elif name:
                self.show(await self._load(self.document.successor(name)))

        async def pick() -> None:
            self.push_screen(PickerScreen(self.document.draft), take)

        self._unless_text_is_lost(pick)

    async def action_quit(self) -> None:
        from evtui.ui.buffer_screen import BufferScreen

        buffer = self.screen
        if isinstance(buffer, BufferScreen) and buffer.unsaved_text is not None:
            self.document.close()
            self.document = self.document.successor(None)
            self.document.set_text(buffer.unsaved_text)
            self.document.draft = buffer.draft

        async def leave() -> None:
            self.exit()

        self._unless_text_is_lost(leave)

    def _unless_text_is_lost(self, go_on: Callable[[], Awaitable[None]]) -> None:
        if not self.document.is_unsaved:
            self.call_next(go_on)
            return
        from evtui.ui.dialogs import Chooser

        async def take(answer: str | None) -> None:
            if answer == "save":
                self.action_save(go_on)
            elif answer == "discard":
                self.document.discard_draft()
                await go_on()

        answers = [("Save it as a file…", "save"), ("Discard it", "discard"), ("Go back", "")]
        self.push_screen(Chooser("This program is not saved", answers), take)

    def action_save(self, go_on: Callable[[], Awaitable[None]] | None = None) -> None:
        from evtui.ui.dialogs import Prompt

        def save(name: str) -> str:
            try:
                self.document.save_as(Path(name).expanduser())
            except (OSError, RuntimeError, ValueError) as error:
                return f"Cannot save it: {getattr(error, 'strerror', error)}."
            return ""

        async def saved(name: str | None) -> None:
            if name and go_on:
                await go_on()
            elif name:
                self.action_reload()

        if self.view.launch.live and not go_on:
            self._save_trace()
        elif self.document.is_users_file:
            self.show("This program is a file already.")
        else:
            self.push_screen(Prompt("Save as a new file", "", self.document.name, save), saved)

    def _save_trace(self) -> None:
        from evtui.debugger.saving_sentences import saved_sentence
        from evtui.trace.saving import check_output, free_name, save
        from evtui.ui.dialogs import Prompt

        def accept(name: str) -> str:
            replay, output = self.cursor.replay, Path(os.path.expanduser(name))  # noqa: PTH111
            try:
                check_output(output)
                output = save(replay, output, self.saves_values)
            except (Ended, OSError, ValueError) as error:
                return sentence(f"cannot save it: {error}")
            self.show(sentence(saved_sentence(replay.trace, output, self.saves_values)))
            return ""

        name = free_name(Path(self.document.name).with_suffix(RECORDING_SUFFIX))
        title = f"Save the trace, {'with' if self.saves_values else 'without'} its values"
        self.push_screen(Prompt(title, "", str(name), accept))
