"""The edit loop."""

import base64
import signal
import sys

import pytest
from textual import events

from evtui.debugger.drafts import left_drafts
from evtui.source.files import scenarios
from tests.support.model import EVTUI, printed
from tests.support.screen import screen, sees, shown, until
from tests.support.terminal import Terminal


async def paste(pilot, text):
    await pilot.press("ctrl+o", "enter")
    await pilot.pause()
    pilot.app.post_message(events.Paste(text))
    await pilot.pause()


async def test_saving_records_again_and_breakpoints_follow_their_lines(debugger, tmp_path):
    path = tmp_path / "a.js"
    path.write_text("let a = 1\nconsole.log(a)\n")
    async with debugger(path) as pilot:
        await pilot.press("j", "b")
        path.write_text("let a = ;\n")
        await until(lambda: "SyntaxError" in shown(pilot, "Sentence"))
        assert "a.js:1" in shown(pilot, "Sentence") and "let a = 1" in shown(pilot, "#source")
        path.write_text("let a = 1\na++\nconsole.log(a)\n")
        await until(lambda: printed(pilot.app.session.cursor.replay) == "2\n")
        await pilot.press("c")
        assert shown(pilot, "#stack") == "Call stack main script :3"


async def test_the_host_changes_in_place(debugger):
    async with debugger(scenarios()["classic"]) as pilot:
        await pilot.press("8", "h", "down", "enter")
        await sees(pilot, "Header", "Browser")
        await pilot.press("c")
        assert "Browser" in shown(pilot, "Header") and "●" in shown(pilot, "#microtasks")


async def test_pasted_text_survives_an_error_and_is_not_lost_without_asking(debugger, tmp_path):
    async with debugger("1") as pilot:
        await paste(pilot, "console.log(1)\rconsole.log(2")
        await pilot.press("ctrl+r")
        await until(lambda: "SyntaxError" in "".join(screen(pilot)))
        await pilot.press("escape", "enter", ")", "ctrl+r")
        await until(lambda: printed(pilot.app.session.cursor.replay) == "1\n2\n")
        await until(lambda: len(pilot.app.screen_stack) == 1)
        (tmp_path / "taken.js").write_text("mine")
        await pilot.press("q", "enter", "ctrl+u", *str(tmp_path / "taken.js"), "enter")
        assert "File exists" in "".join(screen(pilot))
        await pilot.press("backspace", "backspace", *"new.js", "enter")
    assert (tmp_path / "taken.js").read_text() == "mine"
    assert (tmp_path / "taken.new.js").read_text() == "console.log(1)\nconsole.log(2)"


async def test_quitting_from_the_buffer_asks_too(debugger):
    async with debugger("1") as pilot:
        await paste(pilot, "precious")
        await pilot.press("ctrl+q")
        assert "not saved" in "".join(screen(pilot))


def test_the_picker_the_editor_and_copying_in_a_real_terminal(tmp_path):
    script = tmp_path / "an editor.py"
    script.write_text("import sys; open(sys.argv[1], 'w').write('console.log(6 * 7)')")
    before = scenarios()["stuck-await"].read_text("utf-8")
    with Terminal(EVTUI, VISUAL=f"{sys.executable} '{script}'") as terminal:
        terminal.wait_for("Paste or type")
        terminal.send("stuck")
        terminal.wait_for("How far does load() get?")
        terminal.send("\r")
        terminal.wait_for("-stuck-await.js")
        terminal.send("e")
        terminal.wait_for("console.log(6 * 7)")
        terminal.send("y")
        terminal.wait_until(lambda: b"\x1b]52;c;" in terminal.received)
        assert b"\x1b]52;c;" + base64.b64encode(b"console.log(6 * 7)") in terminal.received
        terminal.send("q")
        terminal.wait_for("not saved")
    assert scenarios()["stuck-await"].read_text("utf-8") == before


def drafts_hold(text):
    return any(text in draft for _, draft in left_drafts())


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_pasted_text_is_offered_after_the_terminal_has_gone(ending):
    with Terminal(EVTUI) as terminal:
        terminal.wait_for("Paste or type")
        terminal.send("\r")
        terminal.wait_for("Your program")
        terminal.send("\x1b[200~console.log(6 * 7)\x1b[201~")
        terminal.wait_until(lambda: drafts_hold("6 * 7"))
        terminal.child.kill(ending)
        terminal.child.read()
    with Terminal(EVTUI) as terminal:
        terminal.wait_for("Unsaved: console.log(6")
        terminal.send("\r")
        terminal.wait_for("Your program")
        terminal.send("\x12")
        terminal.wait_until(lambda: "Your program" not in terminal.text)
        terminal.send("c")
        terminal.wait_for("42")
        assert len(left_drafts()) == 1
        terminal.send("q")
        terminal.wait_for("not saved")
        terminal.send("\x1b[B\r")
        terminal.child.read()
    assert left_drafts() == []


@pytest.mark.parametrize(("edit", "is_kept"), [("write('precious')", True), ("close()", False)])
def test_what_the_editor_has_saved_outlives_the_terminal(tmp_path, edit, is_kept):
    script = tmp_path / "editor.py"
    script.write_text(
        f"import sys; open(sys.argv[1], 'a').{edit}; print('in the', 'editor'); sys.stdin.read()"
    )
    with Terminal([*EVTUI, "classic"], VISUAL=f"{sys.executable} {script}") as terminal:
        terminal.wait_for("step 1/")
        terminal.send("e")
        terminal.wait_for("in the editor")
        terminal.child.kill(signal.SIGHUP)
        terminal.child.read()
    assert (drafts_hold("precious"), len(left_drafts())) == (is_kept, is_kept)
