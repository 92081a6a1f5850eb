"""Typing, scrolling, resizing and waiting, against Chromium."""

import shutil

import pytest

from evtui.analysis import why
from evtui.analysis.exploration import Exploration
from evtui.analysis.history import History
from evtui.analysis.interactions import WAIT, interactions
from evtui.model.racing.choices import Gap
from evtui.model.schedules import Schedule
from evtui.trace.schema import Source
from evtui.wording.why import ordering_sentences
from tests.conftest import missing
from tests.support.chromium import WATCH_PAGE
from tests.support.model import launch, printed, replay_of

TALL = """<style>#box { height: 600px; width: 100%; overflow: auto } p { height: 9000px }</style>"""
LOG = """const name = (it) => it === window ? 'window' : it.id || it.nodeName
const log = (e) => console.log(e.type, name(e.currentTarget), name(e.target), e.bubbles,
  e.cancelable, e.isTrusted, e.constructor.name, e.key, e.data, e.target.value)
const hear = (types, ...targets) => types.split(' ').forEach((type) =>
  targets.forEach((target) => target.addEventListener(type, log)))
const follow = (e) => {
  setTimeout(() => console.log('timer', e.type))
  requestAnimationFrame(() => console.log('frame', e.type))
  queueMicrotask(() => console.log('microtask', e.type))
}"""


def page(body, code, doctype="<!doctype html>"):
    return f"{doctype}{TALL}<body>{body}<script>{LOG}\n{code}</script>"


TOPS = "scrollY, pageYOffset, document.documentElement.scrollTop, document.body.scrollTop"
KEYS = "hear('focus keydown keypress beforeinput input keyup change', a, b)"
SPIN = "for (const end = Date.now() + 400; Date.now() < end; );"
CASES = {
    "scroll": (
        page(
            "<p>",
            f"""hear('scroll scrollend', window, document, document.body)
            console.log({TOPS}); onscroll = () => console.log({TOPS})""",
        ),
        [("scroll", "the page", "100 300 300 0", 150)],
    ),
    # Chromium fires `scrollend` in the frame of the scroll or in the next, so it is left out here.
    "what a scroll's listener schedules": (
        page("<p>", "onscroll = follow"),
        [("scroll", "the page", "100 300", 150)],
    ),
    "quirks": (
        page("<p>", f"onscroll = () => console.log({TOPS})", doctype=""),
        [("scroll", "the page", "120", 150)],
    ),
    "box": (
        page(
            "<div id=box><p></div>",
            """hear('scroll scrollend', window, document, box)
            addEventListener('scroll', log, true)
            box.onscroll = () => console.log(box.scrollTop, scrollY)""",
        ),
        [("scroll", "div#box", "100 200", 150)],
    ),
    "resize": (
        page(
            "",
            """hear('resize', window, document, document.body)
            onresize = (e) => { follow(e); console.log(innerWidth, innerHeight) }""",
        ),
        [("resize", "the window", "900x700 900x700 800x650", 150)],
    ),
    "a busy thread gets the first size and the last": (
        page(
            "<p>",
            f"""onscroll = () => console.log('scroll', scrollY)
            onresize = (e) => {{
              console.log('resize', innerWidth)
              if (innerWidth === 900) setTimeout(() => {{ {SPIN} }})
            }}""",
        ),
        [("resize", "the window", "900x700 800x700 750x700 700x700", 100)],
    ),
    "a slow resize listener gets only the last size": (
        page("", f"onresize = () => {{ console.log(innerWidth); {SPIN} }}"),
        [("resize", "the window", "900x700 800x700 700x700", 100)],
    ),
    "type": (
        page("<input id=a maxlength=3><input id=b>", KEYS),
        [("type", "input#a", "a B1", 100)],
    ),
    "keys follow the focus": (
        page("<input id=a><input id=b>", f"{KEYS}; a.oninput = () => b.focus()"),
        [("type", "input#a", "12", 100)],
    ),
    "keys pile up in order": (
        page(
            "<input id=a><input id=b>",
            f"{KEYS}; a.addEventListener('input', () => {{ {SPIN} }}, {{ once: true }})",
        ),
        [("type", "input#a", "abc", 100)],
    ),
    "debounce": (
        page(
            "<input id=a>",
            """let timer
            a.oninput = () => {
              clearTimeout(timer); timer = setTimeout(() => console.log(a.value), 400)
            }""",
        ),
        [("type", "input#a", "abc", 40), ("type", "input#a", "de", 700)],
    ),
}


def with_inputs(html, inputs, **changes):
    """Each is sent at the end of the run so far."""
    start = launch(html, "browser")._replace(source=Source("page.html", html), **changes)
    for action, target, text, gap in inputs:
        replay = replay_of(start)
        end = replay.at(len(replay) - 1)
        choices = [*interactions(end), WAIT]
        choice = next(each for each in choices if (each.action, each.target) == (action, target))
        start = start.with_input(choice.input_at(end, text, gap))
    return start


@pytest.fixture(scope="module")
def chromium():
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def window_resizer(tab):
    """It resizes the real window. Playwright's own way waits for the page, as no user does."""
    session = tab.context.new_cdp_session(tab)
    window = session.send("Browser.getWindowForTarget")
    tab.wait_for_timeout(200)
    bars = window["bounds"]["height"] - tab.evaluate("innerHeight")

    def resize(width, height):
        bounds = {"width": width, "height": height + bars}
        session.send("Browser.setWindowBounds", {"windowId": window["windowId"], "bounds": bounds})

    return resize


def printed_by_chromium(browser, html, inputs):
    with browser.new_page(no_viewport=True) as tab:
        resize = window_resizer(tab)
        tab.evaluate(f"{WATCH_PAGE}; 0")
        tab.set_content(html)
        tab.mouse.move(200, 200)
        tab.wait_for_timeout(300)
        for action, target, text, gap in inputs:
            position = 0
            if action == "type":
                tab.focus(target)
            for part in text if action == "type" else text.split():
                if action == "type":
                    tab.keyboard.press(part, delay=min(50, gap / 2))
                elif action == "scroll":
                    tab.mouse.wheel(0, int(part) - position)
                    position = int(part)
                else:
                    resize(*map(int, part.split("x")))
                tab.wait_for_timeout(gap - min(50, gap / 2) if action == "type" else gap)
            tab.wait_for_timeout(600)
        return tab.evaluate("__lines.join('')")


@pytest.mark.parametrize("name", CASES)
def test_the_events_are_those_of_chromium(chromium, name):
    html, inputs = CASES[name]
    ours = printed(replay_of(with_inputs(html, inputs)))
    # A busy machine can join two frames, so the real one gets a few tries.
    for _ in range(3):
        if (real := printed_by_chromium(chromium, html, inputs)) == ours:
            break
    assert ours and ours == real


BUSY_AND_SCROLLED = page(
    "<p>",
    f"""addEventListener('scroll', () => setTimeout(() => {{ {SPIN} }}), {{ once: true }})
    onscroll = () => console.log('scroll', scrollY); onresize = () => console.log('resize')""",
)


def test_a_frame_fires_one_resize_and_then_one_scroll(chromium):
    start = with_inputs(BUSY_AND_SCROLLED, [("scroll", "the page", "100 200 300", 100)])
    scroll = start.inputs[0]
    resize = scroll._replace(action="resize", text="1280x720 900x720", gap=250)
    ours = printed(replay_of(start.with_input(resize))).splitlines()
    assert ours[-3:] == ["scroll 100", "resize", "scroll 300"]
    with chromium.new_page() as tab:
        tab.evaluate(f"{WATCH_PAGE}; 0")
        # A script's scrolling goes through the same step of a frame, and cannot miss this one.
        frame = "<iframe id=f srcdoc='<p style=height:9000px>'></iframe>"
        tab.set_content(frame)
        tab.wait_for_timeout(200)
        tab.evaluate("""const inner = f.contentWindow
            inner.onscroll = () => console.log('scroll', inner.scrollY)
            inner.onresize = () => console.log('resize')
            inner.scrollTo(0, 200); inner.scrollTo(0, 300); f.width = 500; void f.offsetWidth""")
        tab.wait_for_function("__lines.length > 1")
        assert tab.evaluate("__lines.join('')").splitlines() == ours[-2:]


def test_why_knows_the_order_within_a_frame():
    code = """addEventListener('scroll', () => requestAnimationFrame(() => console.log('frame')))
    onscroll = () => console.log('scroll', scrollY)"""
    start = with_inputs(page("", code), [("scroll", "the page", "1 2", 99)])
    history = History(replay_of(start))
    scroll, frame, later = (why.of_write(history, write) for write in range(3))
    said = [ordering_sentences(history, why.compare(scroll, other)) for other in (frame, later)]
    assert "a frame fires resize events, then scroll" in str(said[0]).lower()
    assert "waited for the user" in str(said[1])


SCROLL, TYPE = ("scroll", "the page", "100", 50), ("type", "input#a", "x", 50)


@pytest.mark.parametrize(
    ("code", "inputs", "said"),
    [
        ("innerWidth", [], "innerWidth before the user has resized"),
        ("a.focus(); scrollY", [], "scrollY after a key press or a move of the focus"),
        ("a.scrollTop", [], "scrollTop"),
        ("document.body.scrollTop = 1", [], "setting scrollTop"),
        ("onscroll = () => document.body.scrollHeight", [SCROLL], "scrollHeight"),
        ("onscroll = a.onwheel = log", [SCROLL], "the wheel event"),
        ("onscroll = a.oninput = log", [SCROLL, TYPE], "may scroll it back"),
    ],
)
def test_what_needs_layout_refuses(code, inputs, said):
    ending = replay_of(with_inputs(page("<input id=a>", code), inputs)).trace.ending
    assert ending.exit_code == 125 and said in ending.message


@pytest.mark.parametrize("name", CASES)
def test_inputs_work_in_another_order_and_the_search_claims_nothing(name):
    html, inputs = CASES[name]
    start = with_inputs(html, inputs, schedule=Schedule(1))
    assert printed(replay_of(start)) == printed(replay_of(with_inputs(html, inputs)))
    exploration = Exploration(start)
    exploration.run()
    assert exploration.gap is Gap.TIED_INPUT


@pytest.mark.thorough
def test_an_input_at_any_step_leaves_the_past_alone():
    html = """<input id=a><script>a.oninput = onscroll = onresize = (e) => console.log(e.type)
    setTimeout(() => requestAnimationFrame(() => a.title = 1), 30)</script>"""
    start = with_inputs(html, [])
    plain = replay_of(start)
    texts = {"type": "ab", "scroll": "1 2", "resize": "90x90 80x80", "wait": ""}
    for moment in map(plain.at, range(len(plain))):
        for choice in *interactions(moment), WAIT:
            if choice.action in texts:
                run = replay_of(start.with_input(choice.input_at(moment, texts[choice.action], 20)))
                past = slice(moment.step + 1)
                assert run.trace.times[past] == plain.trace.times[past]
                assert len(printed(run).split()) == (0 if choice is WAIT else 2)
