"""What the search and `check` leave out must change no verdict."""

import pytest

from evtui.analysis.gathering import Gatherings
from evtui.analysis.idling import idles_from
from tests.conftest import thorough
from tests.support.model import evtui, explored, record
from tests.support.race_generator import GATHERING_PRELUDE, gathering_program


@pytest.fixture
def search(tmp_path):
    def search(code):
        path = tmp_path / "program.js"
        path.write_text(code, "utf-8")
        found = explored(path)
        assert not found.gap
        return found

    return search


def outcomes(found):
    return {(each.stdout, each.exit_code, *each.files.items()) for each in found.outcomes}


@pytest.mark.parametrize("combinator", ["all", "allSettled"])
@pytest.mark.parametrize(
    "read", ["fsp.readFile", "promisify(fs.readFile)", "(async (path) => fsp.stat(path))"]
)
def test_gathered_reads_need_one_schedule(search, combinator, read):
    reads = f"Promise.{combinator}(Array(8).fill(__filename).map((each) => {read}(each)))"
    found = search(f"{GATHERING_PRELUDE}fsp.mkdir('made').then(() => {reads}).then(show)")
    assert (len(found.outcomes), found.runs) == (1, 2)


@pytest.mark.parametrize(
    "code",
    [
        "Promise.all([fsp.stat('absent1'), fsp.stat('absent2')]).catch(show)",
        "Promise.race([fsp.stat('.'), fsp.readdir('.')]).then((x) => show(x.length))",
        "Promise.any([fsp.stat('.'), fsp.readdir('.')]).then((x) => show(x.length))",
        "Promise.allSettled([fsp.mkdir('made'), fsp.stat('made')]).then(show)",
        "Promise.all([0, 1].map(() => promisify(fs.open)(__filename))).then(show)",
        "Promise.all([noted(fsp.stat('.'), 'A'), noted(fsp.stat('.'), 'B')])",
        "Promise.all(['A', 'B'].map((label) => noted(fsp.stat('.').catch(show), label)))",
        "Promise.all([0, 1].map(() => new Promise((done) => fs.stat('.', () => done(++count)))))"
        ".then(show)",
        "for (const n of [0, 1]) Promise.all([fsp.stat('.')]).then(() => show(n))",
        "Promise.all([fsp.stat('.'), fsp.stat('.')]).then(show); setImmediate(show, 1)",
        "Promise.all([fsp.readFile(__filename)]).then(show); setTimeout(show, 6, 1)",
        "Promise.all([fsp.stat('.'), fsp.stat('.')])"
        ".then(() => [1, 2].forEach((n) => fs.stat('.', () => show(n))))",
        "fsp.open(__filename).then((file) => Promise.all([1, 2].map((n) =>"
        " file.read(Buffer.alloc(n), 0, n, null)))).then(([one]) => show(one.buffer[0]))",
    ],
)
def test_gathered_work_whose_order_matters_still_races(search, code):
    assert len(search(GATHERING_PRELUDE + code).outcomes) > 1


# These are seeds whose programs the reduction applies to.
@pytest.mark.parametrize("seed", [5, 21, 33, 49, *thorough(7, 13, 26, 29, 35, 43, 50, 52, 63)])
def test_the_reduced_search_finds_what_the_whole_one_does(search, monkeypatch, seed):
    reduced = search(gathering_program(seed))
    monkeypatch.setattr(Gatherings, "cannot_matter", lambda *_: False)
    whole = search(gathering_program(seed))
    assert outcomes(reduced) == outcomes(whole)
    assert reduced.runs < whole.runs


IDLE = [
    "setInterval(function flush() {}, 1000); console.log('finished')",
    "setInterval(() => console.log('beat', 1), 1000)",
    "setInterval(() => { /* soon */ }, 1); setInterval(() => { console.error(`a`); }, 7).unref()",
    "const timer = setInterval(async () => {}, 10); setTimeout(() => timer.refresh(), 50)",
    "let count = 0; setInterval(() => { count++; console.log('tick', count) }, 1000)",
    "let n = 0; setInterval(() => { n += 2 }, 5); setInterval(() => console.log(`a ${++n}!`), 5)",
    "setInterval(() => console.log('at ' + new Date().toISOString(), Date.now()), 1000)",
]


@pytest.mark.parametrize("code", IDLE)
def test_an_interval_that_does_nothing_is_proved_endless(code):
    assert idles_from(record(code, iterations=200)) is not None


@pytest.mark.parametrize(
    "code",
    [
        "const timer = setInterval(() => ++n > 1e3 && clearInterval(timer), 10)",
        "setInterval(() => console.log('beat', ++n > 1e3 && process.exit()), 10)",
        "setInterval(() => console.log(`${++n > 1e3 && process.exit()}`), 10)",
        "const o = { toString: () => ++n > 1e3 && process.exit() };"
        "setInterval(() => console.log(`${o}`), 10)",
        "const o = { toString: (a = ++n > 1e3 && process.exit()) => {} };"
        "setInterval(() => console.log(`'${o}'`), 10)",
        "Date.now = () => ++n > 1e3 && process.exit(); setInterval(() => console.log(Date.now()))",
        "Date.now = (a = ++n > 1e3 && process.exit()) => {};"
        "setInterval(() => console.log(Date.now()), 10)",
        "const get = (a = ++n > 1e3 && process.exit()) => {};"
        "Object.defineProperty(globalThis, 'm', { get }); setInterval(() => { m++ }, 10)",
        "setInterval((a = ++n > 1e3 && process.exit()) => {}, 10)",
        "setInterval(() => { class A { static a = ++n > 1e3 && process.exit() } }, 10)",
        "setInterval(new Function('if (++globalThis.n > 1e3) process.exit()'), 10)",
        "setInterval(new Proxy(() => {}, { apply: () => ++n > 1e3 && process.exit() }), 10)",
        "const timer = setInterval(() => {}, 10); setTimeout(clearInterval, 1e5, timer)",
        "setInterval(() => {}, 10); setTimeout(process.exit, 1e5).unref()",
        "setInterval(() => {}, 10); setInterval(() => process.exit(), 1e5).unref()",
        "setInterval(() => {}, 10).unref(); setTimeout(() => {}, 1e5)",
        "const { stdout } = process, { write } = stdout;"
        "stdout.write = (a) => (write.call(stdout, a), ++n > 1e3 && process.exit());"
        "setInterval(() => console.log('beat'), 10)",
        "const { log } = console; console.log = (a) => (log(a), ++n > 1e3 && process.exit());"
        "setInterval(() => console.log('beat'), 10)",
    ],
)
def test_an_interval_that_may_end_is_not(code):
    replay = record(f"let n = globalThis.n = 0; {code}", iterations=200)
    assert "iterations" in replay.trace.ending.message
    assert idles_from(replay) is None


@pytest.mark.parametrize("code", IDLE)
def test_check_says_what_it_would_at_the_limit(tmp_path, code):
    path = tmp_path / "leak.js"
    path.write_text(code, "utf-8")
    short, endless = (evtui("check", "--limit", f"iterations={n}", path) for n in (100, 10**9))
    assert "never exits" in endless.stdout
    assert (endless.stdout, endless.returncode) == (short.stdout, short.returncode)
