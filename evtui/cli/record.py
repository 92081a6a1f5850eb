"""`evtui record`."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from evtui.cli.processes import OtherProcesses
from evtui.cli.reporting import report_omissions
from evtui.cli.run import run
from evtui.errors import Reason
from evtui.signals import on_termination
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.trace.saving import SHARED_SUFFIXES, save
from evtui.trace.snapshot import snapshot
from evtui.wording.saving import saved_sentence


def record(replay: Replay, feed: Feed, output: Path, keeps_values: bool) -> int:
    """With the program's output and exit code, as from `evtui run`."""
    if not feed.launch.live:
        _end_the_run_on_signals(feed)
    others = OtherProcesses(feed)
    try:
        return run(replay, feed)
    except OSError:  # Its output has nowhere to go, but what has been recorded can still be saved.
        if not replay.trace.ending:
            feed.send_signal(signal.SIGTERM)
            for chunk in feed:
                replay.add(chunk)
        raise
    finally:
        if replay and replay.trace.ending:
            _save_unless_refused([replay, *others.finished()], output, keeps_values)


def _end_the_run_on_signals(feed: Feed) -> None:
    """An exception could come between two columns of a table, so the feed is ended instead."""

    def end(number: int, _: object) -> None:
        feed.send_signal(number)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # It may be blocked.

    on_termination(end, "SIGINT")


def _save_unless_refused(replays: list[Replay], output: Path, keeps_values: bool) -> None:
    trace = replays[0].trace
    assert trace.ending
    if trace.ending.reason in (Reason.CANNOT_RUN, Reason.SYNTAX_ERROR) and output.exists():
        said = f"the run was refused, so {output} is left as it was"
    elif output.suffix in SHARED_SUFFIXES:
        from evtui.exports.formats import share  # It loads the screen's code, which takes a while.

        said = share([snapshot(each, keeps_values=False) for each in replays], output)
    else:
        said = saved_sentence(replays, save(replays, output, keeps_values), keeps_values)
    with suppress(OSError):  # The terminal may have gone.
        for each in replays:
            report_omissions(each.trace)
        print(one_row(f"evtui: {said}"), file=sys.stderr)
