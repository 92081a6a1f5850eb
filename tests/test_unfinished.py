"""Findings about a live program that has not ended by itself."""

import pytest

from evtui.analysis.unfinished import LONG_WAIT_MS
from tests.conftest import needs_package
from tests.support.live import FINDING_PROGRAMS, found_in, interrupted, record_live

LONG_ENOUGH_S = LONG_WAIT_MS / 1000 + 0.3
TRAFFIC = """
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
let served = 0
async function work() { const before = served; await sleep(2); served++; return { before } }
setInterval(function flushMetrics() {}, 1000)
;(async function poll() { for (;;) await sleep(60_000) })()
;(async function nap() { await require('timers/promises').setTimeout(60_000) })()
async function drive(server) {
  const ask = async () => (await fetch(`http://127.0.0.1:${server.address().port}/`)).json()
  for (let i = 0; i < 5; i++) await Promise.all([ask(), ask(), ask()])
  console.log('served')
  await require('events').once(server, 'close')
}
"""
APPS = {
    "express": """const app = require('express')()
    app.get('/', async (request, response) => response.json(await work()))
    const server = app.listen(0, '127.0.0.1', () => drive(server))""",
    "fastify": """const app = require('fastify')()
    app.get('/', work)
    app.listen({ port: 0, host: '127.0.0.1' }).then(() => drive(app.server))""",
}


def lines_and_names(replay, silence_ms=0):
    return [(line, name) for line, name, _ in found_in(replay, silence_ms)]


def test_a_for_await_that_never_begins(tmp_path):
    replay = record_live(FINDING_PROGRAMS / "stuck-for-await.js", tmp_path)
    assert lines_and_names(replay) == [(5, "await never resumes")]


def test_later_laps_and_thenables_that_never_resume(tmp_path):
    code = """const stream = new (require('stream').PassThrough)(); stream.write('one')
    ;(async () => { for await (const chunk of stream) {
      for await (const each of [1, 2]) await { then: (go) => go() } } })()
    ;(async () => { for await (const each of [1, 2]) break })()
    ;(async () => { try { for await (const each of [Promise.reject()]); } catch {} })()
    ;(async () => { await { then() {} } })()"""
    assert sorted(line for line, _, _ in found_in(record_live(code, tmp_path))) == [2, 6]


def test_an_interval_that_keeps_the_process_alive(tmp_path):
    replay = interrupted(FINDING_PROGRAMS / "leaked-interval.js", tmp_path, "finished")
    ((line, name, evidence),) = found_in(replay)
    assert (line, name) == (1, "kept alive")
    assert "interval ‘flushMetrics’ was keeping the process alive when SIGINT ended" in evidence


def test_a_packages_timer_goes_by_the_line_that_led_to_it(tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/pool.js").write_text(
        """exports.open = async () => { await 0; setInterval(function reap() {}, 500)
        setInterval(function idle() {}, 500).unref(); process.stdout.write('open') }"""
    )
    code = """const pool = require('pool')
    require('dgram').createSocket('udp4').unref()
    pool.open()"""
    ((line, _, evidence),) = found_in(interrupted(code, tmp_path, "open"))
    assert (line, evidence.startswith("the interval ‘reap’ that line 3 led to")) == (3, True)


def test_a_mutex_that_is_never_released(tmp_path):
    needs_package("async-mutex")
    program = FINDING_PROGRAMS / "mutex-never-released.js"
    found = lines_and_names(interrupted(program, tmp_path, "early", LONG_ENOUGH_S + 1))
    assert sorted(found) == [(4, "await still pending"), (11, "await still pending")]


def test_an_await_that_has_just_begun_is_not_stuck(tmp_path):
    code = """require('net').createServer().listen(0, '127.0.0.1', async () => {
      console.log('waiting'); await new Promise(() => {}) })"""
    replay = interrupted(code, tmp_path, "waiting")
    assert lines_and_names(replay) == []
    assert lines_and_names(replay, LONG_WAIT_MS) == [(2, "await still pending")]


@pytest.mark.parametrize("package", APPS)
def test_a_healthy_server_has_no_findings(tmp_path, package):
    needs_package(package)
    replay = interrupted(TRAFFIC + APPS[package], tmp_path, "served")
    # A busy machine can make any callback long.
    assert [each for each in found_in(replay, 10_000) if each[1] != "blocked loop"] == []
