"""Chooses something to do to the page: a click, a key press or an edit."""

from typing import ClassVar

from textual import events, widgets
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen

from evtui.analysis.interactions import Interaction
from evtui.launch import Input
from evtui.model.browser.keyboard import KEYS
from evtui.text import one_row
from evtui.ui.rows import fit

ROW_WIDTH = 70
_KEY_NAMES = {name.lower().removeprefix("arrow"): name for name in KEYS if len(name) > 1}


def _prompt(choice: Interaction) -> Content:
    action = (f"{choice.action:<6}", "bold")
    target = [(one_row(choice.target), ""), (f" {one_row(choice.text)}", "")]
    heard = f" {'bubbles: ' if choice.is_delegated else ''}{', '.join(choice.heard)}"
    right = fit([(heard, "italic")], min(len(heard), ROW_WIDTH // 2))
    return Content.assemble(*fit([action, *target], ROW_WIDTH, right))


class InteractScreen(ModalScreen[Input]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,i,q", "dismiss")]

    def __init__(self, choices: list[Interaction], step: int) -> None:
        super().__init__()
        self._choices, self._step = choices, step
        self._chosen: Interaction | None = None

    def compose(self) -> ComposeResult:
        options = widgets.OptionList(*map(_prompt, self._choices), classes="dialog")
        options.border_title = "Do this to the page, now"
        options.border_subtitle = "Enter chooses · Esc closes"
        yield options

    async def on_option_list_option_selected(
        self, event: widgets.OptionList.OptionSelected
    ) -> None:
        chosen = self._chosen = self._choices[event.option_index]
        if chosen.action == "click":
            self.dismiss(chosen.input_at(self._step))
            return
        question: widgets.Input | widgets.Static
        if chosen.action == "key":
            question = widgets.Static("Press the key to send.", classes="dialog")
            question.border_subtitle = "Tab closes"
        else:
            question = widgets.Input(placeholder="The new value", classes="dialog")
            question.border_subtitle = "Enter sends it · Esc closes"
        question.border_title = Content(one_row(chosen.target))
        await event.option_list.remove()
        await self.mount(question)
        question.focus()

    def on_input_submitted(self, event: widgets.Input.Submitted) -> None:
        assert self._chosen
        self.dismiss(self._chosen.input_at(self._step, event.value))

    def on_key(self, event: events.Key) -> None:
        if self._chosen and self._chosen.action == "key":
            event.stop()
            name = _KEY_NAMES.get(event.key, event.character)
            if name in KEYS:
                self.dismiss(self._chosen.input_at(self._step, name))
            elif event.key == "tab":
                self.dismiss()
