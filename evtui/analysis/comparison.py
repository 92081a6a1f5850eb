"""One program on each host, with the first difference and the rules behind it."""

import re
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from evtui.analysis import why
from evtui.analysis.differences import Line, first_swap, lines_of
from evtui.analysis.history import History
from evtui.debugger.endings import ending_sentence
from evtui.debugger.wording import shortened
from evtui.hosts import HOSTS
from evtui.launch import Launch
from evtui.recorder import Recorder
from evtui.source.files import launch_of
from evtui.text import one_row, padded, text_width
from evtui.trace.console import printed
from evtui.trace.events import Ended, Reason, Stream
from evtui.trace.replay import Replay


class Column(NamedTuple):
    host: str
    lines: list[str]
    trouble: str
    """Why it stopped early."""
    replay: Replay


class Comparison:
    """A schedule or a click applies only to the host that it was given for."""

    def __init__(self, launch: Launch) -> None:
        self._started: dict[str, Recorder | str] = {}
        for host in HOSTS:
            try:
                own = launch_of(launch.source, Path(launch.path), host, launch.limits)
                self._started[host] = Recorder(launch if host == launch.host else own)
            except Ended as ended:
                self._started[host] = ended.ending.message

    def columns(self) -> list[Column]:
        return [_column(host, recorder) for host, recorder in self._started.items()]

    def close(self) -> None:
        for recorder in self._started.values():
            if isinstance(recorder, Recorder):
                recorder.close()


def _column(host: str, recorder: Recorder | str) -> Column:
    replay = Replay(host)
    if isinstance(recorder, str):
        return Column(host, [], recorder, replay)
    for chunk in recorder:
        replay.add(chunk)
    return Column(host, printed(replay.trace).splitlines(), _trouble(replay), replay)


def _trouble(replay: Replay) -> str:
    ending = replay.trace.ending
    assert ending
    errors = re.findall(
        r"^(?:Uncaught )?(\w*Error\b.*)", printed(replay.trace, Stream.STDERR), re.M
    )
    lacks = (re.match(r"\w+: (.+) is not (?:defined|a function)", error) for error in errors)
    if missing := next(filter(None, lacks), None):
        return f"it has no {missing[1]}"
    if ending.reason is Reason.SYNTAX_ERROR:
        return ending.message.strip().splitlines()[-1]
    if ending.reason in (Reason.UNCAUGHT, Reason.UNHANDLED_REJECTION):
        return ending_sentence(replay.at(len(replay) - 1)).rstrip(".")
    return ending.message


def explanation(found: list[Column]) -> list[str]:
    """Each host is compared with the first that ran."""
    said = [
        f"{HOSTS[each.host].title} stops early: {each.trouble}." for each in found if each.trouble
    ]
    ran = sorted((each for each in found if each.replay), key=lambda each: bool(each.trouble))
    for other in ran[1:]:
        swap = first_swap(ran[0].replay.trace, other.replay.trace)
        if swap and (swap[1] or not other.trouble):
            said += _difference(ran[0], other, *swap)
    return said or ["All three print the same."]


def _difference(base: Column, other: Column, ours: Line | None, theirs: Line | None) -> list[str]:
    titles = [HOSTS[each.host].title for each in (base, other)]
    texts = [f"“{shortened(line[0])}”" if line else "nothing more" for line in (ours, theirs)]
    said = [f"The first difference: {titles[0]} prints {texts[0]}, and {titles[1]} {texts[1]}."]
    for title, column in zip(titles, (base, other), strict=True):
        writes, history = lines_of(column.replay.trace), History(column.replay)
        if ours in writes and theirs in writes:
            subjects = (why.of_write(history, writes[line]) for line in (ours, theirs))
            said.append(f"{title}: {why.compare(history, *subjects)[1]}")
    return said


def table(found: list[Column], width: int, most_rows: int | None = None) -> list[str]:
    """`>` marks the first row that differs."""
    titles = [HOSTS[each.host].title for each in found]
    size = max(len(max(titles, key=len)), (width - 2) // len(found) - 2)
    rows = list(zip_longest(*(each.lines for each in found), fillvalue=""))
    ran = [index for index, each in enumerate(found) if each.replay]
    first = next((n for n, row in enumerate(rows) if len({row[i] for i in ran}) > 1), None)
    if most_rows and len(rows) > most_rows:
        start = max(0, (first or 0) - most_rows // 2)
        rows = [
            *[("…",) * len(found)] * bool(start),
            *rows[start : start + most_rows],
            ("…",) * len(found),
        ]
        first = first and first - start + bool(start)
    size = min(size, max(text_width(one_row(cell)) for row in (titles, *rows) for cell in row))
    return [
        f"{'>' if number == first else ' '} {'  '.join(padded(c, size) for c in row)}".rstrip()
        for number, row in enumerate([titles, ["─" * size] * len(found), *rows], -2)
    ]
