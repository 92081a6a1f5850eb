"""Predict, then reveal."""

import pytest

from evtui.debugger.document import Document
from evtui.debugger.progress import read_progress
from evtui.debugger.session import Session
from evtui.launch import Live
from evtui.recorders import start_recorder
from evtui.source.files import scenarios
from evtui.ui import actions
from evtui.ui.app import Debugger
from evtui.ui.screens.question import NOTHING_MORE, VerdictScreen
from tests.conftest import node_command
from tests.support.model import launch
from tests.support.screen import click, screen, sees, shown, until

RACE = "setTimeout(() => console.log('timeout'), 0); setImmediate(() => console.log('immediate'))"


def text(pilot):
    return " ".join(" ".join(screen(pilot)).replace("│", " ").split())


async def appears(pilot, wanted):
    await until(lambda: wanted in text(pilot))


async def answer(pilot, *lines):
    for line in lines:
        await until(lambda: any(each.has_focus for each in pilot.app.screen.query("Input")))
        pilot.app.screen.query_one("Input").value = line
        await pilot.press("enter")


async def verdict(pilot):
    await until(lambda: isinstance(pilot.app.screen, VerdictScreen))
    await appears(pilot, "Look at this step")
    return text(pilot)


async def test_right_answers_reach_the_end_and_the_next_lesson_asks_at_once(debugger):
    async with debugger(scenarios()["classic"]) as pilot:
        await pilot.press("u", "1", "enter")
        await appears(pilot, "1 of 1 right")
        await pilot.press("up", "up", "enter")
        await appears(pilot, "2 of 2 right")
        await answer(pilot, "2", "4", "3")
        await click(pilot, NOTHING_MORE)
        await sees(pilot, "Sentence", "6 of 6 right. Timers wait for the script")
        assert pilot.app.session.cursor.is_at_end
        assert read_progress() == {"classic": "predicted"}
        await pilot.press("]")
        await appears(pilot, "What prints next?")
        assert "Timers in a loop" in text(pilot) and "var 2" not in text(pilot)
        await pilot.press("tab")
        await appears(pilot, "var 2")


async def test_a_wrong_order_goes_to_the_step_and_the_rule_that_decide_it(debugger):
    async with debugger(scenarios()["classic"]) as pilot:
        await pilot.press("U")
        await answer(pilot, "1", "5", "9")
        await pilot.press("backspace")
        await answer(pilot, "2", "3", "4", NOTHING_MORE)
        said = await verdict(pilot)
        assert "3 right. You said “3”" in said and "“4” (line 12) comes before “3”" in said
        assert "No other order prints your answer" in said
        assert pilot.app.view.moment.running.label == "four"
        await pilot.press("enter")
        await answer(pilot, "3", NOTHING_MORE)
        await sees(pilot, "Sentence", "5 of 6 right.")
        assert read_progress() == {"classic": "finished"}


async def test_two_programs_that_differ_only_in_the_future_look_the_same(debugger):
    """The difference is in an argument, so the sources are the same."""
    code = """console.log('known')
const busy = process.argv[2] === 'y'
setTimeout(function later() {
  if (!busy) return
  for (let i = 0; i < 9; i++) setImmediate(async function task() { console.log('sec' + 'ret') })
  require('fs').stat('.', () => Promise.reject(1))
  setTimeout(() => console.log('racing'))
}, 5)"""
    seen = []
    for argument in "yn":
        async with debugger("", size=(120, 40)) as pilot:
            session, screens = pilot.app.session, []
            await session.replace_run(launch(code, "node")._replace(arguments=(argument,)))
            await pilot.app.show_new_run()
            await until(lambda: session.trace.ending)  # noqa: B023
            assert ("secret" in session.trace.text.decode("utf-16-le")) == (argument == "y")
            await pilot.press("u")
            await answer(pilot, "known")
            await appears(pilot, "1 of 1 right")
            for keys in ("", "escape", "l", "!", "g", "o", "x", "X", "end", "escape", "c"):
                await pilot.press(*keys.split())
                await pilot.pause()
                screens.append(screen(pilot))
            await pilot.press("escape", "/", *"secret")
            seen.append([*screens, screen(pilot)])
    assert seen[0] == seen[1]


@pytest.mark.parametrize("travel", actions.TRAVELS[:6], ids=lambda each: each.forward.name)
async def test_a_move_past_what_is_known_asks_and_u_reveals(debugger, travel):
    async with debugger(RACE) as pilot:
        await pilot.press("u", "escape", travel.forward.keys.split(",")[0])
        await appears(pilot, "What prints next?")
        await pilot.press("escape")
        await sees(pilot, "Header", "step 1/?")
        await pilot.press("u", "end")
        assert pilot.app.session.cursor.is_at_end


@pytest.mark.parametrize("order", [("timeout", "immediate"), ("immediate", "timeout")])
async def test_either_order_of_a_race_is_right_and_is_then_the_run(debugger, order):
    async with debugger(RACE) as pilot:
        await pilot.press("u")
        await answer(pilot, order[0])
        await appears(pilot, "1 of 1 right")
        await answer(pilot, order[1], NOTHING_MORE)
        await sees(pilot, "Sentence", "3 of 3 right")
        assert shown(pilot, "#console").split()[1::2] == list(order)


async def test_an_order_that_contradicts_the_lines_so_far_is_wrong(debugger):
    async with debugger(RACE) as pilot:
        await pilot.press("u")
        await answer(pilot, "timeout")
        await appears(pilot, "1 of 1 right")
        await answer(pilot, "timeout")
        assert "This run prints “immediate” (line 1) next, and no “timeout”" in await verdict(pilot)


async def test_an_incomplete_search_rules_nothing_out(debugger):
    async with debugger("console.log(Math.random() < 2 ? 'a' : 'b')") as pilot:
        await pilot.press("u")
        await answer(pilot, "b")
        said = await verdict(pilot)
        assert "Another run might differ" in said and "random" in said
        assert "No other order" not in said


async def test_a_live_run_says_only_what_it_did(tmp_path):
    path = tmp_path / "live.js"
    path.write_text("setTimeout(() => console.log('b'), 5); console.log('a')")
    chosen = launch(path, "node")._replace(live=Live(node_command(24)))
    with start_recorder(chosen) as feed:
        async with Debugger(Session(feed, Document(chosen))).run_test() as pilot:
            await pilot.press("u")
            await answer(pilot, "b")
            said = await verdict(pilot)
            assert "a live run shows only one order" in said and "No other order" not in said


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("let quiet", []),
        ("for (const x of 'aab') console.log(x)", ["a", "a", "b"]),
        (r"console.log('a\n\nb'); console.error('c')", ["a", "b", "c"]),
        (r"console.log('a\nb'); console.log('c')", ["a", "c"]),
        ("process.stdout.write('a'); setTimeout(() => process.stdout.write('b'))", ["ab"]),
        (r"console.log([1, 'x'], '\x1b[31mred')", ['[1,"x"] red']),
        ("console.log('[/b]'); throw new Error('no')", ["[/b]"]),
        (
            "const t = Date.now(); setTimeout(() => console.log('took', Date.now() - t, 'ms'), 9)",
            ["took 15 ms"],
        ),
    ],
)
async def test_what_counts_as_a_line(debugger, code, lines):
    async with debugger(code) as pilot:
        await pilot.press("U")
        await answer(pilot, *lines, NOTHING_MORE)
        await sees(pilot, "Sentence", f"{len(lines) + 1} of {len(lines) + 1} right")


async def test_a_line_after_the_last_one_goes_to_the_end(debugger):
    async with debugger("new Promise(() => {}).then(() => console.log('a'))") as pilot:
        await pilot.press("u", "down", "enter")
        assert "This run prints nothing more." in await verdict(pilot)
        assert pilot.app.session.cursor.is_at_end


async def test_an_endless_program_is_recorded_as_far_as_the_question_needs(debugger):
    code = "let n = 0; setInterval(() => ++n % 12000 || console.log(n), 1)"
    async with debugger(code, whole=False) as pilot:
        await pilot.press("u")
        await answer(pilot, "12000")
        await appears(pilot, "1 of 1 right")
        await answer(pilot, NOTHING_MORE)
        said = await verdict(pilot)
        assert "This run prints “24000”" in said and "Another run might differ" in said
        assert pilot.app.session.whole.trace.ending is None


async def test_a_run_that_is_cut_short_gives_no_verdict(debugger):
    async with debugger("setInterval(() => {}, 1)", iterations=50) as pilot:
        await pilot.press("u")
        await answer(pilot, NOTHING_MORE)
        await sees(pilot, "Sentence", "That cannot be judged")


async def test_it_begins_at_the_current_step_of_a_long_output(debugger):
    code = "for (let i = 0; i < 3000; i++) setImmediate(() => console.log('line', i))"
    async with debugger(code) as pilot:
        await pilot.press("end", "A", "A", "u")
        await answer(pilot, "line 2998", "line 2999", NOTHING_MORE)
        await sees(pilot, "Sentence", "3 of 3 right")


async def test_a_new_run_stays_hidden(debugger):
    async with debugger(scenarios()["race"]) as pilot:
        await pilot.press("u", "escape", "r")
        await sees(pilot, "Sentence", "Recorded again")
        assert "step 1/?" in shown(pilot, "Header")
        await pilot.press("end")
        await answer(pilot, "timeout")
        await appears(pilot, "1 of 1 right")


async def test_a_click_on_the_page_is_predicted_too(debugger):
    async with debugger(scenarios()["frames"], "browser") as pilot:
        await pilot.press("end", "left", "u", "escape", "i", "enter")
        await until(lambda: pilot.app.session.launch.inputs)
        await sees(pilot, "Header", "/?")
        await pilot.press("end")
        await answer(pilot, "Done", NOTHING_MORE)
        await sees(pilot, "Sentence", "2 of 2 right")
