"""The page's pane, and acting on the page."""

from evtui.source.files import scenarios
from tests.support.screen import shown, until

FIELD = """document.body.innerHTML = '<input id="name">'
document.body.firstChild.oninput = (e) => console.log('value', e.target.value)
document.body.firstChild.onkeydown = (e) => console.log('key', e.key)"""


async def send(pilot, *keys):
    before = pilot.app.session.cursor.replay
    await pilot.press("i", *keys)
    await until(lambda: (now := pilot.app.session.cursor.replay) is not before and now.trace.ending)


async def test_a_click_goes_on_from_here_and_can_be_stepped_back_over(debugger):
    async with debugger(scenarios()["frames"], "browser") as pilot:
        await pilot.press("2", "end")
        await send(pilot, "enter")
        assert "click button#go" in shown(pilot, "#task")
        await pilot.press("c")
        assert "late" in shown(pilot, "#render")
        assert "not painted yet" in shown(pilot, "#page") and "Done" in shown(pilot, "#page")
        await pilot.press("A", "S")
        assert "Ready" in shown(pilot, "#page")


async def test_keys_and_edits(debugger):
    async with debugger(FIELD, "browser") as pilot:
        await pilot.press("end")
        await send(pilot, "enter", "q")
        await pilot.press("end")
        await send(pilot, "down", "enter", *"[b]", "enter")
        await pilot.press("end")
        assert shown(pilot, "#console") == "Console key q task value q task value [b] task"


async def test_with_no_listener_it_says_so(debugger):
    async with debugger("1", "browser") as pilot:
        await pilot.press("i")
        assert "nothing in the page listens" in shown(pilot, "Sentence")
