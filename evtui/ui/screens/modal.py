"""What every dialog is built from."""

from typing import TypeVar

from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import OptionList

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    """Close it with `close`. Textual's `dismiss` removes the top screen, whichever that is.

    A worker can open another dialog at any moment, as a search does when it ends.
    """

    _is_finished = False
    _answer: T | None = None

    def close(self, answer: T | None = None) -> None:
        """The first answer counts. If another dialog covers this one, it goes after that one."""
        if not self._is_finished:
            self._is_finished, self._answer = True, answer
            self._dismiss_if_finished()

    def action_close(self) -> None:
        self.close()

    def on_screen_resume(self) -> None:
        self._dismiss_if_finished()

    def _dismiss_if_finished(self) -> None:
        if self._is_finished and self.is_active:
            self.dismiss(self._answer)


class Options(OptionList):
    """Textual's list raises an error if it is measured or paged with no room for its text."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return super().get_content_height(container, viewport, max(width, 1))

    def action_page_up(self) -> None:
        if self.scrollable_content_region:
            super().action_page_up()  # type: ignore[no-untyped-call]

    def action_page_down(self) -> None:
        if self.scrollable_content_region:
            super().action_page_down()  # type: ignore[no-untyped-call]
