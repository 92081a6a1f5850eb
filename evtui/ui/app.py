"""The debugger: the screen, with a controller for each group of actions."""

from collections.abc import Iterable
from functools import partial
from inspect import isawaitable
from typing import ClassVar

from textual import actions as textual_actions
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.screen import Screen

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
    BINDINGS: ClassVar[list[BindingType]] = actions.bindings()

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

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for name, help, call in (
            *actions.commands(self.session.launch.host),
            *self.sharing.commands(),
        ):
            yield SystemCommand(name, help, partial(self.run_action, call))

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

        if not isinstance(self.screen, Commands):
            self.push_screen(Commands(id="--command-palette"))

    def action_zoom(self) -> None:
        self.board.toggle_zoom()

    def action_focus_next(self) -> None:
        self.board.focus_next_pane(1)

    def action_focus_previous(self) -> None:
        self.board.focus_next_pane(-1)

    def action_switch_theme(self) -> None:
        if not self.no_color:
            self.theme = LIGHT if self.theme == DARK else DARK
