"""`evtui check`."""

import sys

from evtui.analysis.finding_kinds import Finding
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.analysis.idling import idles_from
from evtui.analysis.races import Races
from evtui.cli.explore import search
from evtui.cli.reporting import read_whole, report
from evtui.errors import EXIT_CANNOT_RUN, EXIT_FAILURE, Reason
from evtui.model.recorder import ModelRecorder
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.kinds import Omission
from evtui.trace.past import Past
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk
from evtui.trace.store import Trace
from evtui.wording.findings import finding_words
from evtui.wording.omissions import omissions
from evtui.wording.orders import incomplete_search_sentence
from evtui.wording.stopping import failure_sentence


class _UntilIdle(Feed):
    """Ends a run as its limit would, as soon as it is sure to do nothing new before that."""

    def __init__(self, feed: Feed, replay: Replay) -> None:
        self.launch, self._feed, self._replay = feed.launch, feed, replay
        self.idle_step: int | None = None
        self.last_chunk = Chunk([], [], {}, b"", feed.launch.limits.reached("iterations").ending)

    def read(self) -> Chunk:
        self.idle_step = idles_from(self._replay)
        if self.idle_step is None:
            return self._feed.read()
        self._feed.close()
        return self.last_chunk


def _read(replay: Replay, feed: Feed) -> list[Replay]:
    if not isinstance(feed, ModelRecorder):
        return read_whole(replay, feed)
    until_idle = _UntilIdle(feed, replay)
    replays = read_whole(replay, until_idle)
    if until_idle.idle_step is None:
        return replays
    # The last chunk that was read can end in the middle of a callback.
    past = Past(replay, until_idle.idle_step)
    past.add(until_idle.last_chunk)
    return [past]


def check(replay: Replay, feed: Feed) -> int:
    replays = _read(replay, feed)
    replay = replays[0]
    trace, exploration = replay.trace, search(feed.launch, replay)
    found = [(each.trace, finding) for each in replays for finding in findings(History(each))]
    found += ((trace, finding) for finding in Races(History(replay), exploration).findings)
    for line in dict.fromkeys(_describe(*each) for each in found):
        print(one_row(line))
    assert trace.ending
    if trace.ending.reason is Reason.CANNOT_RUN:
        return report(trace.ending)
    if any(each.reason is Omission.ENV_FILE for one in replays for each in one.trace.unrecorded):
        print("No verdict: the program did not run as it does alone.", file=sys.stderr)
        return EXIT_CANNOT_RUN
    if failure := trace.command_failure:
        sys.stdout.flush()
        print(failure_sentence(failure, has_findings=bool(found)), file=sys.stderr)
    if found or failure:
        return EXIT_FAILURE
    if any(omissions(each.trace) for each in replays):
        print("No verdict: nothing was found, but not everything was recorded.", file=sys.stderr)
        return EXIT_CANNOT_RUN
    print("No findings.", file=sys.stderr)
    if exploration.gap:
        print(one_row(incomplete_search_sentence(exploration)), file=sys.stderr)
    return 0


def _describe(trace: Trace, finding: Finding) -> str:
    site = finding.site
    place = f"{trace.sources[site.source].name}:{site.line}" if site else trace.sources[0].name
    return ": ".join([place, *finding_words(trace, finding)])
