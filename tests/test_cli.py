"""The command line, as a user meets it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from evtui.source.files import scenarios
from tests.support.model import EVTUI, evtui


@pytest.mark.parametrize("host", ["node", "browser"])
def test_the_classic(host):
    assert evtui("run", "classic", "--host", host).stdout.split() == ["1", "5", "2", "4", "3"]


def test_without_a_file_it_lists_the_scenarios():
    listed = [row for row in evtui().stdout.splitlines() if row.startswith(" ")]
    assert (len(listed), listed[0].split()[0]) == (len(scenarios()), "call-stack")


def test_run_keeps_the_streams_apart_and_passes_on_the_exit_code():
    done = evtui("run", "-", code="console.log('a'); console.error('b'); process.exitCode = 3")
    assert (done.stdout, done.stderr, done.returncode) == ("a\n", "b\n", 3)


def test_trace_as_json():
    code = """console.log('a\\nb')
        setTimeout(function timer() {
          Promise.resolve().then(function micro() { console.log('c') })
          setImmediate(function soon() { process.nextTick(console.log, 'd') })
        }, 20)"""
    rows = [
        json.loads(line) for line in evtui("trace", "--json", "-", code=code).stdout.splitlines()
    ]
    times = [row.pop("time") for row in rows]
    assert {row.pop("file") for row in rows} == {"[stdin]"}
    assert {(row.pop("flow"), row.pop("process")) for row in rows} == {(None, 1)}
    assert all(row.pop("duration") >= 0 for row in rows)
    assert times == sorted(times) and 20 <= times[1] < 25
    assert list(rows[0]) == ["iteration", "phase", "queue", "label", "line", "output"]
    assert [tuple(row.values()) for row in rows] == [
        (0, "main", None, "main script", 1, ["a", "b"]),
        (1, "timers", "timers", "timer", 2, []),
        (1, "timers", "microtasks", "micro", 3, ["c"]),
        (2, "check", "immediates", "soon", 4, []),
        (2, "check", "nextTick", "console.log", 4, ["d"]),
    ]


def test_trace_as_a_table():
    rows = [
        line.split() for line in evtui("trace", "classic", "--host", "browser").stdout.splitlines()
    ]
    assert rows[0] == [
        "iteration",
        "phase",
        "queue",
        "ms",
        "duration",
        "callback",
        "flow",
        "output",
    ]
    assert rows[2][:3] + rows[2][5:] == ["1", "task", "tasks", "two", ":5", "2"]


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("\nlet a = ;", 1, ["[stdin]:2", "SyntaxError: Unexpected token ';'"]),
        ("\nnull.x", 1, ["[stdin]:2", "TypeError: Cannot read properties of null"]),
        ("\nPromise.reject(new Error('no'))", 1, ["[stdin]:2", "Error: no"]),
        (
            "\ntry { require('http') } catch {}",
            125,
            ["[stdin]:2", "require('http') is not in", "--live"],
        ),
        ("require('fs')\nfetch('x')", 125, ["[stdin]:2", "fetch is not in"]),
        ("\nimport 'express'", 125, ["[stdin]:2", "import('express') is not in"]),
        ("\nrequire('fs').promises.writeFile('a', ['b'])", 125, ["[stdin]:2", "an iterable"]),
        ("\nrequire('fs').watch", 125, ["[stdin]:2", "fs.watch is not in"]),
        ("\nrequire('net').connect(80, 'example.com')", 125, ["[stdin]:2", "example.com"]),
        ("import 'fs'\nlet a = ;", 1, ["[stdin]:2", "SyntaxError: Unexpected token ';'"]),
        ("\nrequire('net').createServer().listen()", 124, ["for ever", "server ([stdin]:2)"]),
        ("function f() { f() }\nf()", 1, ["RangeError: Maximum call stack size exceeded"]),
        ("new Array(2 ** 32 - 1).fill(0)", None, ["evtui: "]),
    ],
)
def test_failures_name_the_cause_and_the_place(code, status, said):
    done = evtui("run", "-", "--limit", "memory=100", code=code)
    assert done.returncode in ([status] if status else [124, 125])
    assert [text for text in said if text not in done.stderr] == []
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("code", "limit", "said"),
    [
        (
            "\nsetInterval(function beat() {}, 5)",
            "iterations=50",
            "kept alive by setInterval beat ([stdin]:2)",
        ),
        ("(function f() { process.nextTick(f) })()", "callbacks=9000", "never let the loop go on"),
        ("\nfor (;;);", "seconds=1", "main script was running at line 2"),
        ("for (;;) console.log(1)", "writes=100", "100 console writes"),
        ("/" * 1_000_001, "source=1", "1 MB of source"),
    ],
    ids=lambda value: value[:20],
)
def test_limits_exit_with_124_and_say_why(code, limit, said):
    done = evtui("run", "-", "--limit", limit, code=code)
    assert done.returncode == 124
    assert said in done.stderr and f"--limit {limit.partition('=')[0]}=N" in done.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["run", "absent.js"], "cannot read absent.js: No such file or directory"),
        (["run", "."], "cannot read .: Is a directory"),
        (["classic", "--break", "pole"], "one of: timers, pending, idle-prepare, poll"),
        (["classic", "--break", "poll", "--host", "browser"], "one of: task, render, idle"),
        (["classic", "--break", "99"], "no statement from line 99 on"),
        (["run", "classic", "--limit", "speed=1"], "one of: iterations"),
        (["classic"], "needs a terminal"),
    ],
)
def test_usage_errors(words, said):
    done = evtui(*words)
    assert done.returncode == 2
    assert said in done.stderr


def test_typescript_in_the_browser_is_refused_and_not_misread(tmp_path):
    (tmp_path / "a.ts").write_text("console.log(1)")
    done = evtui("run", tmp_path / "a.ts", "--host", "browser")
    assert (done.returncode, done.stdout) == (125, "")
    assert "TypeScript in the browser is not in evtui's model" in done.stderr


@pytest.mark.parametrize(("kind", "order"), [("module", "then tick"), ("commonjs", "tick then")])
def test_package_json_chooses_the_kind_of_module(tmp_path, kind, order):
    (tmp_path / "package.json").write_text(json.dumps({"type": kind}))
    code = "process.nextTick(console.log, 'tick'); Promise.resolve('then').then(console.log)"
    (tmp_path / "a.js").write_text(code)
    assert evtui("run", tmp_path / "a.js").stdout.split() == order.split()


def test_trace_does_not_blame_a_crash_report_on_the_last_callback():
    done = evtui("trace", "--json", "rejection")
    assert json.loads(done.stdout.splitlines()[-1])["output"] == ["caught A"]
    assert "Error: B" in done.stderr


def test_a_file_as_people_save_it_gives_the_same_trace(tmp_path):
    code = "// 注释\nsetTimeout(function 稍后() {\n  console.log(`你好\n世界`)\n}, 5)\n"
    saved = tmp_path / "my 程序.js"
    saved.write_bytes(code.replace("\n", "\r\n").replace("  ", "\t").encode("utf-8-sig"))
    clean = evtui("trace", "--json", "-", code=code).stdout
    assert json.loads(clean.splitlines()[1])["output"] == ["你好", "世界"]
    got = evtui("trace", "--json", saved).stdout
    assert got.replace(json.dumps(saved.name), '"[stdin]"') == clean


@pytest.mark.parametrize("space", ["\u00a0", "\u2003", "\u3000"])
def test_spaces_from_a_web_page(space):
    code = "const f = () => {\n}\n (async () => { await (f)(); console.log('a b') })()"
    assert evtui("run", "-", code=code.replace(" ", space)).stdout == f"a{space}b\n"


def test_a_python_file_beside_the_program_is_not_imported(tmp_path):
    (tmp_path / "greenlet.py").write_text("raise SystemExit")
    assert evtui("run", "-", code="console.log(1)", cwd=tmp_path).stdout == "1\n"


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "a.js").write_text("setInterval(() => console.log('beat'), 1)")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*EVTUI, "run", tmp_path / "a.js"], **pipes) as child:
        assert child.stdout.readline() == b"beat\n"
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


@pytest.mark.parametrize("command", ["run", "trace"])
def test_headless_commands_load_neither_textual_nor_v8(command):
    words = [sys.executable, "-X", "importtime", "-m", "evtui", command, "classic"]
    imports = subprocess.run(words, capture_output=True, text=True).stderr
    assert f"evtui.cli.{command}" in imports
    assert "textual" not in imports and "greenlet" not in imports


@pytest.mark.parametrize("code", ["Temporal.Now", "Iterator.concat", "new Map().getOrInsert"])
def test_what_node_26_has_and_the_model_lacks_is_refused(code):
    assert evtui("run", "--host", "node26", "-", code=code).returncode == 125


@pytest.mark.parametrize(
    ("page", "command"), [("orders", "explore race"), ("explaining", "why next-tick outer A")]
)
def test_the_manual_shows_what_a_lesson_really_gives(page, command):
    text = (Path(__file__).parents[1] / "docs" / f"{page}.md").read_text("utf-8")
    assert f"$ evtui {command}\n{evtui(*command.split()).stdout}```" in text
