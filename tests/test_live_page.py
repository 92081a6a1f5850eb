"""`--live` for a page, in real Chromium."""

import json
import os
import re
import signal
import subprocess
import time
import zipfile
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from evtui.analysis import why
from evtui.analysis.findings import findings
from evtui.analysis.flows import flows_of
from evtui.analysis.history import History
from evtui.errors import Ended, Reason
from evtui.launch import Live
from evtui.live.browser.server import served
from evtui.recorders import start_recorder
from evtui.source.files import scenarios
from evtui.trace.kinds import Move, Queue, Stream
from evtui.wording.findings import finding_words
from evtui.wording.omissions import omissions
from evtui.wording.steps import narrate
from evtui.wording.why import cause_texts, ordering_sentences
from tests.conftest import thorough
from tests.support.generator import generate
from tests.support.live_page import needs_chromium, queues_of_lines, record_page
from tests.support.model import EVTUI, evtui, labels, launch, moments, printed, record
from tests.test_why_not import answer, says

PROGRAMS = Path(__file__).with_name("programs")
SAMPLE = """await-click-with-delegation.html defer-and-module-scripts.html fetch-abort.js
    error-event-loop-continues.js inline-onclick-attribute.html mutation-observer-batches.js
    post-task-priorities.js message-channel-ping-pong.js xhr-microtasks-between-events.js"""
AGREED = [PROGRAMS / name for name in SAMPLE.split()]
BUSY = "const busy = (ms) => { const end = Date.now() + ms; while (Date.now() < end); };\n"


@pytest.fixture
def page(tmp_path):
    return lambda program, **limits: record_page(program, tmp_path, **limits)


def causes_of(replay, text):
    history = History(replay)
    write = printed(replay).splitlines().index(text)
    return " ← ".join(said for _, said in cause_texts(history, why.of_write(history, write)))


@pytest.mark.parametrize("program", [*AGREED, 12, 26, *thorough(*range(12))], ids=str)
def test_model_and_live_agree_on_the_queue_of_each_line(page, program):
    program = generate(program, "browser") if isinstance(program, int) else program
    replay = page(program)
    assert queues_of_lines(replay) == queues_of_lines(record(program, "browser"))
    history = History(replay)
    for write in range(1, len(replay.trace.writes)):
        pair = (why.of_write(history, each) for each in (write - 1, write))
        assert all(ordering_sentences(history, why.compare(*pair)))
    for moment in moments(replay):
        assert narrate(moment)
        leaving = [entry.left for entry in moment.waiting(Queue.MICROTASKS)]
        assert leaving == sorted(leaving)


def test_a_microtask_waits_from_the_statement_that_queued_it(page):
    code = """let go; const later = new Promise((resolve) => { go = resolve })
    later.then(function second() {})
    Promise.resolve().then(function first() {})
    go()
    queueMicrotask(function third() {})
    0"""

    def waiting(replay):
        steps = (each for each in moments(replay) if each.depth == 1 and each.kind == 1)
        return [(each.site.line, labels(each, Queue.MICROTASKS)) for each in steps]

    assert waiting(page(code)) == waiting(record(code, "browser"))


def test_watching_the_page_does_not_move_its_observer(page):
    code = """document.body.append('a')
    new MutationObserver(() => console.log('observer')).observe(document.body, { childList: true })
    Promise.resolve().then(() => console.log('then'))
    document.body.append('b')"""
    replay = page(code)
    assert printed(replay) == "then\nobserver\n"
    assert [node.text for node in replay.at(len(replay) - 1).page().nodes()][-2:] == ["a", "b"]


def test_each_task_has_its_source(page, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    replay = page("""<button id=b>b</button><script>
    b.onclick = () => {}; setTimeout(function timer() {}, 5); fetch('a.txt').then(() => {})
    onmessage = () => {}; postMessage(1); indexedDB.open('a').onsuccess = () => {}
    </script>
<!-- click: #b -->""")
    tasks = replay.queue(Queue.TASKS)
    taken = {e.job.label for step in range(len(replay)) for e in tasks.left_at(step, Move.RUN)}
    wanted = {
        "timer",
        "message: window",
        "network: fetch a.txt",
        "storage: success",
        "click button#b",
    }
    assert taken == wanted


def test_what_the_model_refuses_names_live_and_runs_there(tmp_path):
    needs_chromium()
    (tmp_path / "a.js").write_text(
        "customElements.define('x-a', class extends HTMLElement {"
        " connectedCallback() { console.log('connected', this.offsetHeight) } });"
        "document.body.append(document.createElement('x-a'))"
    )
    refused = evtui("run", tmp_path / "a.js")
    assert refused.returncode == 125 and "--live" in refused.stderr
    assert evtui("run", "--live", tmp_path / "a.js").stdout == "connected 0\n"


def test_a_long_task_names_the_frame_that_it_delayed(page):
    code = (
        "setTimeout(function slow() { requestAnimationFrame(function draw() {}); busy(200) }, 50)"
    )
    replay = page(BUSY + code)
    [(name, said)] = [finding_words(replay.trace, each) for each in findings(History(replay))]
    assert name == "blocked loop" and re.search("‘slow’.* made ‘draw’ .* late", said)


def test_a_healthy_page_has_no_findings_and_a_stuck_one_has(page):
    assert findings(History(page(scenarios()["requests"]))) == []
    stuck = page("(async () => { await new Promise(() => {}) })()")
    assert [type(each).__name__ for each in findings(History(stuck))] == ["PendingAwait"]


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ("const t = setTimeout(() => {\nf() // ?\n}, 9)\nclearTimeout(t)", ["cleared at line 4"]),
        (
            "setTimeout(() => addEventListener('load', () => {\nf() // ?\n}), 200)",
            ["too late", "‘load’"],
        ),
        (
            "new Promise(() => {}).then(() => {\nf() // ?\n})",
            ["waited for at line 1 was still pending"],
        ),
        ("Promise.reject(1).then(() => {\nf() // ?\n}).catch(() => {})", ["rejected"]),
    ],
)
def test_why_not(page, code, parts):
    says(answer(page(code)), "had not run", *parts)


def test_what_is_not_recorded_is_named_and_still_works(page, tmp_path):
    shared = "function twice(n) { for (const k of [1]) n *= 2; return n }"
    (tmp_path / "shared.js").write_text(shared)
    (tmp_path / "worker.js").write_text("importScripts('shared.js'); postMessage(twice(2))")
    replay = page("""<iframe srcdoc="<p>"></iframe><script src=shared.js></script><script>
    new Worker('worker.js').onmessage = (event) => console.log(event.data, `${twice}`)</script>""")
    assert printed(replay) == f"4 {shared}\n"
    assert {each.split(":")[0] for each in omissions(replay.trace)} == {
        "the inside of a frame",
        "a worker thread",
    }


def test_a_script_that_a_hash_pins_is_left_as_it_is(page):
    code = "console.log('ran')"
    policy = f"script-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
    replay = page(
        f'<meta http-equiv=Content-Security-Policy content="{policy}"><script>{code}</script>'
    )
    assert printed(replay) == "ran\n"
    assert "allows only its exact text" in omissions(replay.trace)[0]


def test_a_recording_holds_no_cookie_header_query_or_password(tmp_path):
    needs_chromium()
    (tmp_path / "a.js").write_text("console.log(new Error('x'))")
    (tmp_path / "a.html").write_text("""<input type=password id=p><img id=i><script>
    const secret = ['s3', 'cret'].join('')
    document.cookie = `a=${secret}`; p.value = secret; i.src = `a.png?${secret}`
    p.dataset.token = secret
    document.head.append(Object.assign(document.createElement('script'), { src: `a.js?${secret}` }))
    fetch(`a.js?${secret}`, { headers: { secret } }).then(() => console.log('done'))
    const old = new XMLHttpRequest(); old.open('GET', `a.js?${secret}`); old.send()
    import(`./missing.js?${secret}`)
    </script>""")
    assert "done" in evtui("record", "--live", "a.html", "-o", "a.evtrace", cwd=tmp_path).stdout
    with zipfile.ZipFile(tmp_path / "a.evtrace") as archive:
        whole = b"".join(map(archive.read, archive.namelist())).replace(b"\0", b"")
    assert b"network: fetch a.js" in whole and b"s3cret" not in whole
    for name in "a.md", "a.svg", "b.html", "a.json":
        assert evtui("record", "a.evtrace", "-o", name, cwd=tmp_path).returncode == 0


def test_an_error_is_reported_unless_a_listener_cancels_it(page):
    replay = page("""onerror = (message) => message.includes('quiet')
    for (const message of ['quiet', 'loud']) setTimeout(() => { throw new Error(message) })""")
    assert printed(replay, Stream.STDERR) == "Uncaught Error: loud\n    at program.js:2\n"


def test_a_page_that_never_rests_or_never_returns_still_ends(page):
    ticking = page("setInterval(() => {}, 50)", page=1).trace.ending
    assert ticking.reason is Reason.STILL_RUNNING and "--limit page" in ticking.message
    hung = page(
        "setTimeout(() => { console.log('in'); for (;;) f() }); function f() {}",
        page=4,
    )
    assert (hung.trace.ending.reason, printed(hung)) == (Reason.LIMIT, "in\n")


def test_a_navigation_begins_another_trace(tmp_path):
    needs_chromium()
    (tmp_path / "a.html").write_text("<a id=go href=b.html>b</a><script>console.log('a')</script>")
    (tmp_path / "b.html").write_text("<script>console.log('b')</script>")
    done = evtui("trace", "--json", "--live", "a.html", "--click", "#go", cwd=tmp_path)
    rows = [row for row in map(json.loads, done.stdout.splitlines()) if row["output"]]
    assert [(row["process"], row["file"], *row["output"]) for row in rows] == [
        (1, "a.html", "a"),
        (2, "b.html", "b"),
    ]


def test_explore_finds_two_responses_that_race_and_replays_them(tmp_path):
    needs_chromium()
    (tmp_path / "a.txt").write_text("a")
    (tmp_path / "a.html").write_text("""<link rel=icon href=data:,><script>
    fetch('a.txt').then(() => console.log('answer')); setTimeout(() => console.log('timer'), 700)
    </script>""")
    words = "--live", "a.html"
    found = evtui(
        "explore", *words, "--json", "--jitter", "1500", "--limit", "search=90", cwd=tmp_path
    )
    usual, other = json.loads(found.stdout)["outcomes"]
    assert (found.returncode, usual["stdout"]) == (1, "answer\ntimer\n")
    replayed = evtui("run", *words, "--schedule", other["schedule"], cwd=tmp_path)
    assert replayed.stdout == other["stdout"] == "timer\nanswer\n"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--click", "#missing"], "--click '#missing': the page has no such element"),
        (["--click", "]"], "not a valid selector"),
        (["--browser", "/no/such"], "cannot find '/no/such'"),
        (["--browser", "true"], "did not start"),
    ],
)
def test_bad_input_is_named(tmp_path, words, complaint):
    needs_chromium()
    (tmp_path / "a.html").write_text("<p>")
    done = evtui("run", "--live", tmp_path / "a.html", *words)
    assert (
        done.returncode in (2, 125) and complaint in done.stderr and "Traceback" not in done.stderr
    )


def test_without_the_extra_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr("evtui.live.browser.installed.find_spec", lambda _: None)
    with pytest.raises(Ended, match="pip install playwright"):
        start_recorder(launch(scenarios()["clicks"], "browser")._replace(live=Live()))


def test_only_the_pages_own_folder_is_served(tmp_path):
    (site := tmp_path / "a site").mkdir()
    for path in tmp_path / "secret", site / ".env", site / "页 1.html":
        path.write_text("<p>")
    (site / "link").symlink_to(tmp_path / "secret")

    def status(url, **headers):
        try:
            with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
                return response.status
        except HTTPError as error:
            return error.code

    with served(launch(site / "页 1.html", "browser")) as url:
        root = url.rpartition("/")[0]
        assert root.startswith("http://127.0.0.1:") and status(url) == 200
        assert {status(f"{root}/{name}") for name in ("", ".env", "link", "%2e%2e/secret")} == {404}
        assert status(url, Host="elsewhere.test") == 403


def processes_in(folder):
    """The browser's profile is in the temporary folder, and each of its processes names that."""
    listed = subprocess.check_output(["ps", "-e", "-ww", "-o", "args="], text=True)
    return [line for line in listed.splitlines() if f"--user-data-dir={folder}" in line]


def test_the_browser_starts_when_the_temporary_folder_is_too_long_for_its_socket(tmp_path):
    needs_chromium()
    folder, program = tmp_path / ("t" * 100), tmp_path / "a.html"
    folder.mkdir()
    program.write_text("<script>console.log('ran')</script>")
    environment = os.environ | {"TMPDIR": str(folder)}
    assert subprocess.check_output([*EVTUI, "run", "--live", program], env=environment) == b"ran\n"


@pytest.fixture
def short_folder():
    """pytest's own folders can be too long for the browser's socket."""
    with TemporaryDirectory(dir="/tmp") as name:
        yield Path(name)


@pytest.mark.parametrize(
    ("number", "to_its_group"),
    [
        (signal.SIGINT, False),
        (signal.SIGTERM, False),
        (signal.SIGKILL, False),
        (signal.SIGKILL, True),
        (signal.SIGHUP, True),
    ],
)
def test_no_browser_or_temporary_file_is_left_behind(short_folder, tmp_path, number, to_its_group):
    needs_chromium()
    folder, program = short_folder, tmp_path / "a.html"
    program.write_text("<script>setInterval(() => console.log('tick'), 50)</script>")
    with subprocess.Popen(
        [*EVTUI, "run", "--live", "--limit", "page=60", program],
        env=os.environ | {"TMPDIR": str(folder)},
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as running:
        assert running.stdout.readline() == b"tick\n" and processes_in(folder)
        (os.killpg if to_its_group else os.kill)(running.pid, number)
        running.stdout.read()
    deadline = time.monotonic() + 30
    while (processes_in(folder) or [*folder.iterdir()]) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (processes_in(folder), [*folder.iterdir()]) == ([], [])
    assert running.returncode in (128 + number, -signal.SIGKILL)


def test_a_file_as_people_save_it(page, tmp_path):
    path = tmp_path / "我的 page.html"
    text = """\ufeff<p onclick='a &amp;&amp; f("b")' id=p>p</p>
<script>
\tconst a = 1, f = console.log; f('你好')
</script>
<!-- click: #p -->"""
    path.write_bytes(text.replace("\n", "\r\n").encode())
    replay = page(path)
    assert printed(replay) == "你好\nb\n"
    says(causes_of(replay, "b"), "‘onclick’ printed", "the user's ‘click p#p’")
    assert "printed “你好” (line 3)" in causes_of(replay, "你好")
    assert [flow.name for flow in flows_of(replay).all] == ["click p#p"]


def test_it_waits_for_the_browsers_own_work_and_not_for_what_was_cancelled(page):
    replay = page("""cancelAnimationFrame(`${requestAnimationFrame(() => {})}`);
    (async () => {
      await new Promise((resolve) => { AbortSignal.timeout(2500).onabort = resolve })
      await document.body.animate({ opacity: 0 }, 600).finished
      console.log('resumed')
    })()""")
    assert (printed(replay), replay.trace.ending.reason) == ("resumed\n", Reason.FINISHED)
    assert findings(History(replay)) == []


def test_the_page_sees_its_own_attributes_options_and_errors(page, real_browser):
    code = """<button onclick="go()"></button><script>
    let reads = 0; addEventListener('x', () => {}, { get once() { reads++ } })
    console.log(reads, document.querySelectorAll('[onclick="go()"]').length);
    (async (none) => { for await (const x of none); })({}).catch((e) => console.log(e.message))
    </script>"""
    assert printed(page(code)) == real_browser(code)["stdout"]


def test_a_rejection_that_fires_no_event_is_a_finding_and_others_are_told_once(tmp_path):
    page = """<script>fetch('none.json').then((response) => response.json())
    Promise.reject(new Error('plain')); Promise.reject('text'); new Audio('none.mp3').play()
    </script>"""
    replay = record_page(page, tmp_path)
    reports = [line for line in printed(replay, Stream.STDERR).splitlines() if "Uncaught" in line]
    assert len(reports) == 4 and sum("not valid JSON" in line for line in reports) == 1
    assert any("not valid JSON" in each.reason for each in findings(History(replay)))


def test_an_event_that_a_script_caused_is_not_the_users_nor_said_to_be_queued_late(tmp_path):
    path = tmp_path / "page.html"
    path.write_text(
        """<details id=t></details><script>t.ontoggle = () => console.log('toggled')
        setTimeout(() => { setTimeout(() => console.log('first')); t.open = true }, 50)</script>"""
    )
    needs_chromium()
    said = evtui("why", "--live", "--browser", "chromium", path, "first", "toggled").stdout
    assert "does not show why" in said and "user's" not in said and "only after" not in said
