"""Two plain dialogs: choosing from a list, and typing a line."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from evtui.text import one_row
from evtui.ui.screens.modal import Dialog, Options

T = TypeVar("T")
LONGEST_CHOICE = 400


def plain(text: str) -> Content:
    return Content(one_row(text))


class Chooser(Dialog[T], Generic[T]):
    """Given a function in place of the choices, it has a field for what to search for."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c,q", "close"),
        Binding("up", "step('cursor_up')"),
        Binding("down", "step('cursor_down')"),
        Binding("pageup", "step('page_up')"),
        Binding("pagedown", "step('page_down')"),
    ]

    def __init__(
        self,
        title: str,
        choices: Sequence[tuple[str, T]] | Callable[[str], Iterable[tuple[str, T]]],
        introduction: str = "",
        verb: str = "chooses",
    ) -> None:
        super().__init__()
        self._title, self._introduction, self._verb = title, introduction, verb
        self._search = choices if callable(choices) else None
        self.choices = list(choices("") if callable(choices) else choices)
        self.options = Options(*self._prompts(), compact=True)
        self.options.can_focus = self._search is None

    def _prompts(self) -> list[Content]:
        return [plain(text[:LONGEST_CHOICE]) for text, _ in self.choices]

    def compose(self) -> ComposeResult:
        with Vertical(classes=f"dialog{' searching' if self._search else ''}") as dialog:
            dialog.border_title = plain(self._title)
            dialog.border_subtitle = f"↑ ↓ select · Enter {self._verb} · Esc closes"
            if self._introduction:
                yield Static(plain(self._introduction))
            if self._search:
                yield Input(placeholder="Type to search", compact=True)
            yield from self.compose_list()

    def compose_list(self) -> ComposeResult:
        yield self.options

    async def action_step(self, action: str) -> None:
        """Moves in the list while the search field has the focus."""
        await self.options.run_action(action)

    def on_input_changed(self, event: Input.Changed) -> None:
        assert self._search
        self.choices = list(self._search(event.value))
        self.options.set_options(self._prompts())
        self.options.highlighted = 0 if self.choices else None

    def on_input_submitted(self) -> None:
        self.options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(self.choices[event.option_index][1])


class Prompt(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "close")]

    def __init__(self, title: str, example: str, text: str, accept: Callable[[str], str]) -> None:
        """`accept` returns an objection, which keeps the dialog open, or else nothing."""
        super().__init__()
        self._title, self._accept = title, accept
        self._field = Input(text, placeholder=example, compact=True)
        self._objection = Static(classes="objection")
        self._objection.display = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(self._title)
            dialog.border_subtitle = "Enter accepts · Esc closes"
            yield from (self._field, self._objection)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        if text and (objection := self._accept(text)):
            self._objection.update(plain(objection))
            self._objection.display = True
        else:
            self.close(text)
