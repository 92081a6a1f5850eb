"""Every command, on every kind of recording. Each runs in this process, which keeps it quick."""

import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from evtui.cli.main import main
from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.launch import Launch
from evtui.trace.feed import Stored
from evtui.trace.recording import read_recording, write_recording
from evtui.ui.actions import TABS
from evtui.ui.app import Debugger
from tests.conftest import node_command
from tests.support.live_page import needs_chromium
from tests.support.model import EVTUI, evtui
from tests.support.screen import shown, until
from tests.test_recordings import STORED, opened

FLOW = """async function work() {
  await null;
  console.log('first');
  setTimeout(() => console.log('second'));
}
work();
"""
LONG = """let count = 0;
(function spin() {
  for (let i = 0; i < 20; i++) Promise.resolve().then(() => {});
  if (++count < 600) setImmediate(spin);
  else work();
})();
"""
CHILD = "if (!process.argv[2]) require('node:child_process').fork(__filename, ['child']);"
PAGE = f"<p id=out></p><script>{FLOW}out.textContent = 6 * 7;</script>"
# A microtask sets each of these timers, so that it comes after the flow's on any machine.
CRASH = "queueMicrotask(() => setTimeout(() => { throw new Error('boom'); }));"
REFUSAL = "queueMicrotask(() => setTimeout(() => require('node:vm')));"
ENDLESS = "setInterval(() => {}, 20);"


class Kind(NamedTuple):
    program: str
    options: str = ""
    exit_code: int = 0
    findings: tuple[str, ...] = ()


KINDS = {
    "model of node": Kind(FLOW),
    "model of node10": Kind(FLOW, "--host node10"),
    "model of a page": Kind(PAGE),
    "model, crashed": Kind(FLOW + CRASH, "", 1, ("uncaught error",)),
    "model, at a limit": Kind(FLOW + ENDLESS, "--limit iterations=50", 124, ("never exits",)),
    "model, refused": Kind(FLOW + REFUSAL, "", 125),
    "model, with values": Kind(FLOW, "--values"),
    "live": Kind(FLOW, "--live"),
    "live, processes": Kind(FLOW + CHILD, "--live"),
    "live, trimmed": Kind(FLOW.removesuffix("work();\n") + LONG, "--live --limit trace=1"),
    "live, crashed": Kind(FLOW + CRASH, "--live", 1, ("uncaught error",)),
    "live, interrupted": Kind(FLOW + ENDLESS, "--live", 130, ("kept alive",)),
    "live, with values": Kind(FLOW, "--live --values"),
    "live page": Kind(PAGE, "--live"),
    "live page, at a limit": Kind(f"{PAGE}<script>{ENDLESS}</script>", "--live --limit page=2"),
}


class Recording(NamedTuple):
    path: Path
    kind: Kind | None = None


@pytest.fixture(
    scope="module", params=[*KINDS, *STORED], ids=lambda each: getattr(each, "stem", each)
)
def recording(request, tmp_path_factory):
    if isinstance(request.param, Path):
        return Recording(request.param)
    kind, folder = KINDS[request.param], tmp_path_factory.mktemp("matrix")
    is_page = kind.program.startswith("<")
    if "--live" in kind.options:
        needs_chromium() if is_page else node_command(24)
    program, path = folder / ("a.html" if is_page else "a.js"), folder / "a.evtrace"
    program.write_text(kind.program)
    command = [*EVTUI, "record", program, "-o", path, *kind.options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as recorder:
        for line in recorder.stdout:
            if "interrupted" in request.param and line == "second\n":
                recorder.send_signal(signal.SIGINT)
    assert opened(path).trace.is_trimmed == ("trimmed" in request.param)
    return Recording(path, kind)


@pytest.fixture
def command(monkeypatch, capfd):
    monkeypatch.setattr("evtui.cli.main.on_termination", lambda *_: None)
    monkeypatch.setattr("evtui.cli.record.on_termination", lambda *_: None)

    def run(*words, exits=(0,)):
        monkeypatch.setattr(sys, "argv", ["evtui", *map(str, words)])
        status, said = main(), capfd.readouterr()
        assert status in exits, said.err
        return said

    return run


def exits_of(recording):
    return (recording.kind.exit_code if recording.kind else opened(recording.path).trace.ending[1],)


def test_run_and_trace(recording, command):
    path, exits = recording.path, exits_of(recording)
    lines = command("run", path, exits=exits).out.splitlines()
    rows = list(map(json.loads, command("trace", "--json", path, exits=exits).out.splitlines()))
    traced = [line for row in rows if row["process"] == 1 for line in row["output"]]
    assert lines == (["first", "second"] if recording.kind else [t for t in traced if t in lines])
    assert set(lines) <= set(traced)
    table = command("trace", path, exits=exits).out.splitlines()
    assert len([row for row in table if row[:9].strip().isdigit()]) == len(rows) > 0


def test_flows(recording, command):
    path, exits = recording.path, exits_of(recording)
    if not recording.kind:
        assert "no flow's name" in command("trace", path, "--flow", "absent", exits=[2]).err
        return
    assert command("run", path, "--flow", "work", exits=exits).out == "first\nsecond\n"
    assert "work #1" in command("trace", path, "--flow", "work", exits=exits).out
    assert "work #1" in command("why", path, "second", "--flow", "work").out


def test_why(recording, command):
    path = recording.path
    lines = command("run", path, exits=exits_of(recording)).out.splitlines()
    assert lines[0] in command("why", path, lines[0]).out
    for other in lines[1:2]:
        assert other in command("why", path, lines[0], other).out
    said = command("why", path, "--line", 3, exits=(0,) if recording.kind else (0, 2))
    assert "3" in said.out + said.err


def test_check(recording, command):
    said = command("check", recording.path, exits=(0, 1, 125))
    # On a busy machine, any real run can also have a blocked loop.
    found = [line.split(": ")[1] for line in said.out.splitlines() if ": blocked " not in line]
    assert said.out or re.search("No findings|No verdict|not in evtui's model", said.err)
    assert not recording.kind or found == [*recording.kind.findings]


@pytest.mark.parametrize("name", ["explore", "compare"])
def test_what_needs_another_run_is_refused(recording, command, name):
    assert "recording" in command(name, recording.path, exits=[2]).err


@pytest.mark.parametrize("suffix", ["evtrace", "json", "html", "md", "svg"])
def test_record(recording, command, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("evtui.exports.page.MOST_STOPS", 50)
    output, exits = tmp_path / f"again.{suffix}", exits_of(recording)
    said = command("record", recording.path, "-o", output, exits=exits)
    assert "it holds" in said.err
    if suffix == "evtrace":
        assert command("run", output, exits=exits).out == said.out
        checks = [command("check", each, exits=(0, 1, 125)) for each in (output, recording.path)]
        assert checks[0] == checks[1]
    else:
        assert output.stat().st_size > 100


def debugger_of(path):
    host, *wholes = read_recording(path, 10**9)
    launch = Launch(wholes[0].sources[0], str(path), host, is_stored=True)
    return Debugger(Session(Stored(launch, *wholes), Document(launch))), len(wholes)


async def test_the_debugger(recording):
    debugger, processes = debugger_of(recording.path)
    async with debugger.run_test(size=(120, 40)) as pilot:
        await until(lambda: len(debugger.session.replays) == processes)
        await pilot.press("s", "a", "end")
        await until(lambda: debugger.session.cursor.is_at_end)
        for key in "S", *(action.keys for action in TABS.values()):
            await pilot.press(key)
            await pilot.pause()
        assert shown(pilot, "Sentence")


@contextmanager
def lines_run():
    """Counts the lines of Python that run, on every thread that starts meanwhile."""
    count = [0]

    def note(*_):
        count[0] += 1
        return note

    before = sys.gettrace()
    threading.settrace(note)
    sys.settrace(note)
    try:
        yield count
    finally:
        sys.settrace(before)
        threading.settrace(before)


@pytest.fixture(scope="module")
def crowds(tmp_path_factory):
    """Recordings of 10, 20 and 30 processes, which are all alike."""
    folder = tmp_path_factory.mktemp("crowds")
    evtui("record", "-", "-o", folder / "one.evtrace", code=FLOW)
    trace = opened(folder / "one.evtrace").trace
    for count in 10, 20, 30:
        with (folder / f"{count}.evtrace").open("wb") as file:
            write_recording([trace] * count, file)
    return [folder / f"{count}.evtrace" for count in (10, 20, 30)]


def check_linear(counts):
    """The second ten processes must cost about what the third ten do."""
    small, middle, large = counts
    assert middle > small and large - middle < 1.05 * (middle - small)


@pytest.mark.parametrize(
    "words",
    [
        *("trace", "trace --flow work", "check", "why first", "why first second", "why --line 3"),
        *("record -o a.evtrace", "record -o a.json", "record -o a.md"),
    ],
)
def test_the_work_is_linear_in_the_number_of_processes(
    crowds, command, tmp_path, monkeypatch, words
):
    monkeypatch.chdir(tmp_path)
    name, *rest = words.split()
    counts = []
    for path in crowds[0], *crowds:  # The first run also loads the command's code.
        with lines_run() as count:
            command(name, path, *rest)
        counts += count
        for saved in tmp_path.iterdir():
            saved.unlink()
    check_linear(counts[1:])
