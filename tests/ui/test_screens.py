"""Snapshots. `pytest tests/ui --snapshot-update` rewrites them; read the difference."""

import pytest
from rich.cells import cell_len

from evtui.source.files import scenarios
from tests.support.screen import screen

SCREENS = {
    "opening": ("classic", "node", ""),
    "inside-a-timer": ("phases", "node", "5 a a s s s s s"),
    "poll-waits": ("phases", "node", "p p p p s"),
    "hidden-jobs": ("hidden-jobs", "node", "a a s s"),
    "cleared": ("intervals", "node", "end A f"),
    "crashed": ("rejection", "node", "end"),
    "thread-pool": ("thread-pool", "node", "a f"),
    "sockets": ("sockets", "node", "a a a a a a s"),
    "node10": ("node-10", "node10", "a a a s"),
    "browser": ("classic", "browser", "a a s s s"),
    "page": ("clicks", "browser", "end"),
    "help": ("classic", "node", "question_mark"),
    "phase-breakpoints": ("classic", "node", "B 4 5 5"),
}


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=lambda size: "x".join(map(str, size)))
@pytest.mark.parametrize("name", SCREENS)
async def test_screen(debugger, snapshot, name, size):
    scenario, host, keys = SCREENS[name]
    path = scenarios()[scenario]
    # A script goes in as text, so that no stack trace shows where the checkout is.
    program = path if path.suffix == ".html" else path.read_text("utf-8")
    async with debugger(program, host, size, measures=False) as pilot:
        await pilot.press(*keys.split())
        await pilot.pause()
        assert "\n".join(row.rstrip() for row in screen(pilot)) == snapshot


async def test_every_size_is_filled_exactly_even_with_wide_characters(debugger):
    code = f"setTimeout(function {'很长' * 20}() {{\n\tconsole.log('你好😀'.repeat(20))\n}})"
    async with debugger(code) as pilot:
        await pilot.press("a", "a", "f")
        for size in (80, 24), (81, 25), (110, 33), (250, 70), (47, 15), (12, 7), (80, 24):
            await pilot.resize_terminal(*size)
            await pilot.pause()
            assert [cell_len(row) for row in screen(pilot)] == [size[0]] * size[1]
