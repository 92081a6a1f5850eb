"""A real page in the debugger."""

from contextlib import asynccontextmanager, closing

import pytest

from evtui.analysis.findings import findings
from evtui.analysis.interactions import interactions_now
from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.recorders import start_recorder
from evtui.trace.console import printed
from evtui.ui.app import Debugger
from evtui.wording.findings import finding_words
from tests.support.live_page import needs_chromium, page_launch
from tests.support.model import launch
from tests.support.screen import screen, sees, shown, until


@pytest.fixture(autouse=True)
def without_a_display(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)


@asynccontextmanager
async def opened(start):
    with start_recorder(start) as feed, closing(Session(feed, Document(start))) as session:
        async with Debugger(session).run_test(size=(120, 40)) as pilot:
            yield pilot


async def send(pilot, choice, *keys):
    def is_offered():
        return choice in " ".join(" ".join(screen(pilot)).split())

    await until(lambda: "ready" in printed(pilot.app.session.trace))
    replay = pilot.app.session.whole
    await until(lambda: choice in (f"{i.action} {i.target}" for i in interactions_now(replay)))
    await pilot.press("i")
    await until(is_offered)
    options = pilot.app.screen.query_one("OptionList")
    prompts = (" ".join(str(each.prompt).split()) for each in options.options)
    options.highlighted = next(at for at, text in enumerate(prompts) if text.startswith(choice))
    await pilot.press("enter", *keys)


async def test_i_types_and_clicks_for_real_and_steps_stream_in(tmp_path):
    page = """<input id=q><button id=b>go</button><script>
    q.oninput = (event) => console.log('typed', q.value, event.isTrusted)
    b.onclick = () => { b.textContent = 'gone'; console.log('clicked') }
    onload = () => console.log('ready')
    </script>"""
    async with opened(page_launch(page, tmp_path, is_headless=False)) as pilot:
        await send(pilot, "type input#q", "h", "i", "enter")
        await sees(pilot, "#console", "typed hi true")
        await send(pilot, "click button#b")
        await sees(pilot, "#page", "button#b gone")
        assert "Chromium" in shown(pilot, "Header")
        await pilot.press("ctrl+c")
        await until(lambda: pilot.app.session.trace.ending)


async def test_a_long_task_names_the_input_that_it_delayed(tmp_path):
    page = """<input id=q><script>
    q.onkeyup = () => console.log('up')
    q.onkeydown = () => q.value || setTimeout(function slow() {
      const end = Date.now() + 1500; while (Date.now() < end);
    }, 130)
    onload = () => console.log('ready')
    </script>"""
    async with opened(page_launch(page, tmp_path, is_headless=False)) as pilot:
        session = pilot.app.session
        await send(pilot, "type input#q", *"abcdef", "enter")
        await until(lambda: printed(session.trace).count("up") == 6)
        said = [finding_words(session.trace, each)[1] for each in findings(session.history())]
        assert any("‘slow’" in each and "made ‘key" in each for each in said), said


async def test_l_runs_what_the_model_refuses(tmp_path):
    needs_chromium()
    (path := tmp_path / "a.html").write_text(
        "<p id=p>p</p><script>console.log(p.offsetLeft)</script>"
    )
    async with opened(launch(path, None)) as pilot:
        await sees(pilot, "Sentence", "L runs it in your own browser")
        await pilot.press("L")
        await until(lambda: printed(pilot.app.session.trace) == "8\n")
