"""The actions that set breakpoints."""

from evtui.debugger.breakpoints import MARK_TITLES, When
from evtui.trace.kinds import Mark, Stage
from evtui.ui import actions
from evtui.ui.controllers.controller import Controller
from evtui.wording.stages import stage_title


class Breaking(Controller):
    def toggle_line(self) -> None:
        breakpoints, wanted = self.cursor.breakpoints, self.shell.board.source.cursor_line
        line = breakpoints.toggle_line(wanted)
        if line is None:
            self.show(f"There is no statement from line {wanted[1]} on.")
        else:
            self.session.test_conditions()
            self._announce(f"line {line[1]}", line in breakpoints.lines)

    def set_condition(self) -> None:
        from evtui.source.expressions import objection_to_condition
        from evtui.ui.screens.dialogs import Prompt

        if self.shell.refuses("A condition"):
            return
        breakpoints, wanted = self.cursor.breakpoints, self.shell.board.source.cursor_line

        def take(condition: str | None) -> None:
            if condition and (line := breakpoints.add_line(wanted, condition)):
                self.session.test_conditions()
                self._announce(f"line {line[1]}, if {condition},", is_set=True)
            elif condition:
                self.show(f"There is no statement from line {wanted[1]} on.")

        title, before = f"Stop on line {wanted[1]} if", breakpoints.conditions.get(wanted, "")
        self.shell.push_screen(Prompt(title, "i > 2", before, objection_to_condition), take)

    def toggle_digit(self, key: str) -> None:
        for stage in self.session.launch.host.stages:
            if actions.STAGE_KEYS[stage] == key:
                self.toggle_stage(stage.name)

    def toggle_stage(self, name: str) -> None:
        breakpoints, stage = self.cursor.breakpoints, Stage[name]
        is_set = stage not in breakpoints.stages
        breakpoints.set_stage(stage, When.ALWAYS if is_set else None)
        title = stage_title(self.session.launch.host, stage)
        self._announce(f"draining the {title}" if stage.is_drain else f"entering {title}", is_set)

    def toggle_mark(self, name: str) -> None:
        breakpoints, mark = self.cursor.breakpoints, Mark[name]
        breakpoints.marks ^= {mark}
        self._announce(MARK_TITLES[mark], mark in breakpoints.marks)

    def _announce(self, where: str, is_set: bool) -> None:
        outcome = "set: c runs to it, and C runs back to it" if is_set else "cleared"
        self.show(f"Breakpoint on {where} {outcome}.")

    def choose_stages(self) -> None:
        from evtui.ui.screens.breakpoint import BreakpointScreen

        screen = BreakpointScreen(self.cursor.breakpoints, self.session.launch.host)
        self.shell.push_screen(screen, lambda _: self.show())
