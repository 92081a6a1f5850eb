"""The palette's exports. Their code is loaded on first use."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from evtui.errors import Ended
from evtui.ui.actions import runnable
from evtui.ui.controllers.controller import Controller
from evtui.ui.palette import DARK, LIGHT
from evtui.ui.widgets.canvas import Canvas, View
from evtui.ui.widgets.header import Header
from evtui.ui.widgets.sentence import Sentence
from evtui.wording.phrases import sentence

if TYPE_CHECKING:
    from evtui.exports.screen import Screen

_FORMATS = {
    ".html": ("Share a page", "One HTML file that steps through this run"),
    ".md": ("Share a comment", "Markdown for GitHub: a table of the callbacks, and a diagram"),
    ".svg": ("Share the lanes", "An SVG picture of the callbacks and their causes"),
}
_STEP = "Share this step"
_DRAWERS_WITHOUT_VALUES = ("timeline", "flows")


class Sharing(Controller):
    def commands(self) -> Iterator[tuple[str, str, str]]:
        """For the palette: each with its name, its help and its call."""
        for suffix, (name, help) in _FORMATS.items():
            yield name, help, runnable(f"sharing.share_run('{suffix}')")
        yield _STEP, "An SVG picture of the screen", runnable("sharing.share_step")

    def share_run(self, suffix: str) -> None:
        from evtui.exports.formats import share
        from evtui.trace.snapshot import snapshots

        async def write(output: Path) -> str:
            self.show(f"Writing {output}…")
            copies = snapshots(self.session.replays, keeps_values=False)
            return await asyncio.to_thread(share, copies, output)

        self._ask(_FORMATS[suffix][0], "", suffix, write)

    def share_step(self) -> None:
        from evtui.exports.screen import picture
        from evtui.trace.saving import save_markup
        from evtui.wording.sharing import shared_clause

        theme = LIGHT if self.shell.theme == LIGHT else DARK
        view = self._view_of_snapshot()
        text = picture([self._screen(view)], theme, view.moment.trace.sources[0].name)

        async def write(output: Path) -> str:
            return shared_clause(
                save_markup(text, output), [view.moment.replay], [], is_one_step=True
            )

        self._ask(_STEP, f"-step-{self.cursor.step + 1}", ".svg", write)

    def _view_of_snapshot(self) -> View:
        """The same step, in a session that knows only what may be saved."""
        from evtui.exports.states import session_of
        from evtui.trace.snapshot import snapshot_of_one

        whole, shown = self.session.whole, self.cursor.replay
        run = [shown if each is whole else each for each in self.session.replays]
        session = session_of(snapshot_of_one(shown, run))
        if followed := self.cursor.followed:
            chosen = {flow.id for flow in followed.chosen}
            session.cursor.follow(lambda flow: flow.id in chosen)
        session.cursor.jump(self.cursor.step)
        return View(session, session.cursor.moment)

    def _screen(self, view: View) -> "Screen":
        """The panes where they are, but no control bar, and no drawer that can show a value."""
        from evtui.exports.screen import drawn, twins

        board, main = self.shell.board, self.shell.screen_stack[0]
        canvases: list[Canvas] = [main.query_one(Header), main.query_one(Sentence), *board.panes]
        regions = {canvas: canvas.region for canvas in canvases if canvas.region}
        for canvas, region in list(regions.items()):
            if canvas.id == board.drawer_name and canvas.id not in (None, *_DRAWERS_WITHOUT_VALUES):
                del regions[canvas]
                regions[board.source] = region.union(regions.get(board.source, region))
        return drawn(dict(zip(twins(regions, board, view), regions.values(), strict=True)))

    def _ask(
        self, title: str, ending: str, suffix: str, write: Callable[[Path], Awaitable[str]]
    ) -> None:
        from evtui.trace.saving import check_output, free_name
        from evtui.ui.screens.dialogs import Prompt

        async def write_and_tell(output: Path) -> None:
            try:
                self.show(sentence(await write(output)))
            except (Ended, OSError) as error:
                self.show(sentence(f"cannot save it: {error}"))

        def accept(name: str) -> str:
            try:
                output = Path(name).expanduser()
                if output.suffix != suffix:
                    return f"The name must end in {suffix}."
                check_output(output)
            except (Ended, OSError, RuntimeError, ValueError) as error:
                return sentence(f"cannot save it: {error}")
            self.shell.run_worker(write_and_tell(output), group="sharing")
            return ""

        stem = Path(self.session.trace.sources[0].name).stem.strip("[]")[:60] or "run"
        name = free_name(Path(f"{stem}{ending}{suffix}"))
        self.shell.push_screen(Prompt(f"{title}, without values", "", str(name), accept))
