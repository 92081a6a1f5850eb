"""A widget that draws rows, and repaints only those that changed."""

from dataclasses import dataclass
from functools import lru_cache

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from evtui.debugger.session import Session
from evtui.trace.replay import Moment
from evtui.ui.palette import style
from evtui.ui.rows import Row, fit


@dataclass
class View:
    """What the widgets draw: the session, and the screen's own state."""

    session: Session
    moment: Moment
    notice: str = ""
    """Shown in place of the step's sentence, until the next move."""
    progress: str = ""
    """Shown in place of both, while the answer to a key is being worked out."""
    is_starting: bool = False
    """Until the first screen is up, which does not wait for the source's colours."""
    is_playing: bool = False
    frame: int = 0
    """The selected one, counted from the top of the stack."""
    watches: tuple[str, ...] = ()
    evaluated: str = ""
    """A watch that lasts for this step."""
    opened: tuple[str, ...] = ()


@lru_cache(2048)
def _strip(row: Row, theme: str) -> Strip:
    return Strip([Segment(text, style(theme, roles)) for text, roles in row if text])


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, view: View, id: str | None = None) -> None:
        super().__init__(id=id)
        self.view = view
        self._rows: list[Row] = []
        self.drawn_size = Size(0, 0)

    def draw(self, width: int, height: int) -> list[Row]:
        """Rows of exactly this width. Missing ones are blank."""
        raise NotImplementedError

    def redraw(self) -> None:
        if not self.drawn_size:
            return
        before, self._rows = self._rows, self._draw_all()
        changed = [y for y, row in enumerate(self._rows) if row != before[y]]
        if changed:
            self.refresh(*(Region(0, y, self.drawn_size.width, 1) for y in changed))

    def _draw_all(self) -> list[Row]:
        width, height = self.drawn_size
        rows = self.draw(width, height)[:height]
        return rows + [fit((), width)] * (height - len(rows))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.drawn_size != self.outer_size:
            self.drawn_size = self.outer_size
            self._rows = self._draw_all()
        theme = self.app.theme
        strips = [_strip(row, theme) for row in self._rows[crop.y : crop.bottom]]
        return [strip.crop(crop.x, crop.right) for strip in strips]
