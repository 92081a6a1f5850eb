"""Keys whose work goes to another thread in a long run."""

import asyncio
from threading import Event

import pytest

from evtui.debugger.background import Background
from tests.support.model import launch
from tests.support.screen import screen, until

PUZZLE = """setTimeout(() => console.log('timer'))
Promise.resolve().then(() => console.log('then'))
console.log('main')
function never() {
  console.log('never')
}"""


def text(pilot):
    return "\n".join(screen(pilot))


@pytest.fixture
def gate(monkeypatch):
    """Every run counts as long, and work on a thread waits until this is set."""
    is_open, run = Event(), Background.run
    monkeypatch.setattr("evtui.debugger.background.MOST_STEPS_AT_ONCE", 0)
    monkeypatch.setattr(
        Background, "run", lambda self, work: run(self, lambda: is_open.wait(30) and work())
    )
    yield is_open
    is_open.set()


async def settle(pilot):
    await until(lambda: all(w.is_finished for w in pilot.app.workers if w.group == "errands"))
    await pilot.pause()


@pytest.mark.parametrize(
    ("keys", "notice"),
    [
        (["end", "w"], "Working out why…"),
        ([*"jjjjw"], "Working out why…"),
        (["end", "m"], "Marking…"),
        (["end", "tab", "tab", "up", "m", "up", "up", "w"], "Marking…"),
        ([*"sss", *["tab"] * 5, "down", "enter"], "Finding that step…"),
        ([*"sss", *["tab"] * 5, "down", "backspace"], "Finding that step…"),
        ([*"sssu"], "Hiding the future…"),
    ],
)
async def test_a_notice_comes_first_and_then_what_a_short_run_shows(
    debugger, request, keys, notice
):
    async with debugger(PUZZLE, measures=False) as pilot:
        await pilot.press(*keys)
        await pilot.pause()
        expected = text(pilot)
    gate = request.getfixturevalue("gate")
    async with debugger(PUZZLE, measures=False) as pilot:
        await pilot.press(*keys)
        await until(lambda: notice in text(pilot))
        gate.set()
        await settle(pilot)
        await until(lambda: text(pilot) == expected)


@pytest.mark.parametrize("keys", [["escape"], ["S"], ["S", "s"], ["?"]])
async def test_an_answer_that_is_no_longer_wanted_is_dropped(debugger, gate, keys):
    async with debugger(PUZZLE) as pilot:
        await pilot.press("end", "w", *keys)
        gate.set()
        await settle(pilot)
        assert "Why “" not in text(pilot) and not pilot.app.view.progress


async def test_a_mark_outlasts_a_move_but_not_its_run(debugger, gate):
    async with debugger(PUZZLE) as pilot:
        session = pilot.app.session
        await pilot.press("end", "m", "home")
        gate.set()
        await settle(pilot)
        assert session.marked.printed == "timer"
        gate.clear()
        await pilot.press("end", "m", "m")
        await session.replace_run(session.launch)
        gate.set()
        await settle(pilot)
        assert session.marked is None


async def test_the_old_run_can_be_drawn_once_a_shorter_one_has_replaced_it(debugger):
    async with debugger(PUZZLE) as pilot:
        await pilot.press("end")
        await pilot.app.session.replace_run(launch("1"))
        pilot.app.query_one("Sentence").redraw()
        await pilot.pause()
        assert "has ended" in text(pilot)


async def test_a_trace_holds_still_until_even_a_cancelled_thread_has_ended(debugger, gate):
    async with debugger("setInterval(() => {}, 1)", whole=False) as pilot:
        session = pilot.app.session
        work = asyncio.ensure_future(session.background.run(lambda: None))
        await asyncio.sleep(0)
        length = len(session.trace)
        work.cancel()
        await pilot.press("end")
        await pilot.pause(0.3)
        assert len(session.trace) == length
        gate.set()
        await until(lambda: len(session.trace) > length)


async def test_the_steps_go_on_while_findings_are_worked_out(debugger, gate):
    async with debugger("Promise.reject(new Error('lost'))", size=(120, 40)) as pilot:
        await pilot.press("!", "s")
        assert "checking the whole run…" in text(pilot) and pilot.app.session.cursor.step == 1
        gate.set()
        await until(lambda: "! unhandled rejection" in text(pilot).lower())
