"""Which phase runs each I/O callback, and that the real machine is left alone."""

import socket

import pytest

from evtui.trace.kinds import StepKind
from tests.support.model import evtui, moments, printed, record

# The expected iterations and phases are real Node's.
CONNECTED = """const net = require('net')
    const watch = (name, socket) => {
      for (const event of ['connect', 'data', 'end', 'finish', 'close'])
        socket.on(event, () => console.log(name, event))
      return socket
    }
    const server = net.createServer((socket) => {
      console.log('connection')
      watch('server', socket).on('close', () => server.close())
    }).listen(0, () => {
      const client = watch('client', net.connect(server.address().port, '127.0.0.1'))
      client.on('connect', () => { client.write('x'); client.end() })
    })"""
MISSING_PATH = """require('fs').stat('.', () => {
      setImmediate(console.log, 'immediate')
      require('net').connect('./absent.sock')
        .on('error', () => console.log('error')).on('close', () => console.log('close'))
    })"""


def phases(code, host="node"):
    replay = record(code, host)
    writes = zip(replay.trace.writes["step"], printed(replay).splitlines(), strict=True)
    found = [(text, replay.phase_at(step)) for step, text in writes]
    return [(text, phase.iteration, phase.stage.slug) for text, phase in found]


def test_a_connection_from_start_to_end():
    assert phases(CONNECTED) == [
        ("connection", 1, "poll"),
        ("client connect", 1, "poll"),
        ("client finish", 1, "pending"),
        ("server data", 2, "poll"),
        ("server end", 3, "poll"),
        ("server finish", 3, "pending"),
        ("server close", 3, "close"),
        ("client end", 4, "poll"),
        ("client close", 4, "close"),
    ]


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("node", [("error", 1, "pending"), ("immediate", 1, "check"), ("close", 1, "close")]),
        ("node10", [("immediate", 1, "check"), ("error", 2, "pending"), ("close", 2, "close")]),
    ],
)
def test_a_deferred_error(host, expected):
    assert phases(MISSING_PATH, host) == expected


@pytest.mark.parametrize(
    ("call", "iteration", "phase"),
    [
        ("require('fs').stat('.', done)", 1, "poll"),
        ("require('fs').readFile('absent', done)", 1, "poll"),
        ("require('fs').writeFile('a', 'x', done)", 3, "poll"),
        ("require('fs').writeFileSync('a', 'x'); require('fs').readFile('a', done)", 4, "poll"),
        ("require('fs/promises').stat('.').then(done)", 1, "poll"),
        ("require('crypto').randomBytes(1, done)", 1, "poll"),
        ("require('dns').lookup('localhost', done)", 1, "poll"),
        ("require('net').connect(1, '127.0.0.1').on('error', done)", 1, "poll"),
        ("require('net').createServer().listen().close(done)", 0, "main"),
        (
            "const c = new MessageChannel(); c.port1.once('message', done); c.port2.postMessage(1)",
            1,
            "poll",
        ),
        ("new MessageChannel().port1.close(done)", 1, "close"),
        ("require('timers/promises').setImmediate().then(done)", 1, "check"),
    ],
)
def test_where_a_callback_runs(call, iteration, phase):
    assert phases(f"const done = () => console.log('done'); {call}") == [("done", iteration, phase)]


def test_node_10_starts_each_iteration_with_timers():
    entries = [
        m for m in moments(record("setImmediate(() => {})", "node10")) if m.kind is StepKind.ENTRY
    ]
    expected = ["main", "timers", "pending", "idle-prepare", "poll", "check", "close", "exit"]
    assert [moment.stage.slug for moment in entries] == expected


def test_the_pools_size_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("UV_THREADPOOL_SIZE", "7")
    assert record("require('fs').stat('.', () => {})").trace.threads == 7


def test_reads_see_the_real_disk_and_changes_stay_in_memory(tmp_path):
    for name in "edited", "removed", "renamed":
        (tmp_path / name).write_text("real")
    code = """const fs = require('fs')
        fs.appendFileSync('edited', ' and more'); fs.unlinkSync('removed')
        fs.mkdirSync('folder'); fs.renameSync('renamed', 'folder/moved')
        fs.createWriteStream('new').end('x', () => console.log(
          fs.readdirSync('.').join(),
          `${fs.readFileSync('edited')}, ${fs.readFileSync('folder/moved')}`))"""
    assert (
        evtui("run", "-", code=code, cwd=tmp_path).stdout
        == "edited,folder,new real and more, real\n"
    )
    left = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert left == dict.fromkeys(["edited", "removed", "renamed"], "real")


def test_a_real_server_is_out_of_reach():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        code = f"require('net').connect({port}).on('error', (e) => console.log(e.code))"
        assert printed(record(code)) == "ECONNREFUSED\n"


def test_a_run_stops_where_node_would_loop_for_ever_after_an_error():
    code = """process.on('uncaughtException', () => clearImmediate(next))
    setImmediate(() => { throw 1 })
    const next = setImmediate(() => {})"""
    assert "would loop for ever" in record(code).trace.ending.message
