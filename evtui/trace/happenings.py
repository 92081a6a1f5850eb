"""What calls, promises and combinators did just before a step."""

import re
from bisect import bisect_left, bisect_right
from enum import Enum, auto
from typing import NamedTuple

from evtui.trace.jobs import Job, job_at
from evtui.trace.kinds import NONE, Combinator, Happening
from evtui.trace.schema import Site
from evtui.trace.store import Columns, Trace


class Happened(NamedTuple):
    """A row of the table `happenings`, which the schema describes."""

    kind: Happening
    site: Site | None
    promise: int
    value: str
    """Empty if the trace holds no values."""
    job: Job | None
    job_count: int
    by_return: bool


class Tally(NamedTuple):
    promise: int
    combinator: Combinator
    heard: int
    total: int
    is_rejected: bool
    """Of the promise that it has just heard from."""


class Await(Enum):
    """The syntax at which a function pauses."""

    PLAIN = auto()
    RETURN_AWAIT = auto()
    YIELD = auto()
    YIELD_STAR = auto()
    GENERATOR_RETURN = auto()
    FOR_AWAIT = auto()
    DISPOSAL = auto()


_AWAITS = {
    "await": Await.PLAIN,
    "yield": Await.YIELD,
    "return": Await.GENERATOR_RETURN,
    "for": Await.FOR_AWAIT,
}


def _rows_at(table: Columns, step: int) -> range:
    return range(bisect_left(table["step"], step), bisect_right(table["step"], step))


def happened_at(trace: Trace, step: int) -> list[Happened]:
    return [happened(trace, row) for row in _rows_at(trace.happenings, step)]


def happened(trace: Trace, row: int) -> Happened:
    names = "kind", "site", "promise", "value", "job", "job_count", "by_return"
    kind, site, promise, value, job, count, by_return = (trace.happenings[n][row] for n in names)
    return Happened(
        Happening(kind),
        None if site == NONE else trace.sites[site],
        promise,
        "" if value == NONE else trace.string(value),
        job_at(trace, job),
        count,
        bool(by_return),
    )


def last_tally_at(trace: Trace, step: int) -> Tally | None:
    rows = _rows_at(trace.tallies, step)
    return tally(trace, rows[-1]) if rows else None


def tally(trace: Trace, row: int) -> Tally:
    promise, combinator, heard, total, is_rejected = (trace.tallies[n][row] for n in Tally._fields)
    return Tally(promise, Combinator(combinator), heard, total, bool(is_rejected))


def await_form(trace: Trace, site: Site) -> Await:
    """The site of `await using` is the name that it declares."""
    word = re.match(r"\w*", trace.excerpt(site))
    form = _AWAITS.get(word[0] if word else "", Await.DISPOSAL)
    line_before = site._replace(column=0, end_line=site.line, end_column=site.column)
    if form is Await.YIELD and re.match(r"yield\s*\*", trace.excerpt(site)):
        return Await.YIELD_STAR
    if form is Await.PLAIN and re.search(r"\breturn$", trace.excerpt(line_before)):
        return Await.RETURN_AWAIT
    return form
