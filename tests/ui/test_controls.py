"""Keys, clicks and dialogs."""

import pytest
from textual.actions import parse

from evtui.debugger.breakpoints import When
from evtui.source.files import scenarios
from evtui.trace.kinds import Stage
from evtui.ui import actions
from tests.support.screen import click, screen, shown, until

PHASES = scenarios()["phases"].read_text("utf-8")
CALLS = scenarios()["call-stack"].read_text("utf-8")


@pytest.mark.parametrize(
    ("keys", "stack"),
    [
        ("s s s", "sumOfSquares :8 main script :10"),
        ("right f11 right right left", "sumOfSquares :8 main script :10"),
        ("s s s s S", "sumOfSquares :8 main script :10"),
        ("s s n", "empty"),
        ("s s f10 N", "main script :10"),
        ("s s s s F", "sumOfSquares :8 main script :10"),
        ("s s s s shift+f11", "empty"),
        ("down down down down t", "square :5 sumOfSquares :8 main script :10"),
        ("j j j j b end C", "square :5 sumOfSquares :8 main script :10"),
        ("j j j j b f5", "square :5 sumOfSquares :8 main script :10"),
        ("end home s", "main script :1"),
    ],
)
async def test_keys_move_the_stack(debugger, keys, stack):
    async with debugger(CALLS) as pilot:
        await pilot.press(*keys.split())
        assert shown(pilot, "#stack").endswith(stack)


async def test_each_panel_shows_its_queue(debugger):
    async with debugger(PHASES) as pilot:
        await pilot.press("a", "a", "f")
        assert shown(pilot, "#timers") == "▶ [1] timers · 1 ◷ timeout :6 in 50 ms"
        assert shown(pilot, "#check") == "[5] check · 1 » immediate :9"
        assert shown(pilot, "#ticks") == "[7] nextTick queue · 1 ▪ tick :12"
        assert shown(pilot, "#microtasks") == "[8] microtask queue · 1 +◆ promise :15"


async def test_a_digit_or_a_click_toggles_a_phase_breakpoint(debugger):
    async with debugger(PHASES) as pilot:
        await pilot.press("4", "c", "c")
        assert "iteration 2 · poll" in shown(pilot, "Header")
        await pilot.press("C")
        assert "iteration 1 · poll" in shown(pilot, "Header")
        await click(pilot, "[4] poll")
        await click(pilot, "[5] check")
        assert pilot.app.session.cursor.breakpoints.stages == {Stage.CHECK: When.ALWAYS}
        assert "●" in shown(pilot, "#check")


async def test_the_dialog_can_stop_only_where_there_is_work(debugger):
    async with debugger(PHASES) as pilot:
        await pilot.press("B", "down", "down", "down", "down", "space", "enter", "escape", "c")
        assert "iteration 2 · check" in shown(pilot, "Header")
        assert "◐" in shown(pilot, "#check")


async def test_the_control_bar_can_be_clicked_both_ways(debugger):
    async with debugger(PHASES) as pilot:
        for text in "Callback", "Callback", "Callback":
            await click(pilot, text)
        assert pilot.app.session.cursor.moment.job.label == "tick"
        await click(pilot, "Callback", shift=True)
        assert pilot.app.session.cursor.moment.job.label == "timer"
        await click(pilot, "Back")
        await click(pilot, "Callback")
        assert pilot.app.session.cursor.moment.job.label == "main script"
        await click(pilot, "─ w Why")
        assert pilot.app.session.cursor.is_at_end


async def test_a_click_in_the_gutter_sets_a_breakpoint(debugger):
    async with debugger(PHASES) as pilot:
        await click(pilot, "7      console")
        await pilot.press("c")
        assert "● 7▶ console.log('timeout');" in shown(pilot, "#source")


async def test_play_runs_to_a_breakpoint_and_back_to_the_start(debugger):
    async with debugger(PHASES) as pilot:
        await pilot.press(*["plus"] * 6, "7", "space")
        await until(lambda: not pilot.app.view.is_playing)
        assert pilot.app.session.cursor.moment.stage is Stage.TICKS
        await pilot.press("less_than_sign")
        await until(lambda: not pilot.app.view.is_playing)
        assert pilot.app.session.cursor.step == 0


async def test_the_palette_runs_actions(debugger):
    async with debugger(PHASES) as pilot:
        await pilot.press("ctrl+p", *"break on poll")
        await until(lambda: any("Break on poll" in row for row in screen(pilot)))
        await pilot.app.workers.wait_for_complete()
        await pilot.press("enter")
        await until(lambda: pilot.app.session.cursor.breakpoints.stages)
        assert pilot.app.session.cursor.breakpoints.stages == {Stage.POLL: When.ALWAYS}


async def test_a_long_queue_can_be_zoomed_and_scrolled(debugger):
    code = "for (let i = 0; i < 100; i++) setTimeout(() => {}, 100 + i)"
    async with debugger(code) as pilot:
        await pilot.press("a", "f", *["tab"] * 5, "z", *["pagedown"] * 8)
        assert "timers · 100" in screen(pilot)[1]
        assert shown(pilot, "#timers").endswith("in 199 ms")
        await pilot.press("z")
        assert "program.js" in screen(pilot)[1]


async def test_the_source_follows_the_step_through_a_long_file(debugger):
    code = "// filler\n" * 3000 + f"let long = '{'x' * 3000}'; debugger\n" + "// filler\n" * 50
    async with debugger(code) as pilot:
        await pilot.press("s", "s")
        assert "3001▶" in shown(pilot, "#source")
        await pilot.press("s")
        assert "debugger" in shown(pilot, "#source")


async def test_the_source_follows_execution_across_files(debugger, tmp_path):
    (tmp_path / "main.mjs").write_text("import { f } from './other.ts'\nf()\nconsole.log('back')")
    (tmp_path / "other.ts").write_text("export function f(): void {\n  debugger\n}")
    async with debugger(tmp_path / "main.mjs") as pilot:
        await pilot.press("s", "s", "s")
        assert shown(pilot, "#source").startswith("other.ts 1 export function f(): void { 2▶")
        await pilot.press("s")
        assert shown(pilot, "#source").startswith("main.mjs")


async def test_the_poll_panel_shows_the_pool_the_handles_and_files_in_memory(debugger):
    code = """process.env.UV_THREADPOOL_SIZE = 2
        for (const n of [1, 2, 3]) require('crypto').scrypt('a', 'b', 8, function key() {})
        require('fs').writeFileSync('out.txt', 'x')
        setTimeout(process.exit, 500, 0, require('net').createServer().listen())"""
    async with debugger(code, size=(120, 40)) as pilot:
        await pilot.press("a", "f")
        text = shown(pilot, "#poll")
        assert text.startswith("[4] poll · 3 pool ●● 1 queued ⇄ key :2 in ")
        assert text.endswith("⇄ key :2 no thread ◎ server :4 keeps alive ✎ out.txt :3 in memory")


async def test_the_theme_switches(debugger):
    async with debugger(PHASES) as pilot:
        pane = pilot.app.query_one("#source")

        def brightness():
            segment = next(iter(pane.render_lines(pane.outer_size.region)[1]))
            return sum(segment.style.bgcolor.get_truecolor())

        dark = brightness()
        await pilot.press("d")
        assert dark < 200 < 600 < brightness()


async def test_a_programs_text_stays_text(debugger):
    code = "setTimeout(() => console.log('[bold]a[/]\\x1b[2J')) // \x1b]0;title\x07"
    async with debugger(code, size=(120, 40)) as pilot:
        for _ in range(12):
            await pilot.press("s")
            assert all(row.isprintable() for row in screen(pilot))
        assert "[bold]a[/]␛[2J" in shown(pilot, "#console")


async def test_an_early_end_is_announced_at_the_start(debugger):
    async with debugger("console.log(1)\nrequire('http')") as pilot:
        assert "program.js:2: require('http') is not in evtui's model" in shown(pilot, "Sentence")


async def test_an_endless_program_is_recorded_as_the_user_moves(debugger):
    async with debugger(
        "setInterval(function beat() {}, 1)", whole=False, iterations=30_000
    ) as pilot:
        cursor = pilot.app.session.cursor
        await until(lambda: not cursor.wants_more)
        await pilot.pause(0.3)
        assert cursor.replay.trace.ending is None
        assert shown(pilot, "Header").endswith("+")
        await pilot.press("c")
        await until(lambda: cursor.is_at_end)
        assert "kept alive by setInterval beat" in shown(pilot, "Sentence")


async def test_every_action_has_its_method(debugger):
    async with debugger("1") as pilot:
        for action in actions.ALL:
            controller, method, _ = parse(action.call)
            if controller:
                assert callable(getattr(pilot.app.controllers[controller], method))
            else:
                assert callable(getattr(pilot.app, f"action_{method}"))


@pytest.mark.parametrize("key", ["B", "question_mark", "h", "slash", "ctrl+p"])
async def test_ctrl_c_closes_a_dialog(debugger, key):
    async with debugger(PHASES) as pilot:
        await pilot.press(key)
        assert len(pilot.app.screen_stack) == 2
        await pilot.press("ctrl+c")
        assert len(pilot.app.screen_stack) == 1 and pilot.app.is_running
