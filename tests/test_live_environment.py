"""A live command finds the Node and the options that it finds alone, or evtui says otherwise."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.benchmarks.stack import SHAPES, depths
from tests.conftest import needs_package, node_command, thorough
from tests.support.model import EVTUI, evtui
from tests.support.terminal import Terminal

STUCK = "(async () => { await new Promise(() => {}) })()"
RACE = """let isLoaded = false
require('fs').stat('.', () => (isLoaded = true))
setTimeout(() => (process.exitCode = isLoaded ? 0 : 1), 150)"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    node_command(24)
    (tmp_path / "the app").mkdir()
    monkeypatch.chdir(tmp_path / "the app")
    monkeypatch.delenv("NODE_OPTIONS", raising=False)


def write(**files):
    """Each name has `_` for its dot."""
    for name, text in files.items():
        path = Path(name.replace("_", "."))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o700)


def write_script(script):
    write(package_json=json.dumps({"scripts": {"go": script}}))
    return "npm", "run", "-s", "go"


@pytest.fixture
def env_file():
    write(
        _env="NODE_OPTIONS='--require ./setup.js'",
        other_env="A=1",
        setup_js="globalThis.runs = (globalThis.runs ?? 0) + 1; console.log('set up')",
        app_js="console.log(globalThis.runs, process.env.NODE_OPTIONS)",
        parent_js="require('child_process').fork('app.js', { execArgv: ['--env-file=.env'] })",
    )


@pytest.mark.parametrize(
    "script",
    [
        "node --env-file=.env app.js",
        "node --env-file .env --env-file-if-exists=absent --env-file=other.env app.js",
        "NODE_OPTIONS=--no-warnings node --env-file=.env app.js",
        "node parent.js",
        '"$(node -p process.execPath)" --env-file=.env app.js',
        "node --run go",
    ],
)
def test_an_env_files_options_apply_as_they_do_alone(env_file, script):
    write_script("node --env-file=.env app.js")
    command = "sh", "-c", script
    plain = subprocess.run(command, capture_output=True, text=True)
    assert evtui("run", "--live", "--", *command).stdout == plain.stdout


@pytest.mark.parametrize("command", ["check", "explore"])
def test_an_env_file_that_cannot_be_applied_gives_no_verdict(env_file, command):
    write(app_js="process.exitCode = globalThis.runs ? 0 : 3")
    done = evtui(command, "--live", "--", node_command(20), "--env-file=.env", "app.js")
    assert (done.returncode, "NODE_OPTIONS in an env file" in done.stdout + done.stderr) == (
        125,
        True,
    )


@pytest.mark.parametrize("how", ["file", "shell", "npm"])
def test_a_version_manager_can_fall_back_to_the_systems_node(monkeypatch, how):
    """As nodenv and asdf do, this one runs the first `node` on PATH that is not its own."""
    manager = """#!/bin/sh
[ "${#TIMES}" -lt 9 ] || { echo the manager was run again and again; exit 1; }
export TIMES=x$TIMES
system=$(PATH=$(echo "$PATH" | tr : '\\n' | grep -v /manager | tr '\\n' :); command -v node)
exec "$system" "$@"
"""
    write(**{"manager/node": manager}, app_js="setTimeout(function ring() {})")
    monkeypatch.setenv("PATH", str(Path("manager").resolve()), prepend=os.pathsep)
    words = {
        "file": ["app.js"],
        "shell": ["--", "sh", "-c", "node app.js"],
        "npm": ["--", *write_script("NODE_OPTIONS=--no-warnings node app.js")],
    }
    done = evtui("trace", "--live", *words[how], timeout=60)
    assert (done.returncode, " ring " in done.stdout) == (0, True)


def test_a_tool_that_keeps_only_path_does_not_switch_recording_off():
    write(stuck_js=STUCK, race_js=RACE)
    strict = "sh", "-c", 'env -i PATH="$PATH" node "$0"'
    assert "await never resumes" in evtui("check", "--live", "--", *strict, "stuck.js").stdout
    assert "Found a race" in evtui("explore", "--live", "--", *strict, "race.js").stdout


@pytest.mark.thorough
def test_turborepos_strict_environment_is_recorded(monkeypatch):
    turbo = needs_package("turbo") / ".bin" / "turbo"
    monkeypatch.setenv("TURBO_TELEMETRY_DISABLED", "1")
    monkeypatch.setenv("TURBO_NO_UPDATE_NOTIFIER", "1")
    root = {"name": "root", "packageManager": "npm@10.8.2", "workspaces": ["a"]}
    part = {"name": "a", "version": "1.0.0", "scripts": {"test": "node stuck.js"}}
    write(
        package_json=json.dumps(root),
        turbo_json=json.dumps({"tasks": {"test": {"cache": False}}}),
        **{"a/package_json": json.dumps(part), "a/stuck_js": STUCK},
    )
    done = evtui("check", "--live", "--", turbo, "run", "test", "--env-mode=strict")
    assert done.stdout.startswith("a/stuck.js:1: await never resumes")


@pytest.mark.parametrize("command", ["check", "explore"])
@pytest.mark.parametrize(
    "escape",
    ['NODE_OPTIONS=--no-warnings "$NODE"', "node --permission --allow-fs-read=.", 'env -i "$NODE"'],
)
def test_a_node_without_the_recorder_is_named_and_gives_no_verdict(command, escape):
    write(
        ok_js="1", other_js="require('fs').writeSync(2, 'other ran\\n'); setTimeout(() => {}, 99)"
    )
    done = evtui(command, "--live", "--", *write_script(f"node ok.js && {escape} other.js token"))
    said = done.stdout + done.stderr
    assert (done.returncode, "the process that ran other.js:" in said) == (125, True)
    assert ("other ran" in said, "token" in said) == (command == "check", False)


def test_the_debugger_names_a_process_that_escapes_after_the_first_has_ended():
    write(ok_js="1", other_js="setTimeout(() => {}, 99)")
    script = write_script('node ok.js && sleep 1 && NODE_OPTIONS= "$NODE" other.js')
    with Terminal([*EVTUI, "--live", "--", *script], (160, 40)) as terminal:
        terminal.wait_for("Not recorded: the process that ran other.js")


def test_why_not_allows_for_a_process_that_was_not_recorded():
    write(app_js="if (process.argv[2])\n  console.log('ran')\nsetTimeout(() => {}, 99)")
    script = write_script('node app.js && NODE_OPTIONS= "$NODE" app.js yes')
    assert "cannot tell" in evtui("why", "--live", "--line", "2", "--", *script).stdout


def test_a_node_that_is_too_old_among_others_gives_no_verdict():
    write(ok_js="1")
    done = evtui("check", "--live", "--", "sh", "-c", f"node ok.js; {node_command(10)} ok.js")
    assert (done.returncode, "too old to be recorded" in done.stderr) == (125, True)


def test_many_recorded_processes_raise_no_false_alarm():
    write(
        ok_js="1",
        app_js="""const { execSync, fork } = require('child_process')
        for (let i = 0; i < 4; i++) { execSync('node ok.js; true'); fork('ok.js') }
        process.title = 'renamed'""",
    )
    done = evtui("check", "--live", "--", *write_script("node -v && node app.js"))
    assert (done.returncode, "not recorded" in done.stderr) == (0, False)


def test_a_variable_that_a_shell_would_drop_reaches_node(monkeypatch):
    monkeypatch.setenv("INPUT_WHO-TO-GREET", "Ada")
    write(app_js="#!/usr/bin/env node\nconsole.log(process.env['INPUT_WHO-TO-GREET'])")
    for command in ["node", "app.js"], ["./app.js"]:
        assert evtui("run", "--live", "--", *command).stdout == "Ada\n"


def test_a_forked_child_recurses_as_deep_as_alone_and_has_its_own_arguments():
    write(
        deep_js="""const sum = (n) => (n ? n + sum(n - 1) : 0)
        console.log(sum(8000), process.execArgv)""",
        app_js="console.log(require('child_process').fork('deep.js').spawnargs.slice(1))",
    )
    assert evtui("run", "--live", "app.js").stdout == "[ 'deep.js' ]\n32004000 []\n"


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("node < late.js", "code made from text"),
        ("node -r ./node_modules/slow late.js &", "late.js: it was still starting"),
    ],
)
def test_a_program_on_standard_input_or_in_the_background_gives_no_verdict(script, said):
    wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000)"
    write(ok_js="1", late_js="1")
    Path("node_modules").mkdir()
    Path("node_modules/slow.js").write_text(wait)
    done = evtui("check", "--live", "--", "sh", "-c", f"node ok.js; {script}")
    assert (done.returncode, said in done.stderr) == (125, True)


@pytest.mark.parametrize("first_run", ["node race.js", "true"])
def test_a_hunt_gives_no_verdict_if_a_cache_stands_in_for_the_run(first_run):
    write(race_js=RACE)
    script = f"node -p 1; [ -e cached ] || {first_run}; touch cached"
    done = evtui("explore", "--live", "--", "sh", "-c", script)
    assert (done.returncode, "a run loaded none of your files" in done.stdout) == (125, True)


@pytest.mark.parametrize("shape", ["a sum", *thorough(*sorted(SHAPES.keys() - {"a sum"}))])
def test_recursion_overflows_no_sooner_than_alone_and_not_much_later(shape, monkeypatch):
    monkeypatch.setenv("NODE_OPTIONS", "--jitless")  # Optimising changes the size of a frame.
    plain, *recorded = depths(shape, "node", Path.cwd())
    assert all(plain <= depth < 1.75 * plain for depth in recorded)


@pytest.mark.parametrize("command", [["trace"], ["check"], ["why", "hi Ada"]], ids=lambda c: c[0])
def test_a_prompt_is_shown_while_the_program_waits(command):
    write(
        ask_js="""const { stdin: input, stdout: output } = process
        const lines = require('readline').createInterface({ input, output })
        lines.question('Your name? ', (name) => { console.log('hi', name); lines.close() })"""
    )
    with Terminal([*EVTUI, command[0], "--live", "ask.js", *command[1:]], (160, 40)) as terminal:
        terminal.wait_for("Your name?")
        terminal.send("Ada\r")
        terminal.wait_for("hi Ada")
        assert "Your name? Ada" in [line.strip() for line in terminal.text.splitlines()]


def test_a_slow_reader_of_both_streams_gets_the_whole_trace():
    """Node makes the pipe that it shares with evtui non-blocking."""
    write(
        app_js="""console.error('started'); let left = 3000
        const again = () => left-- ? setImmediate(again) : setTimeout(() => {}, 1000); again()"""
    )
    command = subprocess.list2cmdline([*EVTUI, "trace", "--live", "--json", "app.js"])
    done = subprocess.run(f"{command} 2>&1 | (sleep 2; cat)", shell=True, capture_output=True)
    assert done.stdout.count(b'"label": "again"') == 3000


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&-", "<&- >&- 2>&-"])
@pytest.mark.parametrize("words", ["run app.js", "run --live app.js", "check app.js"])
def test_a_closed_stream_is_no_error(closed, words):
    write(app_js="console.log('out'); console.error('error')")
    command = f"{subprocess.list2cmdline(EVTUI)} {words} {closed}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


FAILING = "require('node:test')('adds', () => require('assert').equal(1 + 1, 3))\n"


@pytest.mark.parametrize("command", ["check", "explore"])
@pytest.mark.parametrize("words", ["-- node --test sum.test.js", "sum.test.js"])
def test_a_failing_test_is_shown_and_fails_the_command(command, words):
    write(sum_test_js=FAILING)
    done = evtui(command, "--live", *words.split())
    said = done.stdout + done.stderr
    assert (done.returncode, "2 == 3" in said, "No findings" in said) == (1, True, False)


def test_a_recording_remembers_that_its_command_failed():
    write(ok_js="1")
    evtui("record", "--live", "-o", "a.evtrace", "--", "sh", "-c", "node ok.js; exit 4")
    evtui("record", "a.evtrace", "-o", "b.evtrace")
    done = evtui("check", "b.evtrace")
    assert (done.returncode, "failed, with exit code 4" in done.stderr) == (1, True)
    assert evtui("record", "b.evtrace", "-o", "b.md").returncode == 4
    assert "failed, with exit code 4" in Path("b.md").read_text()


def test_a_failure_is_mentioned_beside_findings():
    write(sum_test_js=f"{FAILING};{STUCK}")
    done = evtui("check", "--live", "--", "node", "--test", "sum.test.js")
    assert done.stdout.startswith("sum.test.js:2: await never resumes")
    assert done.stderr.endswith("The command failed, with exit code 1.\n")
