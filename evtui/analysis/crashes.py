"""The errors that nothing caught."""

import re
from collections.abc import Iterator

from evtui.analysis.finding_kinds import UncaughtError
from evtui.errors import Reason
from evtui.trace.kinds import NONE, Mark, Stream
from evtui.trace.schema import Site
from evtui.trace.store import Trace

_HEADING = re.compile(r"^\w*(?:Error|Exception)\b(?: \[\w+\])?(?:: .*)?$", re.MULTILINE)


def uncaught_errors(trace: Trace) -> Iterator[UncaughtError]:
    """Those that a page has reported, or the one that ended the process."""
    thrown: tuple[Site | None, int] = None, len(trace) - 1
    for step, kind, site, string in trace.marks.rows("step", "kind", "site", "string"):
        if kind == Mark.THROW:
            thrown = None if site == NONE else trace.sites[site], step
        elif kind == Mark.UNCAUGHT:
            yield UncaughtError(*thrown, trace.string(string))
    if trace.ending and trace.ending.reason is Reason.UNCAUGHT:
        yield UncaughtError(*thrown, fatal_error(trace))


def fatal_error(trace: Trace) -> str:
    """The error's first line, from the report that the host wrote last."""
    if not trace.writes or trace.writes["stream"][-1] != Stream.STDERR:
        return ""
    found = _HEADING.search(trace.string(trace.writes["string"][-1]))
    return found[0] if found else ""
