"""Time passes on a page: `i` types, scrolls, resizes and waits, and frames count down."""

import re

import pytest

from evtui.text import duration
from evtui.trace.kinds import Queue, Stage, StepKind
from tests.support.model import moments, printed
from tests.support.screen import screen, sees, shown, until

PAGE = """<input id="q"><button id="b">go</button><script>
const debounce = (fn, ms, timer) => () => { clearTimeout(timer); timer = setTimeout(fn, ms) }
const throttle = (fn, ms, last = 0) => () => {
  if (Date.now() - last >= ms) last = Date.now(), fn()
}
q.addEventListener('input', debounce(() => console.log('search', q.value), 300))
b.addEventListener('click', throttle(() => console.log('go'), 1000))
addEventListener('scroll', throttle(() => console.log('scroll', scrollY), 120))
addEventListener('resize', debounce(() => console.log('resize', innerWidth), 100))
</script>"""


@pytest.fixture
def page(tmp_path):
    def write(html=PAGE):
        (tmp_path / "page.html").write_text(html)
        return tmp_path / "page.html"

    return write


async def choose(pilot, action):
    await pilot.press("i")
    rows = [
        row
        for row in screen(pilot)
        if re.search(r"│ (click|key|input|type|scroll|resize|wait) ", row)
    ]
    place = next(index for index, row in enumerate(rows) if f"│ {action}" in row)
    await pilot.press(*["down"] * place, "enter")


async def send(pilot, action, *keys):
    before = pilot.app.session.cursor.replay
    await choose(pilot, action)
    await pilot.press(*keys)
    await until(lambda: (now := pilot.app.session.cursor.replay) is not before and now.trace.ending)
    return printed(pilot.app.session.cursor.replay).splitlines()


@pytest.mark.parametrize(
    ("action", "keys", "lines"),
    [
        ("type", [*"abc"], ["search abc"]),
        ("type", [*"abc", "tab", *"400"], ["search a", "search ab", "search abc"]),
        ("scroll", [], ["scroll 100", "scroll 400"]),
        ("resize", [], ["resize 800"]),
    ],
)
async def test_a_debounce_and_a_throttle_show(debugger, page, action, keys, lines):
    async with debugger(page(), "browser") as pilot:
        await pilot.press("end")
        assert await send(pilot, action, *keys, "enter") == lines


async def test_waiting_lets_a_throttle_open_again(debugger, page):
    async with debugger(page(), "browser") as pilot:
        for _ in range(2):
            await pilot.press("end")
            assert await send(pilot, "click  button") == ["go"]
        await pilot.press("end")
        await send(pilot, "wait", "enter")
        await sees(pilot, "Sentence", "moved on by 1000 ms")
        assert await send(pilot, "click  button") == ["go", "go"]


async def test_a_wait_stops_between_timers(debugger):
    code = """onclick = () => console.log('click')
    for (const n of [100, 300]) setTimeout(console.log, n, n)"""
    async with debugger(code, "browser") as pilot:
        cursor = pilot.app.session.cursor
        while cursor.moment.kind is not StepKind.WAIT:
            await pilot.press("s")
        await send(pilot, "wait", *"200", "enter")
        await sees(pilot, "Sentence", "moved on by 200 ms")
        assert await send(pilot, "click") == ["100", "click", "300"]


@pytest.mark.parametrize(
    ("action", "keys", "said"),
    [
        ("type", [], "from 1 to 200 keys"),
        ("type", ["é"], "no key for"),
        ("scroll", [*"-5"], "whole number of pixels"),
        ("resize", [*"big"], "800x600"),
        ("wait", [*"0"], "from 1 to 3,600,000"),
    ],
)
async def test_a_bad_answer_is_explained(debugger, page, action, keys, said):
    async with debugger(page(), "browser") as pilot:
        await pilot.press("end")
        await choose(pilot, action)
        await pilot.press(*keys, "enter")
        assert said in shown(pilot, ".objection")
        await pilot.press("escape")
        assert len(pilot.app.screen_stack) == 1


async def test_a_scroll_listener_runs_in_the_render_panel(debugger, page):
    async with debugger(page(), "browser") as pilot:
        await pilot.press("end")
        await send(pilot, "scroll", "enter")
        assert "scroll to 100" in shown(pilot, "#render") and "no task" in shown(pilot, "Sentence")
        await pilot.press("s", "s")
        assert "hears scroll" in shown(pilot, "Sentence")
        assert shown(pilot, "#render").count("▶") == 2 and "▶" not in shown(pilot, "#task")


FRAME = "requestAnimationFrame(function draw() {})"
COUNTDOWNS = {
    "the first frame": f"""<body><script>{FRAME}
        for (const end = Date.now() + 8; Date.now() < end; );</script>""",
    "still loading": f"<script>{FRAME}</script><script src=missing.js></script><body>",
    "a busy thread": f"""<body><script>setTimeout(() => {{ {FRAME}
        for (const end = Date.now() + 90; Date.now() < end; ); console.log(1) }}, 50)</script>""",
    "after an input": f"<body><script>onclick = () => {FRAME}</script>",
}


@pytest.mark.parametrize("name", COUNTDOWNS)
async def test_the_countdown_ends_when_the_frame_comes(debugger, page, name):
    async with debugger(page(COUNTDOWNS[name]), "browser", size=(140, 40)) as pilot:
        cursor = pilot.app.session.cursor
        if name == "after an input":
            await pilot.press("end")
            await send(pilot, "click")
        steps = moments(cursor.replay)
        frame = [m for m in steps if m.kind is StepKind.ENTRY and m.stage is Stage.RENDER][-1]
        waiting = [
            m
            for m in steps[: frame.step]
            if "draw" in [e.job.label for e in m.waiting(Queue.RENDER)]
        ]
        assert waiting
        for moment in waiting:
            cursor.jump(moment.step)
            pilot.app.show()
            left = frame.time - moment.time
            tag = f"in {duration(left)}" if left else "(due|late)"
            assert re.search(rf"draw \S+ (late, )?{tag}", shown(pilot, "#render"))
