"""What the commands without a screen print in the same way."""

import sys
from typing import TextIO

from evtui.analysis.liveness import holdup_at
from evtui.cli.processes import OtherProcesses
from evtui.cli.status_line import steps_line
from evtui.errors import Ended, Ending, Reason
from evtui.text import one_row, without_escapes
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.trace.store import Trace
from evtui.wording.endings import ending_message, holdup_text
from evtui.wording.omissions import omissions


def pass_on(text: str, stream: TextIO) -> None:
    """A pipe gets exactly what the program wrote. A terminal must not obey it."""
    stream.buffer.write((without_escapes(text) if stream.isatty() else text).encode())
    stream.buffer.flush()


def finish(replay: Replay, feed: Feed) -> int:
    ending = replay.trace.ending
    assert ending
    if ending.reason is Reason.LIMIT and feed.launch.live and not feed.launch.host.has_page:
        report(ending._replace(message=f"the recording {ending.message}; the program goes on"))
    status = feed.wait()
    if status is None and replay.trace.command_failure:  # A recording of a command that failed.
        status = replay.trace.command_failure
    if status is not None and ending.reason is not Reason.CANNOT_RUN:
        return status
    if ending.reason is Reason.LIMIT and len(replay) > 1:
        cause = holdup_text(holdup_at(replay.at(len(replay) - 1)))
        ending = ending._replace(message=f"{ending.message}: {cause}")
    # A command that has failed keeps its own exit code, even if nothing was recorded.
    is_command = feed.launch.live and feed.launch.live.is_command and not replay
    return report(ending._replace(exit_code=status) if is_command and status else ending)


def report_omissions(trace: Trace) -> None:
    for omission in omissions(trace):
        print(one_row(f"evtui: not recorded: {omission}"), file=sys.stderr)


def report(ending: Ending) -> int:
    sys.stdout.flush()
    if ending.message and ending.reason is not Reason.SIGNAL:
        prefix = "" if ending.reason is Reason.SYNTAX_ERROR else "evtui: "
        print(prefix + without_escapes(ending_message(ending)), file=sys.stderr)
    return ending.exit_code


def read_whole(replay: Replay, feed: Feed) -> list[Replay]:
    """Returns it, and after it those of the run's other processes."""
    others = OtherProcesses(feed)
    with steps_line("Recording", replay, not feed.launch.shares_the_terminal):
        for chunk in feed:
            replay.add(chunk)
    ending = replay.trace.ending
    assert ending
    if not replay:
        raise Ended(*ending)
    replays = [replay, *others.finished()]
    for each in replays:
        report_omissions(each.trace)
    return replays


def highlighted(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else text
