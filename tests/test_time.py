"""The virtual clock, and programs that would take long on a real one."""

from evtui.trace.kinds import Queue, StepKind
from tests.support.model import labels, moments, printed, record


def test_an_hour_passes_in_one_wait():
    replay = record("const t = Date.now(); setTimeout(() => console.log(Date.now() - t), 3600000)")
    assert [m.detail for m in moments(replay) if m.kind is StepKind.WAIT] == [3_600_000]
    assert int(printed(replay)) in (3_600_000, 3_600_001)


def test_every_run_is_the_same():
    code = "setTimeout(() => console.log(Date.now(), performance.now(), Math.random()), 7)"
    assert printed(record(code)) == printed(record(code))


def test_a_busy_wait_is_folded_and_makes_a_timer_late():
    code = "const t = Date.now(); setTimeout(() => console.log(Date.now() - t), 1)\n"
    replay = record(code + "while (Date.now() - t < 60000);")
    assert 60_000 <= int(printed(replay)) <= 60_005
    assert [m.kind for m in moments(replay)].count(StepKind.FOLDED_WAIT) == 1
    assert len(replay) < 50


def test_folded_work_keeps_its_scheduling_and_output():
    code = """
        for (let i = 0; i < 3e7; i++) if (i == 2e7) console.log(i), setImmediate(function f() {})
        console.log('after')"""
    replay = record(code)
    fold = replay.trace.steps["kind"].index(StepKind.FOLDED_WORK)
    assert 1_900_000 < fold < 2_100_000
    after = replay.at(fold + 1)
    assert (after.site.line, labels(after, Queue.IMMEDIATES)) == (3, ["f"])
    assert after.time > 10
    assert printed(replay) == "20000000\nafter\n"


def test_a_plain_loop_computes_the_same_once_it_is_folded():
    code = """let sum = 0, last
        outer: for (let round = 0; round < 3; round++)
          for (let i = 0; i < 1.5e6; i++) { // Folded in the first round.
            if (i % 3 === 0) continue
            if (round === 1 && i > 100) continue outer
            if (round === 2 && i > 1000) break
            sum += Math.min(i, 2)
          }
        console.log(sum); do last = sum--; while (sum > 5)
        console.log(last, sum)
        const items = Array(2e6).fill({}), t = performance.now()
        try {
          for (let i = 0; i <= items.length; i++)
            sum += items[i].size
        } catch (error) {
          console.log(error.stack.split('\\n')[1], performance.now() - t > 1)
        }"""
    lines = printed(record(code)).splitlines()
    assert lines[:2] == [str((2 * 10**6 - 1) + (2 * 67 - 1) + (2 * 667 - 1)), "6 5"]
    assert lines[2].endswith("(/program.js:14:29) true")
