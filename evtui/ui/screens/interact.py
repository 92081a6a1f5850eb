"""Chooses something to do to the page: a click, keys, an edit, a scroll, a resize or a wait."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual import events, widgets
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from evtui.analysis.interactions import Interaction
from evtui.launch import Input
from evtui.model.browser.gestures import keys_in, milliseconds_in, positions_in, sizes_in
from evtui.model.browser.keyboard import KEYS
from evtui.text import one_row
from evtui.trace.replay import Moment
from evtui.ui.rows import fit
from evtui.ui.screens.dialogs import plain
from evtui.ui.screens.modal import Dialog, Options

ROW_WIDTH = 70
_KEY_NAMES = {name.lower().removeprefix("arrow"): name for name in KEYS if len(name) > 1}


class Form(NamedTuple):
    """What to ask about an input that takes time."""

    gap_question: str
    gap: int
    question: str = ""
    answer: str = ""
    check: Callable[[str], object] = str


_FORMS = {
    "wait": Form("For how many milliseconds", 1000),
    "type": Form("Milliseconds from one key to the next", 100, "The text", "", keys_in),
    "scroll": Form(
        "Milliseconds from one to the next",
        50,
        "The positions, in pixels from the top",
        "100 200 300 400 500",
        positions_in,
    ),
    "resize": Form(
        "Milliseconds from one to the next", 50, "The sizes", "1000x700 900x700 800x700", sizes_in
    ),
}


def _labelled(question: str, field: widgets.Input) -> tuple[widgets.Static, widgets.Input]:
    label = widgets.Static(question)
    label.styles.margin, field.styles.margin = 0, (0, 0, 1, 0)
    return label, field


class FormScreen(Dialog[tuple[str, int]]):
    """It returns the input's text and its gap."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "close"),
        Binding("tab,shift+tab,down,up", "other_field", priority=True),
    ]

    def __init__(self, title: str, form: Form) -> None:
        super().__init__()
        self._title, self._form = title, form
        self._text = widgets.Input(form.answer, compact=True)
        self._gap = widgets.Input(str(form.gap), compact=True)
        self._objection = widgets.Static(classes="objection")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(self._title)
            dialog.border_subtitle = "Enter sends it · Esc closes"
            if self._form.question:
                dialog.border_subtitle = "Tab moves on · Enter sends it · Esc closes"
                yield from _labelled(self._form.question, self._text)
            yield from (*_labelled(self._form.gap_question, self._gap), self._objection)

    def action_other_field(self) -> None:
        self.focus_next()

    def on_input_submitted(self) -> None:
        try:
            self._form.check(self._text.value)
            gap = milliseconds_in(self._gap.value)
        except ValueError as error:
            self._objection.update(plain(str(error)))
        else:
            self.close((self._text.value, gap))


def _prompt(choice: Interaction) -> Content:
    action = (f"{choice.action:<7}", "bold")
    target = [(one_row(choice.target), ""), (f" {one_row(choice.text)}", "")]
    heard = f" {'bubbles: ' if choice.is_delegated else ''}{', '.join(choice.heard)}"
    right = fit([(heard, "italic")], min(len(heard), ROW_WIDTH // 2))
    return Content.assemble(*fit([action, *target], ROW_WIDTH, right))


class InteractScreen(Dialog[Input]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c,i,q", "close")]

    def __init__(self, choices: list[Interaction], moment: Moment) -> None:
        super().__init__()
        self._choices, self._moment = choices, moment
        self._chosen: Interaction | None = None

    def compose(self) -> ComposeResult:
        options = Options(*map(_prompt, self._choices), classes="dialog")
        options.border_title = "Do this to the page, now"
        options.border_subtitle = "Enter chooses · Esc closes"
        yield options

    async def on_option_list_option_selected(
        self, event: widgets.OptionList.OptionSelected
    ) -> None:
        chosen = self._chosen = self._choices[event.option_index]
        if chosen.action == "click":
            self.close(chosen.input_at(self._moment))
            return
        if form := _FORMS.get(chosen.action):

            def take(answers: tuple[str, int] | None) -> None:
                self.close(chosen.input_at(self._moment, *answers) if answers else None)

            event.option_list.display = False
            self.app.push_screen(FormScreen(chosen.input_at(self._moment).label, form), take)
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
        self.close(self._chosen.input_at(self._moment, event.value))

    def on_key(self, event: events.Key) -> None:
        if self._chosen and self._chosen.action == "key":
            event.stop()
            name = _KEY_NAMES.get(event.key, event.character)
            if name in KEYS:
                self.close(self._chosen.input_at(self._moment, name))
            elif event.key == "tab":
                self.close()
