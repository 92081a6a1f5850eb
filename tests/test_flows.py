"""Which request, test or async call each step belongs to."""

import json
import shutil
import subprocess

import pytest

from evtui.analysis.flow_findings import blocked_requests, outlived_tests
from evtui.analysis.flows import flows_of
from evtui.analysis.following import timings
from evtui.analysis.history import History
from evtui.debugger.cursor import Cursor
from evtui.debugger.moves import Stride
from evtui.launch import Live
from evtui.trace.replay import Replay
from evtui.trace.schema import TABLES
from evtui.wording.flow_findings import flow_finding_words
from evtui.wording.flows import flow_title, titled
from tests.conftest import missing, needs_express, node_command, thorough
from tests.support.model import chunks_of, evtui, launch, record, replay_of

TWO_CALLS = """const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
async function handle(name) {
  await sleep(10);
  await (await sleep(10));
  console.log(name);
}
handle('A'); handle('B');
"""
HANDED_OVER = """let last = Promise.resolve();
function lock() {
  const before = last;
  let release;
  last = new Promise((resolve) => (release = resolve));
  return before.then(() => release);
}
async function handle(name) {
  const turn = lock();
  turn.then(() => console.log(name));
  const release = await turn;
  for await (const item of [1, 2]) console.log(name);
  setTimeout(() => { release(); console.log(name); }, 2);
}
handle('handle #1'); handle('handle #2');
setTimeout(() => console.log('none'), 1);
"""
# Each request prints the title that it should have. The bodies come late, on shared connections.
CLIENT = """
const agent = new web.Agent({ keepAlive: true, maxSockets: 2, rejectUnauthorized: false });
const ask = (n) => new Promise((done) => {
  const options = { agent, method: 'POST', host: '127.0.0.1', port: server.address().port,
    path: `/pay?n=${n}`, headers: { 'content-type': 'application/json' } };
  const request = web.request(options, (reply) => reply.resume().on('end', done));
  request.write('{"a"');
  setTimeout(() => request.end(':1}'), 20);
});
let arrived = 0;
server.prependListener('request', (request) => { request.title = `POST /pay #${++arrived}`; });
server.listen(0, '127.0.0.1', () => Promise.all([1, 2, 3, 4].map(ask)).then(() => {
  agent.destroy();
  server.close();
}));
let last = Promise.resolve();
async function work({ title }) {
  console.log(title);
  const before = last;
  let release;
  last = new Promise((resolve) => (release = resolve));
  await before;
  await new Promise((r) => require('fs').readFile(__filename, () => r(console.log(title))));
  setTimeout(() => release(console.log(title)), 5);
  await last;
}
"""
HANDLER = "(req, res) => req.resume().on('end', () => work(req).then(() => res.end()))"
SERVERS = {
    "http": f"const web = require('http'), server = web.createServer({HANDLER});",
    "https": f"""const web = require('https');
        const key = require('fs').readFileSync(`${{__dirname}}/key.pem`);
        const server = web.createServer({{ key, cert: key }}, {HANDLER});""",
    "express": """const web = require('http'), express = require('express'), app = express();
        app.post('/pay', express.json(), async (req, res) => { await work(req); res.end(); });
        const server = web.createServer(app);""",
    "fastify": """const web = require('http'), app = require('fastify')(), { server } = app;
        app.addHook('preHandler', async () => {});
        app.post('/pay', async (req) => { await work(req.raw); return 'ok'; });
        app.ready();""",
}
TESTS = """const { test, beforeEach } = require('node:test');
const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
beforeEach(() => {});
test('leaks', () => { setTimeout(function late() { console.log('test: leaks'); }, 30); });
test('waits', async (t) => {
  await t.test('inner', async () => { await sleep(5); console.log('test: inner'); });
  await sleep(100).then(() => console.log('test: waits'));
});
test('calls back', (t, done) => { setTimeout(() => done(console.log('test: calls back')), 5); });
test('returns', () => sleep(5).then(() => console.log('test: returns')));
async function save() { await sleep(20); console.log('test: forgets'); }
test('forgets', async () => { await sleep(1); save(); });
"""
BLOCKED = """const { execFile } = require('child_process');
const server = require('http').createServer((req, res) => {
  if (req.url === '/slow') { const t = Date.now(); while (Date.now() - t < BLOCK); }
  res.end();
}).listen(0, '127.0.0.1', () => {
  const client = `const get = (path) => fetch('http://127.0.0.1:${server.address().port}' + path);
    get('/warm').then(() => { get('/slow'); setTimeout(get, 100, '/health'); })`;
  execFile(process.execPath, ['-e', client], () => server.close());
});
"""


@pytest.fixture
def live(tmp_path):
    def run(code, version=24):
        (tmp_path / "app.js").write_text(code)
        node = Live(node_command(version), is_headless=True, notes_values=False)
        return replay_of(launch(tmp_path / "app.js")._replace(live=node))

    return run


@pytest.fixture(params=["model", "live"])
def either(request, live):
    return record if request.param == "model" else live


def printed_with_flows(replay):
    trace, flows = replay.trace, flows_of(replay)
    for step, string in trace.writes.rows("step", "string"):
        flow = flows.of_step(step - 1)
        yield trace.string(string).strip(), flow_title(flow) if flow else "none"


def test_a_continuation_belongs_to_the_call_that_waited(either):
    lines, flows = zip(*printed_with_flows(either(HANDED_OVER)), strict=True)
    assert lines == flows and len(lines) == 9


@pytest.mark.parametrize("server", SERVERS)
def test_each_callback_belongs_to_its_request(live, tmp_path, server):
    if server == "express":
        needs_express()
    if server == "fastify":
        command = [node_command(24), "-e", "require.resolve('fastify')"]
        if subprocess.run(command, capture_output=True).returncode:
            missing("needs fastify on NODE_PATH")
    if server == "https":
        if not shutil.which("openssl"):
            pytest.skip("needs openssl")
        words = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout -"
        (tmp_path / "key.pem").write_bytes(subprocess.check_output(words.split()))
    replay = live(f"{SERVERS[server]}\n{CLIENT}")
    lines, flows = zip(*printed_with_flows(replay), strict=True)
    assert lines == flows and len(lines) == 12
    assert "?n=1".encode("utf-16-le") not in replay.trace.text


def test_tests_are_flows_and_their_leaks_are_found(live):
    replay = live(TESTS)
    pairs = [pair for pair in printed_with_flows(replay) if pair[0].startswith("test: ")]
    assert len(pairs) == 6 and all(line == flow for line, flow in pairs)
    found = list(outlived_tests(History(replay)))
    assert [(each.test.name, each.job.label) for each in found] == [
        ("test: leaks", "late"),
        ("test: forgets", "resume save"),
    ]
    assert flow_finding_words(found[0])[1].startswith("‘late’ (line 4) belongs to the test ‘leaks’")


def test_a_runner_does_not_stay_in_the_test_that_called_done(live, tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/runner.js").write_text("""const tests = [];
        const next = () => setImmediate(() => {
          const run = tests.shift();
          if (run.length) run(next); else { run(); if (tests.length) next(); }
        });
        next();
        exports.it = exports.report = (name, run) => tests.push(run);""")
    replay = live("""const { it, report } = require('runner');
        it('first', (done) => { setTimeout(done); });
        it('second', () => console.log('test: second'));
        report('', () => console.log('none'));""")
    assert [flow for _, flow in printed_with_flows(replay)] == ["test: second", "none"]
    assert list(outlived_tests(History(replay))) == []


def test_a_test_that_still_awaits_is_not_outlived():
    code = """const test = (name, run) => run();
    test('hangs', async () => { setTimeout(() => {}, 5); await new Promise(() => {}); });"""
    assert list(outlived_tests(History(record(code)))) == []


@pytest.mark.parametrize("version", thorough(20, "22.15.0", 26))
def test_requests_are_flows_on_each_node(live, version):
    pairs = list(printed_with_flows(live(f"{SERVERS['http']}\n{CLIENT}", version)))
    assert len(pairs) == 12 and all(line == flow for line, flow in pairs)


def test_a_long_callback_names_the_requests_read_after_it(live):
    (found,) = blocked_requests(History(live(BLOCKED.replace("BLOCK", "1000"))))
    assert "in GET /slow #1; GET /health #1 was read straight after" in flow_finding_words(found)[1]
    assert list(blocked_requests(History(live(BLOCKED.replace("BLOCK", "0"))))) == []


def test_over_an_await_stays_in_the_call(either):
    cursor = Cursor(either(TWO_CALLS))
    cursor.follow(titled("handle #2"))
    cursor.follow(None)

    def over(backwards):
        cursor.move(Stride.OVER, backwards)
        return cursor.moment.site.line, flows_of(cursor.replay).of_step(cursor.step).number

    assert [over(False), over(False), over(True), over(True)] == [(4, 2), (5, 2), (4, 2), (3, 2)]


def test_steps_and_breakpoints_stay_in_the_followed_flow():
    cursor = Cursor(record(TWO_CALLS))
    flows, visited = flows_of(cursor.replay), []
    cursor.follow(titled("handle #2"))
    while cursor.step not in visited:
        visited.append(cursor.step)
        cursor.move(Stride.STEP)
    assert visited == [s for s in range(flows.length) if flows.of_step(s) == flows.all[1]]
    cursor.jump(0)
    cursor.breakpoints.add_line((0, 5), "")
    cursor.move(Stride.CONTINUE)
    assert (cursor.moment.site.line, flows.of_step(cursor.step)) == (5, flows.all[1])


def test_a_call_includes_the_calls_that_it_makes():
    code = """async function inner() {
      await new Promise((r) => setTimeout(r, 50));
      for (const t = Date.now(); Date.now() - t < 20; );
    }
    async function outer() { await inner(); }
    outer();"""
    flows = flows_of(replay := record(code))
    assert [(flow.name, flow.parent) for flow in flows.all] == [("outer", -1), ("inner", 0)]
    outer = timings(flows_of(replay))[0]
    assert (outer.running, outer.waiting) == (pytest.approx(20, abs=2), pytest.approx(50, abs=2))


def test_flows_do_not_depend_on_how_the_trace_arrives():
    whole = record(HANDED_OVER)
    grown, size = Replay(whole.trace.host), TABLES["steps"].row.size
    for chunk in chunks_of(launch(HANDED_OVER)):
        steps = chunk.rows.get("steps", b"")
        grown.add(chunk._replace(rows={**chunk.rows, "steps": b""}, ending=None))
        empty = chunk._replace(sources=[], sites=[], rows={}, text=b"")
        for start in range(0, len(steps), size):
            grown.add(empty._replace(rows={"steps": steps[start : start + size]}, ending=None))
            flows_of(grown)
        grown.add(empty)
    assert list(flows_of(grown).stretches()) == list(flows_of(whole).stretches())


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("it.only('adds', function own() {})", "test: adds"),
        ("test.each([1])('adds %i', (n) => {})", "test: adds %i"),
        ("t.test(`inner`, () => {})", "test: inner"),
        ("afterEach(() => {})", "afterEach hook"),
        ("app.get('/users', (req, res) => console.log(1))", "GET /users handler"),
        ("app.post('/users', (req, res, next) => {}, last)", "POST /users middleware"),
        ("app.route('/users').put((req) => {})", "PUT /users handler"),
        ("app.get('/users', function list() {})", "list"),
        ("cache.get('/users', (err) => {})", "get callback"),
        ("socket.on('data', (data) => data)", "'data' listener"),
        ("fs.readFile(path, () => {})", "readFile callback"),
        ("button.addEventListener('click', () => console.log('a'))", "ƒ log('a')"),
        ("setTimeout(() => console.log('a'))", "ƒ log('a')"),
        ("promise.catch((err) => 1)", "ƒ 1"),
    ],
)
def test_a_callback_is_named_by_its_role(code, name):
    assert [site.name for site in record(code).trace.sites if site.name][1:] == [name]


def test_the_commands_follow_a_flow():
    def run(command, *words):
        return evtui(command, "-", *words, code=TWO_CALLS)

    assert run("run", "--flow", "handle #2").stdout == "B\n"
    rows = [json.loads(row) for row in run("trace", "--json", "--flow", "#1").stdout.splitlines()]
    assert {row["flow"] for row in rows} == {"handle #1"}
    assert [line for row in rows for line in row["output"]] == ["A"]
    assert 0 < rows[0]["duration"] < 10
    assert "It belongs to handle #2." in run("why", "", "--flow", "#2").stdout
    missed = run("run", "--flow", "other")
    assert (missed.returncode, "this run has handle" in missed.stderr) == (2, True)
