"""The palette's exports, and the README's animation."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.readme_animation import animation
from tests.support.screen import screen, sees, shown, until
from tests.test_sharing import ORDER, table_of, texts_in


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def choose(pilot, command):
    await pilot.press("ctrl+p", *command.lower())
    await until(lambda: any(command in row for row in screen(pilot)))
    await until(lambda: all(each.is_finished or each.group == "run" for each in pilot.app.workers))
    await pilot.press("enter")
    await until(lambda: pilot.app.screen.query(".objection"))


async def share(pilot, command):
    await choose(pilot, command)
    await pilot.press("enter")
    await sees(pilot, "Sentence", "Saved ")
    return Path(re.search(r"Saved (\S+), without values", shown(pilot, "Sentence"))[1])


async def test_the_page_has_the_debuggers_own_stops(debugger):
    async with debugger(ORDER, size=(200, 40)) as pilot:
        stops = [(1, shown(pilot, "Sentence"))]
        while not pilot.app.session.cursor.is_at_end:
            await pilot.press("s")
            stops.append((pilot.app.session.cursor.step + 1, shown(pilot, "Sentence")))
        page = (await share(pilot, "Share a page")).read_text("utf-8")
    data = json.loads(re.search('application/json">(.*?)</script>', page, re.DOTALL)[1])
    assert [(each["step"], each["sentence"]) for each in data["processes"][0]["states"]] == stops


async def test_the_comment_and_the_lanes(debugger):
    async with debugger(ORDER) as pilot:
        assert len(table_of(await share(pilot, "Share a comment"))) == 3
        await pilot.press("s")
        assert "kept :3" in texts_in(await share(pilot, "Share the lanes"))


@pytest.mark.parametrize("zoom", [[], ["z"]])
async def test_a_picture_of_the_step_leaves_out_the_values(debugger, zoom):
    code = "const word = 'sec' + 'ret';\nconsole.log('<b>&');\nsetTimeout(function ring() {}, 5)"
    async with debugger(code, size=(120, 40)) as pilot:
        while "Printed" not in shown(pilot, "Sentence"):
            await pilot.press("s")
        said = shown(pilot, "Sentence")
        await pilot.press("v", *zoom)
        await sees(pilot, "#values", "secret")
        path = await share(pilot, "Share this step")
    text = "".join(texts_in(path)).replace(" ", "")
    assert said.replace(" ", "") in text
    assert ("functionring" in text, "secret" in text) == (True, False)


async def test_a_run_that_is_still_growing_says_so(debugger):
    async with debugger("setInterval(() => {}, 1)", whole=False) as pilot:
        assert "still running" in (await share(pilot, "Share a comment")).read_text("utf-8")


async def test_a_name_that_will_not_do_keeps_the_dialog_open(debugger):
    Path("a.md").write_text("mine")
    async with debugger(ORDER) as pilot:
        await choose(pilot, "Share a comment")
        await pilot.press(*"a.md", "enter")
        await sees(pilot, ".objection", "evtui did not write it")
        await pilot.press("x", "enter")
        await sees(pilot, ".objection", "must end in .md")
    assert Path("a.md").read_text() == "mine"


async def test_the_readmes_animation_is_small_and_stands_alone():
    text = await animation()
    words = "".join(ElementTree.fromstring(text).itertext())
    assert ("@keyframes" in text, "exit code 0" in words, len(text) < 100_000) == (True, True, True)
    assert re.findall(r"url\(|@import|href|<script|/[a-z]+/[a-z]+", text) == []
