"""What the debugger shows at each stop of its Step key, taken from its own panes."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from evtui.debugger.cursor import Cursor
from evtui.debugger.document import Document
from evtui.debugger.moves import Stride
from evtui.debugger.session import Session
from evtui.launch import Launch
from evtui.trace.console import LONGEST_LINE, writes_by
from evtui.trace.feed import Stored
from evtui.trace.kinds import StepKind, entry_code
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk, Site, step_outside_code
from evtui.ui.actions import STAGE_KEYS
from evtui.ui.panes.console import ConsolePane
from evtui.ui.panes.page import PagePane
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.panes.source import SourcePane
from evtui.ui.panes.stage import StagePane
from evtui.ui.rows import Row
from evtui.ui.widgets.board import Board
from evtui.ui.widgets.canvas import View
from evtui.ui.widgets.header import Header
from evtui.wording.sharing import EARLIER_LINES, MORE_ROWS, shared_sentence

MOST_ROWS, MOST_CONSOLE_LINES = 20, 100
WIDTH = 160
"""More than a page has, so that it is the browser that cuts a row."""
CONSOLE_WIDTH = 2 * LONGEST_LINE + WIDTH


class Line(NamedTuple):
    """A row without its padding, so that it fits any width."""

    left: Row
    right: Row = ()


class Panel(NamedTuple):
    title: Line
    active_role: str
    lines: tuple[Line, ...]


class State(NamedTuple):
    step: int
    starts_callback: bool
    status: Line
    sentence: str
    site: Site | None
    panels: list[Panel]


class Slot(NamedTuple):
    """Where a panel belongs, and the most rows that its queue ever needs."""

    kind: str
    rows: int


class _Source(SourcePane):
    @property
    def site(self) -> Site | None:
        return self._current


class Stepper:
    """The debugger's panes, on no screen."""

    def __init__(self, replay: Replay) -> None:
        session = session_of(replay)
        self._cursor, self._view = session.cursor, View(session, session.cursor.moment)
        self._header, self._source = Header(self._view), _Source(self._view)
        board, has_page = Board(self._view), len(replay.page().trace.page) > 0
        self._panes = [
            pane
            for pane in board.panes
            if pane is not board.source and (has_page or not isinstance(pane, PagePane))
        ]
        self.slots = [_slot(pane) for pane in self._panes]
        self._console: tuple[object, Panel] | None = None

    def states(self) -> Iterator[State]:
        cursor, callbacks = self._cursor, Cursor(self._cursor.replay)
        while True:
            moment = self._view.moment = cursor.moment
            if callbacks.step < cursor.step:
                callbacks.move(Stride.CALLBACK)
            yield State(
                moment.step,
                callbacks.step == cursor.step,
                Line(_unpadded(self._header.draw(2 * WIDTH, 1)[0]).right),
                shared_sentence(moment),
                self._source.site,
                [self._panel(pane) for pane in self._panes],
            )
            if cursor.step == cursor.last:
                return
            cursor.move(Stride.STEP)

    def _panel(self, pane: Pane) -> Panel:
        if isinstance(pane, ConsolePane):
            return self._console_panel(pane)
        heading = pane.heading()
        if isinstance(pane, StagePane) and pane.stage:
            key = f"[{STAGE_KEYS[pane.stage]}] "
            title = tuple((text.replace(key, ""), roles) for text, roles in heading.title)
            heading = heading._replace(title=title)
        return _panel(heading, _lines(pane.content(WIDTH), MOST_ROWS, MORE_ROWS))

    def _console_panel(self, pane: ConsolePane) -> Panel:
        """It is the longest, and most steps leave it as it was."""
        moment = self._view.moment
        writes = [writes_by(moment.trace, step) for step in (moment.step - 1, moment.step)]
        key = writes, moment.kind is StepKind.END
        if self._console is None or self._console[0] != key:
            lines = _lines(pane.content(CONSOLE_WIDTH), MOST_CONSOLE_LINES, EARLIER_LINES)
            self._console = key, _panel(pane.heading(), lines[::-1])
        return self._console[1]


def session_of(replay: Replay) -> Session:
    """A session opens on a feed, so it gets one of a single step, and then turns to the replay."""
    host, source = replay.trace.host, replay.trace.sources[0]
    launch = Launch(source, source.name, host, is_stored=True)
    first_step = step_outside_code(0, entry_code(host.first_stage, True), 0)
    feed = Stored(launch, Chunk([source], [], {"steps": first_step}, b""))
    session = Session(feed, Document(launch))
    session.switch_process(replay)
    return session


def _slot(pane: Pane) -> Slot:
    if isinstance(pane, StagePane):
        return Slot("drain" if pane.stage and pane.stage.is_drain else "phase", pane.rows_needed())
    return Slot(pane.id or "", 0)


def _panel(heading: Heading, lines: tuple[Line, ...]) -> Panel:
    return Panel(Line(heading.title, heading.note), heading.frame_role, lines)


def _lines(rows: Iterable[Row], most: int, more: str) -> tuple[Line, ...]:
    lines = tuple(map(_unpadded, islice(rows, most + 1)))
    return lines if len(lines) <= most else (*lines[:most], Line(((f" {more}", "dim aside"),)))


def _unpadded(row: Row) -> Line:
    """The padding is the longest span that only repeats a blank or a rule."""
    lengths = [len(text) if _is_padding(text) else 0 for text, _ in row]
    if not any(lengths):
        return Line(tuple(row))
    place = lengths.index(max(lengths))
    return Line(row[:place], row[place + 1 :])


def _is_padding(text: str) -> bool:
    return text[:1] in " ╌" and text == text[:1] * len(text)
