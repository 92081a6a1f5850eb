"""`--live -- COMMAND`: real projects, under their own tools."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from evtui.live.probing import RUNTIME_NAME
from evtui.trace.kinds import Queue
from evtui.trace.recording import read_recording
from evtui.trace.replay import Replay
from tests.conftest import needs_package, node_command, thorough
from tests.support.model import evtui, labels, printed

SHOP = Path(__file__).with_name("projects") / "shop"
_VARYING = re.compile(r"[\d.]+ ?m?s\b|duration_ms.*|Start at.*|Duration.*|Time:.*|\(\s*\)")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """In a folder with a space in its name, beside the tools."""
    folder, packages = tmp_path / "the shop", needs_package("vitest")
    shutil.copytree(SHOP, folder)
    (folder / "node_modules/.bin").mkdir(parents=True)
    for path in *packages.glob("[!.]*"), *packages.glob(".bin/*"):
        # npm would put a `node` of the project's own ahead of the recorder's.
        if path.name != "node":
            (folder / "node_modules" / path.relative_to(packages)).symlink_to(path)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{folder}/node_modules/.bin")
    monkeypatch.setenv("NO_COLOR", "1")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    node_command(24)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def plain(command):
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def recorded(command):
    """How it went, and a replay for each process."""
    done = evtui("record", "--live", "-o", "run.evtrace", "--", *command)
    host, *wholes = read_recording(Path("run.evtrace"), 10**9)
    replays = [Replay(host) for _ in wholes]
    for replay, whole in zip(replays, wholes, strict=True):
        replay.add(whole)
    return done, replays


def result_of(done):
    """Without durations, Node's own frames and evtui's last word."""
    lines = (_VARYING.sub("", line).rstrip() for line in (done.stdout + done.stderr).splitlines())
    kept = (line for line in lines if not re.match(r"evtui: saved|\s+at .*node:", line))
    return done.returncode, sorted(filter(None, kept))


def printer_of(replay, text):
    """The file, line and function that printed it."""
    trace = replay.trace
    rows = trace.writes.rows("step", "string")
    step = next(step for step, string in rows if text in trace.string(string))
    call = next(replay.at(step - 1).stack())
    return trace.sources[call.site.source].name, call.site.line, call.name


@pytest.mark.parametrize(
    "command",
    [
        "npm start",
        "node --test test/stock.node.js",
        "mocha test/stock.mocha.js",
        "npm test",
        "vitest run",
        *thorough("vitest run --pool=threads", "vitest run --pool=vmThreads", "npx jest -w 2"),
    ],
)
def test_a_project_runs_as_it_does_unrecorded(shop, command):
    done, (replay,) = recorded(command.split())
    assert printer_of(replay, "reserved") == ("src/stock.js", 4, "reserve")
    assert result_of(done) == result_of(plain(command.split()))
    cached = (path for path in shop.rglob("*") if path.is_file() and path.suffix != ".evtrace")
    assert not any(RUNTIME_NAME.encode() in path.read_bytes() for path in cached)


@pytest.mark.parametrize(
    "command",
    [
        "tsx src/order.ts",
        "node dist/order.js",
        *thorough("node --import tsx src/order.ts", "ts-node -T src/order.ts"),
    ],
)
def test_typescript_has_its_own_lines_and_names(shop, command):
    if "dist" in command:
        plain(["tsc", "--noCheck"])
    done, (replay,) = recorded(command.split())
    assert (done.stdout, printer_of(replay, "paid")) == (
        "paid 7 Paid\n",
        ("src/order.ts", 11, "pay"),
    )
    assert [source.name for source in replay.trace.sources] == ["src/order.ts"]


def test_tsx_files_too(shop):
    _, (replay,) = recorded(["tsx", "src/badge.tsx"])
    assert printer_of(replay, "paid") == ("src/badge.tsx", 4, "draw")


def test_node_can_compile_an_enum_itself(folder):
    (folder / "a.ts").write_text("enum A { B }\nsetTimeout(function f() {\nconsole.log('paid') })")
    _, (replay,) = recorded(["node", "--experimental-transform-types", "a.ts"])
    assert printer_of(replay, "paid") == ("a.ts", 3, "f")


@pytest.mark.thorough
@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_snapshots_hold_no_probes_and_go_in_the_right_place(shop, runner):
    path = shop / "test" / ("b.jest.js" if runner == "jest" else "b.test.mjs")
    code = "it('a', () => { const f = () => 1; expect(`${f}`).toMatchInlineSnapshot(); });\n"
    path.write_text(code)
    flags = ["--ci=false"] if runner == "jest" else ["run", "--globals", "--update"]
    recorded([runner, *flags, path.name])
    assert """toMatchInlineSnapshot(`"() => 1"`)""" in path.read_text()


def test_coverage_is_left_as_it_is(shop):
    command = ["node", "--test", "--experimental-test-coverage", "test/stock.node.js"]
    done = evtui("run", "--live", "--", *command)
    assert result_of(done) == result_of(plain(command))
    assert "V8's coverage is on" in evtui("check", "--live", "--", *command).stderr


def test_each_child_and_worker_has_a_trace_and_none_sees_the_recorder(folder):
    look = "const { NODE_OPTIONS, EVTUI_RECORDING, PATH } = process.env;"
    look += "console.log(NODE_OPTIONS, EVTUI_RECORDING, PATH, process.execArgv)"
    for name in "bcd":
        (folder / f"{name}.js").write_text(look)
    (folder / "a.js").write_text(f"""{look}
    const {{ execSync, spawnSync }} = require('child_process');
    execSync('node b.js', {{ stdio: 'inherit' }});
    spawnSync(process.execPath, ['c.js'], {{ stdio: 'inherit', env: {{}} }});
    new (require('worker_threads').Worker)('./d.js', {{ execArgv: [], env: {{}} }});""")
    done, replays = recorded(["node", "a.js"])
    assert done.stdout == plain(["node", "a.js"]).stdout
    assert [each.trace.sources[0].name for each in replays] == ["a.js", "b.js", "c.js", "d.js"]
    assert all(printed(each) for each in replays)


def test_every_command_covers_every_process(folder):
    (folder / "a.js").write_text("require('child_process').fork('b.js'); process.exitCode = 3")
    (folder / "b.js").write_text("setTimeout(function late() {\nconsole.log('hello'); null.x })")
    live = "--live", "--", "sh", "-c", "node a.js"
    assert evtui("check", *live).stdout.startswith("b.js:2: uncaught error")
    assert "‘late’ (line 1) printed" in evtui("why", "hello", *live).stdout
    done = evtui("trace", "--json", *live)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["process"], row["label"]) for row in rows[-2:]] == [
        (2, "main script"),
        (2, "late"),
    ]
    assert done.returncode == 3


def test_a_crash_under_npm_quotes_the_users_line(shop):
    (shop / "src/start.js").write_text("setTimeout(() => { null.x })")
    assert result_of(recorded(["npm", "start"])[0]) == result_of(plain(["npm", "start"]))


def test_a_daemon_outlives_the_recording(folder):
    (folder / "a.js").write_text(
        "require('child_process').spawn('node', ['b.js'],"
        " { detached: true, stdio: 'ignore' }).unref()"
    )
    (folder / "b.js").write_text("""const fs = require('fs'), timer = setInterval(function wait() {
      if (!fs.existsSync('go')) return;
      clearInterval(timer);
      require('child_process').execSync('node -e 1');
      fs.writeFileSync('done', `${new Error('a').stack}`);
    }, 20)""")
    assert evtui("run", "--live", "a.js").returncode == 0
    (folder / "go").touch()
    for _ in range(500):
        time.sleep(0 if (folder / "done").exists() else 0.02)
    assert (folder / "done").exists()


def test_a_command_that_runs_none_of_the_users_files_says_so(folder):
    done = evtui("trace", "--live", "--", "true")
    assert (done.returncode, "ran none of your files" in done.stderr) == (125, True)
    assert evtui("run", "--live", "--", "sh", "-c", "exit 4").returncode == 4
    assert "cannot start absent" in evtui("run", "--live", "--", "absent").stderr


@pytest.mark.parametrize("runner", ["jest", *thorough("vitest")])
def test_a_runners_fake_timers_show_as_fake(shop, runner):
    path = shop / "test" / ("b.jest.js" if runner == "jest" else "b.test.mjs")
    tool, flags = ("jest", []) if runner == "jest" else ("vi", ["run", "--globals"])
    path.write_text(f"""it('a', () => {{
      {tool}.useFakeTimers();
      setTimeout(function ring() {{}}, 1000);
      console.log('set');
      {tool}.advanceTimersByTime(1000);
      console.log('rung');
    }});""")
    done, (replay,) = recorded([runner, *flags, path.name])
    before, after = (replay.at(step - 1) for step in replay.trace.writes["step"][:2])
    assert done.returncode == 0
    assert (labels(before, Queue.FAKE_TIMERS), labels(after, Queue.FAKE_TIMERS)) == (["ring"], [])


@pytest.mark.parametrize(
    ("main", "said"),
    [
        ("await 1; null.x", "a.mjs:1: uncaught error: .*TypeError.*ended the process"),
        (
            "import { Worker } from 'worker_threads'; new Worker('./b.mjs').on('error', () => {})",
            "b.mjs:2: uncaught error: .*Error: bad, which ended the worker",
        ),
    ],
)
def test_a_modules_own_error_is_a_finding(folder, main, said):
    (folder / "a.mjs").write_text(main)
    (folder / "b.mjs").write_text("console.log('in worker')\nthrow Error('bad')")
    assert re.match(said, evtui("check", "--live", "a.mjs").stdout)


def test_why_asks_the_worker_about_what_its_parent_passes_on(folder):
    (folder / "a.js").write_text("new (require('worker_threads').Worker)('./b.js')")
    (folder / "b.js").write_text("setTimeout(function tell() { console.log('hello') })")
    assert evtui("why", "--live", "a.js", "hello").stdout.startswith("‘tell’")


def test_awaits_that_were_compiled_away_are_named_and_make_no_false_call(shop):
    plain(["tsc", "--noCheck", "--target", "es2016"])
    done = evtui("trace", "--json", "--live", "--", "node", "dist/order.js")
    assert "the awaits in src/order.ts" in done.stderr and "pay #2" not in done.stdout
