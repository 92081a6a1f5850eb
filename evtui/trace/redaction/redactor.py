"""Goes through every column that holds text, and gives each string in the form that may be saved.

Text is kept because it is known to be safe: the source has it, the terminal showed it, or it could
be seen in the page. A column that has no rule here is saved empty.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from evtui.trace.console import shown_text, shown_writes
from evtui.trace.kinds import NONE
from evtui.trace.redaction.home import Home
from evtui.trace.redaction.known_text import KnownText
from evtui.trace.redaction.names import Names
from evtui.trace.redaction.output import kept_output
from evtui.trace.redaction.page import kept_page_text, tags_in
from evtui.trace.redaction.sources import Sources, is_computed, kept_sources
from evtui.trace.store import Trace

Texts = Iterable[tuple[int, str]]
"""Rows of one column, each with its text."""

_KIND_COLUMNS = {"jobs.name": "kind", "causes.via_name": "via"}
"""The columns that name a job, each with the column that has the job's kind."""
_NAME_COLUMNS = ("jobs.note", "arrivals.name", "listeners.event")


def texts_in(trace: Trace, name: str) -> Iterator[tuple[int, str]]:
    """As they were recorded."""
    table, _, column = name.partition(".")
    text_of = cache(trace.string) if table != "writes" else trace.string
    strings = enumerate(trace.table(table)[column])
    return ((row, text_of(string)) for row, string in strings if string != NONE)


class Redactor:
    """Of a whole run, since one process can print what another has written."""

    def __init__(self, traces: list[Trace]) -> None:
        self._traces, self.home = traces, Home()
        self._source = KnownText(self._written_sources)
        self._terminal = KnownText(self._terminal_text)
        self._names = Names(self._source, set().union(*map(tags_in, traces)))

    def _written_sources(self) -> set[str]:
        sources = ((trace, source) for trace in self._traces for source in trace.sources)
        return {source.text for trace, source in sources if not is_computed(trace, source)}

    def _terminal_text(self) -> Iterator[str]:
        first = self._traces[0]
        yield from (shown_text(trace, trace is first) for trace in self._traces)
        if first.printed_by_tools:
            yield first.printed_by_tools()

    def sources(self, trace: Trace) -> Sources:
        is_own_file = trace is self._traces[0] and not trace.is_from_a_server

        def rename(name: str) -> str:
            """A page's scripts are named after their URLs."""
            name = self.home.shortened(name)
            if not trace.host.has_page or (is_own_file and name == trace.sources[0].name):
                return name
            return self._names.masked(name, self._terminal)

        return kept_sources(trace, rename, self._source, self.home)

    def shown_writes(self, trace: Trace) -> list[bool]:
        """For each write, whether the terminal showed all of it, directly or not."""
        are_shown = shown_writes(trace, trace is self._traces[0])
        for write, text in kept_output(trace, are_shown, self._terminal.has).items():
            are_shown[write] = text == trace.string(trace.writes["string"][write])
        return are_shown

    def texts(self, trace: Trace, name: str) -> Texts:
        """Of the column TABLE.COLUMN. A row that is left out loses its text."""
        if name == "writes.string":
            return self._without_home(self._output(trace))
        if name == "page.value":
            return self._without_home(kept_page_text(trace, self._names, self._source))
        if name == "marks.string":  # What was thrown, or what a promise was rejected with.
            reasons = texts_in(trace, name)
            return self._without_home(each for each in reasons if self._terminal.has(each[1]))
        if name in _KIND_COLUMNS:
            kinds = trace.table(name.partition(".")[0])[_KIND_COLUMNS[name]]
            of_job = cache(lambda text, kind: self._names.of_job(self.home.shortened(text), kind))
            return ((row, of_job(text, kinds[row])) for row, text in texts_in(trace, name))
        if name in _NAME_COLUMNS:
            masked: Callable[[str], str] = cache(
                lambda text: self._names.masked(self.home.shortened(text))
            )
            return ((row, masked(text)) for row, text in texts_in(trace, name))
        return ()

    def _output(self, trace: Trace) -> Texts:
        are_shown = shown_writes(trace, trace is self._traces[0])
        kept = kept_output(
            trace, are_shown, lambda line: self._source.has(line) or self._terminal.has(line)
        )
        return ((row, kept.get(row, text)) for row, text in texts_in(trace, "writes.string"))

    def _without_home(self, texts: Texts) -> Texts:
        return ((row, self.home.shortened(text)) for row, text in texts)
