"""The program's text, with the current statement, the breakpoints and a line cursor."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from textual import events

from evtui.debugger.breakpoints import Line
from evtui.text import one_row, without_escapes
from evtui.trace.kinds import JobKind, StepKind
from evtui.trace.schema import Site, Source
from evtui.ui.actions import LINE_BREAK, runnable
from evtui.ui.listing import HANGING_INDENT, Listing
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.rows import Row, Span, fit
from evtui.ui.widgets.canvas import View

Place = tuple[int, int]
"""A line, and which of its wrapped rows."""

CONTEXT_ROWS = 2
PAUSE_BETWEEN_SLICES_S = 0.001


class SourcePane(Pane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "source")
        self._listings: dict[Source, Listing] = {}
        self._source, self._line = 0, 1
        self._top: Place = (1, 0)
        self._places: list[Place] = []
        self._column_to_reveal: int | None = None
        self._text_width = 1
        self.is_line_chosen = False
        """The user has put the cursor on its line, and has not stepped since."""

    @property
    def cursor_line(self) -> Line:
        return self._source, self._line

    @property
    def _listing(self) -> Listing:
        source = self.view.moment.trace.sources[self._source]
        if source not in self._listings:
            listing = self._listings[source] = Listing(source)
            if self.view.is_starting or listing.lex_some():
                self.call_after_refresh(self._lex_more, listing)
        return self._listings[source]

    def _lex_more(self, listing: Listing) -> None:
        if listing.lex_some():
            self.set_timer(PAUSE_BETWEEN_SLICES_S, lambda: self._lex_more(listing))
        self.redraw()

    @property
    def _current(self) -> Site | None:
        moment = self.view.moment
        kind = moment.job.kind if moment.job and moment.depth == 0 else None
        return None if kind in (JobKind.SCRIPT, JobKind.PAINT) else moment.site

    @property
    def _gutter_width(self) -> int:
        return max(2, len(str(len(self._listing.lines)))) + 3

    def heading(self) -> Heading:
        moment = self.view.moment
        name = one_row(moment.trace.sources[self._source].name)
        is_folded = moment.kind in (StepKind.FOLDED_WORK, StepKind.FOLDED_WAIT)
        return Heading(((f" {name} ", "strong"),), (((" folded ", "alarm"),) if is_folded else ()))

    def step_changed(self) -> None:
        if site := self._current:
            self.show_line(site.source, site.line, site.column)
        self.is_line_chosen = False

    def show_line(self, source: int, line: int, column: int = 0) -> None:
        if source != self._source:
            self._source, self._top = source, (1, 0)
        self._line, self._column_to_reveal = line, column
        self.is_line_chosen = True

    def open_main(self, keeps_place: bool) -> None:
        """Of a new recording."""
        line = self._line if keeps_place and self._source == 0 else 1
        self._source, self._top = 0, (1, 0) if line == 1 else self._top
        self._line, self._column_to_reveal = min(line, len(self._listing.lines)), 0
        self.is_line_chosen = False

    def as_text(self) -> tuple[str, str]:
        source = self.view.moment.trace.sources[self._source]
        return "the source", without_escapes(source.text)

    def visible_rows(self, width: int, height: int) -> list[Row]:
        self._text_width = max(1, width - self._gutter_width)
        last_line = len(self._listing.lines)
        if self._column_to_reveal is not None:
            self._reveal(self._column_to_reveal, height)
        bottom = (last_line, self._row_count(last_line) - 1)
        line, part = min(self._top, self._moved(bottom, 1 - height))
        self._top = (line, min(part, self._row_count(line) - 1))
        self._places = list(islice(self._walk(self._top, 1), height))
        self.skipped, self.has_more = int(self._top > (1, 0)), self._places[-1] < bottom
        current = self._current
        return [self._row(place, current, width) for place in self._places]

    def _reveal(self, column: int, height: int) -> None:
        self._column_to_reveal = None
        edges = self._listing.edges(self._line, self._text_width)
        place = (self._line, min(bisect_right(edges, column), len(edges) - 1) - 1)
        margin = min(CONTEXT_ROWS, (height - 1) // 2)
        lowest_top = self._moved(place, margin + 1 - height)
        self._top = max(lowest_top, min(self._top, self._moved(place, -margin)))

    def _row_count(self, line: int) -> int:
        return len(self._listing.edges(line, self._text_width)) - 1

    def _walk(self, place: Place, direction: int) -> Iterator[Place]:
        line, part = place
        while 1 <= line <= len(self._listing.lines):
            count = self._row_count(line)
            part = min(part, count - 1) % count
            parts = range(part, count) if direction > 0 else range(part, -1, -1)
            yield from ((line, each) for each in parts)
            line, part = line + direction, min(direction, 0)

    def _moved(self, place: Place, rows: int) -> Place:
        *_, last = islice(self._walk(place, 1 if rows > 0 else -1), abs(rows) + 1)
        return last

    def _row(self, place: Place, current: Site | None, width: int) -> Row:
        (line, part), listing = place, self._listing
        start, end = listing.edges(line, self._text_width)[part : part + 2]
        roles = "cursor" if line == self._line else ""
        first = last = end
        is_current = current is not None and (current.source, current.line) == (self._source, line)
        if current and is_current:
            stop = current.end_column if current.end_line == line else end
            first, last = (max(start, min(column, end)) for column in (current.column, stop))
        spans = [
            *self._gutter(line, part, is_current, roles),
            *listing.spans(line, start, first, roles),
            *listing.spans(line, first, last, "current"),
            *listing.spans(line, last, end, roles),
        ]
        return fit(spans, width, fill=(" ", roles))

    def _gutter(self, line: int, part: int, is_current: bool, roles: str) -> list[Span]:
        if part:
            return [(" " * (self._gutter_width + HANGING_INDENT), roles)]
        breakpoints, place = self.view.session.cursor.breakpoints, (self._source, line)
        mark = "◐" if place in breakpoints.conditions else " ●"[place in breakpoints.lines]
        number_roles = "strong focus" if line == self._line else "dim"
        return [
            (mark, f"alarm {roles}"),
            (str(line).rjust(self._gutter_width - 3), f"{number_roles} {roles}"),
            ("▶ " if is_current else "  ", f"timers {roles}"),
        ]

    def scroll_by(self, rows: int) -> None:
        self._top = self._moved(self._top, rows)
        self.redraw()

    def action_move(self, rows: int) -> None:
        self._line = max(1, min(self._line + rows, len(self._listing.lines)))
        self._column_to_reveal, self.is_line_chosen = 0, True
        self.redraw()

    async def on_click(self, event: events.Click) -> None:
        if 0 < event.y <= len(self._places):
            self._line, self.is_line_chosen = self._places[event.y - 1][0], True
            self.redraw()
            if event.x <= self._gutter_width:
                await self.app.run_action(runnable(LINE_BREAK.call))
