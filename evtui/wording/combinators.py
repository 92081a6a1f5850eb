"""How far `Promise.all` and its relatives have got, and the rule of each."""

from typing import NamedTuple

from evtui.trace.happenings import Tally
from evtui.trace.kinds import Combinator


class _Words(NamedTuple):
    method: str
    counted: str
    """What every promise that it has heard from did, as long as it is pending itself."""
    rule: str


_WORDS = {
    Combinator.ALL: _Words(
        "all", "fulfilled", "it waits for every one, but the first rejection rejects it"
    ),
    Combinator.ALL_SETTLED: _Words(
        "allSettled", "settled", "it waits for every one, and a rejection does not reject it"
    ),
    Combinator.ANY: _Words(
        "any", "rejected", "it takes the first to be fulfilled, and is rejected only if all are"
    ),
    Combinator.RACE: _Words(
        "race", "settled", "it takes the first to settle, be that fulfilled or rejected"
    ),
}


def combinator_name(tally: Tally) -> str:
    return f"Promise.{_WORDS[tally.combinator].method}"


def progress(tally: Tally) -> str:
    words = _WORDS[tally.combinator]
    return f"{words.method}: {tally.heard:,} of {tally.total:,} {words.counted}"


def still_waiting(tally: Tally) -> str:
    if tally.total == 0:
        return f"{combinator_name(tally)} was given no promises, so it stays pending for ever"
    return f"Promise.{progress(tally)}; {_WORDS[tally.combinator].rule}"


def decided_by(tally: Tally) -> str:
    """What has settled it."""
    name, kind = combinator_name(tally), tally.combinator
    if tally.total == 0:
        return f"{name} was given no promises"
    if kind is Combinator.RACE:
        return f"{name} takes the first to settle"
    if kind is Combinator.ALL and tally.is_rejected:
        return f"{name} stops at the first rejection"
    if kind is Combinator.ANY and not tally.is_rejected:
        return f"{name} takes the first to be fulfilled"
    return f"Promise.{progress(tally)}"


def too_late(tally: Tally) -> str:
    outcome = "rejection" if tally.is_rejected else "value"
    return (
        f"{combinator_name(tally)} has settled already, so this {outcome} is ignored;"
        " it never cancels the other promises' work"
    )
