"""What is probably wrong with a run. A healthy program has none of these."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from evtui.analysis.history import History, Run, title_of
from evtui.debugger.endings import what_kept_it_going
from evtui.debugger.interactions import interactions
from evtui.text import counted, duration
from evtui.trace.events import NONE, JobKind, Mark, Queue, Reason, Site, StepKind
from evtui.trace.jobs import Job
from evtui.trace.replay import DRAINS
from evtui.trace.search import Window

LONG_TASK_MS = 50
STARVING_JOBS = 1_000
LONG_WAIT_FOR_A_THREAD_MS = 5
LINGERING_MS = 1_000
VICTIMS_NAMED = 3

_HELD_UP = (Queue.TIMERS, Queue.IMMEDIATES, Queue.POLL, Queue.TASKS, Queue.RENDER)
_CALLED_AT_ONCE = re.compile(r"\b(set(?:Timeout|Interval|Immediate))\(\s*([\w$.]+)\(")


class Finding(NamedTuple):
    kind: str
    site: Site | None
    evidence: str
    step: int


def findings(history: History) -> list[Finding]:
    """One of each kind for each line, in the order of the run."""
    checks = (_blocking, _starvation, _stuck_awaits, _marked, _full_pool, _kept_alive, _lingering)
    firsts: dict[tuple[str, Site | None], Finding] = {}
    for finding in sorted((f for check in checks for f in check(history)), key=lambda f: f.step):
        firsts.setdefault((finding.kind, finding.site), finding)
    return list(firsts.values())


def _victims(history: History, start: int, end: int) -> str:
    """Whom the steps made late, and by how much."""
    moment, times, late = history.replay.at(end), history.trace.times, []
    for queue in _HELD_UP:
        if queue is Queue.POLL and history.trace.runtime:
            continue  # Node does not tell when a request was ready.
        for stay in islice(moment.waiting(queue), VICTIMS_NAMED):
            is_timed = queue in (Queue.TIMERS, Queue.POLL, Queue.RENDER)
            ready = max(stay.due if is_timed else times[stay.joined], times[start])
            if ready <= moment.time and stay.job.kind is not JobKind.LOADING:
                late.append((moment.time - ready, stay.job))
    worst = sorted(late, key=lambda each: -each[0])[:VICTIMS_NAMED]
    names = (f"{title_of(history, job)} {duration(ms)} late" for ms, job in worst if ms >= 1)
    return " and ".join(names)


def _blocking(history: History) -> Iterator[Finding]:
    times, seen = history.trace.times, set()
    for start, following in pairwise([*history.starts, history.length - 1]):
        if times[following] - times[start] < LONG_TASK_MS:
            continue
        run = Run(start, history)
        took = times[run.end] - run.time
        if took < LONG_TASK_MS or run.job.site in seen:
            continue
        if victims := _victims(history, start, run.end):
            seen.add(run.job.site)
            slowest = max(range(start, run.end), key=lambda step: times[step + 1] - times[step])
            evidence = f"{run.name} ran for {duration(took)}, which made {victims}"
            yield Finding("blocked loop", history.site_at(slowest), evidence, slowest)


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
            what = "ticks" if greedy.job.queue is Queue.TICKS else "microtasks"
            outcome = "and never let the loop go on" if is_endless else f"which made {victims}"
            evidence = f"{len(starts):,} {what} such as {greedy.name} ran in a row, {outcome}"
            yield Finding("starvation", greedy.job.site, evidence, starts[0])


def _is_cut_short(history: History) -> bool:
    ending = history.trace.ending
    return ending is not None and ending.reason is Reason.LIMIT


def _stuck_awaits(history: History) -> Iterator[Finding]:
    """Only the innermost: an await of a call that is stuck is stuck for the same reason."""
    ending, end = history.trace.ending, history.replay.at(history.length - 1)
    if ending is None or ending.reason is not Reason.FINISHED or interactions(end):
        return
    promises = history.replay.promises()
    for promise in promises.pending_at(end.step):
        if (pause := promises.paused_at(promise.id, end.step)) and pause.kind is JobKind.AWAIT:
            continue
        for waiter in promises.waiters(promise.id, end.step):
            if waiter.kind is JobKind.AWAIT:
                made = f"the promise from {history.line(promise.site)}"
                evidence = f"the {waiter.label} waits for {made}, which nothing ever settles"
                yield Finding("await never resumes", waiter.site, evidence, waiter.step - 1)


def _marked(history: History) -> Iterator[Finding]:
    trace = history.trace
    for step, kind, index, string in zip(*trace.marks.integers.values(), strict=True):
        site = None if index == NONE else trace.sites[index]
        if kind == Mark.UNHANDLED:
            reason = trace.string(string)  # Empty in a recording that was saved without values.
            rejected = f"rejected with {reason}" if reason else "rejected"
            evidence = f"a promise was {rejected}, and had no handler in time"
            yield Finding("unhandled rejection", site, evidence, step)
        is_timer = kind == Mark.TIMER_WITHOUT_FUNCTION
        if is_timer and site and (found := _CALLED_AT_ONCE.search(trace.excerpt(site, math.inf))):
            timer, callee = found.groups()
            evidence = (
                f"{callee}(…) is called at once, and {timer} gets its result;"
                f" pass a function: () => {callee}(…)"
            )
            yield Finding("callback called at once", site, evidence, step)


def _full_pool(history: History) -> Iterator[Finding]:
    trace, moves = history.trace, history.trace.moves
    if not history.replay.queue(Queue.POLL).uses_pool:
        return
    rows = zip(moves.doubles["start"], moves["step"], moves["job"], strict=True)
    waits = [
        (waited, step, job)
        for start, step, job in rows
        if step < history.length
        and (waited := start - trace.times[step]) >= LONG_WAIT_FOR_A_THREAD_MS
    ]
    if waits:
        waited, step, index = max(waits)
        job = Job(trace, index)
        evidence = (
            f"all {counted(trace.threads, 'thread')} were busy, so {counted(len(waits), 'job')} had"
            f" to wait: {title_of(history, job)} for {duration(waited)}"
        )
        yield Finding("full thread pool", history.site_at(step - 1) or job.site, evidence, step)


def _kept_alive(history: History) -> Iterator[Finding]:
    """A page with an interval or an animation is not at fault for living on."""
    if not _is_cut_short(history) or history.length < 2 or history.trace.runtime:
        return
    end, before = (history.replay.at(history.length - back) for back in (1, 2))
    cause = what_kept_it_going(end)
    if "drain that never" in cause:
        return
    if before.running and end.time - history.trace.times[end.phase.entered] >= LONG_TASK_MS:
        yield Finding("never returns", before.site, f"{cause} when the limit came", before.step)
    elif history.trace.host != "browser":
        queues = (Queue.TIMERS, Queue.HANDLES, Queue.IMMEDIATES, Queue.POLL)
        keeper = next((s for q in queues for s in end.waiting(q) if s.is_referenced), None)
        site, step = (keeper.job.site, keeper.joined) if keeper else (before.site, before.step)
        yield Finding("never exits", site, f"the process did not end: {cause}", step)


def _lingering(history: History) -> Iterator[Finding]:
    """A timer, usually a timeout that is no longer needed, that outlasts all visible work."""
    trace, replay = history.trace, history.replay
    if trace.host == "browser" or not trace.ending or trace.ending.reason is not Reason.FINISHED:
        return
    exit_began = replay.phase_entered(history.length - 1)
    printed = bisect_right(trace.writes["step"], exit_began)
    if not printed:
        return
    quiet_from = trace.writes["step"][printed - 1]
    waits = Window(quiet_from, exit_began).every(trace.steps["kind"], [StepKind.WAIT])
    moment = next((replay.at(w) for w in waits if trace.steps["detail"][w] >= LINGERING_MS), None)
    if moment is None:
        return
    timer = next((stay for stay in moment.waiting(Queue.TIMERS) if stay.is_referenced), None)
    later = (
        Run(start, history) for start in history.starts[bisect_right(history.starts, moment.step) :]
    )
    if timer and all(run.job.queue is not Queue.POLL for run in later):
        stayed = duration(trace.times[exit_began] - trace.times[quiet_from])
        evidence = (
            f"the process stayed for {stayed} after its last output, only for the timer"
            f" {title_of(history, timer.job)}; clear it, or unref() it"
        )
        yield Finding("late exit", timer.job.site, evidence, timer.joined)
