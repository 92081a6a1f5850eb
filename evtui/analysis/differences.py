"""How two runs of a program differ: in what they print, where they part, and why."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import NamedTuple

from evtui.analysis.history import History
from evtui.analysis.outcomes import Outcome, Piece, PrintedTimes, writes_of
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


def marked_lines(usual: Outcome, other: Outcome, times: PrintedTimes) -> list[tuple[Piece, bool]]:
    """The other's lines, each with whether it is new or has moved."""
    before, after = (
        [line[:2] for line in _lines(times.blanked(each.replay.trace, p) for p in each.pieces)]
        for each in (usual, other)
    )
    moved = _moved(before, after)
    return [(line, index in moved) for index, line in enumerate(_lines(other.pieces))]


def _lines(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for place, group in groupby(pieces, lambda each: each.place):
        texts = [each.text for each in group]
        lines = [None] if None in texts else "".join(filter(None, texts)).splitlines() or [""]
        yield from (Piece(place, line) for line in lines)


def _moved(before: Sequence[Hashable], after: Sequence[Hashable]) -> set[int]:
    if len(after) > LONGEST_DIFF:
        return {n for n, (one, two) in enumerate(zip_longest(before, after)) if one != two}
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return {
        line for kind, _, _, start, end in edits if kind != "equal" for line in range(start, end)
    }


def lines_of(trace: Trace, times: PrintedTimes | None = None) -> dict[Line, int]:
    """In order, each with its write. A search gives `times`; others want standard output only."""
    seen: Counter[str] = Counter()
    lines = {}
    for piece in writes_of(trace):
        if times is not None:
            piece = times.blanked(trace, piece)
        elif piece.place is not Stream.STDOUT:
            continue
        for text in (piece.text or "").splitlines():
            lines[text, seen[text]] = piece.write
            seen[text] += 1
    return lines


def first_swap(
    ours: Iterable[Line], theirs: Iterable[Line]
) -> tuple[Line | None, Line | None] | None:
    """The first place where the outputs differ, as the line that each has there."""
    return next((pair for pair in zip_longest(ours, theirs) if pair[0] != pair[1]), None)


def divergence(our_history: History, theirs: Replay, times: PrintedTimes) -> tuple[int, int]:
    """In each run, the start of the first callback in which it does something else."""
    ours = our_history.replay
    outputs = lines_of(ours.trace, times), lines_of(theirs.trace, times)
    swap = first_swap(*outputs)
    runs = []
    for replay, lines, line in zip((ours, theirs), outputs, swap or (None, None), strict=True):
        kinds, sites = replay.trace.steps["kind"], replay.trace.steps["site"]
        end = replay.trace.writes["step"][lines[line]] if line else len(replay)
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
