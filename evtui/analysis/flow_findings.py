"""What is probably wrong in a server or a test, as seen through its flows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from evtui.analysis.finding_kinds import Finding
from evtui.analysis.flows import Flow, FlowKind, Flows, flows_of, is_async
from evtui.analysis.history import History, Run
from evtui.trace.awaits import pauses_between
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, Stage
from evtui.trace.schema import Site
from evtui.trace.store import Trace

LONG_CALLBACK_MS = 100
STRAIGHT_AFTER_MS = 30
"""Accepting a connection and reading from it take Node a turn of the loop each."""

_NO_DONE_CALLBACK = re.compile(r"(function ?[\w$]* ?)?(\((t|\{[^()]*\})?\)|t) ?(=> ?)?\{")


class LateRequest(NamedTuple):
    flow: Flow
    milliseconds: float
    """From the end of the long callback until it was read."""


@dataclass(frozen=True)
class BlockedRequests(Finding):
    job: Job
    flow: Flow | None
    milliseconds: float
    requests: list[LateRequest]
    """Node does not tell when they reached the machine, but only when it read them."""


@dataclass(frozen=True)
class OutlivedTest(Finding):
    job: Job
    test: Flow
    milliseconds: float
    """Since the test's own function last ran."""
    during: Flow | None
    """The latest test to have begun since."""


def blocked_requests(history: History) -> Iterator[BlockedRequests]:
    flows, times = flows_of(history.replay), history.trace.times
    requests = [flows.all[index] for index in flows.requests]
    arrivals = [request.began for request in requests]
    starts = history.starts if requests and not history.trace.host.has_page else []
    for index, start in enumerate(starts):
        bound = starts[index + 1] if index + 1 < len(starts) else history.length - 1
        if times[bound] - times[start] < LONG_CALLBACK_MS:
            continue
        run = Run(start, history)
        took, first = times[run.end] - run.time, bisect_left(arrivals, times[run.end])
        if took < LONG_CALLBACK_MS or (run.phase.stage is Stage.MAIN and not first):
            continue  # A program that is starting has no server yet.
        end = bisect_right(arrivals, times[run.end] + STRAIGHT_AFTER_MS)
        late = [LateRequest(each, each.began - times[run.end]) for each in requests[first:end]]
        if late:
            yield BlockedRequests(run.job.site, start, run.job, flows.of_step(start), took, late)


def outlived_tests(history: History) -> Iterator[OutlivedTest]:
    """The first callback of each test that runs the program's code once the test is over."""
    flows, trace = flows_of(history.replay), history.trace
    if not any(flow.kind is FlowKind.TEST for flow in flows.all):
        return
    own_runs, firsts = _own_runs(history, flows)
    reported = set()
    for start in history.starts:
        test = flows.of_step(start)
        if not (test and test.function) or test.id not in own_runs or test.id in reported:
            continue
        run, own = Run(start, history), own_runs[test.id]
        # A runner learns that a test is over only in the microtasks that follow it.
        if start <= own.end or run.job.function is None or run.macrotask.start <= own.end:
            continue
        latest = firsts[bisect_right(firsts, start, key=lambda first: first[0]) - 1]
        during = latest[1] if latest[0] > own.end else None
        if _is_over(trace, test.function, own, during):
            reported.add(test.id)
            since = run.time - trace.times[own.end]
            yield OutlivedTest(run.job.site, start, run.job, test, since, during)


def _own_runs(history: History, flows: Flows) -> tuple[dict[int, Run], list[tuple[int, Flow]]]:
    """The last run of each test's own function, and the tests in order with their first steps."""
    lasts: dict[int, Run] = {}
    firsts = []
    for start, _, index in flows.stretches():
        if index == NONE or (test := flows.all[index]).kind is not FlowKind.TEST:
            continue
        if (run := history.run_at(start)) and index not in lasts:
            lasts[index] = run
            firsts.append((start, test))
    for start in history.starts:
        flow, run = flows.of_step(start), Run(start, history)
        if flow and flow.id in lasts and run.job.function == flow.function:
            lasts[flow.id] = run
    return lasts, firsts


def _is_over(trace: Trace, function: Site, own: Run, later: Flow | None) -> bool:
    """A test that takes `done`, or returns a promise, is over only once the next has begun."""
    code = trace.excerpt(function, function.end_line)
    has_moved_on = bool(
        later
        and later.function
        and not _holds(function, later.function)
        and "concurren" not in trace.sources[function.source].text
    )
    if has_moved_on or re.search(r"\breturn\b|\bfor await\b|\bawait using\b", code):
        return has_moved_on
    if not is_async(trace, function):
        return bool(_NO_DONE_CALLBACK.match(code))
    has_block = code.endswith("}")
    return has_block and not pauses_between(trace, function.function, own.start - 1, own.end)


def _holds(outer: Site, inner: Site) -> bool:
    start, end = (outer.line, outer.column), (outer.end_line, outer.end_column)
    return outer.source == inner.source and start < (inner.line, inner.column) < end
