"""A fault in evtui is reported as ours, wherever it happens."""

import re
from pathlib import Path

import pytest

from tests.conftest import node_command
from tests.support.model import EVTUI, evtui
from tests.support.terminal import Terminal

RECORDING = Path(__file__).with_name("recordings") / "v1-node.evtrace"


@pytest.fixture
def plant(tmp_path, monkeypatch):
    """Breaks a method in every Python process that starts from now on."""

    def break_method(module, method):
        code = f"import {module}\n{module}.{method} = lambda *_, **__: [][1]"
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return break_method


def logged(message):
    assert "a fault in evtui" in message and "Traceback" not in message
    return Path(re.search(r"attach (\S+)", message)[1]).read_text()


@pytest.mark.parametrize(
    ("module", "method", "words"),
    [
        ("evtui.trace.replay", "Replay.phase_entered", ["trace", RECORDING]),
        ("evtui.source.probes", "Program.add_part", ["run", "classic"]),
        ("evtui.source.probes", "Program.add_part", ["run", "--live", "classic"]),
    ],
    ids=["reading a recording", "in the worker", "serving real Node"],
)
def test_without_a_screen(plant, module, method, words):
    if "--live" in words:
        node_command(24)
    plant(module, method)
    done = evtui(*words)
    assert (done.returncode, "IndexError" in logged(done.stderr)) == (70, True)


@pytest.mark.parametrize("file", ["classic", RECORDING], ids=["program", "recording"])
def test_in_the_debugger(plant, file):
    plant("evtui.debugger.cursor", "Cursor.move")
    with Terminal([*EVTUI, file]) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("s")
        assert "IndexError" in logged(terminal.child.read().decode())
        assert terminal.child.wait() == 70
