"""`evtui why` and `evtui check`."""

import sys
from itertools import islice

from evtui.analysis import why
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.analysis.races import Races
from evtui.debugger.omissions import omissions
from evtui.debugger.wording import sentence
from evtui.feed import Feed
from evtui.headless import report, report_omissions
from evtui.launch import Launch
from evtui.orders import search
from evtui.text import one_row
from evtui.trace.console import lines_holding
from evtui.trace.events import EXIT_CANNOT_RUN, Ended, Reason, misuse
from evtui.trace.replay import Replay

MOST_LINKS = 12
EXIT_FINDINGS = 1


def _races(history: History, launch: Launch) -> Races:
    return Races(history, search(launch, history.replay), launch.jitter)


def _history(replay: Replay, chunks: Feed) -> History:
    for chunk in chunks:
        replay.add(chunk)
    ending = replay.trace.ending
    assert ending
    if not replay:
        raise Ended(*ending)
    report_omissions(replay.trace)
    return History(replay)


def say_why(replay: Replay, feed: Feed, texts: list[str]) -> int:
    history = _history(replay, feed)
    found: list[tuple[int, str]] = []
    for text in texts:
        line = next((each for each in lines_holding(replay.trace, text) if each not in found), None)
        if line is None:
            if (ending := replay.trace.ending) and ending.message:
                return report(ending)
            raise misuse(f"no {'other ' * bool(found)}console line holds {text!r}")
        found.append(line)
    subjects = [why.of_write(history, write, text) for write, text in sorted(found)]
    paragraphs = []
    if len(subjects) == 2:
        verdict = _races(history, feed.launch).verdict(*subjects)
        paragraphs.append([*why.compare(history, *subjects), verdict])
    for subject in subjects:
        first, *links = islice(why.causes(history, subject), MOST_LINKS + 2)
        rest = [f"  ← {link.text}" for link in links[:MOST_LINKS]]
        paragraphs.append([sentence(first.text), *rest, *["  ← …"] * (len(links) > MOST_LINKS)])
    print("\n\n".join("\n".join(map(one_row, lines)) for lines in paragraphs))
    return 0


def check(replay: Replay, feed: Feed) -> int:
    history = _history(replay, feed)
    races = _races(history, feed.launch)
    found = findings(history) + races.findings
    trace = replay.trace
    for kind, site, evidence, _ in found:
        place = f"{trace.sources[site.source].name}:{site.line}" if site else trace.sources[0].name
        print(one_row(f"{place}: {kind}: {evidence}"))
    assert trace.ending
    if trace.ending.reason is Reason.CANNOT_RUN:
        return report(trace.ending)
    if not found and omissions(trace):
        print("No verdict: nothing was found, but not everything was recorded.", file=sys.stderr)
        return EXIT_CANNOT_RUN
    if not found:
        has_crashed = trace.ending.reason is Reason.UNCAUGHT
        print(f"No findings{', up to an uncaught error' * has_crashed}.", file=sys.stderr)
        if races.doubt:
            print(one_row(f"The search for races is not complete: {races.doubt}."), file=sys.stderr)
    return EXIT_FINDINGS if found else 0
