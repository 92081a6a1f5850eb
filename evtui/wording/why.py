"""The answer to "why"."""

from collections.abc import Iterator
from functools import partial

from evtui.analysis.flows import flows_of
from evtui.analysis.history import History, Run
from evtui.analysis.why import Ordering, Subject, causes
from evtui.trace.kinds import NONE, JobKind
from evtui.wording.causes import link_text
from evtui.wording.flows import belonging
from evtui.wording.jobs import line_of, title_of
from evtui.wording.phrases import sentence, shortened
from evtui.wording.rules import clause_texts
from evtui.wording.turns import chain_rows, chains_text


def subject_title(history: History, subject: Subject) -> str:
    if subject.write == NONE:
        return title_of(subject.job)
    text, line = (
        f"“{shortened(subject.printed)}”",
        line_of(history.trace, history.site_at(subject.step)),
    )
    return f"{text} ({line})" if line else text


def _run_title(ordering: Ordering, run: Run) -> str:
    """Two calls of one function have the same title, so each then says which it is."""
    title = title_of(run.job)
    named = {each for clause in ordering.clauses for each in (clause.first, clause.second) if each}
    if run.job.kind is JobKind.SCRIPT or not any(
        other.job != run.job and title_of(other.job) == title for other in named
    ):
        return title
    first, second = ordering.first, ordering.second
    for subject in (second, first) if first.printed != second.printed else ():
        if subject.write != NONE and subject.run == run:
            return f"{title} for “{shortened(subject.printed)}”"
    led_to = [each for each in (first, second) if each.write != NONE and _led_to(run, each.run)]
    if len(led_to) == 1 and first.printed != second.printed:
        return f"{title} that led to “{shortened(led_to[0].printed)}”"
    return f"{title} that ran at {run.time:,.2f} ms"


def _led_to(run: Run, later: Run | None) -> bool:
    while later and later.start > run.start:
        later = later.cause.run if later.cause else None
    return later == run


def ordering_sentences(history: History, ordering: Ordering) -> tuple[str, str]:
    """Which came first, and why."""
    first, second = (subject_title(history, each) for each in (ordering.first, ordering.second))
    have_run = ordering.first.run and ordering.second.run
    opening = f"{first} comes before {second}" if have_run else f"{second} ran no code"
    if ordering.chains:
        names = (_short_title(each) for each in (ordering.first, ordering.second))
        return sentence(opening), chains_text(ordering.chains, *names)
    reasons = map(sentence, clause_texts(history, ordering.clauses, partial(_run_title, ordering)))
    return sentence(opening), " ".join(reasons)


def chain_table(ordering: Ordering) -> list[tuple[str, int | None]]:
    """Empty unless two chains took turns. A row for a turn has its first step."""
    names = (_short_title(each) for each in (ordering.first, ordering.second))
    return chain_rows(ordering.chains, *names) if ordering.chains else []


def _short_title(subject: Subject) -> str:
    return title_of(subject.job) if subject.write == NONE else f"“{shortened(subject.printed)}”"


def flow_sentences(history: History, subject: Subject) -> list[str]:
    """None, if its flow is not known."""
    flows = flows_of(history.replay)
    flow = flows.of_step(subject.step) if subject.run else flows.of_job(subject.job.id)
    return [sentence(belonging(flows, flow))] if flow else []


def cause_texts(history: History, subject: Subject) -> Iterator[tuple[int, str]]:
    """Each with its step, lazily."""
    title = subject_title(history, subject)
    return ((link.step, link_text(link, title)) for link in causes(history, subject))
