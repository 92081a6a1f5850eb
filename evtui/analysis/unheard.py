"""Why a listener was never called."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.analysis.obstacles import Obstacle, Stop
from evtui.trace.kinds import NONE, EventFact
from evtui.trace.store import Trace


class Listening(NamedTuple):
    """A row of the table `listeners`, which the schema describes."""

    row: int
    kind: int
    target: int
    event: str
    listener: int
    function: int
    site: int
    happened: int


def listenings(trace: Trace) -> list[Listening]:
    rows = trace.table("listeners").rows(*Listening._fields[1:])
    return [
        Listening(row, kind, target, trace.string(event), *rest)
        for row, (kind, target, event, *rest) in enumerate(rows)
    ]


def why_unheard(trace: Trace, rows: list[Listening], added: list[Listening]) -> Iterator[Obstacle]:
    """Of the last time that it was added."""
    last = added[-1]
    topic = [each for each in rows if (each.target, each.event) == (last.target, last.event)]

    def fact(stop: Stop, row: Listening, site: int | None = None, times: int = 1) -> Obstacle:
        site = row.site if site is None else site
        step = None if row.happened == NONE else min(row.happened, len(trace) - 1)
        place = None if site == NONE else trace.sites[site]
        return Obstacle(stop, step, place, name=row.event, times=times)

    yield fact(Stop.LISTENER_ADDED, last, times=len(added))
    removal = _removal(topic, last)
    end = removal.row if removal else len(rows)
    events = [each for each in topic if each.kind == EventFact.EVENT_EMITTED]
    stops = [e for e in topic if e.kind == EventFact.EVENT_STOPPED and last.row < e.row < end]
    meanwhile = [each for each in events if last.row < each.row < end]
    if stops:
        yield fact(Stop.PROPAGATION_STOPPED, stops[0], stops[0].function)
    elif removal:
        yield fact(Stop.LISTENER_REMOVED, removal)
        yield from [fact(Stop.EMITTED_AFTER_REMOVAL, e) for e in events if e.row > end][:1]
    elif meanwhile:
        yield fact(Stop.EVENT_FELL_SHORT, meanwhile[0])
    elif events:
        yield fact(Stop.EMITTED_BEFORE, events[-1])
    else:
        yield Obstacle(Stop.EVENT_NEVER_CAME, len(trace) - 1, name=last.event)


def _removal(topic: list[Listening], added: Listening) -> Listening | None:
    """An emitter can hold one function several times, and removes one at a time."""
    copies = 0
    for each in topic:
        if each.kind == EventFact.LISTENER_ADDED and each.listener == added.listener:
            copies += 1
        elif each.kind == EventFact.LISTENER_REMOVED and each.listener in (added.listener, NONE):
            copies = 0 if each.listener == NONE else max(0, copies - 1)
            if not copies and each.row > added.row:
                return each
    return None
