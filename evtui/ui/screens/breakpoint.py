"""Chooses the phases and drains to stop at."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from evtui.debugger.breakpoints import Breakpoints, When
from evtui.hosts import Host
from evtui.trace.kinds import Stage
from evtui.ui.actions import STAGE_KEYS
from evtui.ui.panes.stage import BREAKPOINT_MARKS
from evtui.ui.screens.modal import Dialog, Options
from evtui.wording.stages import stage_title


class BreakpointScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c,B,q", "close"),
        Binding("space", "change"),
        *(Binding(key, f"change('{key}')") for key in set(STAGE_KEYS.values())),
    ]

    def __init__(self, breakpoints: Breakpoints, host: Host) -> None:
        super().__init__()
        self._breakpoints, self._host, self._stages = breakpoints, host, host.stages

    def compose(self) -> ComposeResult:
        options = Options(*map(self._prompt, self._stages), classes="dialog")
        options.border_title = "Stop on entering"
        options.border_subtitle = "Space changes · Esc closes"
        yield options

    def _prompt(self, stage: Stage) -> Content:
        when = self._breakpoints.stages.get(stage)
        state = f"{BREAKPOINT_MARKS[when]} {when.value}" if when else "  no"
        return Content(f"[{STAGE_KEYS[stage]}] {stage_title(self._host, stage):<20}{state}")

    def action_change(self, key: str | None = None) -> None:
        options, keys = self.query_one(OptionList), [STAGE_KEYS[stage] for stage in self._stages]
        if key in keys:
            options.highlighted = keys.index(key)
        if key is None or key in keys:
            options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        stage = self._stages[event.option_index]
        choices = [None, When.ALWAYS, *([When.WITH_WORK] if stage.is_ever_empty else []), None]
        when = self._breakpoints.stages.get(stage)
        self._breakpoints.set_stage(
            stage, choices[choices.index(when) + 1] if when in choices else None
        )
        event.option_list.replace_option_prompt_at_index(event.option_index, self._prompt(stage))
