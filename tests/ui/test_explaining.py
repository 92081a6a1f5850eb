"""Values, promises, why, findings, the timeline and search, through the keys."""

import re

from evtui.source.files import scenarios
from tests.support.screen import click, screen, sees, shown, until

COUNTING = "const seen = { list: [] }\nfor (let i = 0; i < 5; i++) {\n  seen.list.push(i)\n}"


async def test_values_follow_the_step_and_open(debugger):
    async with debugger(COUNTING) as pilot:
        await pilot.press("j", "j", "t", "t", "t", "v")
        await sees(pilot, "#values", "i = 2")
        await click(pilot, "▸seen")
        await pilot.press("enter")
        await sees(pilot, "#values", "list = [0, 1]")
        await pilot.press("T")
        await sees(pilot, "#values", "list = [0]")


async def test_an_evaluation_lasts_a_step_and_a_watch_until_it_is_removed(debugger):
    async with debugger(COUNTING) as pilot:
        await pilot.press("j", "j", "t", "t", "W", *"i*10", "enter", "=", *"++i", "enter")
        await sees(pilot, "#values", "++i = 2")
        await pilot.press("t")
        await sees(pilot, "#values", "i*10 = 20")
        assert "++i" not in shown(pilot, "#values")
        await pilot.press("down", "backspace")
        await until(lambda: "i*10" not in shown(pilot, "#values"))


async def test_the_selected_frame_chooses_the_scopes(debugger):
    async with debugger("const f = (inner) => inner\n;((outer) => f(outer + 1))(1)") as pilot:
        await pilot.press(*"sssss", "v")
        await sees(pilot, "#values", "inner = 2")
        await pilot.press("tab", "down", "down")
        await sees(pilot, "#values", "outer = 1")


async def test_a_condition_stops_in_both_directions(debugger):
    async with debugger(COUNTING) as pilot:
        await pilot.press("j", "j", "I", *"i++", "enter")
        assert "may only read" in "".join(screen(pilot))
        await pilot.press("ctrl+u", *"i%2", "enter", "c", "v")
        await sees(pilot, "#values", "i = 1")
        await pilot.press("c")
        await sees(pilot, "#values", "i = 3")
        await pilot.press("C")
        await sees(pilot, "#values", "i = 1")


async def test_breaks_on_throw_and_on_rejection(debugger):
    code = "1\ntry { null.x } catch {}\n2\nPromise.reject(1).then().catch(() => {})\n3"
    async with debugger(code) as pilot:
        await pilot.press("9", "0", "c")
        assert "An error is thrown here. Line 2" in shown(pilot, "Sentence")
        await pilot.press("c")
        assert "A promise is rejected here. Line 4" in shown(pilot, "Sentence")
        await pilot.press("c")
        assert "has ended" in shown(pilot, "Sentence")


async def test_promises_show_who_waits_on_whom(debugger):
    async with debugger(scenarios()["stuck-await"], size=(120, 40)) as pilot:
        await pilot.press("end", "o")
        text = shown(pilot, "#promises")
        assert "load() is paused at line 11 :13 ↳ then finished :13" in text
        assert ":5 ↳ await in load :11 ✓" in text


async def test_why_compares_a_marked_line_and_its_causes_are_jumps(debugger):
    async with debugger(scenarios()["classic"]) as pilot:
        await pilot.press("end", "tab", "tab", "up", "m", "up", "up", "w")
        text = " ".join(" ".join(row.strip(" │") for row in screen(pilot)).split())
        assert "“2” (line 6) comes before “3”" in text
        await pilot.press("down", "enter")
        assert shown(pilot, "#stack") == "Call stack main script :5"


async def test_enter_goes_to_where_a_line_was_printed_or_an_entry_runs(debugger):
    code = "1\nsetTimeout(function later() {\n  console.log('hi')\n})\n2"
    async with debugger(code) as pilot:
        await pilot.press("end")
        await click(pilot, " hi ")
        await pilot.press("enter")
        assert shown(pilot, "#stack").startswith("Call stack later :3")
        for key, stack in ("enter", "later :2"), ("backspace", "main script :2"):
            await pilot.press("home", "a", "f")
            await click(pilot, "◷ later")
            await pilot.press(key)
            assert shown(pilot, "#stack").startswith(f"Call stack {stack}")


async def test_a_finding_is_a_jump(debugger):
    async with debugger(scenarios()["timer-argument"]) as pilot:
        await pilot.press("!")
        await sees(pilot, "#findings", "callback called at once :9")
        await pilot.press("down", "enter")
        assert "main script :9" in shown(pilot, "#stack")


async def test_no_findings_comes_with_what_the_search_left_out(debugger):
    async with debugger("console.log(Math.random() < 2)", works_ahead=True) as pilot:
        await pilot.press("!")
        await sees(pilot, "#findings", "no findings The search for races is not complete")


async def test_findings_record_an_endless_program_to_its_limit(debugger):
    async with debugger("setInterval(() => {}, 1)", whole=False, iterations=15_000) as pilot:
        await pilot.press("!")
        await sees(pilot, "#findings", "never exits")


async def test_the_timeline_jumps_by_click_and_by_key(debugger):
    async with debugger(scenarios()["microtasks"], size=(120, 40)) as pilot:
        await pilot.press("l")
        y, row = next((y, row) for y, row in enumerate(screen(pilot)) if "│ microtasks " in row)
        await pilot.click(offset=(row.index("█"), y))
        step = pilot.app.session.cursor.step
        assert pilot.app.session.cursor.moment.stage.slug == "microtasks"
        await pilot.press("left")
        assert pilot.app.session.cursor.step == step - 1


async def test_search_finds_source_and_output_yet_to_come(debugger):
    async with debugger("1\n2\nconsole.log('[b]' + 'needle')") as pilot:
        await pilot.press("/", *"NEEDLE", "enter")
        assert (pilot.app.board.source.cursor_line, pilot.app.session.cursor.step) == ((0, 3), 0)
        await pilot.press("/", *"[b]n", "enter")
        assert shown(pilot, "#stack") == "Call stack main script :3"


async def test_a_race_is_marked_and_x_switches_where_the_orders_part(debugger):
    async with debugger(scenarios()["race"], works_ahead=True) as pilot:
        await pilot.press("a", "a")
        await sees(pilot, "Sentence", "⇅ Timing decides this")
        assert shown(pilot, "#stack").startswith("Call stack immediate")
        await pilot.press("x")
        await until(lambda: "1 ms passed" in " ".join(screen(pilot)))
        await pilot.press("enter")
        await sees(pilot, "#stack", "Call stack timeout")
        await pilot.press("!")
        await sees(pilot, "#findings", "! race")


async def test_the_hosts_side_by_side(debugger):
    async with debugger(scenarios()["node-10"]) as pilot:
        await pilot.press("X")
        await until(lambda: re.search("> then a +timer b", "".join(screen(pilot))))
