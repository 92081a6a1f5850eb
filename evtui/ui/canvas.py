"""A widget that draws rows, and repaints only those that changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from evtui.debugger.cursor import Cursor
from evtui.launch import Launch
from evtui.trace.replay import Moment
from evtui.ui.palette import style
from evtui.ui.rows import Row, fit

if TYPE_CHECKING:
    from evtui.analysis.exploration import Exploration
    from evtui.analysis.history import History
    from evtui.analysis.races import Races
    from evtui.analysis.why import Subject
    from evtui.debugger.inspector import Inspector


@dataclass
class View:
    """What the widgets draw."""

    cursor: Cursor
    moment: Moment
    launch: Launch
    on_answer: Callable[[], None]
    notice: str = ""
    """Shown in place of the step's sentence, until the next move."""
    is_playing: bool = False
    frame: int = 0
    """The selected one, counted from the top of the stack."""
    watches: tuple[str, ...] = ()
    evaluated: str = ""
    """A watch that lasts for this step."""
    opened: tuple[str, ...] = ()
    marked: "Subject | None" = None
    exploration: "Exploration | None" = None
    races: "Races | None" = None
    """Once a search for other orders has ended."""
    _inspector: "Inspector | None" = None
    _history: "History | None" = None

    def inspector(self) -> "Inspector":
        from evtui.debugger.inspector import Inspector

        if self._inspector is None:
            self._inspector = Inspector(self.launch, self.cursor.replay.trace, self.on_answer)
        return self._inspector

    def history(self) -> "History":
        from evtui.analysis.history import History

        replay, known = self.cursor.replay, self._history
        if known is None or (known.replay, known.length) != (replay, len(replay)):
            known = self._history = History(replay)
        return known

    def forget_run(self) -> None:
        if self._inspector:
            self._inspector.close()
        if self.exploration:
            self.exploration.stop()
        self._inspector = self._history = self.marked = self.exploration = self.races = None
        self.frame = 0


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
