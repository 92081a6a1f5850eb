"""Recording on real Node."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from evtui.analysis import why
from evtui.analysis.finding_kinds import BlockedLoop, CalledAtOnce, StuckAwait, UnhandledRejection
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.debugger.cursor import Cursor
from evtui.debugger.moves import Stride
from evtui.debugger.recorded_values import recorded_values
from evtui.launch import Live
from evtui.source.files import scenarios
from evtui.trace.console import writes_by
from evtui.trace.kinds import Mark, Queue, Stage, StepKind, Stream
from evtui.wording.steps import narrate
from tests.conftest import needs_express, node_command
from tests.support.generator import generate
from tests.support.model import EVTUI, evtui, labels, launch, moments, printed, record, replay_of

PROGRAMS = Path(__file__).with_name("programs")
SAMPLE = [
    PROGRAMS / name
    for name in """
    interview-mixed-queues.js async-generator-early-exit.js for-await-custom-iterator.js
    try-finally-across-await.js then-returns-promise.js top-level-await.mjs module-cycle.mjs
    require-cycle-and-json.js typed-retry.ts function-to-string.js log-objects-and-arrays.js
    net-missing-path-is-pending.js net-close-callbacks-phase.js message-channel.js
    read-file-then-immediate-first.js microtask-throw-vs-then-throw.js
    unhandled-rejection-is-fatal.js exit-code-set-late.js before-exit-revived-by-io.js
    """.split()  # noqa: SIM905
]
EXPRESS = """const { readFile } = require('fs');
const app = require('express')();
app.get('/', function route(request, response) {
  readFile(__filename, function onRead(error, data) {
    console.log('replying');
    response.send(`${data.length > 0}`);
  });
});
const server = app.listen(0, '127.0.0.1', async () => {
  const reply = await fetch(`http://127.0.0.1:${server.address().port}/`);
  console.log('client got', await reply.text());
  server.close();
  server.closeAllConnections();
});
"""


@pytest.fixture
def live(tmp_path):
    def run(code, **options):
        if not isinstance(code, Path):
            (tmp_path / "app.js").write_text(code)
        path = code if isinstance(code, Path) else tmp_path / "app.js"
        return replay_of(launch(path)._replace(live=Live(node_command(24), **options)))

    return run


def phases_of_output(replay):
    writes, trace = replay.trace.writes, replay.trace
    rows = zip(writes["step"], writes["string"], writes["stream"], strict=True)
    kept = [(step, string) for step, string, stream in rows if stream == Stream.STDOUT]
    return [(trace.string(string), replay.phase_at(step - 1).stage) for step, string in kept]


@pytest.mark.parametrize("version", [20, 24, 26])
@pytest.mark.parametrize("path", SAMPLE, ids=lambda path: path.stem)
@pytest.mark.thorough
def test_recording_changes_neither_output_nor_exit_code(path, version):
    node = node_command(version)
    plain = subprocess.run([node, path], capture_output=True, encoding="utf-8")
    done = evtui("run", "--live", "--node", node, path)
    assert (done.stdout, done.returncode) == (plain.stdout, plain.returncode)


@pytest.mark.parametrize("path", SAMPLE, ids=lambda path: path.stem)
def test_model_and_live_agree_on_the_phase_of_each_line(live, path):
    assert phases_of_output(live(path)) == phases_of_output(record(path))


def test_a_pending_callback_can_come_before_the_first_poll(live):
    replay = live(scenarios()["socket-error"])
    assert ("error ENOENT\n", Stage.PENDING) in phases_of_output(replay)


@pytest.mark.parametrize("seed", range(8))
def test_ticks_and_microtasks_run_in_the_order_shown(live, seed):
    replay = live(generate(seed))
    for moment in moments(replay):
        assert narrate(moment)
        for queue in Queue.TICKS, Queue.MICROTASKS:
            leaving = [stay.left for stay in moment.waiting(queue)]
            assert leaving == sorted(leaving) and all(step < len(replay) for step in leaving)


def test_the_queues_hold_what_the_model_shows(live):
    code = """setTimeout(function timer() {}, 50); clearTimeout(setTimeout(function gone() {}, 9))
    setImmediate(function soon() {}); process.nextTick(function tick() {})
    Promise.resolve().then(function first() {}).then(function second() {})
    ;(async function f() { await 0 })(); console.log('end')"""
    ends = [
        next(m for m in moments(r) if m.kind is StepKind.CALLBACK_END)
        for r in (live(code), record(code))
    ]
    for queue in Queue:
        assert labels(ends[0], queue) == labels(ends[1], queue)


def test_an_express_request_goes_from_poll_through_a_file_read_to_its_response(live):
    needs_express()
    replay = live(EXPRESS)
    history = History(replay)
    assert printed(replay) == "replying\nclient got true\n"
    assert [source.name for source in replay.trace.sources] == ["app.js"]
    reply = why.of_write(history, 0)
    links = list(why.causes(history, reply))
    runs = [history.run_at(link.step) for link in links]
    assert [(run.job.label, run.phase.stage) for run in runs[:2]] == [
        ("onRead", Stage.POLL),
        ("route", Stage.POLL),
    ]
    assert runs[1].phase.iteration < runs[0].phase.iteration
    assert (links[-1].actor, links[-1].via_name) == (None, "httpincomingmessage")
    reading = replay.at(runs[1].end)
    assert reading.length(Queue.POLL) and "server" in labels(reading, Queue.HANDLES)


def test_internals_are_folded_unless_asked_for(live):
    code = "require('fs').readFile(__filename, function done() {})"
    counts = [len(History(live(code, shows_internals=shown)).starts) for shown in (False, True)]
    assert counts[0] == 2 < counts[1]


def test_statements_have_shallow_values(live, monkeypatch):
    monkeypatch.setenv("API_KEY", "hunter2")
    replay = live(
        "const n = [1], key = process.env.API_KEY, p = Promise.resolve('<pending>'),"
        " m = new Map([[1, {}]])\nvoid [n, key, p, m]"
    )
    (last,) = (m for m in moments(replay) if m.kind is StepKind.STATEMENT and m.site.line == 2)
    assert {row.name: row.text for row in recorded_values(last, 0)[1:]} == {
        "n": "[1]",
        "key": '"hunter2"',
        "p": "Promise { <fulfilled> }",
        "m": "Map { 1: {…} }",
    }


AWAITS = """function save() { console.log('saving'); return new Promise(() => {}); }
async function main() {
  await 0;
  const saved =
    await save();
}
main();"""


@pytest.mark.parametrize("is_live", [False, True], ids=["model", "live"])
@pytest.mark.parametrize(("line", "landed"), [(3, 3), (5, 4)])
def test_a_breakpoint_on_an_await_stops_before_it_runs(live, is_live, line, landed):
    cursor = Cursor(live(AWAITS) if is_live else record(AWAITS))
    assert cursor.breakpoints.add_line((0, line)) == (0, landed)
    cursor.move(Stride.CONTINUE)
    moment = cursor.moment
    assert (moment.kind, moment.site.line) == (StepKind.STATEMENT, landed)
    assert writes_by(moment.trace, moment.step) == 0


def test_a_breakpoint_does_not_stop_at_the_hidden_jobs_of_its_line():
    cursor = Cursor(record("(async () => {\nawait Promise.all([1, 2]) })()"))
    cursor.breakpoints.add_line((0, 2))
    cursor.move(Stride.CONTINUE)
    stop = cursor.step
    cursor.move(Stride.CONTINUE)
    assert cursor.is_at_end
    cursor.move(Stride.CONTINUE, backwards=True)
    assert cursor.step == stop


def test_a_rejection_can_be_stopped_at(live):
    cursor = Cursor(live("Promise.resolve(1)\nPromise.reject(2).catch(() => {})\nvoid 0"))
    cursor.breakpoints.marks.add(Mark.REJECTION)
    cursor.move(Stride.CONTINUE)
    assert cursor.moment.site.line == 2


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("blocking", BlockedLoop),
        ("rejection", UnhandledRejection),
        ("stuck-await", StuckAwait),
        ("timer-argument", CalledAtOnce),
    ],
)
def test_findings(live, name, kind):
    assert [type(each) for each in findings(History(live(scenarios()[name])))] == [kind]


def test_a_crash_reads_as_it_does_without_probes(tmp_path):
    (tmp_path / "a.js").write_text("function f() { const a = 1; null.x }\nsetTimeout(() => f())")
    plain = subprocess.run([node_command(24), tmp_path / "a.js"], capture_output=True, text=True)
    done = evtui("run", "--live", tmp_path / "a.js")
    assert done.returncode == 1 and done.stderr.split() == plain.stderr.split()


def test_arguments_input_children_and_workers_pass_through(tmp_path):
    node_command(24)
    (tmp_path / "a.js").write_text(
        """const { Worker, isMainThread } = require('worker_threads')
        if (!isMainThread) console.log('worker')
        else if (process.send) console.log('child', process.execArgv)
        else {
          console.log(process.argv.slice(2), require('fs').readFileSync(0, 'utf8'))
          require('child_process').fork(__filename).on('exit', () => new Worker(__filename))
        }"""
    )
    done = evtui("run", "--live", tmp_path / "a.js", "--", "--json", "b c", code="in")
    assert done.stdout.splitlines() == ["[ '--json', 'b c' ] in", "child []", "worker"]


@pytest.mark.parametrize(
    ("handler", "status"), [("", 130), ("process.on('SIGINT', () => process.exit(7))", 7)]
)
def test_ctrl_c_reaches_the_program_and_leaves_a_recording(tmp_path, handler, status):
    node_command(24)
    (tmp_path / "a.js").write_text(f"{handler}\nsetInterval(() => console.log('beat'), 20)")
    command = [*EVTUI, "record", "--live", tmp_path / "a.js", "-o", tmp_path / "a.evtrace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdout.readline() == b"beat\n"
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == status
    rows = map(json.loads, evtui("trace", "--json", tmp_path / "a.evtrace").stdout.splitlines())
    assert ("timers", ["beat"]) in [(row["phase"], row["output"]) for row in rows]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["run", "--node", "absent"], 125, "nodejs.org"),
        (["compare"], 2, "needs the model"),
    ],
)
def test_what_live_cannot_do(words, status, said):
    done = evtui(*words, "--live", "classic")
    assert (done.returncode, said in done.stderr) == (status, True)


@pytest.mark.parametrize("version", [10, "20.17.0"])
def test_a_node_that_cannot_tell_phases_is_refused(version):
    done = evtui("trace", "--live", "--node", node_command(version), "classic")
    assert (done.returncode, done.stdout, "20.18, or 22.8" in done.stderr) == (125, "", True)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_has_its_lines_however_it_was_saved(live, line_end):
    replay = live(f"\ufeff'变'{line_end}setTimeout(function later() {{}})")
    assert History(replay).run_at(len(replay)).job.site.line == 2
