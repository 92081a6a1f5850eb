"""Which console lines the texts of `evtui why` pick."""

import pytest

from evtui.cli.line_choice import choose_lines
from tests.conftest import node_command
from tests.support.model import evtui, record

PUZZLE = """console.log('promise1')
setTimeout(() => console.log(1))
Promise.resolve().then(() => console.log(2))"""


def printing(*texts):
    return record("".join(f"console.log({text!r});" for text in texts))


def test_an_exact_line_wins():
    done = evtui("why", "-", 1, 2, code=PUZZLE)
    assert done.stdout.startswith("“2” (line 3) comes before “1” (line 2).") and not done.stderr


@pytest.mark.parametrize(
    ("lines", "texts", "picked"),
    [
        (["a1", "1"], ["1"], [("1", 0)]),
        (["a1", "\x1b[33m1\x1b[39m"], ["1"], [("\x1b[33m1\x1b[39m", 0)]),
        (["a1", "b1"], ["1"], [("a1", 1)]),
        (["1", "a1", "1"], ["1"], [("1", 1)]),
        (["x", "x"], ["x", "x"], [("x", 0), ("x", 0)]),
        (["x\nx\nx"], ["x", "x"], [("x", 1), ("x", 1)]),
        (["abc", "ax"], ["a", "ab"], [("ax", 0), ("abc", 0)]),
    ],
)
def test_the_line_and_its_rivals(lines, texts, picked):
    _, matches = choose_lines([printing(*lines)], texts, None)
    assert [(each.line.text, each.rivals) for each in matches] == picked


def test_an_exact_line_wins_in_whatever_process():
    first, second = printing("a1", "a2"), printing("1", "2", "a3")
    assert choose_lines([first, second], ["1", "2"], None)[0] is second
    replay, (match,) = choose_lines([first, second], ["a"], None)
    assert (replay, match.line.text, match.rivals) == (first, "a1", 2)


def test_an_ambiguous_text_is_said_to_be_so():
    done = evtui(
        "why", "-", "a", "b", code="for (const x of ['a1', 'a2', 'b', 'b']) console.log(x)"
    )
    assert done.returncode == 0 and done.stdout.startswith("“a1” (line 1) comes before “b”")
    assert "'a' is ambiguous: 2 console lines hold it. This answer is for “a1”" in done.stderr
    assert "'b' is ambiguous: it was printed 2 times" in done.stderr


def test_two_lines_of_one_write_keep_their_order():
    said = evtui("why", "-", "a", "b", code="console.log('b\\na')").stdout
    assert said.startswith("“b” (line 1) comes before “a”")


def test_two_texts_for_one_line_are_refused():
    done = evtui("why", "-", "ab", "b", code="console.log('ab')")
    assert done.returncode == 2 and "both pick the same console line" in done.stderr


def test_a_recording_of_several_processes(tmp_path):
    (tmp_path / "child.js").write_text("console.log('1'); setTimeout(() => console.log('2'))")
    (tmp_path / "app.js").write_text(
        "console.log('step 2'); console.log('step 1');"
        "require('child_process').fork('child.js').on('exit', () => console.log('done'))"
    )
    live = "--live", "--node", node_command(24)
    evtui("record", *live, "app.js", "-o", "run.evtrace", cwd=tmp_path)
    for run in ["run.evtrace"], [*live, "app.js"]:
        said = evtui("why", *run, 1, 2, cwd=tmp_path).stdout
        assert said.startswith("“1” (line 1) comes before “2”")
    done = evtui("why", "run.evtrace", 1, "done", cwd=tmp_path)
    assert done.returncode == 2 and "printed by different processes" in done.stderr
