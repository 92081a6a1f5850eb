"""A source as a page shows it: coloured, and if it is long, only near the lines that run."""

from collections.abc import Iterable, Iterator

from evtui.trace.schema import Site, Source
from evtui.ui.listing import Listing
from evtui.ui.rows import Row

MOST_COLOURED = 300_000
MOST_LINES_WHOLE, CONTEXT_LINES = 2_000, 15
LONGEST_LINE, CONTEXT_COLUMNS = 600, 100


class Excerpts:
    def __init__(self, source: Source) -> None:
        self._listing = Listing(source)
        while len(source.text) <= MOST_COLOURED and self._listing.lex_some():
            pass

    def lines(self, visited: Iterable[int]) -> Iterator[tuple[int, Row] | None]:
        """Each with its number. None stands for some that are left out."""
        count = len(self._listing.lines)
        wanted = set(range(1, count + 1)) if count <= MOST_LINES_WHOLE else {1, count}
        for line in visited:
            wanted.update(range(max(1, line - CONTEXT_LINES), min(count, line + CONTEXT_LINES) + 1))
        for line in sorted(wanted):
            if line > 1 and line - 1 not in wanted:
                yield None
            yield line, self._row(line, 0, 0)

    def current(self, site: Site) -> Row:
        """Its line, with the site marked."""
        if site.line > len(self._listing.lines):
            return ()
        length = len(self._listing.lines[site.line - 1])
        last = site.end_column if site.end_line == site.line else length
        return self._row(site.line, min(site.column, length), min(last, length))

    def _row(self, line: int, first: int, last: int) -> Row:
        listing, length = self._listing, len(self._listing.lines[line - 1])
        start = max(0, first - CONTEXT_COLUMNS) if length > LONGEST_LINE else 0
        end = min(length, start + LONGEST_LINE)
        last = min(last, end)
        return (
            ("…" if start else "", "dim"),
            *listing.spans(line, start, first, ""),
            *listing.spans(line, first, last, "current"),
            *listing.spans(line, last, end, ""),
            ("…" if end < length else "", "dim"),
        )
