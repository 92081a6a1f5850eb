"""What timing decides in the browser: idle periods, frames, and the length of a press."""

import pytest

from evtui.model.racing.choices import Gap
from evtui.wording.orders import deciding_choice
from evtui.wording.steps import narrate
from tests.conftest import as_file
from tests.support.model import evtui, explored, moments, printed, record, replay_of

FRAME = "requestAnimationFrame(() => console.log('frame'));"
IDLE = "requestIdleCallback(() => console.log('idle'));"
TIMER = "setTimeout(() => console.log('timer'), %d);"
ONCE_QUIET = "setTimeout(() => { %s }, 200)"
LIST = """<!DOCTYPE html>
<body style="min-height: 300px">
<input id="fruit">
<ul id="choices"><li id="pear">pear</li></ul>
<script>
const input = document.getElementById('fruit');
const choices = document.getElementById('choices');
input.addEventListener('blur', () => {
  console.log('blur');
  setTimeout(() => { console.log('hidden'); choices.remove(); }, 10);
});
choices.addEventListener('mousedown', () => console.log('mousedown'));
choices.addEventListener('click', (event) => console.log(event.target.textContent));
input.focus();
</script>"""
BUTTON = """<!-- click: #t -->
<!DOCTYPE html><div id=p style="height: 99px"><button id=t>go</button></div>
<script>const button = t; %s</script>"""
PLAIN = "<!DOCTYPE html><input id=f><button id=t>go</button><p id=log></p><script>%s</script>"
CLICK = "t.onclick = () => console.log('click');"
WATCH = """for (const type of ['mouseup', 'click'])
  addEventListener(type, (event) => console.log(`${type}:${event.target.id}`));"""
RELEASES = [
    ("button.remove()", "mouseup:p"),
    ("p.append(button)", "mouseup:t"),
    ("p.innerHTML = '<button id=n>go</button>'", "mouseup:n"),
    ("button.hidden = true", "mouseup:p click:p"),
    ("button.style.display = 'none'", "mouseup:p click:p"),
    ("button.style.visibility = 'hidden'", "mouseup:p click:p"),
    ("button.style.pointerEvents = 'none'", "mouseup:p click:p"),
    ("button.inert = true", "mouseup:p click:p"),
    ("button.disabled = true", ""),
    ("button.style.opacity = 0", "mouseup:t click:t"),
]


def words(text):
    return " ".join(text.split())


@pytest.fixture
def search(tmp_path):
    return lambda code, *clicks: explored(as_file(code, tmp_path), "browser", clicks=clicks)


def orders(found):
    """The usual one is first."""
    assert not found.gap
    return [words(outcome.stdout) for outcome in found.outcomes]


def test_an_idle_callback_can_precede_the_first_frame(search):
    found = search(f"<script>{FRAME}{IDLE}</script>")
    assert orders(found) == ["frame idle", "idle frame"]
    assert "idle time before the page's first frame" in deciding_choice(found.outcomes[1])


@pytest.mark.parametrize(
    ("code", "possible"),
    [
        (FRAME + IDLE, ["frame idle"]),
        (IDLE + TIMER % 1, ["timer idle"]),
        (f"requestIdleCallback(() => {{ {FRAME}{IDLE} }})", ["frame idle"]),
        (f"requestAnimationFrame(() => setTimeout(() => {{ {FRAME}{IDLE} }}, 2))", ["frame idle"]),
        (f"requestAnimationFrame(() => {{ {FRAME}{IDLE} }})", ["idle frame", "frame idle"]),
        (
            f"requestIdleCallback(() => setTimeout(() => {{ {FRAME}{IDLE} }}, 70))",
            ["idle frame", "frame idle"],
        ),
        (f"requestIdleCallback(() => {{ {IDLE}{TIMER % 20} }})", ["timer idle", "idle timer"]),
    ],
)
def test_on_a_quiet_page_idle_time_comes_only_where_chromium_gives_it(search, code, possible):
    assert orders(search(ONCE_QUIET % code)) == possible


def test_a_slow_answer_delays_what_it_leads_to(search):
    code = f"""fetch('missing.txt').then(() => {{ console.log('answer'); {TIMER % 10} }});
    setTimeout(() => console.log('other'), 24)"""
    assert "answer other timer" in orders(search(ONCE_QUIET % code))


def test_a_paint_is_not_held_back_by_a_distant_timer(search):
    code = ONCE_QUIET % f"requestAnimationFrame(() => {{ {FRAME}{IDLE} }})"
    assert orders(search(f"<p>painted<script>{code}</script>")) == ["idle frame", "frame idle"]


def test_a_slow_press_loses_its_click(search):
    found = search(LIST, "#pear")
    assert orders(found) == ["mousedown blur pear hidden", "mousedown blur hidden"]
    slow = found.outcomes[1]
    assert deciding_choice(slow) == "the press lasted longer than the wait for the timer at line 10"
    replay = replay_of(slow.launch.with_schedule(slow.launch.schedule_id))
    assert printed(replay) == slow.stdout and all(map(narrate, moments(replay)))


@pytest.mark.parametrize(
    ("down", "possible"),
    [
        (TIMER % 0, ["click timer", "timer click"]),
        (TIMER % 190, ["click timer", "timer click"]),
        (TIMER % 220, ["click timer"]),
        (FRAME, ["click frame", "frame click"]),
        (IDLE, ["click idle", "idle click"]),
        ("postMessage(0); onmessage = () => console.log('post')", ["click post", "post click"]),
        ("log.append('a later element moves nothing')", ["click"]),
        ("t.className = 'with no style sheet'", ["click"]),
    ],
)
def test_what_can_come_during_a_press(search, down, possible):
    assert orders(search(PLAIN % f"{CLICK} t.onmousedown = () => {{ {down} }}", "#t")) == possible


def test_a_press_delays_what_its_click_sets_going(search):
    code = f"""t.onmousedown = () => setTimeout(() => console.log('held'), 300);
    t.onclick = () => {{ {TIMER % 250} }}"""
    assert orders(search(PLAIN % code, "#t")) == ["timer held", "held timer"]


@pytest.mark.parametrize(("change", "heard"), RELEASES)
def test_the_release_reaches_only_what_is_there_and_shown(tmp_path, change, heard):
    page = BUTTON % f"{WATCH} button.onmousedown = () => {{ {change} }}"
    assert words(printed(record(as_file(page, tmp_path), "browser"))) == heard


@pytest.mark.runtime_only
@pytest.mark.parametrize(("change", "heard"), RELEASES)
def test_chromium_sends_a_slow_release_there_too(real_browser, change, heard):
    page = BUTTON % f"{WATCH} button.onmousedown = () => setTimeout(() => {{ {change} }})"
    assert words(real_browser(f"<!-- press: 150 ms -->\n{page}")["stdout"]) == heard


@pytest.mark.parametrize(
    "code",
    [
        f"""{CLICK} t.onmousedown = () => setTimeout(() => (t.className = 'gone'), 10);
        log.innerHTML = '<style>.gone {{ display: none }}</style>'""",
        f"{CLICK} f.focus(); f.onblur = () => f.after('a message that pushes the button away')",
        "t.onmousedown = () => t.remove(); log.onmouseup = () => console.log('up')",
        "t.onclick = () => (t.hidden = true); t.onmouseleave = () => console.log('left')",
    ],
)
def test_what_layout_decides_is_not_guaranteed(search, code):
    assert search(PLAIN % code, "#t").gap is Gap.POINTER_NEEDS_LAYOUT


@pytest.mark.parametrize(
    ("change", "status", "said"), [("hidden", 0, "blur\nafter\n"), ("disabled", 125, "after\n")]
)
def test_the_blur_of_what_can_no_longer_have_the_focus(change, status, said):
    code = f"t.onblur = () => console.log('blur'); t.focus(); t.{change} = true;"
    done = evtui("run", "-", code=PLAIN % f"{code} console.log('after')")
    assert (done.returncode, done.stdout) == (status, said)
