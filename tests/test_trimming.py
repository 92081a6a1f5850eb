"""A live run that passes its limit keeps its end."""

import asyncio
import time
from array import array
from itertools import islice

import pytest

from evtui.analysis import why
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.errors import Reason
from evtui.launch import Live
from evtui.live.node.recorder import LiveRecorder
from evtui.recorders import start_recorder
from evtui.trace.console import newest_first, printed
from evtui.trace.feed import Feed
from evtui.trace.kinds import TIMED_QUEUES, Mark, Move, Queue, Stream
from evtui.trace.recording import read_recording
from evtui.trace.replay import Replay
from evtui.trace.saving import save
from evtui.trace.schema import TABLES
from evtui.ui.app import Debugger
from evtui.wording.omissions import omissions
from evtui.wording.steps import narrate
from evtui.wording.why import cause_texts, ordering_sentences
from tests.conftest import node_command, thorough
from tests.support.generator import generate
from tests.support.model import evtui, launch
from tests.support.screen import screen

LIMIT = 30_000
SERVER = """const net = require('net'), server = net.createServer((socket) => socket.end('hello'));
const password = 'hunter' + 2;
let release, laps = 0;
const gate = new Promise((resolve) => (release = resolve));
(async function waiter() { await gate; console.log('released'); })();
const once = setTimeout(function debounced() { console.log('debounced'); }, 1);
const idle = setTimeout(function idle() {}, 1e6).unref();
const beat = setInterval(function beat() { console.log('beat'); }, 7);
const pause = () => new Promise((resolve) => setTimeout(resolve, 1));
server.listen(0, '127.0.0.1', async function main() {
  while (++laps < 120) {
    const copy = password;
    await Promise.all([pause(), require('fs').promises.stat(__filename)]);
    if (laps % 10 === 0)
      net.connect(server.address().port, '127.0.0.1').on('data', () => console.log('got'));
    if (laps === 118) once.refresh(), release();
    process.nextTick(() => console.log('lap', laps, copy.length));
  }
  clearInterval(beat);
  server.close();
});
"""
ENDLESS = {
    "drain": "(async () => { for (let i = 0; i < 3e4; i++) await i; })().then(crash)",
    "immediates": "let n = 0; (function f() { ++n < 3e4 ? setImmediate(f) : crash() })()",
    "output": "for (let i = 0; i < 8e3; i++) console.log('x'.repeat(500)); crash()",
    "package": "require('./node_modules/busy.js')(crash)",
    "promises": "let n = 0; (function f() { new Promise(() => {});"
    " ++n < 3e4 ? setImmediate(f) : crash() })()",
}
BUSY = "let n = 0; module.exports = function f(end) { ++n < 6e4 ? setImmediate(f, end) : end() }"


def live_launch(code, folder, **limits):
    (folder / "app.js").write_text(code)
    return launch(folder / "app.js", **limits)._replace(live=Live(node_command(24)))


class Recorded(Feed):
    """A real run, in the smallest chunks, and with a limit that a short one can pass."""

    def __init__(self, code, folder, monkeypatch, limit=LIMIT):
        monkeypatch.setattr(LiveRecorder, "_is_full", lambda self: any(self._parts.values()))
        monkeypatch.chdir(folder)  # A generated program can write a file.
        self.launch = live_launch(code, folder)
        with start_recorder(self.launch) as feed:
            self.chunks = [chunk._replace(most_bytes=limit) for chunk in feed]
        self.unread = iter(self.chunks)
        self.whole = Replay(self.launch.host)
        for chunk in self.chunks:
            self.whole.add(chunk._replace(most_bytes=None))

    def read(self):
        return next(self.unread)

    def after_each_trim(self):
        """With the whole trace so far, since what comes later can change the order of timers."""
        replay, whole = Replay(self.launch.host), Replay(self.launch.host)
        for chunk in self.chunks:
            whole.add(chunk._replace(most_bytes=None))
            before = replay.trace.dropped
            replay.add(chunk)
            if replay.trace.dropped != before or chunk.ending:
                yield replay, whole


@pytest.fixture
def server(tmp_path, monkeypatch):
    return Recorded(SERVER, tmp_path, monkeypatch)


def entries(moment, queue):
    """Where hindsight orders a queue, nothing fixes how far back an entry that never ran stands."""
    waiting = list(moment.waiting(queue))
    if queue not in TIMED_QUEUES:
        return waiting
    left_at = moment.replay.queue(queue).left_at
    run = [each for each in waiting if each.job in (e.job for e in left_at(each.left, Move.RUN))]
    for place, each in enumerate(waiting):
        assert all(ahead.left <= each.left for ahead in waiting[:place]) or each not in run
    return [*run, *sorted((each for each in waiting if each not in run), key=lambda e: e.job.id)]


def shown(moment, lines):
    promises = moment.replay.promises()
    return (
        (moment.time, moment.phase[:2], list(moment.stack())),
        [[(each.due, each.is_referenced) for each in entries(moment, queue)] for queue in Queue],
        [line.text for line in islice(newest_first(moment.trace, moment.step), lines)],
        promises.count_at(moment.step),
        [
            (each.label, [waiter.label for waiter in promises.waiters(each.id, moment.step)])
            for each in promises.pending_at(moment.step)
        ],
    )


def names(moment):
    jobs = [moment.running, *(each.job for queue in Queue for each in entries(moment, queue))]
    return [job and job.label.replace("earlier callback", "debounced") for job in jobs]


def assert_shows_the_same(run, folder):
    trims = 0
    for replay, full in run.after_each_trim():
        trims += 1
        # Every step, unless a generated program has very many.
        for step in range(0, len(replay), 1 + len(replay) // 2_000):
            kept, whole = replay.at(step), full.at(step + replay.trace.dropped.steps)
            lines = len(list(islice(newest_first(replay.trace, step), 3)))
            assert shown(kept, lines) == shown(whole, lines)
            assert names(kept) == names(whole)
            assert narrate(kept)
        assert printed(full.trace).endswith(printed(replay.trace))
        _, stored = read_recording(save([replay], folder / "a.evtrace", False), 10**9)
        assert stored.dropped == replay.trace.dropped
        assert "hunter2" not in stored.text.decode("utf-16-le")
    assert trims > 1 and replay.trace.is_trimmed
    return replay


def test_every_kept_step_shows_what_it_does_in_the_whole_trace(server, tmp_path):
    trace = assert_shows_the_same(server, tmp_path).trace
    assert "hunter2" in server.whole.trace.text.decode("utf-16-le")
    assert trace.dropped.steps > len(trace)
    assert {"released", "debounced"} <= set(printed(trace).split())
    assert omissions(trace)[0].startswith("the start of the run: the first ")


@pytest.mark.parametrize("seed", [1, *thorough(*range(2, 14))])
def test_so_does_every_step_of_a_generated_program(seed, tmp_path, monkeypatch):
    body = generate(seed, timed=True)
    again = f"for (let i = 0; i < 4; i++) setTimeout(() => {{\n{body}\n}}, 4 * i);"
    run = Recorded(again, tmp_path, monkeypatch)
    limit = run.whole.trace.size // 2
    run.chunks = [chunk._replace(most_bytes=limit) for chunk in run.chunks]
    assert_shows_the_same(run, tmp_path)


def test_a_cause_that_is_kept_is_the_same_and_nothing_is_found_anew(server):
    whole = History(server.whole)
    *_, (replay, _) = server.after_each_trim()
    history, (steps, writes, _) = History(replay), replay.trace.dropped
    for write in range(len(replay.trace.writes)):
        kept, full = why.of_write(history, write), why.of_write(whole, write + writes)
        links = [link.step + steps for link in why.causes(history, kept) if link.actor]
        assert links == [link.step for link in islice(why.causes(whole, full), len(links))]
        assert all(text for _, text in cause_texts(history, kept))
        assert ordering_sentences(history, why.compare(kept, why.neighbour(history, kept)))
    assert set(map(type, findings(history))) <= set(map(type, findings(whole)))


def test_the_count_of_the_text_can_wrap_round(server):
    replay, skipped = Replay(server.launch.host), 0
    for chunk in server.chunks:
        if replay.trace.is_trimmed and not skipped:
            skipped = 2**31 - 100
            replay.trimmer._text_dropped += skipped
        ends = array("I", [end + skipped for end in array("I", chunk.rows["strings"])])
        replay.add(chunk._replace(rows=chunk.rows | {"strings": ends.tobytes()}))
    assert skipped and printed(replay.trace)
    assert printed(server.whole.trace).endswith(printed(replay.trace))


@pytest.mark.parametrize("kind", ENDLESS)
def test_the_size_is_bounded_and_the_crash_is_kept(kind, tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/busy.js").write_text(BUSY)
    code = f"function crash() {{ throw new Error('at last') }}\n{ENDLESS[kind]}"
    with start_recorder(live_launch(code, tmp_path, trace=1)) as feed:
        replay = Replay(feed.launch.host)
        for chunk in feed:
            replay.add(chunk)
            assert replay.trace.size < 2_200_000  # The limit, and a chunk.
    assert replay.trace.is_trimmed and replay.trace.ending.exit_code == 1
    assert "at last" in printed(replay.trace, Stream.STDERR)
    read_recording(save([replay], tmp_path / "a.evtrace", False), 10**9)


def test_a_program_waits_for_a_reader_that_is_far_behind(tmp_path):
    code = f"const crash = () => {{}}; {ENDLESS['immediates']}"
    with start_recorder(live_launch(code, tmp_path, trace=1)) as feed:
        while not (feed._shown and feed._shown[0]._is_full()):
            time.sleep(0.01)
        time.sleep(0.5)
        sizes = [sum(map(len, chunk.rows.values())) for chunk in feed]
    assert max(sizes) < 700_000 and sum(sizes) > 4_000_000


def test_the_recording_ends_before_its_numbers_run_out(tmp_path, monkeypatch):
    monkeypatch.setattr("evtui.live.inbox.MOST_ROWS", 20_000)
    code = f"const crash = () => process.exit(7); {ENDLESS['immediates']}"
    with start_recorder(live_launch(code, tmp_path)) as feed:
        *_, last = feed
        assert (last.ending.reason, feed.wait()) == (Reason.LIMIT, 7)


def test_check_gives_no_verdict_on_a_recording_that_has_lost_its_start(tmp_path):
    live_launch(f"const crash = () => console.log('end'); {ENDLESS['immediates']}", tmp_path)
    file = tmp_path / "a.evtrace"
    done = evtui("record", "--live", "--limit", "trace=1", tmp_path / "app.js", "-o", file)
    assert (done.stdout, done.returncode) == ("end\n", 0)
    said = evtui("check", file).stderr
    assert "the start of the run" in said and "No verdict" in said and "No findings" not in said


def test_the_cursor_the_mark_and_the_breakpoints_follow_a_trim(server):
    session = Session(server, Document(server.launch))
    cursor, trace, places, trims = session.cursor, session.trace, [], set()
    cursor.breakpoints.marks.add(Mark.THROW)
    cursor.breakpoints.add_line((0, 17))

    def place():
        return cursor.moment.time, session.marked and trace.times[session.marked.step]

    def on_progress(_):
        assert not places or place() == places[-1]
        trims.add(trace.dropped)
        cursor.jump(cursor.last)
        if trace.writes:
            session.marked = why.of_write(session.history(), len(trace.writes) - 1)
        places.append(place())

    asyncio.run(session.record_ahead(on_progress))
    assert len(trims) > 2 and list(cursor.breakpoints.lines) == [(0, 17)]


def test_a_column_that_sounds_like_a_step_or_a_row_is_declared_so():
    """Otherwise a trim would leave it pointing elsewhere."""
    words = {"step", "joined", "queued", "job", "frame", "promise", "string", "name", "flow"}
    columns = (column for table in TABLES.values() for column in table.columns)
    bare = [column.name for column in columns if not (column.holds or column.is_next_step)]
    assert [name for name in bare if name.split("_")[-1] in words] == []


def test_why_says_when_a_cause_was_dropped(tmp_path, monkeypatch):
    code = """const set = (text, ms) => setTimeout(() => console.log(text), ms);
    set('old', 900);
    let n = 0; (function f() { ++n < 3e3 ? setImmediate(f) : set('new', 1) })();"""
    *_, (replay, _) = Recorded(code, tmp_path, monkeypatch).after_each_trim()
    history = History(replay)
    new, old = (why.of_write(history, write) for write in (0, 1))
    assert list(cause_texts(history, old))[-1][1].endswith("queued before the part that was kept")
    assert list(cause_texts(history, new))[-1][1].endswith("before the part that was kept")
    rules = [clause.rule.name for clause in why.compare(new, old).clauses]
    assert rules == ["DUE_FIRST"]


def test_trace_lists_every_callback_of_a_long_run(tmp_path):
    code = "let n = 0; (function f() { console.log(`${n}`); ++n < 2e4 && setImmediate(f) })()"
    live_launch(code, tmp_path)
    done = evtui("trace", "--live", "--limit", "trace=1", tmp_path / "app.js")
    assert [line.split()[-1] for line in done.stdout.splitlines()[1:]] == [*map(str, range(20_000))]


@pytest.mark.parametrize("drawer", ["findings", "timeline", "promises", "values"])
def test_the_screen_follows_a_long_run_to_its_crash(drawer, tmp_path):
    crash = "function crash() { throw new Error('at last') } setTimeout(() => {}, 1);"
    block = "for (const end = Date.now() + 80; Date.now() < end; );"

    async def watch():
        code = crash + block + ENDLESS["promises"]
        with start_recorder(live_launch(code, tmp_path, trace=1)) as feed:
            session = Session(feed, Document(feed.launch))
            async with Debugger(session).run_test(size=(120, 40)) as pilot:
                await pilot.app.board.open_drawer(drawer)
                session.cursor.jump_to_end()
                while not session.cursor.is_at_end:
                    await pilot.pause(0.05)
                await pilot.pause()
                assert session.trace.is_trimmed and "at last" in "".join(screen(pilot))

    asyncio.run(watch())
