"""`evtui run`."""

import sys
from itertools import groupby

from evtui.cli.reporting import finish, pass_on
from evtui.trace.feed import Feed
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay


def run(replay: Replay, feed: Feed) -> int:
    """Of a recording with several processes, it prints the first one's output."""
    trace, printed = replay.trace, 0
    for chunk in feed:
        replay.add(chunk)
        if feed.launch.live:  # It writes to our streams itself.
            continue
        streams, strings = trace.writes["stream"], trace.writes["string"]
        for stream, writes in groupby(range(printed, len(streams)), streams.__getitem__):
            text = "".join(trace.string(strings[write]) for write in writes)
            pass_on(text, sys.stdout if stream == Stream.STDOUT else sys.stderr)
        printed = len(streams)
    return finish(replay, feed)
