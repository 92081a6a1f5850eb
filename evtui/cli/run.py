"""`evtui run`."""

import sys
from itertools import groupby

from evtui.cli.flow_filter import FlowFilter
from evtui.cli.reporting import finish, pass_on
from evtui.cli.status_line import StatusLine
from evtui.trace.feed import Feed
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay


def run(
    replay: Replay, feed: Feed, flow: str | None = None, status: StatusLine | None = None
) -> int:
    """Of a recording with several processes, it prints the first one's output."""
    trace, printed, only = replay.trace, 0, FlowFilter(replay, flow)
    with status or StatusLine(str, is_wanted=False) as line:
        for chunk in feed:
            replay.add(chunk)
            if feed.launch.live:  # It writes to our streams itself.
                continue
            streams, strings = trace.writes["stream"], trace.writes["string"]
            ready = only.writes_ready()
            for stream, writes in groupby(only.writes(range(printed, ready)), streams.__getitem__):
                text = "".join(trace.string(strings[write]) for write in writes)
                to = sys.stdout if stream == Stream.STDOUT else sys.stderr
                with line.aside_for(text, to):
                    pass_on(text, to)
            printed = ready
    only.check_found()
    return finish(replay, feed)
