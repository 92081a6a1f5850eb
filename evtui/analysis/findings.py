"""What is probably wrong with a run. A healthy program has none of these."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice, pairwise

from evtui.analysis.coverage import is_whole
from evtui.analysis.crashes import uncaught_errors
from evtui.analysis.finding_kinds import (
    BlockedLoop,
    BusyPhase,
    CalledAtOnce,
    Delay,
    Finding,
    FullPool,
    LateExit,
    NeverExits,
    NeverReturns,
    PendingAwait,
    Starvation,
    StuckAwait,
    UncaughtError,
    UnhandledRejection,
)
from evtui.analysis.flow_findings import blocked_requests, outlived_tests
from evtui.analysis.history import History, Run
from evtui.analysis.idling import idles_from
from evtui.analysis.import_cycles import import_cycle
from evtui.analysis.interactions import interactions
from evtui.analysis.liveness import holdup_at
from evtui.analysis.lost_updates import lost_updates
from evtui.analysis.unfinished import unfinished
from evtui.errors import Reason
from evtui.trace.jobs import Job
from evtui.trace.kinds import NO_SITE, NONE, JobKind, Mark, Queue, Stage
from evtui.trace.queues import QueueEntry
from evtui.trace.replay import DRAINS
from evtui.trace.schema import Site

LONG_TASK_MS = 50
STARVING_JOBS = 1_000
LONG_WAIT_FOR_A_THREAD_MS = 5
LINGERING_MS = 1_000
VICTIMS_NAMED = 3
MOVES_SEARCHED_FOR_INPUTS = 200
"""After a long task. Inputs go first, so a late one is among the next few."""

_HELD_UP = (Queue.TIMERS, Queue.IMMEDIATES, Queue.POLL, Queue.TASKS, Queue.RENDER)
_SYNCHRONOUS_IO = re.compile(r"\wSync\(")
_CALLED_AT_ONCE = re.compile(r"\b(set(?:Timeout|Interval|Immediate))\(\s*([\w$.]+)\(")


def findings(history: History, silence_ms: float = 0) -> list[Finding]:
    """One of each kind for each line, in the order of the run.

    `silence_ms` is how long a live program is known to have gone on since its last step.
    """
    checks = (
        _long_callbacks,
        outlived_tests,
        _busy_phases,
        _starvation,
        _stuck_awaits,
        _marked,
        lost_updates,
        _full_pool,
        _kept_alive,
        _lingering,
    )
    firsts: dict[tuple[type[Finding], Site | str], Finding] = {}
    found = [*uncaught_errors(history.trace), *(f for check in checks for f in check(history))]
    found += unfinished(history, silence_ms)
    for finding in sorted(found, key=lambda each: each.step):
        firsts.setdefault((type(finding), finding.site or _error_of(finding)), finding)
    return list(firsts.values())


def _error_of(finding: Finding) -> str:
    """It tells apart the errors that have no line."""
    match finding:
        case UnhandledRejection(reason=error) | UncaughtError(error=error):
            return error
    return ""


def _victims(history: History, start: int, end: int, least_wait: float = 0) -> list[Delay]:
    """Whom the steps made late, and by how much, of those that have been waiting so long."""
    moment, times, late = history.replay.at(end), history.trace.times, []
    for queue in _HELD_UP:
        if queue is Queue.POLL and history.trace.runtime:
            continue  # Node does not tell when a request was ready.
        for entry in islice(moment.waiting(queue), VICTIMS_NAMED):
            is_timed = queue in (Queue.TIMERS, Queue.POLL, Queue.RENDER)
            ready = max(entry.due if is_timed else times[entry.joined], times[start])
            has_waited = moment.time - _scheduled_at(history, entry) >= least_wait
            if ready <= moment.time and has_waited and entry.job.kind is not JobKind.LOADING:
                late.append(Delay(entry.job, moment.time - ready))
    late += _late_inputs(history, start, end)
    worst = sorted(late, key=lambda each: -each.milliseconds)[:VICTIMS_NAMED]
    return [each for each in worst if each.milliseconds >= 1]


def _late_inputs(history: History, start: int, end: int) -> Iterator[Delay]:
    """In a real page an input is seen only when it is handled, but tells when it was made."""
    trace, moves = history.trace, history.trace.moves
    if not (trace.runtime and trace.host.has_page):
        return
    first = bisect_right(moves["step"], end)
    for row in range(first, min(first + MOVES_SEARCHED_FOR_INPUTS, len(moves))):
        if 0 <= (made := moves.times("start")[row]) < trace.times[end]:
            late = trace.times[end] - max(made, trace.times[start])
            yield Delay(Job(trace, moves["job"][row]), late)


def _scheduled_at(history: History, entry: QueueEntry) -> float:
    """The step that shows a job comes after the whole statement, which may be the slow one."""
    wait = history.wait_of(entry.job, entry.joined)
    return history.trace.times[max(0, (wait.scheduled if wait else entry.joined) - 1)]


def _long_callbacks(history: History) -> Iterator[Finding]:
    """One that kept requests waiting is reported once, with those."""
    with_requests = [*blocked_requests(history)]
    reported = {each.job.site for each in with_requests}
    yield from with_requests
    yield from (each for each in _blocking(history) if each.job.site not in reported)


def _blocking(history: History) -> Iterator[BlockedLoop]:
    times, seen = history.trace.times, set()
    for start, following in pairwise([*history.starts, history.length - 1]):
        if times[following] - times[start] < LONG_TASK_MS:
            continue
        run = Run(start, history)
        took = times[run.end] - run.time
        if took < LONG_TASK_MS or run.job.site in seen:
            continue
        if victims := _victims(history, start, run.end, LONG_TASK_MS):
            seen.add(run.job.site)
            slowest = max(range(start, run.end), key=lambda step: times[step + 1] - times[step])
            yield BlockedLoop(history.site_at(slowest), slowest, run.job, took, victims)


def _busy_phases(history: History) -> Iterator[Finding]:
    times = history.trace.times
    for _, group in groupby(history.starts, history.replay.phase_entered):
        starts = list(group)
        if len(starts) >= STARVING_JOBS or times[starts[-1]] - times[starts[0]] < LONG_TASK_MS:
            continue
        runs = [Run(start, history) for start in starts]
        lengths = [times[run.end] - run.time for run in runs]
        if max(lengths) >= LONG_TASK_MS or sum(lengths) < 2 * LONG_TASK_MS:
            continue
        longest = runs[lengths.index(max(lengths[1:]), 1)]  # The first may only have begun it.
        late = _victims(history, starts[0], runs[-1].end, LONG_TASK_MS)
        if late := [each for each in late if each.job.queue is not runs[0].job.queue]:
            job = longest.job
            yield BusyPhase(job.site, longest.start, job, len(runs), sum(lengths), late)


def _starvation(history: History) -> Iterator[Finding]:
    trace = history.trace
    jobs, kinds = trace.steps["job"], trace.jobs["kind"]
    is_drained: dict[int, bool] = {}

    def in_drain(start: int) -> bool:
        kind = kinds[jobs[start]]
        if kind not in is_drained:
            is_drained[kind] = Job(trace, jobs[start]).queue in DRAINS
        return is_drained[kind]

    for is_drain, group in groupby(history.starts, in_drain):
        if not is_drain or len(starts := list(group)) < STARVING_JOBS:
            continue
        last = Run(starts[-1], history)
        tail = (Run(start, history) for start in reversed(starts[-STARVING_JOBS:]))
        runs = [run for run in tail if not run.job.is_hidden] or [last]
        greedy = runs[len(runs) // 2]
        is_endless = _is_cut_short(history) and starts[-1] == history.starts[-1]
        victims = _victims(history, starts[0], last.end)
        if victims or is_endless:
            yield Starvation(
                greedy.job.site, starts[0], greedy.job, len(starts), victims, is_endless
            )


def _is_cut_short(history: History) -> bool:
    ending = history.trace.ending
    return ending is not None and ending.reason is Reason.LIMIT


def _stuck_awaits(history: History) -> Iterator[Finding]:
    """Only the innermost: an await of a call that is stuck is stuck for the same reason."""
    ending, end = history.trace.ending, history.replay.at(history.length - 1)
    if ending is None or ending.reason is not Reason.FINISHED or interactions(end):
        return
    if not is_whole(history.trace):  # A real browser may yet have settled it.
        for promise, waiter in history.replay.promises().innermost_awaits(end.step):
            waited = end.time - history.trace.times[waiter.step - 1]
            yield PendingAwait(waiter.site, waiter.step - 1, waiter, promise, waited)
        return
    promises = history.replay.promises()
    awaits = [
        (promise, waiter)
        for promise in promises.pending_at(end.step)
        for waiter in promises.waiters(promise.id, end.step)
        if waiter.kind is JobKind.AWAIT
    ]
    sources = history.trace.sources
    functions = (history.trace.sites[waiter.site.function] for _, waiter in awaits)
    stuck = {
        each.source for each in functions if each.is_main or each.name == sources[each.source].name
    }
    for promise, waiter in promises.innermost_awaits(end.step):
        cycle = import_cycle(history.trace, waiter.site, stuck)
        yield StuckAwait(waiter.site, max(0, waiter.step - 1), waiter, promise, cycle)


def _marked(history: History) -> Iterator[Finding]:
    trace = history.trace
    for step, kind, index, string in trace.marks.rows("step", "kind", "site", "string"):
        site = None if index == NONE else trace.sites[index]
        if kind == Mark.UNHANDLED:
            yield UnhandledRejection(site, step, trace.string(string))
        is_timer = kind == Mark.TIMER_WITHOUT_FUNCTION
        if is_timer and site and (found := _CALLED_AT_ONCE.search(trace.excerpt(site, math.inf))):
            yield CalledAtOnce(site, step, *found.groups())


def _full_pool(history: History) -> Iterator[Finding]:
    trace, moves = history.trace, history.trace.moves
    if not history.replay.queue(Queue.POLL).uses_pool:
        return
    rows = zip(moves.times("start"), moves["step"], moves["job"], strict=True)
    waits = [
        (waited, step, job)
        for start, step, job in rows
        if step < history.length
        and (waited := start - trace.times[step]) >= LONG_WAIT_FOR_A_THREAD_MS
    ]
    if waits:
        waited, step, index = max(waits)
        job = Job(trace, index)
        yield FullPool(history.site_at(step - 1) or job.site, step, len(waits), Delay(job, waited))


def _kept_alive(history: History) -> Iterator[Finding]:
    """A page with an interval or an animation is not at fault for living on."""
    goes_on_unrecorded = history.trace.runtime and not history.trace.host.has_page
    if not _is_cut_short(history) or history.length < 2 or goes_on_unrecorded:
        return
    end, before = (history.replay.at(history.length - back) for back in (1, 2))
    holdup = holdup_at(end)
    if holdup.is_endless_drain:
        return
    if before.running and end.time - history.trace.times[end.phase.entered] >= LONG_TASK_MS:
        yield NeverReturns(before.site, before.step, holdup)
    elif not history.trace.host.has_page:
        queues = (Queue.TIMERS, Queue.HANDLES, Queue.IMMEDIATES, Queue.POLL)
        keeper = next((s for q in queues for s in end.waiting(q) if s.is_referenced), None)
        site, step = (keeper.job.site, keeper.joined) if keeper else (before.site, before.step)
        waits_for_ever = end.phase.stage is Stage.POLL and before.step == end.phase.entered
        is_proved = waits_for_ever or idles_from(history.replay) is not None
        yield NeverExits(site, step, holdup, is_proved)


def _lingering(history: History) -> Iterator[Finding]:
    """A timer, usually a timeout that is no longer needed, that outlasts all visible work."""
    trace, replay = history.trace, history.replay
    if trace.host.has_page or not trace.ending or trace.ending.reason is not Reason.FINISHED:
        return
    exit_began = replay.phase_entered(history.length - 1)
    printed = bisect_right(trace.writes["step"], exit_began)
    if not printed:
        return
    quiet_from = trace.writes["step"][printed - 1]
    if trace.times[exit_began] - trace.times[quiet_from] < LINGERING_MS:
        return
    runs = (
        Run(start, history) for start in history.starts[bisect_right(history.starts, quiet_from) :]
    )

    @cache
    def may_do_io(site: int) -> bool:
        """A synchronous call takes no trip through poll, so only its name shows it."""
        code = (
            ""
            if site == NO_SITE or trace.sites[site].name
            else trace.excerpt(trace.sites[site], math.inf)
        )
        return _SYNCHRONOUS_IO.search(code) is not None

    quiet_time, lingering = trace.times[quiet_from], None
    for run in runs:
        wait = run.wait if run.job.queue in (Queue.TIMERS, Queue.POLL) else None
        if (wait and wait.queue is Queue.POLL) or any(
            map(may_do_io, set(trace.steps["site"][run.start : run.end]))
        ):
            quiet_time, lingering = run.time, None
        elif wait and not lingering:
            is_long = run.time - max(quiet_time, trace.times[wait.joined]) >= LINGERING_MS
            lingering = wait if is_long and _is_referenced(history, run) else None
    if lingering:
        stayed = trace.times[exit_began] - quiet_time
        yield LateExit(lingering.job.site, lingering.joined, lingering.job, stayed)


def _is_referenced(history: History, run: Run) -> bool:
    waiting = history.replay.at(run.start - 1).waiting(Queue.TIMERS)
    return any(
        entry.is_referenced for entry in islice(waiting, VICTIMS_NAMED) if entry.job == run.job
    )
