"""A call read something, awaited, and wrote over what another call had written meanwhile."""

import re
from collections.abc import Iterator
from itertools import pairwise

from evtui.analysis.finding_kinds import LostUpdate
from evtui.analysis.flows import FlowKind, flows_of
from evtui.analysis.history import History
from evtui.trace.kinds import NO_SITE, NONE, Mark
from evtui.trace.schema import Site


def lost_updates(history: History) -> Iterator[LostUpdate]:
    """The probes have seen that the value changed, but not who changed it."""
    trace, reported = history.trace, set()
    rows = trace.marks.rows("step", "kind", "site")
    for (read_at, before, read), (step, kind, write) in pairwise(rows):
        is_marked = (before, kind) == (Mark.STALE_READ, Mark.LOST_UPDATE)
        if not is_marked or NONE in (read, write) or write in reported:
            continue
        if not _changed_it_itself(history, trace.sites[write], max(0, read_at), step):
            reported.add(write)
            yield LostUpdate(trace.sites[write], step, trace.sites[read])


def _changed_it_itself(history: History, target: Site, read_at: int, written_at: int) -> bool:
    """Whether each statement that assigned to that name in between was in one of its callees."""
    trace, flows = history.trace, flows_of(history.replay)
    name = re.escape(re.findall(r"[\w$]+", trace.excerpt(target))[-1])
    assigns = re.compile(rf"\b{name}['\"\]]* ?([-+*/|&?]*=(?![=>])|\+\+|--)")
    sites = trace.steps["site"][read_at + 1 : written_at]
    assigning = {s for s in set(sites) - {NO_SITE} if not trace.sites[s].name}
    assigning = {s for s in assigning if assigns.search(trace.excerpt(trace.sites[s]))}
    call, reading = flows.of_step(written_at), history.run_at(read_at)

    def is_its_own(step: int) -> bool:
        if reading and step <= reading.end:
            return trace.steps["depth"][step] >= trace.steps["depth"][read_at]
        is_a_call = call is not None and call.kind is FlowKind.CALL
        return is_a_call and call in [*flows.with_callers(flows.of_step(step))]

    steps = [step for step, site in enumerate(sites, read_at + 1) if site in assigning]
    return bool(steps) and all(map(is_its_own, steps))
