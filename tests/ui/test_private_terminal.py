"""No child but the editor can change the modes of the debugger's terminal."""

import shlex
import shutil
import sys
import termios
from pathlib import Path

from tests.conftest import missing
from tests.support.model import EVTUI
from tests.support.terminal import Terminal


def echoes(terminal):
    return bool(termios.tcgetattr(terminal.child.child_fd)[3] & termios.ECHO)


def test_closing_a_live_page_leaves_the_terminals_modes_alone(tmp_path):
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")
    page = tmp_path / "page.html"
    page.write_text("<script>console.log(1)</script>")
    line = f"{shlex.join([*EVTUI, '--live', str(page)])}; echo the shell is back; read more"
    with Terminal(["sh", "-c", line], (120, 40)) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("r")
        terminal.wait_for("Recorded again.")
        assert not echoes(terminal)
        terminal.send("q")
        terminal.wait_for("the shell is back")
        assert echoes(terminal)


def test_the_editor_has_the_whole_terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("editor.py").write_text("import os; input(f'{sum(map(os.isatty, range(3)))} streams')")
    with Terminal(
        [*EVTUI, "classic"], VISUAL=shlex.join([sys.executable, "editor.py"])
    ) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("e")
        terminal.wait_for(" streams")
        assert "3 streams" in terminal.text
