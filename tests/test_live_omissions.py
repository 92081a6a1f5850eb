"""Whatever of the user's code a live run does not record, it names."""

import os

import pytest

from tests.conftest import node_command
from tests.support.model import evtui

CHAIN = "Promise.resolve()" + "\n.then(() => {})" * 1000 + ".then(() => console.log('end'))"
CASES = {
    "too large": ("require('./b.js')", "//" + "x" * 1_100_000, "b.js: it is too large"),
    "too deep": ("require('./b.js')", "if (0)" * 1300 + ";", "b.js: its code is nested"),
    "eval": ("1\neval('1')", "", "code made from text, from a.js:2"),
    "Function": ("new Function('')()", "", "code made from text, from a.js:1"),
    "vm": ("require('vm').runInNewContext('1')", "", "code made from text, from a.js:1"),
    "worker": (
        "new (require('worker_threads').Worker)('1', { eval: true })",
        "",
        "text, from a.js",
    ),
    "AsyncFunction": ("const F = (async () => {}).constructor\nnew F('')", "", "text, from a.js:2"),
    "node -e": ("require('child_process').execSync('node -e 1')", "", "text, from a.js:1"),
    "other options": (
        "require('child_process').execSync(`NODE_OPTIONS= ${process.execPath} b.js`)",
        "",
        "the process that ran b.js",
    ),
    "bun": ("require('child_process').exec('bun b.js')", "", "a child process, from a.js:1"),
}


@pytest.fixture
def run(tmp_path):
    def run(command, main, other="", *words, version=24, **options):
        (tmp_path / "a.js").write_text(main)
        (tmp_path / "b.js").write_text(other)
        live = ["--live", "--node", node_command(version), "--limit", "source=1"]
        return evtui(command, *live, "a.js", *words, cwd=tmp_path, **options)

    return run


def test_a_long_chain_keeps_its_probes(run):
    done = run("trace", CHAIN, "", "--json")
    assert (len(done.stdout.splitlines()), done.stderr) == (1002, "")


@pytest.mark.parametrize("name", CASES)
def test_check_names_it_and_gives_no_verdict(run, name):
    main, other, said = CASES[name]
    done = run("check", main, other)
    assert (done.returncode, said in done.stderr, "No findings" in done.stderr) == (
        125,
        True,
        False,
    )


def test_a_program_that_is_recorded_whole_gets_its_verdict(run):
    main = (
        "require('./b.js'); require('child_process').execSync('echo node; cat b.js'); require('vm')"
    )
    done = run("check", main, "const redis = { eval() {} }; redis.eval()")
    assert (done.returncode, done.stderr.splitlines()[0]) == (0, "No findings.")


@pytest.mark.parametrize(
    "loader",
    [
        "require('module').registerHooks({ load: () =>"
        " ({ format: 'commonjs', source, shortCircuit }) })",
        "require('module').registerHooks({ load: (u, c, next) => ({ ...next(u, c), source }) })",
        "require.extensions['.js'] = (m, name) => m._compile(source, name)",
    ],
)
def test_what_another_tool_loads_is_shown_as_it_runs(run, loader):
    main = f"const source = 'setTimeout(function f() {{}})', shortCircuit = true; {loader}"
    done = run("trace", f"{main}; require('./b.js')", "void 0", "--json")
    assert '"label": "f", "file": "b.js (compiled)"' in done.stdout


def test_a_preloaded_file_is_recorded(run):
    environment = {**os.environ, "NODE_OPTIONS": "--require ./b.js"}
    assert " early " in run("trace", "1", "setTimeout(function early() {})", env=environment).stdout


def test_typescript_that_must_be_compiled_is_named(run, tmp_path):
    (tmp_path / "c.ts").write_text("enum Colour { Red }")
    done = run("trace", "try { require('./c.ts') } catch {}")
    assert "not recorded: c.ts: it has TypeScript that must be compiled" in done.stderr


def test_a_module_that_a_required_module_imports_has_probes_on_node_20(run, tmp_path):
    (tmp_path / "c.mjs").write_text("import './d.mjs'")
    (tmp_path / "d.mjs").write_text("setTimeout(function deep() {})")
    assert '"file": "d.mjs"' in run("trace", "require('./c.mjs')", "", "--json", version=20).stdout


def test_a_recording_remembers_what_it_lacks(run, tmp_path):
    run("record", "eval('1')", "", "-o", "a.evtrace")
    done = evtui("check", tmp_path / "a.evtrace")
    assert (done.returncode, "code made from text, from a.js:1" in done.stderr) == (125, True)
