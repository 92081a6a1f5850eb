"""Asks what a program prints. It covers the board, and shows only the source and what is known."""

from collections.abc import Awaitable, Callable
from itertools import islice
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from evtui.analysis.prediction import Guess, Prediction
from evtui.debugger.session import Session
from evtui.source.literal_prints import literal_prints
from evtui.ui.panes.source import SourcePane
from evtui.ui.screens.dialogs import LONGEST_CHOICE, Chooser, plain
from evtui.ui.screens.modal import Dialog, Options
from evtui.ui.widgets.canvas import View

NOTHING_MORE = "(nothing more)"
MOST_FROM_SOURCE = 40
_HOW = {
    False: "Type the next line that it prints, or pick one from the source with ↑ ↓.",
    True: f"Give the lines one at a time, and end with {NOTHING_MORE}. Enter alone checks those"
    " so far, and Backspace takes one back.",
}


class VerdictScreen(Chooser[bool]):
    """Says why a guess was wrong, under the step that decides it."""


class QuestionScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "close"),
        Binding("up", "pick(-1)"),
        Binding("down", "pick(1)"),
        Binding("tab", "hint"),
        Binding("ctrl+t", "switch_kind"),
        Binding("ctrl+n", "next_file"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("backspace", "take_back", priority=True),
    ]

    def __init__(
        self,
        session: Session,
        prediction: Prediction,
        asks_for_all: bool,
        check: Callable[[list[Guess]], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._prediction, self.asks_for_all, self._check = prediction, asks_for_all, check
        self._guesses: list[Guess] = []
        self._is_checking = self._is_hinting = False
        self._sources = session.trace.sources
        self._from_source = dict(islice(literal_prints(self._sources).items(), MOST_FROM_SOURCE))
        self._choices: list[tuple[str, bool]] = []
        self._source = SourcePane(View(session, session.cursor.replay.at(0)))
        self._field = Input(placeholder="your answer…", compact=True)
        self._options = Options(compact=True)
        self._source.can_focus = self._options.can_focus = self._source.is_boxed = False
        self._title, self._printed, self._feedback, self._keys = (
            Static(id=name) for name in ("title", "printed", "feedback", "keys")
        )

    def compose(self) -> ComposeResult:
        answers = Vertical(self._printed, self._field, self._options, id="answers")
        answers.border_title = "Console"
        yield from (self._title, Horizontal(self._source, answers), self._feedback, self._keys)

    def on_mount(self) -> None:
        self._list_choices()
        self.say(_HOW[self.asks_for_all])

    def on_resize(self) -> None:
        self._draw()

    def say(self, text: str, style: str = "") -> None:
        self._feedback.update(plain(text).stylize(style))
        self._draw()

    def _draw(self) -> None:
        prediction, rows = self._prediction, max(1, (self.app.size.height - 8) // 2)
        question = "What does it print, in order?" if self.asks_for_all else "What prints next?"
        asked = prediction.right + prediction.wrong
        score = f"   {prediction.right:,} of {asked:,} right" if asked else ""
        self._title.update(Content.assemble((question, "bold"), score))
        lines = [plain(text[:LONGEST_CHOICE]) for text in prediction.known(rows)]
        lines += [plain(f"? {each or NOTHING_MORE}").stylize("$accent") for each in self._guesses]
        self._printed.update(Content("\n").join(lines[-rows:]))
        self._printed.display = bool(lines)
        keys = {
            "Enter": "Add" if self.asks_for_all else "Answer",
            "Tab": "Hint",
            "Ctrl+T": "One line" if self.asks_for_all else "Whole order",
            **({"Ctrl+N": "File"} if len(self._sources) > 1 else {}),
            "Esc": "The run so far",
        }
        buttons = (Content.assemble((key, "bold $primary"), f" {keys[key]}") for key in keys)
        self._keys.update(Content("  ").join(buttons))

    def _list_choices(self) -> None:
        hints = dict.fromkeys(self._prediction.hints(), True) if self._is_hinting else None
        offered = self._from_source if hints is None else hints
        self._choices = [*offered.items(), (NOTHING_MORE, True)]
        self._options.set_options(
            plain(text[:LONGEST_CHOICE] + ("" if is_whole else "…"))
            for text, is_whole in self._choices
        )
        self._options.highlighted = None
        self._options.border_title = "From the source" if hints is None else "Coming, A to Z"

    def _fill(self, index: int) -> None:
        self._field.value = self._choices[index][0]
        self._field.action_end()

    def action_pick(self, direction: int) -> None:
        now = self._options.highlighted
        index = (min(direction, 0) if now is None else now + direction) % len(self._choices)
        self._options.highlighted = index
        self._fill(index)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._fill(event.option_index)
        if self._choices[event.option_index][1]:
            self.on_input_submitted()

    def action_hint(self) -> None:
        self._is_hinting = not self._is_hinting
        self._list_choices()
        hinted = "These lines are coming, listed by the alphabet. Tab hides them again."
        self.say(hinted if self._is_hinting else _HOW[self.asks_for_all])

    def action_switch_kind(self) -> None:
        if not self._is_checking:
            self.asks_for_all, self._guesses = not self.asks_for_all, []
            self.say(_HOW[self.asks_for_all])

    def action_next_file(self) -> None:
        self._source.show_line((self._source.cursor_line[0] + 1) % len(self._sources), 1)
        self._source.redraw()

    def action_page(self, direction: int) -> None:
        self._source.scroll_by(direction * max(1, self._source.size.height - 3))

    def action_take_back(self) -> None:
        if self._field.value:
            self._field.action_delete_left()
        elif self._guesses and not self._is_checking:
            self._guesses.pop()
            self._draw()

    def on_input_submitted(self) -> None:
        if self._is_checking:
            return
        text, self._field.value = self._field.value.strip(), ""
        if text:
            self._guesses.append(None if text == NOTHING_MORE else text)
        self._draw()
        wants_another = self.asks_for_all and text not in ("", NOTHING_MORE)
        if self._guesses and not wants_another:
            self._is_checking = True
            self.run_worker(self._have_them_checked())  # Closing the screen cancels it.

    async def _have_them_checked(self) -> None:
        await self._check(self._guesses)
        self._guesses, self._is_checking = [], False
        if self.is_current:
            self._list_choices()
            self._draw()
