"""Python and V8 take turns on one thread, and as seldom as they can."""

import random
import threading

import pytest

from evtui.model.node.deadlines import Deadlines
from evtui.model.schedules import Measurements
from evtui.model.simulation import Simulation
from evtui.model.vm.channel import Channel
from evtui.trace.schema import TABLES
from tests.support.model import launch, printed, record

MANY_TIMERS = "for (let i = 0; i < 5000; i++) setTimeout(() => {}, 1000)"
INTERRUPTIONS = (
    "process.nextTick(() => console.log('tick'))",
    "Promise.resolve().then(() => console.log('then'))",
    "Promise.reject(new Error('rejected'))",
    "throw new Error('thrown')",
    "setImmediate(() => console.log('immediate'))",
    "setTimeout(() => console.log('later'), 20)",
    "clearTimeout(timers[{other}])",
    "if (refreshes++ < 5) timers[{other}].refresh()",
    "timers[{other}].unref()",
    "require('fs').existsSync('/nowhere')",
)


def tables(code, host="node"):
    """From a run in this process, so that a test can look inside."""
    chunks = []
    start = launch(code, host)._replace(measurements=Measurements(goes_on_from=None))
    simulation = Simulation(start, chunks.append)
    simulation.run()
    simulation.machine.close()
    rows = {name: b"".join(chunk.rows[name] for chunk in chunks) for name in TABLES}
    # A chunk holds the runtime's moves first, and then the loop's.
    return rows | {"moves": sorted(TABLES["moves"].row.iter_unpack(rows["moves"]))}


@pytest.fixture
def turns(monkeypatch):
    """The thread on which the loop gave each."""
    threads, exchange = [], Channel.exchange

    def noted(*arguments):
        threads.append(threading.get_ident())
        return exchange(*arguments)

    monkeypatch.setattr(Channel, "exchange", noted)
    return threads


def test_the_loop_runs_on_the_thread_that_runs_javascript(turns, monkeypatch):
    callers, take_turn = set(), Channel.take_turn
    monkeypatch.setattr(
        Channel, "take_turn", lambda self: callers.add(threading.get_ident()) or take_turn(self)
    )
    tables("setTimeout(() => setImmediate(() => {}))")
    assert len(callers) == 1
    assert set(turns) == callers


def test_timeouts_that_change_nothing_share_a_turn(turns):
    tables(MANY_TIMERS)
    assert len(turns) < 500


@pytest.mark.parametrize("host", ["node", "node10"])
@pytest.mark.parametrize("seed", range(6))
def test_a_batch_leaves_the_trace_that_single_runs_leave(seed, host, monkeypatch):
    choose = random.Random(seed)
    lines = [
        "const timers = []; let refreshes = 0",
        "process.on('uncaughtException', (error) => console.log(error.message))",
        "process.on('unhandledRejection', (error) => console.log(error.message))",
    ]
    for number in range(80):
        action = choose.choice(INTERRUPTIONS) if choose.random() < 0.4 else ""
        action = action.format(other=max(0, min(79, number + choose.randint(-3, 3))))
        delay = 20 + number // 4
        lines.append(
            f"timers.push(setTimeout(() => {{ console.log({number}); {action} }}, {delay}))"
        )
    batched = tables("\n".join(lines), host)
    monkeypatch.setattr(Deadlines, "can_look_ahead", False)
    assert batched == tables("\n".join(lines), host)


def test_a_run_goes_on_through_the_clean_ups_of_its_handles():
    code = """(async (n = 0) => {
      while (++n < 25000) await new Promise(setImmediate)
      console.log(n)
    })()"""
    assert printed(record(code)) == "25000\n"
