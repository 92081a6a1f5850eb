"""`evtui check`."""

import sys

from evtui.analysis.finding_kinds import Finding
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.analysis.races import Races
from evtui.cli.explore import search
from evtui.cli.reporting import read_whole, report
from evtui.errors import EXIT_CANNOT_RUN, Reason
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.trace.store import Trace
from evtui.wording.findings import finding_words
from evtui.wording.omissions import omissions
from evtui.wording.orders import gap_text

EXIT_FINDINGS = 1


def check(replay: Replay, feed: Feed) -> int:
    replays = read_whole(replay, feed)
    trace, exploration = replay.trace, search(feed.launch, replay)
    found = [(each.trace, finding) for each in replays for finding in findings(History(each))]
    found += ((trace, finding) for finding in Races(History(replay), exploration).findings)
    for line in dict.fromkeys(_describe(*each) for each in found):
        print(one_row(line))
    assert trace.ending
    if trace.ending.reason is Reason.CANNOT_RUN:
        return report(trace.ending)
    if found:
        return EXIT_FINDINGS
    if any(omissions(each.trace) for each in replays):
        print("No verdict: nothing was found, but not everything was recorded.", file=sys.stderr)
        return EXIT_CANNOT_RUN
    status = feed.wait() if feed.launch.live and feed.launch.live.is_command else 0
    failure = f" The command itself failed, with exit code {status}." if status else ""
    print(f"No findings.{failure}", file=sys.stderr)
    if exploration.gap:
        gap = gap_text(exploration)
        print(one_row(f"The search for races is not complete: {gap}."), file=sys.stderr)
    return 0


def _describe(trace: Trace, finding: Finding) -> str:
    site = finding.site
    place = f"{trace.sources[site.source].name}:{site.line}" if site else trace.sources[0].name
    return ": ".join([place, *finding_words(trace, finding)])
