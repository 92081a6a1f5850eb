"""The sentence under the panes."""

import pytest

from evtui.wording.steps import narrate
from tests.support.model import moments, record


@pytest.mark.parametrize(
    ("host", "code", "sentence"),
    [
        (
            "node",
            "process.nextTick(function t() {}); 1",
            "‘t’ joined the nextTick queue: it runs once",
        ),
        (
            "node",
            "queueMicrotask(() => { process.nextTick(() => {}); 1 })",
            "waits until the microtask",
        ),
        (
            "node",
            "setImmediate(() => { setImmediate(() => {}); 1 })",
            "next iteration's check phase",
        ),
        ("node", "setTimeout(function t() {}, 50)", "poll blocks for 50 ms, until ‘t’ is due"),
        ("node", "setImmediate(() => {})", "does not wait, because an immediate is ready"),
        (
            "node",
            "setTimeout(() => {}, 9); clearTimeout(setTimeout(() => {}, 5))",
            "since been cleared",
        ),
        (
            "node",
            "setTimeout(() => {}, 9); process.exit(3)",
            "exit code 3; what is still queued never",
        ),
        ("node", "console.log('a\\nb'); 1", "Printed “a” at once"),
        (
            "browser",
            "setTimeout(() => {}, 5); setTimeout(() => {}, 5)",
            "2 tasks came from the Web APIs",
        ),
    ],
)
def test_some_step_says(host, code, sentence):
    assert any(sentence in narrate(moment) for moment in moments(record(code, host)))


def test_a_rejection_report_is_not_called_a_timer():
    said = [narrate(moment) for moment in moments(record("Promise.reject(1)", "browser"))]
    assert any("reports promises" in sentence for sentence in said)
    assert not any("fell due" in sentence for sentence in said)
