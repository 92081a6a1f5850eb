"""One program on several hosts, with the first difference and the rules behind it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from evtui.analysis import why
from evtui.analysis.crashes import fatal_error, uncaught_errors
from evtui.analysis.differences import Line, first_swap, lines_of
from evtui.analysis.exploration import Exploration
from evtui.analysis.history import History
from evtui.analysis.why import Ordering
from evtui.errors import Ended, Ending, Reason
from evtui.hosts import Host
from evtui.launch import Launch
from evtui.model.recorder import ModelRecorder
from evtui.source.files import launch_of
from evtui.trace.console import printed
from evtui.trace.kinds import JobKind
from evtui.trace.replay import Replay

_FATAL = (Reason.UNCAUGHT, Reason.UNHANDLED_REJECTION)
_MISSING = re.compile(r"(?:Reference|Type)Error: (.+) is not (?:defined|a function)")


class HostResult(NamedTuple):
    """Of one host, or of several that agree. The run is the first one's."""

    hosts: tuple[Host, ...]
    replay: Replay
    lines: list[str]
    early_end: Ending | None = None
    error: str = ""
    """The one that ended the process, or a page's script."""
    missing: str = ""
    """What that error says that the host lacks."""
    other_runs: tuple[Replay, ...] = ()
    """Hosts can print the same for different reasons."""
    is_race: bool = False
    """With other timing, the host that it is compared with prints this too."""

    @property
    def stops_early(self) -> bool:
        return bool(self.error or self.early_end)


class Difference(NamedTuple):
    """The first place at which two hosts print something else."""

    results: tuple[HostResult, HostResult]
    lines: tuple[Line | None, Line | None]
    orderings: list[tuple[History, Ordering]]
    """For each host that prints both lines."""


class Comparison:
    """A schedule or a click applies only to the host that it was given for."""

    def __init__(self, launch: Launch, hosts: Iterable[Host]) -> None:
        self._search: Exploration | None = None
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
            key = tuple(result.lines), result.early_end, result.error, bool(result.replay)
            if same := merged.get(key):
                runs = (*same.other_runs, result.replay)
                result = same._replace(hosts=(*same.hosts, host), other_runs=runs)
            merged[key] = result
        results = list(merged.values())
        return [self._with_race(_with_missing_api(each, results), results) for each in results]

    def _with_race(self, result: HostResult, results: list[HostResult]) -> HostResult:
        """Hosts whose usual orders differ may each be able to give the other's."""
        usual = _reference(results)
        if usual is None or usual.hosts == result.hosts or result.stops_early:
            return result
        if sorted(usual.lines) != sorted(result.lines):
            return result
        recorder = self._started[usual.hosts[0]]
        assert isinstance(recorder, ModelRecorder)
        search = self._search = self._search or Exploration(recorder.launch, True, usual.replay)
        if not search.runs:
            search.run()
        is_race = any(each.stdout.splitlines() == result.lines for each in search.outcomes)
        return result._replace(is_race=is_race)

    def close(self) -> None:
        if self._search:
            self._search.stop()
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
    lines = printed(trace).splitlines()
    return HostResult((host,), replay, lines, early_end, _fatal_error(replay))


def _fatal_error(replay: Replay) -> str:
    """A page lives on after an error, but its script does not."""
    trace = replay.trace
    if not trace.host.has_page:
        return fatal_error(trace) if trace.ending and trace.ending.reason in _FATAL else ""
    for uncaught in uncaught_errors(trace):
        if (job := replay.at(uncaught.step).job) and job.kind is JobKind.SCRIPT:
            return uncaught.error
    return ""


def _with_missing_api(result: HostResult, results: list[HostResult]) -> HostResult:
    """What no host has is the program's own mistake."""
    found = _MISSING.fullmatch(result.error)
    is_shared = all(each.error == result.error for each in results if each.replay)
    return result._replace(missing=found[1]) if found and not is_shared else result


def _reference(results: list[HostResult]) -> HostResult | None:
    """The others are compared with the first that ran to its end."""
    return min((each for each in results if each.replay), key=lambda e: e.stops_early, default=None)


def differences(results: list[HostResult]) -> Iterator[Difference]:
    usual = _reference(results)
    for other in (each for each in results if usual and each.replay and each is not usual):
        assert usual
        swap = first_swap(lines_of(usual.replay.trace), lines_of(other.replay.trace))
        if swap and (swap[1] or not other.stops_early):
            yield Difference((usual, other), swap, [*_orderings([usual, other], *swap)])


def _orderings(
    results: list[HostResult], ours: Line | None, theirs: Line | None
) -> Iterator[tuple[History, Ordering]]:
    for replay in (run for result in results for run in (result.replay, *result.other_runs)):
        writes, history = lines_of(replay.trace), History(replay)
        if ours in writes and theirs in writes:
            one, other = (why.of_write(history, writes[line]) for line in (ours, theirs))
            yield history, why.compare(one, other)
