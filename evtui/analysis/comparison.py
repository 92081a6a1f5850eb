"""One program on several hosts, with the first difference and the rules behind it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from evtui.analysis import why
from evtui.analysis.differences import Line, first_swap, lines_of
from evtui.analysis.history import History
from evtui.analysis.why import Ordering
from evtui.errors import Ended, Ending, Reason
from evtui.hosts import Host
from evtui.launch import Launch
from evtui.model.recorder import ModelRecorder
from evtui.source.files import launch_of
from evtui.trace.console import printed
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay

_MISSING = re.compile(r"^(?:Uncaught )?\w*Error: (.+) is not (?:defined|a function)", re.MULTILINE)


class HostResult(NamedTuple):
    """Of one host, or of several that agree. The run is the first one's."""

    hosts: tuple[Host, ...]
    replay: Replay
    lines: list[str]
    early_end: Ending | None = None
    missing: str = ""
    """What the program's own error says that the host lacks."""
    other_runs: tuple[Replay, ...] = ()
    """Hosts can print the same for different reasons."""

    @property
    def stops_early(self) -> bool:
        return bool(self.missing or self.early_end)


class Difference(NamedTuple):
    """The first place at which two hosts print something else."""

    results: tuple[HostResult, HostResult]
    lines: tuple[Line | None, Line | None]
    orderings: list[tuple[History, Ordering]]
    """For each host that prints both lines."""


class Comparison:
    """A schedule or a click applies only to the host that it was given for."""

    def __init__(self, launch: Launch, hosts: Iterable[Host]) -> None:
        self._started: dict[Host, ModelRecorder | Ending] = {}
        for host in hosts:
            try:
                own = launch_of(launch.source, Path(launch.path), host, launch.limits)
                own = own._replace(arguments=launch.arguments)
                self._started[host] = ModelRecorder(launch if host == launch.host else own)
            except Ended as ended:
                self._started[host] = ended.ending

    def results(self) -> list[HostResult]:
        merged: dict[object, HostResult] = {}
        for host, recorder in self._started.items():
            result = _result(host, recorder)
            key = tuple(result.lines), result.early_end, result.missing, bool(result.replay)
            if same := merged.get(key):
                runs = (*same.other_runs, result.replay)
                result = same._replace(hosts=(*same.hosts, host), other_runs=runs)
            merged[key] = result
        return list(merged.values())

    def close(self) -> None:
        for recorder in self._started.values():
            if isinstance(recorder, ModelRecorder):
                recorder.close()


def _result(host: Host, recorder: ModelRecorder | Ending) -> HostResult:
    replay = Replay(host)
    if isinstance(recorder, Ending):
        return HostResult((host,), replay, [], recorder)
    for chunk in recorder:
        replay.add(chunk)
    trace, ending = replay.trace, replay.trace.ending
    assert ending
    early_end = None if ending.reason in (Reason.FINISHED, Reason.EXIT_CALLED) else ending
    missing = _MISSING.search(printed(trace, Stream.STDERR))
    lines = printed(trace).splitlines()
    return HostResult((host,), replay, lines, early_end, missing[1] if missing else "")


def differences(results: list[HostResult]) -> Iterator[Difference]:
    """Each is compared with the first that ran to its end."""
    ran = sorted((each for each in results if each.replay), key=lambda each: each.stops_early)
    for other in ran[1:]:
        swap = first_swap(lines_of(ran[0].replay.trace), lines_of(other.replay.trace))
        if swap and (swap[1] or not other.stops_early):
            yield Difference((ran[0], other), swap, [*_orderings([ran[0], other], *swap)])


def _orderings(
    results: list[HostResult], ours: Line | None, theirs: Line | None
) -> Iterator[tuple[History, Ordering]]:
    for replay in (run for result in results for run in (result.replay, *result.other_runs)):
        writes, history = lines_of(replay.trace), History(replay)
        if ours in writes and theirs in writes:
            one, other = (why.of_write(history, writes[line]) for line in (ours, theirs))
            yield history, why.compare(one, other)
