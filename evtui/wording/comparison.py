"""The hosts side by side."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from evtui.analysis.comparison import HostResult, differences
from evtui.errors import Reason
from evtui.text import one_row, padded, text_width
from evtui.wording.endings import ending_message, ending_sentence
from evtui.wording.phrases import shortened
from evtui.wording.why import ordering_sentences

_ALL = {2: "Both", 3: "All three", 4: "All four"}


class TableRow(NamedTuple):
    text: str
    is_first_difference: bool


def _title(result: HostResult) -> str:
    return ", ".join(host.title for host in result.hosts)


def _does(result: HostResult, verb: str) -> str:
    """The hosts as the subject of a sentence."""
    *others, last = (host.title for host in result.hosts)
    return f"{', '.join(others)} and {last} {verb}" if others else f"{last} {verb}s"


def comparison_sentences(results: list[HostResult]) -> list[str]:
    said = [
        f"{_does(each, 'stop')} early: {_trouble(each)}." for each in results if each.stops_early
    ]
    for (base, other), lines, orderings in differences(results):
        ours, theirs = (f"“{shortened(line[0])}”" if line else "nothing more" for line in lines)
        said.append(f"Where {_does(base, 'print')} {ours}, {_does(other, 'print')} {theirs}.")
        if other.is_race:
            said.append(
                f"That is a race: with other timing, {base.hosts[0].title} prints that too."
            )
        hosts_by_reason = defaultdict(list)
        for history, ordering in orderings:
            reason = ordering_sentences(history, ordering)[1]
            hosts_by_reason[reason].append(history.trace.host.title)
        said += (f"{', '.join(titles)}: {reason}" for reason, titles in hosts_by_reason.items())
    count = sum(len(each.hosts) for each in results)
    return said or [f"{_ALL.get(count, 'All')} print the same."]


def _trouble(result: HostResult) -> str:
    ending, replay = result.early_end, result.replay
    if result.missing:
        return f"{'they have' if result.hosts[1:] else 'it has'} no {result.missing}"
    if result.error or ending is None:
        return f"nothing caught {result.error}"
    if ending.reason is Reason.SYNTAX_ERROR:
        return ending.message.strip().splitlines()[-1]
    if ending.reason in (Reason.UNCAUGHT, Reason.UNHANDLED_REJECTION):
        return ending_sentence(replay.at(len(replay) - 1)).rstrip(".")
    return ending_message(ending)


def _differ_at(results: list[HostResult], row: int) -> bool:
    """A host that has stopped early is no longer compared."""
    going = (each for each in results if row < len(each.lines) or not each.stops_early)
    return len({tuple(each.lines[row : row + 1]) for each in going}) > 1


def comparison_table(
    results: list[HostResult], width: int, most_rows: int | None = None
) -> list[TableRow]:
    titles = tuple(map(_title, results))
    rows: list[Sequence[str]] = list(zip_longest(*(each.lines for each in results), fillvalue=""))
    first = next((n for n in range(len(rows)) if _differ_at(results, n)), None)
    shown = [(row, number == first) for number, row in enumerate(rows)]
    if most_rows and len(rows) > most_rows:
        start, gap = max(0, (first or 0) - most_rows // 2), (["…"] * len(results), False)
        shown = [*([gap] if start else []), *shown[start : start + most_rows], gap]
    room = (width - 2) // len(results) - 2
    sizes = [
        max(
            len(title),
            min(room, max((text_width(one_row(row[index])) for row, _ in shown), default=0)),
        )
        for index, title in enumerate(titles)
    ]
    lines = [(titles, False), (["─" * size for size in sizes], False), *shown]
    return [
        TableRow(
            f"{'>' if is_first else ' '} {'  '.join(map(padded, row, sizes))}".rstrip(), is_first
        )
        for row, is_first in lines
    ]
