"""Keys and clicks that arrive in one read act as they do when they come one by one."""

import asyncio
import random
import sys

import pytest
from textual._xterm_parser import XTermParser

from evtui.debugger.breakpoints import When
from evtui.hosts import BROWSER
from evtui.source.files import scenarios
from evtui.trace.kinds import Stage
from evtui.ui.screens.dialogs import Chooser, Prompt
from evtui.ui.widgets.board import Board
from tests.conftest import node_command, thorough
from tests.support.model import EVTUI
from tests.support.random_input import (
    DOWN,
    END,
    ENTER,
    ESCAPE,
    PAGE_DOWN,
    UP,
    click,
    send_random_input,
)
from tests.support.screen import screen, until
from tests.support.terminal import Terminal

CLASSIC = scenarios()["classic"]
CTRL_P = "\x10"


async def send(pilot, text):
    """As one read from the terminal."""
    for event in XTermParser().feed(text):
        pilot.app.post_message(event)
    await pilot.pause()
    await until(lambda: not pilot.app.input_queue.is_busy)


@pytest.mark.parametrize("seed", [0, *thorough(*range(1, 6))])
async def test_a_batch_leaves_the_screen_that_slow_typing_does(debugger, seed):
    """These keys start no worker, whose progress would depend on the time."""
    rng = random.Random(seed)
    keys = [*"ssaaSpbBwwmzlo?/18\t", CTRL_P + "step\r", UP, DOWN, PAGE_DOWN, *[ENTER, ESCAPE] * 4]
    inputs = [
        click(rng.randint(1, 80), rng.randint(2, 20)) if rng.random() < 0.2 else rng.choice(keys)
        for _ in range(40)
    ]
    results = []
    for batches in [[each] for each in inputs], [inputs[n : n + 10] for n in range(0, 40, 10)]:
        async with debugger(CLASSIC, measures=False) as pilot:
            screens, sent = [], 0
            for batch in batches:
                await send(pilot, "".join(batch))
                if (sent := sent + len(batch)) % 10 == 0:
                    screens.append(screen(pilot))
            results.append(screens)
    assert results[0] == results[1]


async def test_a_command_is_opened_typed_and_chosen_in_one_read(debugger):
    async with debugger(CLASSIC) as pilot:
        await send(pilot, f"{CTRL_P}break on poll\rss")
        cursor = pilot.app.session.cursor
        assert (cursor.breakpoints.stages, cursor.step) == ({Stage.POLL: When.ALWAYS}, 2)


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("/a", ENTER * 2),
        ("h", ENTER * 2),
        ("=1", ENTER * 2),
        ("?", ESCAPE * 2),
        (CTRL_P, ENTER * 2),
        (CTRL_P, click(10, 6) * 2),
    ],
    ids=["search", "hosts", "prompt", "help", "palette", "clicks in the palette"],
)
async def test_a_dialog_closes_once(debugger, opening, closing):
    async with debugger(CLASSIC) as pilot:
        await send(pilot, opening)
        assert len(pilot.app.screen_stack) == 2
        await send(pilot, closing)
        assert len(pilot.app.screen_stack) == 1 and pilot.app.is_running


async def test_a_dialog_that_ends_under_another_leaves_that_one_open(debugger):
    async with debugger(CLASSIC) as pilot:
        answers, lower, upper = [], Prompt("", "", "", str), Chooser("", [("Yes", "upper")])
        for dialog in lower, upper:
            await pilot.app.push_screen(dialog, answers.append)
        lower.close("lower")
        lower.close("again")
        assert pilot.app.screen is upper
        await send(pilot, ENTER)
        await until(lambda: len(answers) == 2)
        assert (answers, len(pilot.app.screen_stack)) == (["upper", "lower"], 1)


async def test_no_command_can_change_the_run_under_a_question(debugger):
    async with debugger(CLASSIC) as pilot:
        await send(pilot, f"u{CTRL_P}")
        assert "What prints next?" in screen(pilot)[0] and len(pilot.app.screen_stack) == 2


@pytest.mark.parametrize("opening", [CTRL_P, "h", "B"])
async def test_a_list_with_no_room_can_be_paged(debugger, opening):
    async with debugger(CLASSIC, size=(5, 2)) as pilot:
        await send(pilot, f"{opening}{PAGE_DOWN}n{PAGE_DOWN}{ESCAPE}s")
        assert pilot.app.session.cursor.step == 1


def test_a_live_program_and_its_trace_go_on_after_two_enters(tmp_path):
    node_command(24)
    path, go = tmp_path / "waits.js", tmp_path / "go"
    path.write_text(
        "const timer = setInterval(() => {\n"
        "  if (require('fs').existsSync(`${__dirname}/go`)) console.log(6 * 7, 'came')\n"
        "}, 50)"
    )
    with Terminal([*EVTUI, "--live", path]) as terminal:
        terminal.wait_for("step 1/")
        terminal.send("/timer")
        terminal.wait_for("waits.js:1")
        terminal.send("\r\r\x1b[F")
        terminal.wait_until(lambda: "waits.js:1" not in terminal.text)
        go.touch()
        terminal.wait_for("42 came")


@pytest.mark.parametrize("lesson", ["classic", "clicks"])
def test_random_keys_clicks_and_resizes(tmp_path, lesson):
    """A random key or click may quit, and the next seed then sends the rest."""
    left = 300
    for seed in range(10):
        handled, crash, hang = send_random_input([lesson], tmp_path, seed, left)
        assert (crash, hang) == ("", "")
        if not (left := left - handled):
            return
    pytest.fail("the debugger kept quitting")


@pytest.mark.parametrize("turns", [0, 2])
async def test_a_key_is_not_lost_while_a_worker_replaces_the_board(debugger, turns):
    """The key comes so many turns of the event loop before the run is to be replaced."""
    async with debugger(CLASSIC) as pilot:
        app, until_replaceable = pilot.app, pilot.app.session.until_replaceable

        async def press_as_the_run_is_ready():
            await until(lambda: not app.input_queue.is_busy)
            app.post_message(*XTermParser().feed("l"))
            for _ in range(turns):
                await asyncio.sleep(0)
            if turns:
                await until_replaceable()

        app.session.until_replaceable = press_as_the_run_is_ready
        app.session.document.host = BROWSER
        app.call_later(app.editing.reload)
        await until(lambda: app.session.launch.host is BROWSER and app.board.drawer_name)
        await until(lambda: not app.input_queue.is_busy)
        assert list(app.query(Board)) == [app.board] and "Timeline" in "".join(screen(pilot))


async def test_a_paste_that_comes_as_keys_is_not_drawn_key_by_key(debugger, monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)
    async with debugger(CLASSIC) as pilot:
        await send(pilot, "e")
        waits, call_after_refresh = [], pilot.app.call_after_refresh
        pilot.app.call_after_refresh = lambda *args: waits.append(call_after_refresh(*args))
        await send(pilot, "// one line of text\r// and a second one")
        assert pilot.app.screen.unsaved_text.startswith("// one line of text\n// and a second one")
        assert len(waits) < 12


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs eager tasks")
async def test_a_worker_does_not_run_inside_the_call_that_starts_it(debugger):
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)  # As `App.run` does.
    async with debugger(CLASSIC) as pilot:
        order = []

        async def work():
            order.append("worker")

        worker = pilot.app.run_worker(work())
        order.append("caller")
        await worker.wait()
        assert order == ["caller", "worker"]


@pytest.mark.parametrize(
    "opening", ["B", f"{END}i", *thorough(*"h?/=Xuw", CTRL_P, "\x0f", f"{END}i{END}\r")]
)
async def test_a_dialog_fits_the_narrowest_terminals(debugger, opening):
    async with debugger(scenarios()["clicks"], "browser") as pilot:
        await send(pilot, f"aa{opening}")
        for width in range(1, 8):
            await pilot.resize_terminal(width, 6)
            await until(lambda: pilot.app.screen.size.width == width or pilot.app.fault)  # noqa: B023
            assert len(screen(pilot)) == 6 and len(pilot.app.screen_stack) > 1
