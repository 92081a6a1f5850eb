"""The built-in editor: cleaning a paste, and saving the user's own file."""

import errno

import pytest

from evtui.debugger.drafts import left_drafts
from tests.support.model import printed
from tests.support.screen import screen, sees, shown, until
from tests.ui.test_editing import paste

BLOG = "console.log(1)\nsetTimeout(() => {\n\xa0 \xa0 console.log(‘2，’)；\n})\u200b\n复制代码\n"


@pytest.fixture(autouse=True)
def no_editor(monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)


async def prints(pilot, text):
    await until(lambda: printed(pilot.app.session.cursor.replay) == text)
    await until(lambda: len(pilot.app.screen_stack) == 1)


async def test_a_paste_is_cleaned_visibly_and_can_be_undone(debugger):
    async with debugger("1") as pilot:
        await paste(pilot, BLOG)
        await sees(pilot, ".news", "removed 1 ‘copy code’ label, 1 invisible character; replaced 2")
        await pilot.press("ctrl+z")
        assert pilot.app.screen.unsaved_text == BLOG
        await pilot.press("ctrl+r")
        await sees(pilot, ".objection", "U+2018 LEFT SINGLE QUOTATION MARK at line 3, column 17")
        await pilot.press("ctrl+l", "ctrl+r")
        await prints(pilot, "1\n2，\n")


async def test_a_valid_paste_keeps_even_its_control_characters(debugger):
    async with debugger("1") as pilot:
        await paste(pilot, "console.log(escape('\x1b\x0c\u202e'))")
        assert "'␛␌\ufffd'" in "".join(screen(pilot))
        await pilot.press("ctrl+r")
        await prints(pilot, "%1B%0C%u202E\n")


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfconsole.log(1)\r\n// \x0c\x1b\xe2\x80\xa8\r\n",
        b"console.log(1)\r\n;\n;;\r\n;;;\r//",
    ],
)
async def test_saving_changes_only_what_was_typed(debugger, tmp_path, data):
    real, link = tmp_path / "real.js", tmp_path / "a.js"
    real.write_bytes(data)
    real.chmod(0o750)
    link.symlink_to(real)
    async with debugger(link) as pilot:
        await pilot.press("e", "end", "left", "2", "ctrl+s")
        await prints(pilot, "12\n")
    assert real.read_bytes() == data.replace(b"(1)", b"(12)")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o750 and not left_drafts()


@pytest.mark.parametrize(("answer", "kept"), [(["down"], "3"), (["down", "down"], "12")])
async def test_a_change_on_disk_is_not_overwritten_without_asking(debugger, tmp_path, answer, kept):
    path = tmp_path / "a.js"
    path.write_text("console.log(1)")
    async with debugger(path) as pilot:
        await pilot.press("e", "end", "left", "2")
        path.write_text("console.log(3)")
        await pilot.press("ctrl+s")
        assert "changed on disk" in "".join(screen(pilot)) and "3" in path.read_text()
        await pilot.press(*answer, "enter")
        await prints(pilot, f"{kept}\n")
    assert path.read_text() == f"console.log({kept})"
    assert [text for _, text in left_drafts()] == (["console.log(12)"] if kept == "3" else [])


async def test_a_failed_save_loses_nothing(debugger, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.js"
    path.write_text("console.log(1)")
    async with debugger(path) as pilot:
        monkeypatch.setattr("os.fsync", fail)
        await pilot.press("e", "end", "left", "2", "ctrl+s")
        assert "No space left" in shown(pilot, ".objection")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["console.log(1)"]
    assert [text for _, text in left_drafts()] == ["console.log(12)"]
