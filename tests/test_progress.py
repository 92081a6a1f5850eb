"""Long work without a screen says how far it has got, on a terminal only."""

import shlex
import sys

import pytest

from tests.support.terminal import Terminal

# It draws at every chance, and each chunk is slow to come.
EAGER = """import sys, time
from evtui.cli import main, status_line
from evtui.trace.replay import Replay
status_line.FIRST_AFTER_S = status_line.EVERY_S = 0.001
add = Replay.add
Replay.add = lambda *given: (time.sleep(0.05), add(*given))[1]
sys.exit(main.main())"""
PROGRAM = """process.stdout.write('begun, ')
let n = 0
;(function tick() { ++n < 2e4 ? process.nextTick(tick) : console.log('ended') })()"""


def on_a_terminal(folder, words):
    (folder / "p.js").write_text(PROGRAM)
    command = f"cd {shlex.quote(str(folder))}; {shlex.join([sys.executable, '-c', EAGER])} {words}"
    with Terminal(["sh", "-c", f"{command}; echo over; sleep 30"]) as terminal:
        terminal.wait_for("over")
        return terminal.received.decode(), terminal.text


@pytest.mark.parametrize(
    ("words", "doing"),
    [
        ("record p.js -o p.evtrace", "Recording"),
        ("why p.js ended", "Recording"),
        ("check p.js", "Recording"),
        ("trace p.js > rows", "Tracing"),
    ],
)
def test_progress_shows_and_leaves_nothing_behind(tmp_path, words, doing):
    received, screen = on_a_terminal(tmp_path, words)
    assert f"\r{doing}: " in received
    assert " steps, " not in screen
    assert "record" not in words or screen.startswith("begun, ended")


@pytest.mark.parametrize(
    "words",
    [
        "record p.js -o p.evtrace 2>&1 | cat",
        "record p.js -o p.evtrace | cat",
        "check p.js 2>&1 | cat",
        "trace p.js | tail -1",
        "run p.js",
    ],
)
def test_progress_keeps_out_of_pipes_and_of_run(tmp_path, words):
    assert "\x1b[K" not in on_a_terminal(tmp_path, words)[0]
