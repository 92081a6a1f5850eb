"""The commands without a screen."""

import sys
from itertools import compress, groupby
from typing import TextIO

from evtui.callback_list import callback_rows, json_line, table_heading, table_line
from evtui.debugger.endings import what_kept_it_going
from evtui.debugger.omissions import omissions
from evtui.feed import Feed
from evtui.text import one_row, without_escapes
from evtui.trace.events import NONE, Ending, Reason, Stream
from evtui.trace.replay import Replay
from evtui.trace.store import Trace


def run(replay: Replay, feed: Feed) -> int:
    trace, printed = replay.trace, 0
    for chunk in feed:
        replay.add(chunk)
        if feed.launch.live:  # It writes to our streams itself.
            continue
        streams, strings = trace.writes["stream"], trace.writes["string"]
        for stream, writes in groupby(range(printed, len(streams)), streams.__getitem__):
            text = "".join(trace.string(strings[write]) for write in writes)
            _pass_on(text, sys.stdout if stream == Stream.STDOUT else sys.stderr)
        printed = len(streams)
    return _finish(replay, feed)


def _pass_on(text: str, stream: TextIO) -> None:
    """A pipe gets exactly what the program wrote. A terminal must not obey it."""
    stream.buffer.write((without_escapes(text) if stream.isatty() else text).encode())
    stream.buffer.flush()


def trace(replay: Replay, feed: Feed, as_json: bool) -> int:
    heading = "" if as_json else table_heading()
    for rows in callback_rows(replay, feed):
        if rows:
            sys.stdout.write(heading + "".join(map(json_line if as_json else table_line, rows)))
            sys.stdout.flush()
            heading = ""
    writes = replay.trace.writes
    for crash_report in compress(writes["string"], map(NONE.__eq__, writes["job"])):
        _pass_on(replay.trace.string(crash_report), sys.stderr)
    report_omissions(replay.trace)
    return _finish(replay, feed)


def _finish(replay: Replay, feed: Feed) -> int:
    ending = replay.trace.ending
    assert ending
    if ending.reason is Reason.LIMIT and feed.launch.live:
        report(ending._replace(message=f"the recording {ending.message}; the program goes on"))
        return feed.wait() or 0
    if ending.reason is Reason.LIMIT and len(replay) > 1:
        cause = what_kept_it_going(replay.at(len(replay) - 1))
        ending = ending._replace(message=f"{ending.message}: {cause}")
    return report(ending)


def report_omissions(trace: Trace) -> None:
    for omission in omissions(trace):
        print(one_row(f"evtui: not recorded: {omission}"), file=sys.stderr)


def report(ending: Ending) -> int:
    sys.stdout.flush()
    if ending.message and ending.reason is not Reason.SIGNAL:
        prefix = "" if ending.reason is Reason.SYNTAX_ERROR else "evtui: "
        print(prefix + without_escapes(ending.message), file=sys.stderr)
    return ending.exit_code
