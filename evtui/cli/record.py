"""`evtui record`."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from evtui.cli.processes import OtherProcesses
from evtui.cli.reporting import report_omissions
from evtui.cli.run import run
from evtui.cli.status_line import is_piped, steps_line
from evtui.errors import Reason
from evtui.signals import on_termination
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.trace.saving import SHARED_SUFFIXES, save
from evtui.trace.snapshot import snapshots
from evtui.wording.saving import saved_sentence


def record(replay: Replay, feed: Feed, output: Path, keeps_values: bool) -> int:
    """With the program's output and exit code, as from `evtui run`."""
    if not feed.launch.live:
        _end_the_run_on_signals(feed)
    others = OtherProcesses(feed)
    # A real program writes to the terminal itself, at any moment.
    has_terminal = not (feed.launch.live or is_piped(sys.stdout))
    status = steps_line("Recording", replay, has_terminal)
    try:
        return run(replay, feed, status=status)
    except OSError:  # Its output has nowhere to go, but what has been recorded can still be saved.
        if not replay.trace.ending:
            feed.send_signal(signal.SIGTERM)
            for chunk in feed:
                replay.add(chunk)
        raise
    finally:
        if replay and replay.trace.ending:
            replays = [replay, *others.finished()]
            with steps_line("Saving", replay, has_terminal and status.is_row_free):
                said = _save_unless_refused(replays, output, keeps_values)
            with suppress(OSError):  # The terminal may have gone.
                for each in replays:
                    report_omissions(each.trace)
                print(one_row(f"evtui: {said}"), file=sys.stderr)


def _end_the_run_on_signals(feed: Feed) -> None:
    """An exception could come between two columns of a table, so the feed is ended instead."""

    def end(number: int, _: object) -> None:
        feed.send_signal(number)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # It may be blocked.

    on_termination(end, "SIGINT")


def _save_unless_refused(replays: list[Replay], output: Path, keeps_values: bool) -> str:
    """Returns what to tell the user."""
    trace = replays[0].trace
    assert trace.ending
    if trace.ending.reason in (Reason.CANNOT_RUN, Reason.SYNTAX_ERROR) and output.exists():
        return f"the run was refused, so {output} is left as it was"
    if output.suffix in SHARED_SUFFIXES:
        from evtui.exports.formats import share  # It loads the screen's code, which takes a while.

        return share(snapshots(replays, keeps_values=False), output)
    return saved_sentence(replays, save(replays, output, keeps_values), keeps_values)
