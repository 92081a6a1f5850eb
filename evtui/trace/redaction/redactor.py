"""Goes through every column that holds text, and gives each string in the form that may be saved.

Text is kept because it is known to be safe: the source has it, the terminal showed it, or it could
be seen in the page. A column that has no rule here is saved empty.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import PurePath

from evtui.trace.console import shown_text, shown_writes
from evtui.trace.kinds import NONE, Omission
from evtui.trace.redaction.home import Home
from evtui.trace.redaction.known_text import KnownText
from evtui.trace.redaction.names import Names
from evtui.trace.redaction.output import kept_output
from evtui.trace.redaction.page import kept_page_text, tags_in
from evtui.trace.redaction.printed_urls import without_origins, without_urls
from evtui.trace.redaction.served_html import text_key, without_data
from evtui.trace.redaction.sources import Sources, is_computed, kept_sources
from evtui.trace.redaction.visibility import Visibility
from evtui.trace.schema import Source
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


def _is_real_page(trace: Trace) -> bool:
    return trace.host.has_page and bool(trace.runtime)


class Redactor:
    """Of a whole run, since one process can print what another has written."""

    def __init__(self, traces: list[Trace]) -> None:
        self._traces, self.home = traces, Home()
        self._seen_rows = cache(lambda trace: Visibility(trace).seen_text_rows())
        self._sources_without_data = cache(self._blank_served_html)
        self._source = KnownText(self._written_sources)
        self._terminal = KnownText(self._terminal_text)
        self._names = Names(self._source, set().union(*map(tags_in, traces)))

    def _is_own_file(self, trace: Trace) -> bool:
        """Whether the user gave its first source as a file. A page can go on to any server."""
        return trace is self._traces[0] and not trace.is_from_a_server

    def _blank_served_html(self, trace: Trace) -> list[Source]:
        if not _is_real_page(trace) or self._is_own_file(trace):
            return trace.sources
        values = trace.page["value"]
        seen_strings = {values[row] for row in self._seen_rows(trace)} - {NONE}
        seen = {text_key(trace.string(string)) for string in seen_strings}

        def blanked(index: int, source: Source) -> Source:
            sites = (site for site in trace.sites if site.source == index and site.name)
            return source._replace(text=without_data(source.text, sites, seen))

        return [blanked(i, each) if each.is_page else each for i, each in enumerate(trace.sources)]

    def _written_sources(self) -> set[str]:
        return {
            source.text
            for trace in self._traces
            for source in self._sources_without_data(trace)
            if not is_computed(trace, source)
        }

    def _terminal_text(self) -> Iterator[str]:
        first = self._traces[0]
        for trace in self._traces:
            if _is_real_page(trace):
                yield from (text for _, text in self._output_of_page(trace))
            else:
                yield shown_text(trace, trace is first)
        if first.printed_by_tools:
            yield first.printed_by_tools()

    def _source_name(self, trace: Trace, name: str) -> str:
        """A page's scripts are named after their URLs."""
        name = self.home.shortened(name)
        if not trace.host.has_page:
            return name
        own = trace.sources[0].name if self._is_own_file(trace) and trace.sources else ""
        return name if name in (own, PurePath(own).name) else self._names.masked(name)

    def sources(self, trace: Trace) -> Sources:
        rename = partial(self._source_name, trace)
        return kept_sources(
            trace, self._sources_without_data(trace), rename, self._source, self.home
        )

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
            seen = self._seen_rows(trace)
            return self._without_home(kept_page_text(trace, seen, self._names, self._source))
        if name == "marks.string":  # What was thrown, or what a promise was rejected with.
            return self._without_home(self._shown_reasons(trace))
        if name in _KIND_COLUMNS:
            kinds = trace.table(name.partition(".")[0])[_KIND_COLUMNS[name]]
            generates = any(each.reason == Omission.GENERATED for each in trace.unrecorded)
            of_job = cache(
                lambda text, kind: self._names.of_job(self.home.shortened(text), kind, generates)
            )
            return ((row, of_job(text, kinds[row])) for row, text in texts_in(trace, name))
        if name in _NAME_COLUMNS:
            masked: Callable[[str], str] = cache(
                lambda text: self._names.masked(self.home.shortened(text))
            )
            return ((row, masked(text)) for row, text in texts_in(trace, name))
        return ()

    def _shown_reasons(self, trace: Trace) -> Texts:
        rename = partial(self._source_name, trace)
        for row, reason in texts_in(trace, "marks.string"):
            if self._terminal.has(reason):
                yield row, reason
            elif _is_real_page(trace):
                forms = (reason, without_origins(reason))
                masked = (without_urls(form, is_report=True, rename=rename) for form in forms)
                if shown := next(filter(self._terminal.has, masked), None):
                    yield row, shown

    def _output_of_page(self, trace: Trace) -> Texts:
        rename, jobs = partial(self._source_name, trace), trace.writes["job"]
        for row, text in texts_in(trace, "writes.string"):
            yield row, without_urls(text, is_report=jobs[row] == NONE, rename=rename)

    def _output(self, trace: Trace) -> Texts:
        if _is_real_page(trace):
            return self._output_of_page(trace)
        are_shown = shown_writes(trace, trace is self._traces[0])
        kept = kept_output(
            trace, are_shown, lambda line: self._source.has(line) or self._terminal.has(line)
        )
        return ((row, kept.get(row, text)) for row, text in texts_in(trace, "writes.string"))

    def _without_home(self, texts: Texts) -> Texts:
        return ((row, self.home.shortened(text)) for row, text in texts)
