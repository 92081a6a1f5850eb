"""A live program in a real terminal."""

import os
import re
import signal
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.conftest import node_command
from tests.support.model import EVTUI, evtui
from tests.support.terminal import Terminal
from tests.test_hunt import LATE_STAT
from tests.test_saving import holds

SERVER = """require('fs').appendFileSync(`${__filename}.runs`, `${process.pid}\\n`)
const server = require('http').createServer(function handle(request, response) {
  console.log('asked for', request.url)
  response.end('ok')
}).listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}.`))
"""


@pytest.mark.parametrize("ending", ["q", signal.SIGHUP, signal.SIGTERM])
def test_a_refused_server_runs_live_on_request_and_ends_with_the_debugger(tmp_path, ending):
    node_command(24)
    path, runs = tmp_path / "server.js", tmp_path / "server.js.runs"
    path.write_text(SERVER)
    with Terminal([*EVTUI, path], (120, 40)) as terminal:
        terminal.wait_for("L runs it on your own Node, where its effects are real")
        assert not runs.exists()
        terminal.send("L")
        terminal.wait_for("(live)")
        terminal.send("\x1b[F")
        terminal.wait_for("port ")
        while not (port := re.search(r"port (\d+)\.", terminal.text)):
            terminal.show(b"".join(data for _, data in terminal.burst()))
        terminal.send("\x1b[H")
        assert (
            build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port[1]}/tea").read() == b"ok"
        )
        terminal.send("\x1b[F")
        terminal.wait_for("asked for /tea")
        terminal.send("X")
        terminal.wait_for("needs the model")
        path.write_text(f"{SERVER}\n")
        terminal.wait_for("r runs the program again")
        if ending == "q":
            terminal.send("\x03\x1b[F")
            terminal.wait_for("The signal SIGINT ended the run")
            terminal.send("q")
        else:
            terminal.child.kill(ending)
        terminal.child.read()
    (pid,) = runs.read_text().split()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


def test_a_recording_opens_and_runs_no_code():
    recording = Path(__file__).parents[1] / "recordings/v1-live.evtrace"
    with Terminal([*EVTUI, recording], (120, 40), PATH="") as terminal:
        terminal.wait_for("(live; recording)")
        terminal.send("r")
        terminal.wait_for("runs no code")


@pytest.mark.parametrize("options", [[], ["--values"]])
def test_ctrl_s_saves_a_trace_that_is_still_growing(tmp_path, options):
    node_command(24)
    (tmp_path / "a.js").write_text(
        "const key = 'a'.repeat(9); setInterval(() => key, 1000); console.log(6 * 7); eval('')"
    )
    output = tmp_path / "saved.evtrace"
    with Terminal([*EVTUI, "--live", *options, tmp_path / "a.js"], (120, 40)) as terminal:
        terminal.wait_for("Not recorded: code made from text")
        terminal.send("\x1b[F")
        terminal.wait_for("42")
        terminal.send("\x13")
        terminal.wait_for("Save the trace")
        terminal.send(f"{output}\r")
        terminal.wait_for("Saved ")
    assert (holds(output, "a" * 9), evtui("run", output).stdout) == (bool(options), "42\n")
    assert "still running" in evtui("check", output).stderr


def test_a_command_switches_process_and_breaks_in_a_file_that_loads_later(tmp_path, monkeypatch):
    node_command(24)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.js").write_text("require('child_process').fork('b.js')")
    (tmp_path / "b.js").write_text("setTimeout(() => require('./c.js'), 50)")
    (tmp_path / "c.js").write_text("let n = 0\nconsole.log(6 * 7)")
    command = [*EVTUI, "--live", "--break", "c.js:2", "--", "node", "a.js"]
    with Terminal(command, (120, 40)) as terminal:
        terminal.wait_for("J: 1 of 2")
        terminal.send("J")
        terminal.wait_for("b.js (Node 24")
        terminal.send("\x1b[B\r")
        terminal.wait_for("J: 2 of 2")
        terminal.send("c")
        terminal.wait_for("Line 2 of ‘c.js’ is next")


def test_findings_come_while_a_program_hangs_and_fake_timers_are_marked(tmp_path):
    node_command(24)
    (tmp_path / "a.js").write_text(
        """setTimeout(function leak() {}, 1e6); (async () => await new Promise(() => {}))()
        require('node:test').mock.timers.enable(); setTimeout(function ring() {}, 5)"""
    )
    with Terminal([*EVTUI, "--live", tmp_path / "a.js"], (120, 40)) as terminal:
        terminal.wait_for("(live)")
        terminal.send("\x1b[F")
        terminal.wait_for(" fake ")
        terminal.send("!")
        terminal.wait_for("kept alive")


def test_x_asks_before_it_hunts_and_opens_the_run_where_it_parts(tmp_path):
    node_command(24)
    path = tmp_path / "app.js"
    path.write_text(f"require('fs').appendFileSync(`${{__filename}}.runs`, 'x');{LATE_STAT}")
    with Terminal([*EVTUI, "--live", path], (120, 40)) as terminal:
        terminal.wait_for("(live)")
        terminal.send("x")
        terminal.wait_for("Its effects are real")
        assert len(path.with_suffix(".js.runs").read_text()) == 1
        terminal.send("\x1b[B\r")
        terminal.wait_for("Fails when the `stat` at app.js:5")
        terminal.send("\r")
        terminal.wait_for("The runs part here")
        assert "held: " in terminal.text
