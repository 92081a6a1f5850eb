"""The errors that nothing caught."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from urllib.parse import unquote

from evtui.analysis.finding_kinds import UncaughtError
from evtui.errors import Reason
from evtui.trace.kinds import NO_SITE, NONE, Mark, Stream
from evtui.trace.schema import Site
from evtui.trace.store import Trace

_HEADING = re.compile(r"^\w*(?:Error|Exception)\b(?: \[\w+\])?(?:: .*)?$", re.MULTILINE)
_PLACE = re.compile(r"^(?: +at (?:.*? \()?)?(.+?):(\d+)(?::\d+\)?(?: \{)?)?$", re.MULTILINE)


def uncaught_errors(trace: Trace) -> Iterator[UncaughtError]:
    """Those that a page has reported, or the one that ended the process."""
    thrown_at = len(trace) - 1
    for step, kind, string in trace.marks.rows("step", "kind", "string"):
        if kind == Mark.THROW:
            thrown_at = step
        elif kind == Mark.UNCAUGHT:
            write = bisect_right(trace.writes["step"], step)
            yield UncaughtError(_place(trace, write, thrown_at), thrown_at, trace.string(string))
    reason = trace.ending and trace.ending.reason
    # Node reports a module's own error as a rejection. That has no mark, nor has a package's.
    is_unmarked = reason is Reason.UNHANDLED_REJECTION and Mark.UNHANDLED not in trace.marks["kind"]
    if reason is Reason.UNCAUGHT or is_unmarked:
        site = _place(trace, len(trace.writes) - 1, thrown_at)
        yield UncaughtError(site, thrown_at, fatal_error(trace))


def _place(trace: Trace, first_write: int, step: int) -> Site | None:
    """The first of the program's lines that the report names, or else the last that began."""
    writes = range(max(0, first_write), len(trace.writes))
    reports = (w for w in writes if trace.writes["stream"][w] == Stream.STDERR)
    report = next((trace.string(trace.writes["string"][write]) for write in reports), "")
    for path, line in _PLACE.findall(report):
        for index, source in enumerate(trace.sources):
            if f"/{unquote(path)}".endswith(f"/{source.name.lstrip('./')}"):
                return Site(index, int(line), 0, int(line), 0, NONE)
    site = trace.steps["site"][step]
    return None if site == NO_SITE else trace.sites[site]


def fatal_error(trace: Trace) -> str:
    """The error's first line, from the report that the host wrote last."""
    if not trace.writes or trace.writes["stream"][-1] != Stream.STDERR:
        return ""
    found = _HEADING.search(trace.string(trace.writes["string"][-1]))
    return found[0] if found else ""
