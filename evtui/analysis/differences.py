"""How two runs of a program differ: in what they print, where they part, and why."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import count, zip_longest

from evtui.analysis.exploration import Outcome
from evtui.analysis.history import History, title_of
from evtui.schedules import Choice, Event
from evtui.trace.events import NONE, Queue, StepKind, Stream
from evtui.trace.jobs import Job
from evtui.trace.replay import Replay
from evtui.trace.store import Trace

MOST_CHOICES_TOLD = 3
LONGEST_DIFF = 2_000

_WORDS = {
    Event.TIMER_DUE: "{} was already due when the timers phase looked",
    Event.TIMER_NOT_DUE: "{} was not yet due when the timers phase looked",
    Event.TIMER_FIRST: "{} fell due ahead of what else was waiting",
    Event.WORK_DONE: "the pool finished the work for {} sooner",
    Event.WORK_NOT_DONE: "the pool had not finished the work for {} when poll looked",
    Event.WORK_BEFORE_SOCKETS: "the pool finished the work for {} before a socket was ready",
    Event.WORK_AFTER_SOCKETS: "the pool finished the work for {} after a socket was ready",
    Event.ARRIVED: "{} was ready sooner",
    Event.NOT_ARRIVED: "{} was not ready until a turn later",
    Event.AHEAD: "{} came in ahead of a task that had just been queued",
    Event.BEHIND: "{} came in behind a task that had just been queued",
    Event.PARSER_PAUSED: "the parser paused after a script",
    Event.PARSER_WENT_ON: "the parser went on after a script",
}

Line = tuple[str, int]
"""A line of output, and how many like it came before."""


def deciding_choice(outcome: Outcome) -> str:
    if not outcome.departures:
        return (
            "the usual timing" if outcome.launch.schedule is None else "timing close to the usual"
        )
    history = History(outcome.replay)
    told = list(dict.fromkeys(_words(history, choice) for choice in outcome.departures))
    return "; ".join(told[:MOST_CHOICES_TOLD]) + "; …" * (len(told) > MOST_CHOICES_TOLD)


def condition(outcome: Outcome) -> str:
    return f"{'if' if outcome.departures else 'with'} {deciding_choice(outcome)}"


def _words(history: History, choice: Choice) -> str:
    trace, step = history.trace, min(choice.step, history.length - 1)
    if choice.job == NONE:
        return _WORDS[choice.event].format("the frame" if trace.host == "browser" else "a timer")
    name = title_of(history, Job(trace, choice.job))
    is_first_look = len(history.starts) < 2 or history.replay.phase_at(step - 1).entered == 0
    if is_first_look and choice.event is Event.TIMER_DUE:
        timer = next((s for s in history.replay.at(step).waiting(Queue.TIMERS)), None)
        passed = max(1, int(timer.due) - int(trace.times[timer.joined - 1])) if timer else 1
        return f"{passed} ms passed before the loop started, so {name} was due"
    if is_first_look and choice.event is Event.TIMER_NOT_DUE:
        return f"the loop started before {name} was due"
    return _WORDS[choice.event].format(name)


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


def parting(ours: Replay, theirs: Replay) -> tuple[int, int]:
    """In each run, the start of the first callback in which it does something else."""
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
    for replay, (statements, _, end) in zip((ours, theirs), runs, strict=True):
        step = statements[same] if same is not None and same < len(statements) else end - 1
        run = History(replay).run_at(step)
        steps.append(run.host.start if run and step < len(replay) - 1 else step)
    return steps[0], steps[1]
