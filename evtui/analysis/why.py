"""Answers "why?" of a console line, a queue's entry or a callback, and of any two."""

from collections.abc import Iterator
from typing import NamedTuple

from evtui.analysis.causes import Link, chain
from evtui.analysis.history import History, Run, Wait, title_of
from evtui.analysis.order import clauses
from evtui.debugger.wording import quoted, sentence, shortened
from evtui.trace.events import NONE
from evtui.trace.jobs import Job


class Subject(NamedTuple):
    title: str
    job: Job
    wait: Wait | None
    run: Run | None
    """None if it never ran."""
    step: int
    write: int = NONE


def of_write(history: History, write: int, text: str | None = None) -> Subject:
    trace = history.trace
    step = trace.writes["step"][write] - 1
    run = history.run_at(step)
    assert run
    text = text or trace.string(trace.writes["string"][write]).strip("\n").partition("\n")[0]
    line = history.line(history.site_at(step))
    title = f"“{shortened(text)}”{f' ({line})' * bool(line)}"
    return Subject(title, run.job, run.wait, run, step, write)


def of_run(run: Run) -> Subject:
    return Subject(run.name, run.job, run.wait, run, run.start)


def of_entry(history: History, job: Job, step: int) -> Subject:
    wait = history.wait_of(job, step)
    run = history.run_after(wait) if wait else None
    return Subject(title_of(history, job), job, wait, run, run.start if run else history.length)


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
        yield Link(subject.step, f"{run.name} printed {subject.title}")
    before = run.start - 1 if run else history.length
    yield from chain(history, subject.job, subject.wait, before)


def compare(history: History, one: Subject, other: Subject) -> tuple[str, str]:
    """Which came first, and the rule that decided it."""
    first, second = sorted((one, other), key=lambda each: (each.step, each.write))
    if second.run is None or first.run is None:
        return sentence(f"{second.title} ran no code"), sentence(_never(history, second))
    verdict = sentence(f"{first.title} comes before {second.title}")
    if first.run == second.run:
        return verdict, sentence(_in_one_run(history, first, second, first.run))
    return verdict, " ".join(map(sentence, clauses(first.run, second.run)))


def _never(history: History, subject: Subject) -> str:
    wait = subject.wait
    if wait is None or wait.left is None:
        return "it was still waiting when the recording ended"
    if wait.has_run:
        return "its task had its turn, but had no listener to call"
    line = history.line(history.site_at(wait.left - 1))
    return f"it was cleared or closed{f' at {line}' * bool(line)}, before its turn came"


def _in_one_run(history: History, first: Subject, second: Subject, run: Run) -> str:
    if first.write == NONE:
        return f"{run.name} has to start before it can print"
    if first.write == second.write:
        return f"one call prints both, in {run.name}"
    if history.trace.writes["job"][second.write] == NONE:
        return f"the host reported that once {run.name} had returned"
    steps, aside = history.trace.steps, ""
    deeper = max(second.step, first.step, key=steps["depth"].__getitem__)
    if steps["depth"][deeper] > 1 and steps["frame"][first.step] != steps["frame"][second.step]:
        name, site = next(history.replay.at(deeper).stack())
        function = history.line(history.trace.sites[site.function])
        aside = (
            f"; {f'the function at {function}' if 'ƒ' in name else quoted(name)} is called at once"
        )
    return (
        f"one run of {run.name} prints both, statement by statement, with no queue between{aside}"
    )
