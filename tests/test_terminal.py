"""The installed command, through a real pty."""

import re
import shlex
import signal
import sys
import time

import pytest

from tests.support.model import EVTUI

if sys.platform == "win32":
    pytest.skip("needs a pty", allow_module_level=True)

from tests.support.terminal import Terminal


def test_step_break_and_quit():
    with Terminal([*EVTUI, "classic", "--break", "timers:work", "--break", "8"]) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("c")
        terminal.wait_for("runs what is due")
        terminal.send("cc")
        terminal.wait_for("● 8▶")
        terminal.send("CC")
        terminal.wait_for("timers · 2")
        terminal.send("q")
        terminal.child.read()
        assert terminal.child.wait() == 0


def test_a_piped_program_still_takes_keys():
    line = f"echo 'console.log(6 * 7)' | {shlex.join(EVTUI)} -"
    with Terminal(["sh", "-c", line]) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("c")
        terminal.wait_for("has ended")
        assert "42" in terminal.text


@pytest.mark.parametrize(("environment", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_no_color(environment, has_colour):
    with Terminal([*EVTUI, "classic"], **environment) as terminal:
        terminal.wait_for("step 1/")
        assert bool(re.search(rb"[\[;][34]8;[25];", terminal.received)) == has_colour


def test_run_does_not_let_a_program_drive_the_terminal(tmp_path):
    (tmp_path / "a.js").write_text("console.log('\\x1b[2Jdone')")
    with Terminal([*EVTUI, "run", tmp_path / "a.js"]) as terminal:
        terminal.wait_for("done")
        assert terminal.received.decode().strip() == "␛[2Jdone"


@pytest.mark.parametrize(
    ("tail", "said"), [("console.log(6 * 7)", "42"), ("let = ;", "SyntaxError")]
)
def test_a_long_file_is_shown_before_it_has_been_read(tmp_path, tail, said):
    (tmp_path / "a.js").write_text("void 0;\n" * 5000 + tail)
    with Terminal([*EVTUI, tmp_path / "a.js"]) as terminal:
        if said == "42":
            terminal.wait_for("step 1/")
            terminal.send("c")
            terminal.wait_for("has ended")
        else:
            terminal.wait_for(said)
        assert said in terminal.text and b"Traceback" not in terminal.received


def test_ctrl_c_restores_the_terminal_even_a_tiny_one():
    with Terminal([*EVTUI, "classic"], (50, 6)) as terminal:
        terminal.wait_for("1/")
        terminal.send("\x03")
        rest = terminal.child.read()
        assert (b"\x1b[?1049l" in rest, b"Traceback" in rest, terminal.child.wait()) == (
            True,
            False,
            0,
        )


@pytest.mark.parametrize("delay", [0, 0.02, 0.05, 0.1])
@pytest.mark.parametrize("hangs_up", [False, True], ids=["SIGTERM", "closed"])
@pytest.mark.thorough
def test_it_ends_when_told_to_even_while_a_screen_is_opening(delay, hangs_up):
    with Terminal([*EVTUI, "classic"]) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("\x0f")
        time.sleep(delay)
        if hangs_up:
            terminal.child.ptyproc.fileobj.close()
        else:
            terminal.child.kill(signal.SIGTERM)
            assert b"Traceback" not in terminal.child.read()
        assert terminal.child.wait() == (129 if hangs_up else 143)
