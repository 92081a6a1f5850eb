"""A live program gets to clean up, and evtui leaves no process or file behind."""

import os
import signal
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from evtui.analysis.hunt import End, Hunt
from evtui.errors import Ended
from evtui.launch import Limits
from evtui.live.holds import trials
from evtui.live.holds.trials import Trials
from evtui.live.node.spool import Spool
from evtui.live.plans import Plan
from evtui.live.supervisor.process_tree import ProcessTree
from evtui.recorders import start_recorder
from evtui.wording.hunt import hunt_summary
from tests.conftest import node_command
from tests.support.live import live_launch
from tests.support.model import EVTUI, evtui
from tests.support.terminal import Terminal

READY = "require('fs').writeFileSync('pid', `${process.pid}`); setInterval(() => {}, 500)"
CLEANS_UP = f"""require('fs').writeFileSync('app.lock', '')
process.on('SIGTERM', () => setTimeout(() => {{
  require('child_process').execSync('sleep 0.1; rm app.lock')
  process.exit()
}}, 50))
{READY}"""
IGNORES_SIGTERM = f"process.on('SIGTERM', () => {{}}); {READY}"


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The TMPDIR of the commands that a test starts."""
    node_command(24)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "temporary"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def pid_once_ready():
    return int(wait_until(lambda: Path("pid").exists() and Path("pid").read_text()))


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def started(program, *words):
    Path("app.js").write_text(program)
    command = [*EVTUI, *words, "--live", "app.js"]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


def hunted(program, folder, **limits):
    hunt = Hunt(live_launch(program, folder)._replace(limits=Limits(**limits)))
    hunt.run()
    return hunt


def test_a_hunts_limit_lets_the_program_clean_up(tmp_path):
    hunt = hunted(CLEANS_UP, tmp_path, run=3, search=1)
    assert (hunt.end, Path("pid").exists(), Path("app.lock").exists()) == (
        End.PLAIN_RUN_DID_NOT_END,
        True,
        False,
    )
    assert hunt_summary(hunt).endswith("(raise it with --limit run=N).")


def test_a_hunt_says_when_it_had_to_kill(tmp_path):
    hunt = hunted(IGNORES_SIGTERM, tmp_path, run=3, search=1)
    assert not is_running(pid_once_ready())
    assert "A process (`node`) was still running 3 s after SIGTERM" in hunt_summary(hunt)


def test_the_search_limit_does_not_cut_the_first_run_short(tmp_path):
    hunt = hunted("require('fs').stat('.', () => setTimeout(() => {}, 1300))", tmp_path, search=1)
    assert (hunt.plain.exit_code, hunt.runs > 1) == (0, True)


@pytest.mark.parametrize(("program", "is_killed"), [(CLEANS_UP, False), (IGNORES_SIGTERM, True)])
def test_quitting_the_debugger_stops_the_program_gently(program, is_killed):
    Path("app.js").write_text(program)
    with Terminal([*EVTUI, "--live", "app.js"], (160, 40)) as terminal:
        terminal.wait_for("(live)")
        pid = pid_once_ready()
        terminal.send("q")
        last_words = terminal.child.read()
    assert (is_running(pid), Path("app.lock").exists()) == (False, False)
    assert (b"was killed" in last_words) == is_killed


def test_a_program_that_waits_for_its_reader_can_still_clean_up(tmp_path):
    busy = "(function spin() { for (let i = 0; i < 3000; i++) void i; setImmediate(spin) })()"
    start = live_launch(f"{CLEANS_UP}; {busy}", tmp_path)._replace(limits=Limits(trace=1))
    with start_recorder(start) as feed:
        pid = pid_once_ready()
        wait_until(lambda: psutil.Process(pid).cpu_percent(0.2) == 0)
    assert (feed.killed(), Path("app.lock").exists()) == ([], False)


@pytest.mark.parametrize("daemon", ["setsid", "env -i setsid"])
def test_no_daemon_outlives_its_run_in_a_hunt(tmp_path, daemon):
    script = f"{daemon} sh -c 'echo $$ > pid; exec sleep 600' >/dev/null 2>&1 &"
    script += " until [ -s pid ]; do sleep 0.01; done"
    program = f"require('child_process').execSync(`{script}`)"
    with closing(Trials(live_launch(program, tmp_path))) as runs:
        assert runs.run(Plan(), 60).exit_code == 0
        assert (is_running(pid_once_ready()), runs.killed) == (False, [])


def test_where_orphans_cannot_be_adopted_a_daemon_is_known_by_its_environment(tmp_path):
    """That is how it works on macOS. The tree is kept by a process that has no other children."""
    code = f"""import subprocess, os
from {ProcessTree.__module__} import ProcessTree
environment = os.environ | {{"EVTUI_RECORDING": os.getcwd()}}
script = "setsid sh -c 'echo $$ > pid; exec sleep 600' & until [ -s pid ]; do sleep 0.01; done"
subprocess.run(script, shell=True, env=environment)
ProcessTree(environment, False, print).stop()"""
    subprocess.run([EVTUI[0], "-c", code], check=True)
    assert not is_running(pid_once_ready())


@pytest.mark.parametrize("command", ["explore", "run", "check"])
def test_a_killed_evtui_leaves_nothing_behind(temporary, command):
    with started(CLEANS_UP, command) as child:
        pid = pid_once_ready()
        child.kill()
    wait_until(lambda: not (is_running(pid) or any(temporary.iterdir())))
    assert not Path("app.lock").exists()


def test_the_folder_goes_even_if_the_whole_group_is_killed(temporary):
    with started(READY, "run") as child:
        pid_once_ready()
        os.killpg(child.pid, signal.SIGKILL)
    wait_until(lambda: not any(temporary.iterdir()))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_a_hunt_lets_its_run_clean_up(temporary, number):
    with started(CLEANS_UP, "explore") as child:
        pid = pid_once_ready()
        child.send_signal(number)
        assert child.wait() == 128 + number
    assert (is_running(pid), Path("app.lock").exists(), [*temporary.iterdir()]) == (
        False,
        False,
        [],
    )


@pytest.mark.thorough
def test_sigterm_ends_evtui_even_if_the_program_ignores_it():
    with started(IGNORES_SIGTERM, "record", "-o", "a.evtrace") as child:
        pid = pid_once_ready()
        child.terminate()
        assert "was killed" in child.stderr.read()
    assert (is_running(pid), Path("a.evtrace").exists()) == (False, True)


def test_sigterm_also_stops_what_the_command_leaves_behind():
    Path("app.js").write_text(CLEANS_UP)
    command = [*EVTUI, "check", "--live", "--", "sh", "-c", "node app.js; true"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as child:
        pid = pid_once_ready()
        child.terminate()
    assert (is_running(pid), Path("app.lock").exists()) == (False, False)


def test_stopping_a_server_is_not_a_failure_of_the_command():
    with started("process.on('SIGINT', () => process.exit(3));" + READY, "check") as child:
        pid_once_ready()
        child.send_signal(signal.SIGINT)
        assert "failed" not in child.stderr.read()


def test_a_spool_keeps_only_its_end():
    with closing(Spool(1000)) as spool:
        os.write(spool.descriptor, b"x" * 50_000 + b"first")
        wait_until(lambda: os.fstat(spool.descriptor).st_size == 0)
        os.write(spool.descriptor, b" second")
        assert (spool.text(), spool.is_cut) == ("x" * 988 + "first second", True)


@pytest.mark.parametrize("command", ["check", "explore"])
def test_a_programs_output_takes_no_room_in_the_temporary_folder(command):
    Path("app.js").write_text(
        """const { execSync } = require('child_process')
        execSync('head -c 5000000 /dev/zero >&2', { stdio: 'inherit' })
        require('fs').writeFileSync('used', execSync('du -sk "$TMPDIR"'))"""
    )
    evtui(command, "--live", "--limit=search=1", "app.js")
    assert int(Path("used").read_text().split()[0]) < 2000


def test_a_full_disk_is_not_blamed_on_the_program(tmp_path, monkeypatch):
    monkeypatch.setattr(trials.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(Ended, match=r"temporary folder, .* is full"):
        hunted("1", tmp_path)


HOLDERS = {
    "a tick": "process.nextTick(() => kept)",
    "a timer": "setTimeout(() => kept)",
    "a cleared timer": "clearTimeout(setTimeout(() => {}, 9999, kept))",
    "an immediate": "setImmediate(() => kept)",
    "a request": "require('fs').stat('.', () => kept)",
    "a promise": "Promise.resolve(kept).then(() => kept)",
    "a child": "require('child_process').exec('true', () => kept)",
}


@pytest.mark.parametrize("command", ["run", "explore"])
def test_what_an_ended_callback_held_can_be_collected(command):
    holders = ", ".join(f"'{name}': (kept) => {code}" for name, code in HOLDERS.items())
    Path("app.js").write_text(
        f"""const references = Object.entries({{ {holders} }}).reverse().map(([name, hold]) => {{
          const kept = {{}}
          hold(kept)
          return [name, new WeakRef(kept)]
        }})
        process.once('beforeExit', () => setImmediate(() => {{
          gc()
          const alive = references.filter(([, each]) => each.deref()).map(([name]) => name)
          require('fs').appendFileSync('alive', alive.join())
        }}))"""
    )
    evtui(command, "--live", "--limit=search=1", "--", "node", "--expose-gc", "app.js")
    assert Path("alive").read_text() == ""


@pytest.mark.parametrize("command", ["run", "explore"])
def test_the_latest_tick_holds_nothing(command):
    Path("app.js").write_text(
        """function start(kept) { process.nextTick(() => kept); return new WeakRef(kept) }
        const reference = start({})
        setImmediate(() => { gc(); process.exitCode = reference.deref() ? 1 : 0 })"""
    )
    done = evtui(command, "--live", "--", "node", "--expose-gc", "app.js")
    assert done.returncode == 0
