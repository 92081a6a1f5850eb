"""Learning what promises do, on the screen."""

import pytest
from rich.color import Color

from evtui.ui.palette import DARK, LIGHT, style
from evtui.ui.panes.stage import StagePane
from tests.support.screen import screen, shown
from tests.test_happenings import TIMED
from tests.test_turns import RETURNS


async def test_the_pane_shows_progress_and_what_has_settled(debugger):
    code = TIMED + "Promise.all([ok('a', 10), no('b', 30)]).catch(() => {})"
    async with debugger(code, size=(120, 40)) as pilot:
        await pilot.press("o")
        while "all: 1 of 2" not in shown(pilot, "Sentence"):
            assert not pilot.app.session.cursor.is_at_end
            await pilot.press("s")
        assert "○ all: 1 of 2 fulfilled" in shown(pilot, "PromisesPane")
        assert '✓ fulfilled: "a"' in shown(pilot, "PromisesPane")
        await pilot.press("end")
        assert '✕ rejected: "b" Promise.all' in shown(pilot, "PromisesPane")


async def test_why_draws_two_chains(debugger):
    async with debugger(RETURNS) as pilot:
        await pilot.press("end", "w")
        assert "resume b (line 2)    │ adopt promise (line 1)" in "".join(screen(pilot))
        await pilot.press("enter")
        assert "hidden job takes its turn" in shown(pilot, "Sentence")


def luminance(colour: Color):
    linear = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in colour.get_truecolor().normalized
    )
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("theme", [DARK, LIGHT])
async def test_a_hint_is_readable_on_a_projector(debugger, theme):
    """WCAG's ratio for small text."""
    async with debugger("1", size=(120, 40)) as pilot:
        rows = [row for pane in pilot.app.query(StagePane) for row in pane.content(60)]
        hints = [style(theme, roles) for row in rows for text, roles in row if " for " in text]
    assert len(hints) > 5
    for hint in hints:
        darker, lighter = sorted(map(luminance, (hint.color, hint.bgcolor)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5
