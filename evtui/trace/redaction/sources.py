"""A trace's sources as they are saved. Their text is kept, but their names can hold data."""

import re
from collections.abc import Callable
from typing import NamedTuple

from evtui.trace.redaction.home import Home
from evtui.trace.redaction.known_text import WORD, KnownText
from evtui.trace.schema import Site, Source, Unrecorded
from evtui.trace.store import Trace

_MADE_FROM_TEXT = re.compile(r"(eval|on\w+) at .*")
"""The model's name for code that a program gave to `eval`, or set as a handler's attribute."""


class Sources(NamedTuple):
    sources: list[Source]
    sites: list[Site]
    unrecorded: list[Unrecorded]


def is_computed(trace: Trace, source: Source) -> bool:
    return not trace.runtime and bool(_MADE_FROM_TEXT.fullmatch(source.name))


def kept_sources(
    trace: Trace, given: list[Source], rename: Callable[[str], str], written: KnownText, home: Home
) -> Sources:
    """`given` stands for the trace's sources, with the data in served HTML already blanked."""

    def blanked(code: str) -> str:
        """Its lines and columns stay, and it can still be parsed."""
        return WORD.sub(lambda word: word[0] if written.has(word[0]) else "_" * len(word[0]), code)

    computed = [is_computed(trace, source) for source in trace.sources]
    sources = [
        Source(home.shortened(name), blanked(text))
        if is_made
        else Source(rename(name), home.overwritten(text))
        for (name, text), is_made in zip(given, computed, strict=True)
    ]

    def kept_site(site: Site) -> Site:
        if site.name == trace.sources[site.source].name:  # A file's top level goes by its name.
            return site._replace(name=sources[site.source].name)
        is_from_code = computed[site.source] and not _MADE_FROM_TEXT.match(f"{site.name} at ")
        return site._replace(name=home.shortened(blanked(site.name) if is_from_code else site.name))

    return Sources(
        sources,
        [kept_site(site) if site.name else site for site in trace.sites],
        [each._replace(file=rename(each.file)) for each in trace.unrecorded],
    )
