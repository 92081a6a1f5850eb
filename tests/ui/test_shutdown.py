"""After a crash, SIGTERM or a closed terminal, evtui ends and a live trace is not lost."""

import os
import re
import shlex
import signal
import sys
import termios
from pathlib import Path

import pexpect
import psutil
import pytest

from evtui.debugger.rescued_traces import MOST_KEPT, left_traces, rescue
from evtui.errors import Ended
from tests.conftest import node_command
from tests.support.model import EVTUI, evtui
from tests.support.random_input import NORMAL_SCREEN
from tests.support.screen import screen, sees, until
from tests.support.terminal import Terminal
from tests.test_saving import holds

SERVER = """const secret = ['hunter', 2].join('')
console.log('pid', process.pid, 'is ready')
setInterval(() => {}, 1000)
"""
PATCHED = """import ctypes, pathlib, sys, threading, time
from evtui import __main__
from evtui.ui import app, watchdog
def on_z(self):
    pathlib.Path('pressed').touch()
    {}
app.Debugger.action_zoom = on_z
watchdog.EXITING_S = 0.5
sys.exit(__main__.main())
"""
CRASH = "[][1]"
BUSY_THREAD = "threading.Thread(target=time.sleep, args=[600]).start()"


def debugger_whose_z_runs(code, *words):
    return Terminal([sys.executable, "-c", PATCHED.format(code), *words], (120, 40))


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("server.js").write_text(SERVER)


def wait_for_server(terminal):
    terminal.wait_for("step 1/")
    terminal.send("\x1b[F")
    terminal.wait_for(" is ready")
    terminal.wait_until(lambda: re.search(r"pid \d+ is", terminal.text))
    return psutil.Process(int(re.search(r"pid (\d+) is", terminal.text)[1]))


def press_z(terminal):
    terminal.send("z")
    while not Path("pressed").exists():
        assert terminal.child.isalive()
        terminal.child.expect([".+", pexpect.TIMEOUT], timeout=0.05)


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def only_trace():
    ((rescued, _),) = left_traces()
    assert " is ready" in evtui("run", rescued.path).stdout
    return rescued.path


@pytest.mark.parametrize("words", [[], ["--values"]], ids=["without values", "with values"])
def test_a_crash_saves_the_live_trace_and_names_it(words):
    node_command(24)
    with debugger_whose_z_runs(CRASH, "--live", "server.js", *words) as terminal:
        server = wait_for_server(terminal)
        terminal.send("z")
        said = terminal.child.read().rpartition(NORMAL_SCREEN)[2].decode()
        assert terminal.child.wait() == 70
    path = only_trace()
    assert str(path) in said and said.count("a fault in evtui") == 1 and has_ended(server)
    assert holds(path, "hunter2") == bool(words)
    assert [each.stat().st_mode & 0o777 for each in (path, path.parent)] == [0o600, 0o700]


@pytest.mark.parametrize(
    ("ending", "status"), [("q", 0), ("SIGTERM", 143), ("closed", 129), ("not UTF-8", 125)]
)
def test_the_live_trace_is_saved_unless_the_user_quits(ending, status):
    node_command(24)
    with Terminal([*EVTUI, "--live", "server.js"], (120, 40)) as terminal:
        server = wait_for_server(terminal)
        if ending == "closed":
            terminal.child.ptyproc.fileobj.close()
        else:
            if ending == "SIGTERM":
                terminal.child.kill(signal.SIGTERM)
            else:
                os.write(terminal.child.child_fd, b"q" if ending == "q" else b"\xff")
            terminal.child.read()
        assert terminal.child.wait() == status
    assert has_ended(server)
    assert left_traces() == [] if ending == "q" else only_trace()


@pytest.mark.parametrize(
    "stuck",
    [
        "while True: pass",
        "ctypes.CDLL(None).system(b'while [ -e pressed ]; do sleep 0.1; done')",
        BUSY_THREAD,
    ],
    ids=["in Python", "in C", "on a thread"],
)
def test_sigterm_ends_a_stuck_debugger_and_restores_the_terminal(stuck):
    node_command(24)
    with debugger_whose_z_runs(stuck, "--live", "server.js") as terminal:
        server = wait_for_server(terminal)
        press_z(terminal)
        terminal.child.kill(signal.SIGTERM)
        terminal.child.expect("the live trace is saved")
        Path("pressed").unlink()
        modes = termios.tcgetattr(terminal.child.child_fd)[3]
        assert NORMAL_SCREEN in terminal.child.before and modes & termios.ECHO
        terminal.child.read()
        assert terminal.child.wait() == 143
    assert only_trace() and has_ended(server)


def test_sigterm_ends_it_when_the_terminal_takes_no_more_output():
    with debugger_whose_z_runs("sys.__stderr__.write('x' * 10**7)", "classic") as terminal:
        terminal.wait_for("step 1/")
        terminal.send("z")
        terminal.child.expect("xxx")
        terminal.child.kill(signal.SIGTERM)
        assert terminal.child.wait() == 143


def test_a_crash_is_reported_even_if_a_thread_never_ends():
    with debugger_whose_z_runs(f"{BUSY_THREAD}; {CRASH}", "classic") as terminal:
        terminal.wait_for("step 1/")
        terminal.send("z")
        assert terminal.child.read().count(b"a fault in evtui") == 1
        assert (terminal.child.wait(), left_traces()) == (70, [])


def test_a_shells_kill_ends_a_suspended_debugger():
    node_command(24)
    with Terminal(["bash", "--norc", "+o", "history"], (120, 40)) as terminal:
        terminal.send(f"{shlex.join(EVTUI)} --live server.js\r")
        server = wait_for_server(terminal)
        (debugger,) = psutil.Process(terminal.child.pid).children()
        terminal.send("\x1a")
        terminal.wait_for("Stopped")
        terminal.send("kill %1\r")
        terminal.wait_until(lambda: has_ended(debugger))
    assert only_trace() and has_ended(server)


async def test_only_the_newest_traces_are_kept(debugger):
    async with debugger("console.log(1)") as pilot:
        paths = []
        for age in range(MOST_KEPT + 2, 0, -1):
            paths.append(rescue(pilot.app.session.replays, keeps_values=False))
            for each in paths[-1], paths[-1].parent:
                os.utime(each, (1000 - age, 1000 - age))
    assert [each.path for each, _ in left_traces()] == paths[::-1][:MOST_KEPT]


async def test_a_failed_rescue_leaves_nothing(debugger, monkeypatch, own_state_folder):
    def fill_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("evtui.trace.saving.write_recording", fill_disk)
    async with debugger("console.log(1)") as pilot:
        with pytest.raises(Ended, match="No space"):
            rescue(pilot.app.session.replays, keeps_values=False)
    assert list(own_state_folder.glob("evtui/traces/*")) == []


@pytest.mark.parametrize("answer", ["save", "discard"])
async def test_the_picker_offers_a_trace_until_it_is_saved_or_discarded(debugger, answer):
    async with debugger("console.log(6 * 7)") as pilot:
        rescue(pilot.app.session.replays, keeps_values=False)
    async with debugger("console.log('another program')") as pilot:
        await pilot.press("ctrl+o")
        assert any("Unsaved trace: " in row for row in screen(pilot))
        await pilot.press("enter", "end")
        await sees(pilot, "#console", "42")
        await pilot.press("q")
        assert any("This trace is not saved" in row for row in screen(pilot)) and left_traces()
        await pilot.press(*(["enter", "enter"] if answer == "save" else ["down", "enter"]))
        await until(lambda: not pilot.app.is_running)
    saved = [evtui("run", path).stdout for path in Path().glob("*.evtrace")]
    assert (saved, left_traces()) == (["42\n"] if answer == "save" else [], [])
