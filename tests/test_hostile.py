"""Programs and files that try to break it. Each ends with a message, and keeps its trace."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.model import EVTUI, evtui

RUNAWAYS = {
    "loop": ("for (;;);", 124, "seconds=N"),
    "ticks": ("(function f() { process.nextTick(f) })()", 124, "callbacks=N"),
    "microtasks": ("(function f() { Promise.resolve().then(f) })()", 124, "callbacks=N"),
    "promises": ("for (;;) new Promise(() => {})", 124, "promises=N"),
    "recursion": ("(function f() { f() })()", 1, "Maximum call stack"),
    "regex": ("/(a+)+$/.test('a'.repeat(60) + 'b')", 124, "seconds=N"),
    "heap": ("for (const a = []; ; ) a.push(new Array(1e6).fill(1.5))", 124, "memory=N"),
    "buffers": ("for (const a = []; ; ) a.push(new Uint8Array(5e7).fill(1))", 124, "memory=N"),
    "endless file": ("require('fs').readFileSync('/dev/zero')", 125, "only regular files"),
}
LIMITS = ["seconds=3", "memory=150", "callbacks=50000", "promises=100000"]


@pytest.mark.parametrize("name", RUNAWAYS)
@pytest.mark.thorough
def test_a_runaway_is_stopped_and_its_trace_kept(tmp_path, name):
    code, status, said = RUNAWAYS[name]
    limits = (f"--limit={each}" for each in LIMITS)
    saved = tmp_path / "a.evtrace"
    done = evtui("record", "-", "-o", saved, *limits, code=f"console.log('kept'); {code}")
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (
        status,
        True,
        False,
    )
    assert evtui("run", saved).stdout == "kept\n"


@pytest.mark.parametrize(
    "code",
    ["x = " + "[" * 10**5 + "]" * 10**5, "if (1)" * 3000 + ";", "<div>" * 10**5],
    ids=["arrays", "statements", "elements"],
)
def test_nesting_past_the_limit_is_refused(code):
    done = evtui("run", "-", code=code)
    assert (done.returncode, "nested" in done.stderr) == (125, True)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_a_killed_worker_leaves_the_trace_so_far(tmp_path):
    (tmp_path / "a.js").write_text("console.log('kept'); for (;;);")
    command = [*EVTUI, "record", tmp_path / "a.js", "-o", tmp_path / "a.evtrace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"kept\n"
        worker = Path(f"/proc/{child.pid}/task/{child.pid}/children").read_text()
        os.kill(int(worker), signal.SIGKILL)
        assert b"the JavaScript engine stopped" in child.stderr.read()
    assert evtui("run", tmp_path / "a.evtrace").stdout == "kept\n"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_file_that_is_not_utf8_is_told_so(tmp_path, encoding):
    (tmp_path / "a.js").write_text("1\nconsole.log('é')", encoding=encoding)
    done = evtui("run", tmp_path / "a.js")
    assert (done.returncode, "is not UTF-8" in done.stderr) == (2, True)


@pytest.mark.parametrize("host", ["node", "browser"])
def test_a_program_may_replace_built_ins_and_use_any_name(host):
    code = """const log = console.log, resolved = Promise.resolve()
    var $evtui = 1, $ev = 2
    Promise = JSON = console = Map = null
    Array.prototype.push = Array.prototype[Symbol.iterator] = () => { throw 'used' }
    setTimeout(async () => { await 0; log('timer', eval('($evtui => { return $evtui })(3)')) })
    resolved.then(() => log({ a: [$evtui, $ev] }))"""
    assert evtui("run", "-", "--host", host, code=code).stdout == "{ a: [ 1, 2 ] }\ntimer 3\n"


def test_the_model_reaches_no_real_file_or_process(tmp_path):
    target = tmp_path / "written"
    code = f"""require('fs').writeFileSync({str(target)!r}, 'x')
    const own = (() => {{}}).constructor('return this')()
    console.log(typeof own.requireBuiltIn, typeof own.shared)
    require('child_process')"""
    done = evtui("run", "-", code=code)
    assert (done.stdout, done.returncode, target.exists()) == ("undefined undefined\n", 125, False)


@pytest.mark.thorough
def test_the_memory_limit_governs_the_heap():
    code = (
        "const a = []; while (a.length < 215) a.push(new Array(1e6).fill(1.5)); console.log('ok')"
    )
    assert evtui("run", "-", "--limit", "memory=4000", code=code).stdout == "ok\n"
