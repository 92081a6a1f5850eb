"""Whatever is pressed, the debugger stays up, and a program's text stays text."""

import random

import pytest

from evtui.source.files import scenarios
from evtui.ui import actions
from tests.support.screen import screen

NASTY = """const $ = { '[b]key[/]': '\\x1b[2J[red]value' } // [/oops] \x1b[31m
setTimeout(function () { console.log('[link=x]\\x1b]0;title\\x07[/]', $)
  Promise.reject('[/]\\x1b[m') })
setImmediate({ '[@click=quit]\\x1b[1m'() { console.log('[/i]') } }['[@click=quit]\\x1b[1m'])
new Promise(() => '[/b]').then(() => {})"""
LEAVING = {"q", "ctrl+c", "ctrl+z", "e", "ctrl+s", "ctrl+o"}
KEYS = [action.keys.split(",")[0] for action in actions.ALL if action.keys not in LEAVING]
KEYS += [*"1248sssaaa", *["up", "down", "enter", "tab", "escape"] * 4, "backspace", "pagedown"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.thorough
async def test_random_keys_and_sizes(debugger, tmp_path, seed):
    rng = random.Random(seed)
    path, host = tmp_path / "[bold]a \x1b.js", "node"
    path.write_text(NASTY)
    if seed % 2:
        path, host = scenarios()[rng.choice(["clicks", "frames", "requests"])], "browser"
    async with debugger(path, host, works_ahead=True) as pilot:
        for _ in range(100):
            key = rng.choice(KEYS)
            if rng.random() < 0.04:
                await pilot.resize_terminal(*rng.choice([(80, 24), (130, 45), (30, 9), (8, 4)]))
            await pilot.press(key)
            assert all(row.replace("\N{NO-BREAK SPACE}", "").isprintable() for row in screen(pilot))
        assert pilot.app.is_running
