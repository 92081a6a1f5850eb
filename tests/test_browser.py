"""What only the browser host has: choosing it, its network, the page and the user."""

import json

import pytest

from evtui.analysis.interactions import interactions
from evtui.source.files import scenarios
from evtui.source.host_choice import browser_global
from evtui.trace.kinds import Queue, Stage, StepKind
from evtui.wording.steps import narrate
from tests.support.model import evtui, labels, launch, moments, printed, record, replay_of

SHOW = "(async () => { const r = await fetch(%s); console.log(r.status, await r.text()) })()"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("document.title", "document"),
        ("requestAnimationFrame(() => {})", "requestAnimationFrame"),
        ("setTimeout(() => {}) // window", ""),
        ("const document = {}; document.title", ""),
        ("if (typeof window !== 'undefined') window.x = 1", ""),
        ("require('fs'); fetch('x')", ""),
        ("indexedDB.open('a')", "indexedDB"),
        ("console.log(...NodeList.prototype, 1)", "NodeList"),
        ("if (innerWidth in sizes) go()", "innerWidth"),
        ("onload = () => {}", "onload"),
        ("let onload; onload = () => {}", ""),
        ("class Node {}; new Node()", ""),
        ("console.log(name, status, event, top, length)", ""),
        ("history = []; history.push(1)", ""),
        ("new Blob([navigator.userAgent])", ""),
    ],
)
def test_a_free_browser_global_chooses_the_host(code, reason):
    assert browser_global(code) == reason


@pytest.mark.parametrize(
    "url", ["../secret.txt", "/../secret.txt", "%2e%2e/secret.txt", "..%2fsecret.txt", "link.txt"]
)
def test_nothing_above_the_folder_is_served(tmp_path, url):
    (tmp_path / "site").mkdir()
    (tmp_path / "secret.txt").write_text("hidden")
    (tmp_path / "site/link.txt").symlink_to(tmp_path / "secret.txt")
    (tmp_path / "site/a.js").write_text(SHOW % json.dumps(url))
    assert evtui("run", tmp_path / "site/a.js").stdout.startswith("404 ")


def test_another_origin_is_offline_until_it_is_given_an_answer(tmp_path):
    url = "https://api.example/users?id=1"
    (tmp_path / "answer.txt").write_text("Ada")
    offline = evtui("run", "-", code=SHOW % json.dumps(url))
    assert "Failed to fetch" in offline.stderr and "--respond" in offline.stderr
    answer = f"{url}={tmp_path / 'answer.txt'}"
    assert evtui("run", "-", "--respond", answer, code=SHOW % json.dumps(url)).stdout == "200 Ada\n"


@pytest.mark.parametrize(
    ("code", "words", "status", "said"),
    [
        ("document.querySelector('#go').onclick = 1", [], 0, "Put it in an .html file"),
        ("\ntry { new IntersectionObserver() } catch {}", [], 125, ":2: IntersectionObserver"),
        ("document.body.offsetWidth", [], 125, "offsetWidth is not in"),
        ("alert('hi')", [], 0, "[alert] hi"),
        ("<p>", ["--click", "#go"], 2, "nothing in the page matches it"),
        ("<p hidden>", ["--click", "p"], 2, "hidden"),
        ("<p>", ["--host", "node"], 125, "Node cannot run a web page"),
        ("<p>\n<script>let a = ;</script>", [], 1, ":2:17"),
    ],
)
def test_what_goes_wrong_is_named(code, words, status, said):
    done = evtui("run", "-", *words, code=code)
    assert (done.returncode, said in done.stderr) == (status, True), done.stderr


def test_clicks_come_in_order_even_if_the_page_never_goes_quiet():
    page = """<p id=a>a<p id=b>b<script>const beat = setInterval(() => {}, 100)
    onclick = (e) => { console.log(e.target.id); if (e.target === b) clearInterval(beat) }
    </script>"""
    assert evtui("run", "-", "--click", "#a", "--click", "#b", code=page).stdout == "a\nb\n"


@pytest.mark.thorough
def test_a_click_at_any_step_leaves_the_past_alone():
    page = """<p id=a>a<script>a.onclick = () => console.log('click')
    for (const n of [1, 2]) setTimeout(() => { console.log(n); console.log(n) })</script>"""
    start = launch(page, "browser")
    start = start._replace(source=start.source._replace(name="page.html"))
    plain, orders = replay_of(start), set()
    for moment in moments(plain):
        for choice in interactions(moment):
            clicked = replay_of(start.with_input(choice.input_at(moment)))
            past = slice(moment.step)
            assert clicked.trace.steps["site"][past] == plain.trace.steps["site"][past]
            assert clicked.trace.times[past] == plain.trace.times[past]
            orders.add(" ".join(printed(clicked).split()))
    assert orders == {"click 1 1 2 2", "1 1 click 2 2", "1 1 2 2 click"}


def test_a_change_is_painted_only_by_a_frame_which_a_long_task_makes_late():
    steps = moments(record(scenarios()["frames"], "browser"))
    painted = {n.text for m in steps for n in m.page().nodes() if n.is_painted and n.tag == "p"}
    assert painted == {"Ready", "Done"}
    frame = [m for m in steps if m.kind is StepKind.ENTRY and m.stage is Stage.RENDER][-1]
    assert labels(frame, Queue.RENDER) == ["frame", "paint"]
    assert " ms late" in narrate(frame)


def test_the_task_queue_is_shown_by_priority():
    steps = moments(record(scenarios()["priorities"], "browser"))
    end = next(m for m in steps if m.kind is StepKind.CALLBACK_END)
    assert labels(end, Queue.TASKS) == ["urgent", "timer", "chore"]
    assert labels(end, Queue.IDLE) == ["idle"]
