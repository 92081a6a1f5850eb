"""The timers of a test's fake clock."""

from itertools import groupby

import pytest

from evtui.trace.kinds import Move, Queue
from evtui.wording.steps import narrate
from tests.conftest import needs_package
from tests.support.live import found_in, record_live
from tests.support.model import labels, moments, printed

CLOCKS = {
    "@sinonjs/fake-timers": """const clock = require('@sinonjs/fake-timers').install(
      { toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] })
    const stop = () => clock.uninstall()""",
    "node:test": """const clock = require('node:test').mock.timers; clock.enable()
    const stop = () => clock.reset()""",
}
SCRIPT = """
setTimeout(function late() { console.log('late') }, 300).unref()
setTimeout(function soon() { console.log('soon') }, 100)
const never = setTimeout(function gone() {}, 0)
clearTimeout(never)
setInterval(function beat() { console.log('beat') }, 200)
clock.tick(100)
clock.tick(100)
clock.tick(100)
stop()
setTimeout(function real() {}, 1)
"""


@pytest.mark.parametrize("package", CLOCKS)
def test_they_wait_until_they_are_run_or_cleared(tmp_path, real_node, package):
    if not package.startswith("node:"):
        needs_package(package)
    replay = record_live(code := CLOCKS[package] + SCRIPT, tmp_path)
    shown = (" ".join(labels(moment, Queue.FAKE_TIMERS)) for moment in moments(replay))
    assert [state for state, _ in groupby(shown)] == [
        *("", "late", "soon late", "gone soon late", "soon late", "soon beat late"),
        *("beat late", "late beat", "beat", ""),
    ]
    queue = replay.queue(Queue.FAKE_TIMERS)
    cleared = (e for step in range(len(replay)) for e in queue.left_at(step, Move.CANCEL))
    assert [entry.job.label for entry in cleared] == ["gone", "beat"]
    assert {name for m in moments(replay) for name in labels(m, Queue.TIMERS)} == {"real"}
    assert all(map(narrate, moments(replay)))
    assert (printed(replay), found_in(replay)) == (real_node(code)["stdout"], [])


def test_a_clock_on_another_global_as_under_jest(tmp_path):
    needs_package("@sinonjs/fake-timers")
    code = """const vm = require('vm')
    // As under jsdom, these timers are numbers.
    const context = vm.createContext({ setTimeout: () => 1, clearTimeout() {} })
    const globalThis = vm.runInContext('this', context)
    const clock = require('@sinonjs/fake-timers').withGlobal(globalThis)
      .install({ toFake: ['setTimeout', 'clearTimeout'] })
    console.log(typeof globalThis.setTimeout(function ring() {}, 5))
    clock.runAll()
    clock.uninstall()"""
    replay = record_live(code, tmp_path)
    shown = (labels(moment, Queue.FAKE_TIMERS) for moment in moments(replay))
    assert [state for state, _ in groupby(shown)] == [[], ["ring"], []]
    assert printed(replay) == "number\n"
