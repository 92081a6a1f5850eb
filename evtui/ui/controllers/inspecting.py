"""The actions that open the drawer, evaluate, search and copy."""

import asyncio
from collections.abc import Iterator
from itertools import islice

from evtui import platforms
from evtui.trace.console import lines_holding
from evtui.ui.controllers.controller import Controller
from evtui.ui.rows import Jump, Shown

MOST_MATCHES = 100


class Inspecting(Controller):
    async def drawer(self, name: str) -> None:
        await self.shell.board.open_drawer(None if self.shell.board.drawer_name == name else name)
        self.show()

    def evaluate(self, is_kept: bool) -> None:
        from evtui.source.expressions import objection_to_expression
        from evtui.ui.screens.dialogs import Prompt

        if self.shell.refuses("Evaluating"):
            return

        async def take(code: str | None) -> None:
            if code and is_kept:
                self.view.watches = tuple(dict.fromkeys((*self.view.watches, code)))
            elif code:
                self.view.evaluated = code
            if code:
                await self.shell.board.open_drawer("values")
                self.show("Backspace removes the selected watch." if is_kept else "")

        title = "Watch at every step" if is_kept else "Evaluate at this step"
        self.shell.push_screen(Prompt(title, "list.length", "", objection_to_expression), take)

    def search(self) -> None:
        from evtui.ui.screens.dialogs import Chooser

        self.shell.push_screen(
            Chooser("Search the source and the console", self._matches), self.shell.follow
        )

    def _matches(self, text: str) -> Iterator[tuple[str, Shown | Jump]]:
        trace, wanted = self.session.trace, text.casefold()
        in_source = (
            (f"{source.name}:{number}  {line.strip()}", Shown(index, number))
            for index, source in enumerate(trace.sources)
            for number, line in enumerate(source.text.split("\n"), 1)
            if wanted in line.casefold()
        )
        steps = trace.writes["step"]
        printed = (
            (f"console  {line}", Jump(steps[write] - 1))
            for write, line in lines_holding(trace, text, ignores_case=True)
        )
        if text:
            yield from islice(in_source, MOST_MATCHES)
            yield from islice(printed, MOST_MATCHES)

    def copy(self) -> None:
        what, text = self.shell.board.focused_pane.as_text()
        self.shell.copy_to_clipboard(text)  # As OSC 52, which the user's own terminal carries out.
        self.show(f"Copying {what}…")

        async def copy_on_this_machine() -> None:
            if await asyncio.to_thread(platforms.copy_to_system_clipboard, text):
                self.show(f"Copied {what}.")
            else:  # A terminal never says whether it has done so.
                self.show(f"Asked the terminal to copy {what}. Some terminals ignore that.")

        self.shell.run_worker(copy_on_this_machine(), group="copy", exclusive=True)
