"""The debugger: the screen, with a controller for each group of actions."""

from inspect import isawaitable
from typing import ClassVar

from textual import actions as textual_actions
from textual.binding import BindingType

from evtui.debugger.session import Session
from evtui.ui import actions
from evtui.ui.controllers.breakpoints import Breaking
from evtui.ui.controllers.controller import Controller
from evtui.ui.controllers.editing import Editing
from evtui.ui.controllers.exploring import Exploring
from evtui.ui.controllers.following import Following
from evtui.ui.controllers.inspecting import Inspecting
from evtui.ui.controllers.interacting import Interacting
from evtui.ui.controllers.learning import Learning
from evtui.ui.controllers.moving import Moving
from evtui.ui.controllers.predicting import Predicting
from evtui.ui.controllers.sharing import Sharing
from evtui.ui.controllers.why import Explaining
from evtui.ui.palette import DARK, LIGHT
from evtui.ui.shell import Shell


class Debugger(Shell):
    TITLE = "evtui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # Ours replaces Textual's, and does not open over a dialog.
    BINDINGS: ClassVar[list[BindingType]] = [*actions.bindings(), ("ctrl+p", "command_palette")]

    def __init__(
        self,
        session: Session,
        is_light: bool = False,
        starts_in_picker: bool = False,
        saves_values: bool = False,
        flow: str | None = None,
    ) -> None:
        super().__init__(session, is_light)
        self.editing = Editing(self, starts_in_picker, saves_values)
        self.sharing = Sharing(self)
        learning = Learning(self, self.editing)
        self.predicting = Predicting(self, learning)
        self.controllers: dict[str, Controller] = {
            "breakpoints": Breaking(self),
            "editing": self.editing,
            "exploring": Exploring(self),
            "following": Following(self, flow),
            "inspecting": Inspecting(self),
            "learning": learning,
            "moving": Moving(self),
            "predicting": self.predicting,
            "program": Interacting(self),
            "sharing": self.sharing,
            "why": Explaining(self),
        }

    def on_mount(self) -> None:
        for controller in self.controllers.values():
            controller.start()

    async def action_do(self, call: str) -> None:
        """A method of a controller, written as an action is: `moving.move('STEP', False)`."""
        if self.predicting.refuses(call):
            return
        controller, method, arguments = textual_actions.parse(call)
        result = getattr(self.controllers[controller], method)(*arguments)
        if isawaitable(result):
            await result

    async def action_quit(self) -> None:
        self.editing.quit()

    def action_help(self) -> None:
        from evtui.ui.screens.help import HelpScreen

        self.push_screen(HelpScreen())

    def action_command_palette(self) -> None:
        from evtui.ui.screens.commands import Commands

        async def run(call: str | None) -> None:
            if call:
                await self.run_action(call)

        commands = [*actions.commands(self.session.launch.host), *self.sharing.commands()]
        self.push_screen(Commands(commands), run)

    def action_zoom(self) -> None:
        self.board.toggle_zoom()

    def action_focus_next(self) -> None:
        self.board.focus_next_pane(1)

    def action_focus_previous(self) -> None:
        self.board.focus_next_pane(-1)

    def action_switch_theme(self) -> None:
        if not self.no_color:
            self.theme = LIGHT if self.theme == DARK else DARK
