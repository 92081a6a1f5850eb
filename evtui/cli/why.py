"""`evtui why`."""

import sys
from itertools import islice

from evtui.analysis import why
from evtui.analysis.history import History
from evtui.analysis.races import Races
from evtui.cli.explore import search
from evtui.cli.flow_filter import FlowFilter
from evtui.cli.line_choice import Match, choose_lines
from evtui.cli.reporting import read_whole, report
from evtui.cli.status_line import steps_line
from evtui.errors import misuse
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.wording.line_choice import (
    ambiguous_text,
    in_different_processes,
    no_line_holds,
    only_one_line,
)
from evtui.wording.orders import verdict_sentence
from evtui.wording.phrases import sentence
from evtui.wording.why import cause_texts, chain_table, flow_sentences, ordering_sentences

MOST_LINKS = 12


def say_why(replay: Replay, feed: Feed, texts: list[str], flow: str | None = None) -> int:
    replays = read_whole(replay, feed)
    replay, matches = choose_lines(replays, texts, flow)
    if not all(match.line for match in matches):
        FlowFilter(replay, flow).check_found(*(FlowFilter(each, flow) for each in replays))
        if (ending := replay.trace.ending) and ending.message:
            return report(ending)
        raise misuse(_why_no_line(replays, texts, flow))
    _report_ambiguity(matches)
    history = History(replay)
    lines = sorted(match.line for match in matches if match.line)
    subjects = [why.of_write(history, line.write, line.text) for line in lines]
    paragraphs = []
    if len(subjects) == 2:
        exploration = search(feed.launch, replay)
        verdict = verdict_sentence(exploration, Races(history, exploration).verdict(*subjects))
        ordering = why.compare(*subjects)
        paragraphs.append([*ordering_sentences(history, ordering), verdict])
        if table := chain_table(ordering):  # It stands for both lists of causes.
            paragraphs.append([row for row, _ in table])
            subjects = []
    with steps_line("Working out why", replay):
        paragraphs += (_causes(history, subject) for subject in subjects)
    print("\n\n".join("\n".join(map(one_row, lines)) for lines in paragraphs))
    return 0


def _why_no_line(replays: list[Replay], texts: list[str], flow: str | None) -> str:
    """Each text is looked up by itself, to tell which is at fault."""
    alone = [choose_lines(replays, [text], flow) for text in texts]
    for _, (match,) in alone:
        if match.line is None:
            return no_line_holds(match.wanted)
    (one, _), (other, _) = alone
    return only_one_line(*texts) if one is other else in_different_processes(*texts)


def _report_ambiguity(matches: list[Match]) -> None:
    texts = [match.wanted for match in matches]
    for index, (text, line, rivals, is_exact) in enumerate(matches):
        if line and rivals and text not in texts[:index]:
            note = ambiguous_text(text, rivals + texts.count(text), line.text, is_exact)
            print(one_row(note), file=sys.stderr)


def _causes(history: History, subject: why.Subject) -> list[str]:
    first, *links = (text for _, text in islice(cause_texts(history, subject), MOST_LINKS + 2))
    if len(links) > MOST_LINKS:
        links[-1] = "…"
    return [sentence(first), *(f"  ← {link}" for link in links), *flow_sentences(history, subject)]
