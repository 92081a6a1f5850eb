"""Runs programs on real Node."""

import signal
from pathlib import Path
from threading import Timer

from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.launch import Live
from evtui.recorders import start_recorder
from evtui.trace.replay import Replay
from evtui.wording.findings import finding_words
from tests.conftest import as_file, node_command
from tests.support.model import launch, printed, replay_of

FINDING_PROGRAMS = Path(__file__).parents[1] / "finding_programs"


def live_launch(program, folder):
    return launch(as_file(program, folder))._replace(live=Live(node_command(24)))


def record_live(program, folder):
    return replay_of(live_launch(program, folder))


def interrupted(program, folder, output, after_seconds=0):
    """Stopped as by Ctrl+C, some time after it has printed the output."""
    start = live_launch(program, folder)
    replay, timer = Replay(start.host), None
    with start_recorder(start) as recorder:
        for chunk in recorder:
            replay.add(chunk)
            if not timer and output in printed(replay):
                timer = Timer(after_seconds, recorder.send_signal, [signal.SIGINT])
                timer.start()
    assert replay.trace.ending.message == "SIGINT"
    return replay


def found_in(replay, silence_ms=0):
    """Each finding's line, name and evidence."""
    found = findings(History(replay), silence_ms)
    return [(each.site and each.site.line, *finding_words(replay.trace, each)) for each in found]
