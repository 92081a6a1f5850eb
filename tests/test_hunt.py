"""`explore --live`, and its ids under `--live --schedule`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from evtui.errors import Ended
from evtui.live.plans import Hold, Plan, parse_plan
from tests.conftest import needs_package, node_command, thorough
from tests.support.model import evtui
from tests.support.reported_races import REPORTED

PRELUDE = """const fs = require('fs'), assert = require('assert')
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
"""
SLEEPS_TO_WAIT = f"""{PRELUDE}async function main() {{
  let isDone = false
  const work = START(() => (isDone = true))
  await sleep(150)
  assert.ok(isDone)
}}
main()
"""
LATE_STAT = SLEEPS_TO_WAIT.replace("START(", "fs.promises.stat('.').then(")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "the app").mkdir()
    monkeypatch.chdir(tmp_path / "the app")


def hunt(program, *words, version=24, seconds=30):
    Path("app.js").write_text(program)
    node = ("--node", node_command(version))
    done = evtui(
        "explore", "--live", "--json", f"--limit=search={seconds}", *node, *words, "app.js"
    )
    assert "effects are real" in done.stderr
    return done.returncode, json.loads(done.stdout)


def test_an_id_gives_its_plan_back():
    plan = Plan(80, (Hold(0xE055FA64), Hold(5, True, 1, 0xFF)))
    assert parse_plan(plan.id) == plan
    with pytest.raises(Ended, match="is not an id"):
        parse_plan("live250-x")


@pytest.mark.parametrize("version", [24, *thorough(20, 26)])
@pytest.mark.parametrize(
    ("start", "said"),
    [
        ("fs.promises.stat('.').then(", "the `stat` at app.js:5 finishes"),
        ("fs.writeFile('a', '', ", "the `writeFile` at app.js:5"),
        ("require('zlib').gzip('a', ", "the `gzip` at app.js:5 finishes"),
        ("require('crypto').randomBytes(8, ", "the `randomBytes` at app.js:5 finishes"),
        ("require('dns').lookup('localhost', ", "the `lookup` at app.js:5 finishes"),
    ],
)
def test_each_kind_of_request_is_made_late(start, said, version):
    status, found = hunt(SLEEPS_TO_WAIT.replace("START(", start), version=version)
    plain, late = found["outcomes"]
    assert (status, plain["exit"], late["exit"], found["complete"]) == (1, 0, 1, False)
    assert said in late["choice"]
    assert late["choice"].endswith("after the 150 ms timer at app.js:2 (from app.js:6)")


def test_an_id_replays_and_outlasts_a_fix_but_not_its_operation():
    schedule = hunt(LATE_STAT)[1]["outcomes"][1]["schedule"]

    def replayed(program, command="run"):
        Path("app.js").write_text(program)
        return evtui(command, "--live", "--schedule", schedule, "app.js")

    assert "AssertionError" in replayed(LATE_STAT).stderr
    mended = "\n\n" + LATE_STAT.replace("  assert.ok", "  await work\n  assert.ok")
    assert (replayed(mended).returncode, replayed(mended).stderr) == (0, "")
    gone = replayed(mended.replace("stat(", "access("))
    assert (gone.returncode, "lacks 1 of the 1 operation" in gone.stderr) == (125, True)


def test_a_held_callback_is_labelled_and_runs_in_poll():
    program = f"""{PRELUDE}fs.stat('.', function statted() {{ console.log('stat') }})
setTimeout(function rang() {{ console.log('timer') }}, 100)"""
    late = hunt(program)[1]["outcomes"][1]
    assert (late["stdout"], late["choice"][:21]) == ("timer\nstat\n", "prints something else")
    listed = evtui("trace", "--live", "--json", "--schedule", late["schedule"], "app.js").stdout
    rows = [row for row in map(json.loads, listed.splitlines()) if row["output"]]
    assert [(row["phase"], row["output"]) for row in rows] == [
        ("timers", ["timer"]),
        ("poll", ["stat"]),
    ]
    assert "held: statted" in rows[1].values()


def test_one_child_can_be_made_later_than_another():
    program = f"""{PRELUDE}const {{ exec }} = require('child_process')
let isDone = false
exec('echo a', () => (isDone = true))
exec('sleep 0.12', () => assert.ok(isDone))"""
    assert "`exec` at app.js:5" in hunt(program)[1]["outcomes"][1]["choice"]


def test_what_an_earlier_run_left_behind_is_not_blamed_on_a_delay():
    program = f"""{PRELUDE}fs.stat('.', () => {{}})
setTimeout(() => fs.mkdirSync('once'), 20)"""
    status, found = hunt(program, seconds=1)
    assert (status, found["outcomes"][1]["choice"][:16]) == (1, "no delays either")


def test_the_bound_limits_each_delay():
    status, found = hunt(LATE_STAT, "--jitter=20", seconds=1)
    assert (status, len(found["outcomes"]), "up to 20 ms" in found["summary"]) == (0, 1, True)
    assert "guaranteed" not in found["summary"]


def test_a_failing_program_is_searched_for_a_pass():
    status, found = hunt(LATE_STAT.replace("ok(isDone)", "ok(!isDone)"))
    assert (status, found["outcomes"][1]["choice"][:11]) == (1, "passes when")


@pytest.mark.thorough
def test_a_hang_counts():
    program = f"""{PRELUDE}let stop
fs.stat('.', () => clearTimeout(stop))
stop = setTimeout(() => setInterval(() => {{}}, 1000), 100)"""
    late = hunt(program)[1]["outcomes"][1]
    assert (late["exit"], late["choice"][:10]) == (None, "hangs when")


CORRECT = {
    "a test's own timeout": """require('node:test')('quick', { timeout: 150 }, async () => {
  await Promise.all([fs.promises.stat('.').then(() => sleep(80)), sleep(100)])
})""",
    "a watchdog": """const dog = setTimeout(() => { throw new Error('too slow?') }, 600)
const beat = setInterval(() => {}, 50)
async function main() {
  for (let i = 0; i < 6; i++) await fs.promises.stat('.')
  clearTimeout(dog), clearInterval(beat)
}
main()""",
    "a printed stack": "fs.stat('.', () => console.log(new Error('logged')))",
    "stats share no array": """for (const [name, isFile] of [['.', false], ['app.js', true]]) {
  fs.stat(name, (_, stats) => assert.equal(stats.isFile(), isFile))
  fs.promises.stat(name, { bigint: true }).then((stats) => assert.equal(stats.isFile(), isFile))
}""",
    "context": """const store = new (require('async_hooks').AsyncLocalStorage)()
for (const n of [1, 2])
  store.run(n, () => fs.stat('.', () => assert.equal(store.getStore(), n)))""",
    "output before close": """const child = require('child_process').spawn('echo', ['a'])
let text = ''
child.stdout.on('data', (data) => (text += data))
child.on('close', () => assert.equal(text, 'a\\n'))""",
    "messages before exit": """
const { Worker, isMainThread, parentPort } = require('worker_threads')
const heard = []
if (!isMainThread) [1, 2, 3].forEach((n) => parentPort.postMessage(n))
else new Worker(__filename).on('message', (n) => heard.push(n))
  .on('exit', () => assert.deepEqual(heard, [1, 2, 3]))""",
    "a kept connection": """
const http = require('http'), agent = new http.Agent({ keepAlive: true })
const server = http.createServer((request, response) => response.end(request.url))
const get = (path) => new Promise((resolve) => http.get(
  { host: '127.0.0.1', port: server.address().port, path, agent },
  (response) => resolve(require('stream/consumers').text(response))))
server.listen(0, '127.0.0.1', async () => {
  assert.deepEqual([await get('/a'), await get('/b'), await get('/c')], ['/a', '/b', '/c'])
  agent.destroy()
  server.close()
})""",
}


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_raises_no_alarm(name):
    status, found = hunt(PRELUDE + CORRECT[name], seconds=3)
    assert (status, [each["exit"] for each in found["outcomes"]]) == (0, [0])
    assert found["runs"] > 2


def test_no_process_is_left_behind():
    program = """const child = require('child_process').spawn('sleep', ['600'], OPTIONS)
require('fs').appendFileSync('pids', `${child.pid} `)
child.unref()"""
    for options in "{ stdio: 'ignore' }", "{ stdio: 'ignore', detached: true }":
        hunt(program.replace("OPTIONS", options), seconds=3)
    pids = Path("pids").read_text().split()
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True)
    assert len(pids) >= 2
    assert [state for state in states.stdout.split() if not state.startswith(b"Z")] == []


FLAKY_TEST = """IMPORT

it('saves the cart', async () => {
  let isSaved = false
  fs.promises.writeFile('cart.json', '[]').then(() => (isSaved = true))
  await new Promise((resolve) => setTimeout(resolve, 120))
  if (!isSaved) throw new Error('not saved')
})
"""


@pytest.mark.parametrize(
    ("command", "name", "first_line"),
    [
        ("node --test", "cart.test.js", "const fs = require('fs'), { it } = require('node:test')"),
        ("mocha cart.test.js", "cart.test.js", "const fs = require('fs')"),
        *(
            pytest.param(*each, marks=pytest.mark.thorough)
            for each in (
                ("jest", "cart.test.js", "const fs = require('fs')"),
                (
                    "vitest run --globals",
                    "cart.test.ts",
                    "import fs from 'fs'; import 'os'; import 'vm'",
                ),
                (
                    "tsx --test",
                    "cart.test.ts",
                    "import fs from 'fs'; import { it } from 'node:test'",
                ),
            )
        ),
    ],
)
def test_a_flaky_test_is_found_named_and_replayed(command, name, first_line, monkeypatch):
    packages = needs_package("vitest")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{packages}/.bin")
    assert shutil.which(command.split()[0])
    Path("package.json").write_text("{}")
    Path(name).write_text(FLAKY_TEST.replace("IMPORT", first_line))
    done = evtui("explore", "--live", "--json", "--limit=search=60", "--", *command.split())
    late = json.loads(done.stdout)["outcomes"][1]
    assert f"`writeFile` at {name}:5 starts" in late["choice"]
    assert late["choice"].endswith(f"timer at {name}:6, in the test ‘saves the cart’")
    again = evtui("run", "--live", "--schedule", late["schedule"], "--", *command.split())
    assert (again.returncode, "not saved" in again.stdout + again.stderr) == (1, True)


@pytest.mark.parametrize("report", thorough(*REPORTED))
def test_a_reported_race_is_found_and_its_mended_form_is_not(report):
    status, found = hunt(PRELUDE + REPORTED[report].buggy)
    assert (status, len({each["exit"] for each in found["outcomes"]})) == (1, 2)
    status, found = hunt(PRELUDE + REPORTED[report].fixed, seconds=1)
    assert (status, [each["exit"] for each in found["outcomes"]]) == (0, [0])
