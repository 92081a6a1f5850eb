"""Moves and breakpoints, in both directions."""

import pytest

from evtui.debugger.breakpoints import When
from evtui.debugger.cursor import Cursor
from evtui.debugger.moves import Stride
from evtui.hosts import NODE
from evtui.model.recorder import ModelRecorder
from evtui.trace.kinds import Stage, StepKind
from evtui.trace.replay import Replay
from tests.support.model import launch, moments, record

CODE = """\
function inner() {
  return 1;
}
function outer() {
  inner();
  inner();
}
outer();
setTimeout(function timer() {
  setImmediate(function immediate() {});
  process.nextTick(function tick() {});
  queueMicrotask(function micro() {});
}, 5);
"""


@pytest.fixture(scope="module")
def replay():
    return record(CODE)


@pytest.fixture
def cursor(replay):
    return Cursor(replay)


def visited(cursor, stride, backwards=False):
    """The stops between the two ends."""
    cursor.jump(cursor.last if backwards else 0)
    stops = []
    while cursor.move(stride, backwards) or cursor.step not in (0, cursor.last):
        stops.append(cursor.moment)
    return stops[::-1] if backwards else stops


def lines(stops):
    return [moment.site.line for moment in stops if moment.kind is StepKind.STATEMENT]


both_ways = pytest.mark.parametrize("backwards", [False, True])


@both_ways
def test_step_enters_calls_and_skips_empty_phases(cursor, backwards):
    stops = visited(cursor, Stride.STEP, backwards)
    assert lines(stops) == [8, 5, 2, 6, 2, 9, 10, 11, 12]
    entries = [moment.stage.slug for moment in stops if moment.kind is StepKind.ENTRY]
    assert entries == ["timers", "ticks", "microtasks", "check", "exit"]


@both_ways
def test_over_stays_out_of_calls(cursor, backwards):
    assert lines(visited(cursor, Stride.OVER, backwards)) == [8, 9, 10, 11, 12]


@pytest.mark.parametrize(("backwards", "line"), [(False, 6), (True, 5)])
def test_out_leaves_the_function(cursor, backwards, line):
    cursor.run_to_line((0, 2))
    cursor.move(Stride.OUT, backwards)
    assert (cursor.moment.site.line, cursor.moment.depth) == (line, 2)


@both_ways
def test_callback_visits_each_start(cursor, backwards):
    stops = visited(cursor, Stride.CALLBACK, backwards)
    assert [m.job.label for m in stops] == ["main script", "timer", "tick", "micro", "immediate"]


@both_ways
def test_phase_walks_libuvs_order(cursor, backwards):
    iteration = ["pending", "idle-prepare", "poll", "check", "close", "timers"]
    stops = [(m.phase.iteration, m.stage.slug) for m in visited(cursor, Stride.PHASE, backwards)]
    assert stops == [(0, "timers"), *((n, p) for n in (1, 2) for p in iteration), (2, "exit")]


def test_a_one_line_script_never_enters_the_loop():
    assert {m.phase.stage for m in moments(record("console.log(1)"))} == {Stage.MAIN, Stage.EXIT}


@both_ways
@pytest.mark.parametrize(
    ("stage", "when", "iterations"),
    [
        (Stage.POLL, When.ALWAYS, [1, 2]),
        (Stage.POLL, When.WITH_WORK, []),
        (Stage.TIMERS, When.ALWAYS, [0, 1, 2]),
        (Stage.TIMERS, When.WITH_WORK, [1]),
        (Stage.CHECK, When.WITH_WORK, [2]),
        (Stage.TICKS, When.ALWAYS, [1]),
        (Stage.MICROTASKS, When.ALWAYS, [1]),
    ],
)
def test_phase_breakpoints(cursor, stage, when, iterations, backwards):
    cursor.breakpoints.set_stage(stage, when)
    stops = visited(cursor, Stride.CONTINUE, backwards)
    assert [(m.stage, m.phase.iteration) for m in stops] == [(stage, n) for n in iterations]


@both_ways
def test_a_line_breakpoint_lands_on_a_statement_and_stops_any_move(cursor, backwards):
    assert cursor.breakpoints.toggle_line((0, 1)) == (0, 2)
    assert lines(visited(cursor, Stride.CONTINUE, backwards)) == [2, 2]
    assert lines(visited(cursor, Stride.CALLBACK, backwards)) == [2, 2]
    cursor.breakpoints.toggle_line((0, 2))
    assert visited(cursor, Stride.CONTINUE, backwards) == []


def test_running_to_a_line_that_never_comes_stays_put(cursor):
    assert cursor.run_to_line((0, 10))
    here = cursor.step
    assert not cursor.run_to_line((0, 5))
    assert cursor.step == here
    assert cursor.run_to_line((0, 5), backwards=True)
    assert cursor.moment.site.line == 5


def test_a_move_goes_on_as_more_is_recorded():
    code = "let n = 0\nsetInterval(() => {\n  if (++n === 20000)\n    console.log(n)\n}, 1)"
    replay = Replay(NODE)
    with ModelRecorder(launch(code)) as recorder:
        while not replay:
            replay.add(recorder.read())
        cursor = Cursor(replay)
        cursor.run_to_line((0, 4))
        assert cursor.is_seeking
        while cursor.is_seeking:
            replay.add(recorder.read())
            cursor.carry_on()
    assert (cursor.moment.site.line, cursor.moment.phase.iteration) == (4, 20000)
    assert replay.trace.ending is None


def test_the_stack_and_who_scheduled_it():
    code = "function a() {\n  setTimeout(b)\n}\nfunction b() {\n  c()\n}\nconst c = () => 1\na()"
    deepest = [m for m in moments(record(code)) if m.site and m.site.line == 7][-1]
    assert [(call.name, call.site.line) for call in deepest.stack()] == [("c", 7), ("b", 5)]
    scheduling = deepest.job.scheduling_stack()
    assert [(call.name, call.site.line) for call in scheduling] == [("a", 2), ("main script", 8)]
