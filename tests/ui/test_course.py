"""Chapters, the next lesson, and progress."""

import pytest

from evtui.debugger.progress import read_progress
from evtui.launch import Limits
from evtui.source.course import chapters, lessons
from evtui.source.files import read_program, scenarios
from evtui.ui.rows import wrap
from evtui.wording.lessons import takeaway
from tests.support.model import evtui, printed, record
from tests.support.screen import click, screen, sees, shown

WIDEST_LINE, WIDEST_TITLE = 46, 25


async def test_the_end_of_a_lesson_is_remembered_and_leads_to_the_next(debugger):
    async with debugger(scenarios()["call-stack"]) as pilot:
        await pilot.press("[")
        assert "first lesson" in shown(pilot, "Sentence")
        assert "Next lesson" not in shown(pilot, "ControlBar") and read_progress() == {}
        await pilot.press("end", "s")
        assert "A call goes on the stack" in shown(pilot, "Sentence")
        await click(pilot, "Next lesson")
        await sees(pilot, "#source", "Timers and the script")
    async with debugger("let mine") as pilot:
        await pilot.press("]")
        assert "not a lesson" in shown(pilot, "Sentence")
        await pilot.press("ctrl+o")
        await sees(pilot, "#preview", "Timers and the script")
        rows = "\n".join(screen(pilot))
        assert "Stack and timers 1/5" in rows and "✓ The call stack" in rows
    assert "✓ call-stack" in evtui().stdout


async def test_a_state_folder_that_cannot_be_written_stops_nothing(debugger, own_state_folder):
    (own_state_folder / "evtui").mkdir()
    (own_state_folder / "evtui" / "progress").write_bytes(b"\xff not a folder")
    async with debugger(scenarios()["classic"]) as pilot:
        await pilot.press("end")
        assert "progress cannot be saved" in shown(pilot, "Sentence")
        await pilot.press("ctrl+o", "down", "enter")
        await sees(pilot, "#source", "The call stack")


def test_the_command_line_lists_each_lesson_under_its_chapter():
    rows = evtui().stdout.splitlines()
    assert [row.strip("─ ") for row in rows if row.startswith("─")] == list(chapters())
    assert [row.split()[0] for row in rows if row.startswith(" ")] == list(scenarios())
    assert len(chapters()) == 7


@pytest.mark.parametrize("lesson", lessons(), ids=lambda each: each.name)
def test_a_lesson_asks_a_question_and_fits_at_80_columns(lesson):
    lines = lesson.source.text.splitlines()
    assert "?" in " ".join(lines[1:3])
    assert len(lesson.title) <= WIDEST_TITLE and max(map(len, lines)) <= WIDEST_LINE
    assert len(wrap(f"6 of 6 right. {takeaway(lesson.name)}", 78)) <= 2


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("combinators", "race bad|all bad|allSettled 2|any good"),
        ("async-generators", "1|a|2|3|b|4"),
        ("socket-error", "script end|error ENOENT|immediate|close"),
        ("debounce", "key j|key s|search js"),
        ("throttle", "saved on click 1|saved on click 3"),
        ("flaky-test", "pass"),
    ],
)
def test_a_lesson_prints_what_it_was_seen_to_print_on_the_real_runtime(name, output):
    assert printed(record(scenarios()[name], None)).splitlines() == output.split("|")


def test_former_names_still_open_their_lessons():
    for former, name in ("called-at-once", "timer-argument"), ("io-then-immediate", "after-io"):
        assert read_program(former, None, Limits()).path == str(scenarios()[name].resolve())
