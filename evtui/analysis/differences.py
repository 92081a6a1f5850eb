"""How two runs of a program differ: in what they print, where they part, and why."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import count, zip_longest
from typing import NamedTuple

from evtui.analysis.exploration import Outcome
from evtui.analysis.history import History
from evtui.model.racing.choices import Event
from evtui.trace.jobs import Job, job_at
from evtui.trace.kinds import Queue, StepKind, Stream
from evtui.trace.replay import Replay
from evtui.trace.store import Trace

LONGEST_DIFF = 2_000

Line = tuple[str, int]
"""A line of output, and how many like it came before."""


class Deviation(NamedTuple):
    """A choice that did not take its likeliest option."""

    event: Event
    job: Job | None
    is_at_loop_start: bool
    passed: int
    """Then, the milliseconds that went by for the first timer to be due."""


def deviations_of(outcome: Outcome) -> list[Deviation]:
    history, trace, found = History(outcome.replay), outcome.replay.trace, []
    for choice in outcome.deviations:
        step = min(choice.step, history.length - 1)
        is_at_start = len(history.starts) < 2 or history.replay.phase_at(step - 1).entered == 0
        timer = next(history.replay.at(step).waiting(Queue.TIMERS), None) if is_at_start else None
        passed = max(1, int(timer.due) - int(trace.times[timer.joined - 1])) if timer else 1
        found.append(Deviation(choice.event, job_at(trace, choice.job), is_at_start, passed))
    return found


def moved_lines(usual: str, other: str) -> set[int]:
    """The lines of the other that are not in their usual place."""
    before, after = usual.splitlines(), other.splitlines()
    if len(after) > LONGEST_DIFF:
        return {n for n, (one, two) in enumerate(zip_longest(before, after)) if one != two}
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return {
        line for kind, _, _, start, end in edits if kind != "equal" for line in range(start, end)
    }


def lines_of(trace: Trace) -> dict[Line, int]:
    """Standard output in order, each line with its write."""
    seen: Counter[str] = Counter()
    lines = {}
    for write, stream, string in zip(count(), trace.writes["stream"], trace.writes["string"]):
        for text in trace.string(string).splitlines() if stream == Stream.STDOUT else ():
            lines[text, seen[text]] = write
            seen[text] += 1
    return lines


def first_swap(ours: Trace, theirs: Trace) -> tuple[Line | None, Line | None] | None:
    """The first place where the outputs differ, as the line that each has there."""
    pairs = zip_longest(lines_of(ours), lines_of(theirs))
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


def divergence(our_history: History, theirs: Replay) -> tuple[int, int]:
    """In each run, the start of the first callback in which it does something else."""
    ours = our_history.replay
    traces = ours.trace, theirs.trace
    swap = first_swap(*traces)
    runs = []
    for replay, line in zip((ours, theirs), swap or (None, None), strict=True):
        kinds, sites = replay.trace.steps["kind"], replay.trace.steps["site"]
        end = replay.trace.writes["step"][lines_of(replay.trace)[line]] if line else len(replay)
        statements = [step for step in range(end) if kinds[step] == StepKind.STATEMENT]
        runs.append((statements, [sites[step] for step in statements], end))
    same = next(
        (n for n, pair in enumerate(zip_longest(runs[0][1], runs[1][1])) if pair[0] != pair[1]),
        None,
    )
    steps = []
    for history, (statements, _, end) in zip((our_history, History(theirs)), runs, strict=True):
        step = statements[same] if same is not None and same < len(statements) else end - 1
        run = history.run_at(step)
        steps.append(run.macrotask.start if run and step < history.length - 1 else step)
    return steps[0], steps[1]
