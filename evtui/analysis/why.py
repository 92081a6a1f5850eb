"""Answers "why?" of a console line, a queue's entry or a callback, and of any two."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.analysis.causes import Act, Link, chain
from evtui.analysis.history import History, Run, Wait
from evtui.analysis.ordering import clauses
from evtui.analysis.rules import Clause, Rule
from evtui.analysis.turns import Chains, chains_between
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE


class Subject(NamedTuple):
    job: Job
    wait: Wait | None
    run: Run | None
    """None if it never ran."""
    step: int
    write: int = NONE
    printed: str = ""


class Ordering(NamedTuple):
    first: Subject
    second: Subject
    clauses: list[Clause]
    chains: Chains | None = None
    """They explain it better than the clauses, if there are any."""


def of_write(history: History, write: int, text: str | None = None) -> Subject:
    trace = history.trace
    step = trace.writes["step"][write] - 1
    run = history.run_at(step)
    assert run
    text = text or trace.string(trace.writes["string"][write]).strip("\n").partition("\n")[0]
    return Subject(run.job, run.wait, run, step, write, text)


def of_run(run: Run) -> Subject:
    return Subject(run.job, run.wait, run, run.start)


def of_entry(history: History, job: Job, step: int) -> Subject:
    wait = history.wait_of(job, step)
    run = history.run_after(wait) if wait else None
    return Subject(job, wait, run, run.start if run else history.length)


def neighbour(history: History, subject: Subject) -> Subject | None:
    """The line or the callback before it; for the first line, the one after."""
    if subject.write != NONE:
        write = subject.write - 1 if subject.write else 1
        return of_write(history, write) if write < len(history.trace.writes) else None
    before = history.run_at(subject.step - 1)
    return of_run(before) if before else None


def causes(history: History, subject: Subject) -> Iterator[Link]:
    run = subject.run
    if run and subject.write != NONE:
        yield Link(Act.PRINTED, subject.step, run.job, run.job)
    before = run.start - 1 if run else history.length
    yield from chain(history, subject.job, subject.wait, before)


def compare(one: Subject, other: Subject) -> Ordering:
    """Which came first, and the rules that decided it."""
    first, second = sorted((one, other), key=lambda each: (each.step, each.write))
    if second.run is None or first.run is None:
        return Ordering(first, second, [_never(second.wait)])
    if first.run == second.run:
        return Ordering(first, second, [_in_one_run(first, second, first.run)])
    runs = first.run, second.run
    return Ordering(first, second, clauses(*runs), chains_between(*runs))


def _never(wait: Wait | None) -> Clause:
    if wait is None or wait.left is None:
        return Clause(Rule.STILL_WAITING)
    return Clause(Rule.NO_LISTENER if wait.has_run else Rule.CLEARED, step=wait.left - 1)


def _in_one_run(first: Subject, second: Subject, run: Run) -> Clause:
    trace, steps = run.job.trace, run.job.trace.steps
    if first.write == NONE:
        return Clause(Rule.STARTS_BEFORE_PRINTING, run)
    if first.write == second.write:
        return Clause(Rule.ONE_WRITE, run)
    if trace.writes["job"][second.write] == NONE:
        return Clause(Rule.REPORTED_AFTER, run)
    deeper = max(second.step, first.step, key=steps["depth"].__getitem__)
    if steps["depth"][deeper] > 1 and steps["frame"][first.step] != steps["frame"][second.step]:
        return Clause(Rule.ONE_RUN_WITH_A_CALL, run, step=deeper)
    return Clause(Rule.ONE_RUN, run)
