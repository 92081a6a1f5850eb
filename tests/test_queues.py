"""The queues are true at every step."""

import random
import shutil
from itertools import groupby, islice, product

import pytest

from evtui.debugger.cursor import Cursor
from evtui.debugger.moves import Stride
from evtui.hosts import HOSTS
from evtui.runtime.bundle import PACKAGE
from evtui.trace.console import newest_first
from evtui.trace.kinds import JobKind, Move, Queue, StepKind
from evtui.trace.replay import Replay
from evtui.wording.steps import narrate
from tests.conftest import thorough
from tests.support.generator import generate
from tests.support.model import labels, moments, printed, record


def history(code, queue, host="node"):
    """Each different content of the queue, in turn."""
    return [each for each, _ in groupby(labels(m, queue) for m in moments(record(code, host)))]


def test_a_chain_queues_one_link_at_a_time():
    code = "function a() {} function b() {} Promise.resolve().then(a).then(b)"
    assert history(code, Queue.MICROTASKS) == [[], ["a"], [], ["b"], []]


def test_an_entry_appears_on_the_step_after_the_statement_that_queues_it():
    steps = moments(record("let x\nprocess.nextTick(function tick() {})\nx = 1"))
    by_line = {m.site.line: labels(m, Queue.TICKS) for m in steps if m.kind is StepKind.STATEMENT}
    assert by_line == {1: [], 2: [], 3: ["tick"]}


def test_a_continuation_waits_its_turn_with_the_line_of_its_await():
    code = "queueMicrotask(function first() {})\nasync function f() {\n  await 0\n}\nf()"
    assert history(code, Queue.MICROTASKS) == [
        [],
        ["first"],
        ["first", "resume f"],
        ["resume f"],
        [],
    ]
    assert {
        m.job.site.line for m in moments(record(code)) if m.job and m.job.label == "resume f"
    } == {3}


def test_a_continuation_is_in_no_queue_until_its_promise_settles():
    code = "(async function f() { await new Promise((done) => setTimeout(done, 5)) })()"
    waits = [m for m in moments(record(code)) if m.kind is StepKind.WAIT]
    assert [(labels(m, Queue.TIMERS), m.length(Queue.MICROTASKS)) for m in waits] == [
        (["resolve"], 0)
    ]


@pytest.mark.parametrize(
    ("code", "jobs"),
    [
        ("(async () => Promise.resolve())().then(a)", ["adopt promise", "finish adopting", "a"]),
        ("Promise.resolve({ then(done) { done() } }).then(a)", ["adopt thenable", "a"]),
        ("Promise.resolve().catch(a).then(a)", ["pass value on", "a"]),
        ("Promise.reject().then(a).catch(a)", ["pass error on", "a"]),
        ("Promise.all([1]).then(a)", ["Promise.all item", "a"]),
    ],
)
def test_hidden_jobs_are_shown_and_named(code, jobs):
    seen = history(f"function a() {{}}\n{code}", Queue.MICROTASKS)
    assert [entries[0] for entries in seen if entries] == jobs


def test_a_timer_that_settles_an_adopted_thenable_is_still_a_timer():
    steps = moments(record("Promise.resolve({ then(done) { setTimeout(done, 5) } })"))
    last = [m.job for m in steps if m.job][-1]
    assert (last.label, last.kind, last.queue) == ("resolve", JobKind.TIMEOUT, Queue.TIMERS)


@pytest.mark.parametrize("host", ["node", "browser"])
def test_a_cleared_timer_leaves(host):
    code = "setTimeout(function b() {}, 9); id = setTimeout(function a() {}, 5); clearTimeout(id)"
    assert history(code, Queue.TIMERS, host) == [[], ["b"], ["a", "b"], ["b"], []]


def test_a_built_in_callback_shows():
    code = "\nsetTimeout(console.log, 0, 'x')"
    assert history(code, Queue.TIMERS) == [[], ["console.log"], []]
    assert [m.job.site.line for m in moments(record(code)) if m.job][-1] == 2


def test_late_timers_are_listed_as_they_will_run_and_not_as_they_fell_due():
    code = """
        const block = (ms) => { const start = Date.now(); while (Date.now() - start < ms); }
        setTimeout(function a() {}, 10); setTimeout(function b() {}, 15); block(50)
        setTimeout(function c() {}, 10); block(50)"""
    assert ["a", "c", "b"] in history(code, Queue.TIMERS)


def test_a_browser_timer_waits_and_then_joins_the_task_queue():
    steps = moments(
        record("setTimeout(function a() {}, 5); setTimeout(function b() {})", "browser")
    )
    places = groupby((labels(m, Queue.TIMERS), labels(m, Queue.TASKS)) for m in steps)
    expected = [([], []), (["a"], []), (["a"], ["b"]), (["a"], []), ([], ["a"]), ([], [])]
    assert [each for each, _ in places] == expected


def test_a_long_queue_keeps_its_order():
    code = "for (let i = 0; i < 3000; i++) setTimeout(() => {}, 100 + (i * 7919) % 500)"
    replay = record(code)
    starts = [m for m in moments(replay) if m.kind is StepKind.CALLBACK_START][1:]
    for done in 0, 1, 1700, 2999:
        waiting = replay.at(starts[done].step - 1).waiting(Queue.TIMERS)
        assert [stay.job for stay in waiting] == [m.job for m in starts[done:]]


@pytest.mark.parametrize("end", ["clearTimeout(b)", "process.exit()"])
def test_a_timer_that_is_overtaken_and_never_runs_is_not_shown_first(end):
    code = f"""const wait = (ms) => {{ for (const end = Date.now() + ms; Date.now() < end; ); }};
    setTimeout(function a() {{}}, 10);
    const b = setTimeout(function b() {{}}, 15);
    wait(10);
    setTimeout(function c() {{ {end} }}, 10);
    wait(20);"""
    assert history(code, Queue.TIMERS)[3:5] == [["a", "c", "b"], ["c", "b"]]


@pytest.fixture(
    scope="module",
    params=[*product(HOSTS, range(5)), *thorough(*product(HOSTS, range(5, 20)))],
    ids=str,
)
def generated(request) -> Replay:
    host, seed = request.param
    return record(generate(seed, host.removesuffix("26"), timed=True), host)


def overtakers(replay):
    """The callbacks that were not at the head of their queue the step before they ran."""
    starts = [m for m in moments(replay) if m.kind is StepKind.CALLBACK_START and m.job.queue]
    assert starts
    return [
        start.job.label
        for start in starts
        if start.job.kind not in (JobKind.LISTENER, JobKind.REPORT_REJECTIONS)  # Parts of a task.
        and next(replay.at(start.step - 1).waiting(start.job.queue)).job != start.job
    ]


def test_each_callback_was_at_the_head_of_its_queue_the_step_before(generated):
    assert overtakers(generated) == []


TWICE = "{0}(function a() {{}}); {0}(function b() {{}})"
TWO_SOCKETS = "for (const name of 'ab') require('net').connect('./none').on('error', () => {})"
TWO_CLOSES = "for (const n of [1, 2]) require('net').connect('./none').destroy()"
LAST_IN_FIRST_OUT = (
    "runtime/js/jobs.js",
    "if (this.last) this.last.next = job;\n    else this.first = job;",
    "job.next = this.first;\n    this.first = job;",
)
MUTANTS = {
    "ticks": (*LAST_IN_FIRST_OUT, "node", TWICE.format("process.nextTick")),
    "microtasks": (*LAST_IN_FIRST_OUT, "browser", TWICE.format("queueMicrotask")),
    "immediates": (
        *("model/node/immediates.py", "batch.popleft()", "batch.pop()"),
        *("node", TWICE.format("setImmediate")),
    ),
    "pending": ("model/node/io.py", "job in batch:", "job in batch[::-1]:", "node", TWO_SOCKETS),
    "close": ("model/node/io.py", "reversed(batch)", "batch", "node", TWO_CLOSES),
    "frames": (
        *("model/browser/frames.py", "in list(self._running)", "in list(self._running)[::-1]"),
        *("browser", TWICE.format("requestAnimationFrame")),
    ),
    "idle": (
        *("model/browser/idle.py", "popitem(last=False)", "popitem()"),
        *("browser", TWICE.format("requestIdleCallback")),
    ),
}


@pytest.mark.parametrize("name", MUTANTS)
def test_that_check_catches_a_loop_that_takes_from_the_wrong_end(tmp_path, monkeypatch, name):
    file, right, wrong, host, code = MUTANTS[name]
    assert overtakers(record(code, host)) == []
    mutated = shutil.copytree(PACKAGE, tmp_path / "evtui") / file
    assert right in mutated.read_text("utf-8")
    mutated.write_text(mutated.read_text("utf-8").replace(right, wrong), "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert overtakers(record(code, host))


def test_each_task_that_the_browser_takes_is_at_the_head_of_the_queue(generated):
    history = generated.queue(Queue.TASKS)
    for step in range(1, len(generated)):
        for taken in history.left_at(step, Move.RUN):
            assert next(history.waiting_at(step - 1)).job == taken.job


def test_entries_run_in_the_order_shown_and_timers_only_when_due(generated):
    steps = moments(generated)
    for moment in steps:
        for queue in Queue:
            waiting = list(moment.waiting(queue))
            assert len(waiting) == moment.length(queue)
            run = [s for s in waiting if s.left < len(steps) and steps[s.left].job == s.job]
            run = [s for s in run if steps[s.left].kind is StepKind.CALLBACK_START]
            assert [stay.left for stay in run] == sorted(stay.left for stay in run)
            if queue is Queue.POLL:
                assert all(steps[stay.left].time >= stay.due for stay in run)
            if queue is Queue.TIMERS:
                assert all(steps[stay.left].time_until(stay) <= 0 for stay in run)
            if queue is Queue.IMMEDIATES and moment.phase.stage.slug == "check":
                later = [steps[stay.left].phase != moment.phase for stay in run]
                assert [moment.waits_a_turn(stay) for stay in run] == later


def state(moment):
    return (
        moment.phase,
        moment.time,
        list(moment.stack()),
        [list(moment.waiting(queue)) for queue in Queue],
        list(islice(newest_first(moment.trace, moment.step), 5)),
        narrate(moment),
    )


def test_a_step_is_the_same_from_either_direction(generated):
    cursor, seen = Cursor(generated), {}
    while not cursor.is_at_end:
        seen[cursor.step] = state(cursor.moment)
        cursor.move(Stride.STEP)
    for step in reversed(seen):
        cursor.move(Stride.STEP, backwards=True)
        assert (cursor.step, state(cursor.moment)) == (step, seen[step])
    for step in random.Random(0).choices(list(seen), k=20):
        cursor.jump(step)
        assert state(cursor.moment) == seen[step]


def test_the_console_ends_with_everything_printed(generated):
    lines = list(newest_first(generated.trace, len(generated) - 1))[::-1]
    assert [line.text for line in lines if line.stream == 1] == printed(generated).splitlines()
