"""However a trace is read, its flows are the same."""

import pytest

from evtui.analysis import flows
from evtui.source.files import scenarios
from tests.support.model import record

CALLS = """async function leaf(n) { await n; await null; helper(); await 0 }
function helper() {}
async function outer() { await 1; leaf(1); await leaf(2); for await (const x of [1, 2]) await x }
outer(); setTimeout(outer)"""


@pytest.mark.parametrize(
    "program",
    [CALLS, *list(scenarios().values())[::5]],
    ids=lambda each: getattr(each, "stem", "calls"),
)
def test_flows_are_the_same_in_slices_and_by_the_short_cut(monkeypatch, program):
    replay = record(program, "node" if program is CALLS else None)

    def read():
        found = flows.Flows(replay)
        found.catch_up()
        return found.all, list(found.stretches())

    quickly = read()
    monkeypatch.setattr(flows, "STEPS_AT_ONCE", 3)
    assert read() == quickly
    monkeypatch.setattr(flows, "STEPS_AT_ONCE", len(replay))
    monkeypatch.setattr(flows.Flows, "_read_resumption", lambda *_: False)
    assert read() == quickly
