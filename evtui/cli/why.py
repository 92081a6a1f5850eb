"""`evtui why`."""

from itertools import islice

from evtui.analysis import why
from evtui.analysis.history import History
from evtui.analysis.races import Races
from evtui.cli.explore import search
from evtui.cli.flow_filter import FlowFilter
from evtui.cli.reporting import read_whole, report
from evtui.cli.status_line import steps_line
from evtui.errors import misuse
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.wording.orders import verdict_sentence
from evtui.wording.phrases import sentence
from evtui.wording.why import cause_texts, chain_table, flow_sentences, ordering_sentences

MOST_LINKS = 12


def say_why(replay: Replay, feed: Feed, texts: list[str], flow: str | None = None) -> int:
    replays = read_whole(replay, feed)

    def lines_held(each: Replay) -> tuple[int, int]:
        """A parent also writes what a worker prints, but not from one of the user's statements."""
        firsts = (next(FlowFilter(each, flow).lines_holding(text), None) for text in texts)
        steps = [each.trace.writes["step"][line[0]] - 1 for line in firsts if line]
        return len(steps), sum(each.trace.steps["depth"][step] > 0 for step in steps)

    replay = max(replays, key=lines_held)
    only = FlowFilter(replay, flow)
    only.check_found()
    history = History(replay)
    found: list[tuple[int, str]] = []
    for text in texts:
        line = next((each for each in only.lines_holding(text) if each not in found), None)
        if line is None:
            if (ending := replay.trace.ending) and ending.message:
                return report(ending)
            raise misuse(f"no {'other ' if found else ''}console line holds {text!r}")
        found.append(line)
    subjects = [why.of_write(history, write, text) for write, text in sorted(found)]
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


def _causes(history: History, subject: why.Subject) -> list[str]:
    first, *links = (text for _, text in islice(cause_texts(history, subject), MOST_LINKS + 2))
    if len(links) > MOST_LINKS:
        links[-1] = "…"
    return [sentence(first), *(f"  ← {link}" for link in links), *flow_sentences(history, subject)]
