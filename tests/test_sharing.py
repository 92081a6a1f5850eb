"""`evtui record -o` with .html, .md and .svg."""

import html
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from evtui.hosts import HOSTS
from tests.conftest import missing, needs_package, node_command
from tests.support.model import evtui
from tests.test_saving import HEADER, PASSWORD, SECRETS, holds

RECORDINGS = Path(__file__).parent / "recordings"
SUFFIXES = [".html", ".md", ".svg"]
PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 720}
ORDER = """setTimeout(function ring() {
  console.log('timer');
  Promise.resolve().then(function kept() { console.log('promise'); });
}, 5);
console.log('script');
"""
LOOKS_LIKE_MARKUP = [
    "</script><b>bold</b><!-- &amp; ]]> $data",
    "@octocat #1 :smile: **b** [a](b) $x$ | `c` ```",
    '"); n1 --> n9 %%{init: {}}%% #35; fa:fa-car',
    "direction TB $$x$$ _a_ style a:#b;",
]
MARKUP = (
    "".join(
        f"setTimeout(Object.defineProperty(console.log.bind(0, {text}),"
        f" 'name', {{ value: {text} }}))\n"
        for text in map(json.dumps, LOOKS_LIKE_MARKUP)
    )
    + "setTimeout(() => console.log('\\x1b[2J\\0\\uffff\\ud800'))\n"
)
LONG = "let n = 0; (function again() { if (++n < 600) setImmediate(again); console.log(n) })()"


@pytest.fixture
def shared(tmp_path):
    """Returns the file, and what the command said."""

    def record(code, suffix, *options):
        program, output = tmp_path / "program.js", tmp_path / f"run{suffix}"
        if not isinstance(code, Path):
            program.write_text(code, encoding="utf-8")
        done = evtui("record", code if isinstance(code, Path) else program, "-o", output, *options)
        assert f"saved {output}, without values" in done.stderr
        return output, done.stderr

    return record


@pytest.fixture(scope="module")
def chromium():
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def opened(chromium):
    """A page may ask for nothing but itself, and may cause no error."""
    pages, complaints = [], []

    def open_file(path, viewport=DESKTOP, **options):
        page = chromium.new_page(viewport=viewport, **options)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda to: to.url.startswith(path.as_uri()) or complaints.append(to.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert complaints == []


def words(page, selector):
    return " ".join(" ".join(page.locator(selector).all_text_contents()).split())


def printed(page):
    return [
        text.strip()
        for text in page.locator(".console .rows .line > :first-child").all_text_contents()
    ]


def texts_in(svg):
    return [each.text for each in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def rendered(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown.read_text("utf-8"))


def table_of(markdown):
    rows = re.findall(r"<tr>\n(<td.*?)</tr>", rendered(markdown), re.DOTALL)
    return [re.findall(r"<td[^>]*>(.*?)</td>", row) for row in rows]


def text_of(path):
    return " ".join(texts_in(path)) if path.suffix == ".svg" else path.read_text("utf-8")


def test_the_page_steps_both_ways_by_key(shared, opened):
    page = opened(shared(ORDER, ".html")[0])
    seen = [words(page, "body > :not(script)")]
    while page.get_attribute("#step", "aria-disabled") == "false":
        page.keyboard.press("ArrowRight")
        seen.append(words(page, "body > :not(script)"))
    assert printed(page) == ["script", "timer", "promise"]
    assert "exit code 0" in words(page, "#sentence")
    for before in reversed(seen[:-1]):
        page.keyboard.press("ArrowLeft")
        assert words(page, "body > :not(script)") == before
    assert len(set(seen)) == len(seen) > 10


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_page_steps_by_click_and_fits(shared, opened, viewport):
    page = opened(shared(ORDER, ".html")[0], viewport)
    while "kept" not in words(page, ".drain"):
        page.click("#step")
    assert "timers" in words(page, ".phase.active h2")
    page.click("#next-callback")
    assert words(page, "#sentence").startswith("‘kept’ runs")
    page.click("#step")
    assert "console.log('promise')" in words(page, ".source [aria-current]")
    assert re.search("kept.*scheduled by.*ring", words(page, ".stack"))
    assert printed(page) == ["script", "timer"]
    for part in page.locator("section:visible, button, #sentence, [aria-current]").all():
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= viewport["width"]
        assert 0 <= box["y"] < box["y"] + box["height"] <= viewport["height"]
    assert page.eval_on_selector("main", "main => main.scrollHeight <= main.clientHeight")
    here = words(page, "#status")
    page.reload()
    assert words(page, "#status") == here
    page.click("#first")
    assert printed(page) == []


def test_the_page_follows_the_readers_theme(shared, opened):
    path = shared(ORDER, ".html")[0]
    light, dark = opened(path, color_scheme="light"), opened(path, color_scheme="dark")
    paper = "getComputedStyle(document.body).backgroundColor"
    assert light.evaluate(paper) != dark.evaluate(paper)
    light.click("#theme")
    assert light.evaluate(paper) == dark.evaluate(paper)


def test_the_pages_policy_allows_only_its_own_script_and_style(shared, opened):
    policy = opened(shared(ORDER, ".html")[0]).get_attribute("meta[http-equiv]", "content")
    assert policy.startswith("default-src 'none';")
    assert set(re.findall(r"'([a-z0-9]+)", policy)) == {"none", "sha256"}


def test_a_programs_text_stays_text_in_the_page(shared, opened):
    page = opened(shared(MARKUP, ".html")[0])
    page.keyboard.press("End")
    assert printed(page)[:-1] == LOOKS_LIKE_MARKUP
    assert LOOKS_LIKE_MARKUP[0] in words(page, ".source")
    assert page.locator(".rows b").count() == 0


def test_a_programs_text_stays_text_in_the_comment(shared):
    path = shared(MARKUP, ".md")[0]
    outputs = [re.fullmatch("<code>([^<]*)</code>", row[-1])[1] for row in table_of(path)[1:-1]]
    assert [html.unescape(text) for text in outputs] == LOOKS_LIKE_MARKUP
    outside_code = re.sub(r"<code.*?</code>", "", rendered(path), flags=re.DOTALL)
    assert "octocat" not in outside_code


def test_a_programs_text_stays_text_in_the_picture(shared):
    texts = texts_in(shared(MARKUP, ".svg")[0])
    assert all(any(text.startswith(each[:40]) for text in texts) for each in LOOKS_LIKE_MARKUP)


def test_mermaid_draws_the_diagram_with_the_names_as_they_are(shared, chromium):
    library = needs_package("mermaid") / "mermaid/dist/mermaid.min.js"
    path = shared(MARKUP, ".md")[0]
    diagram = re.search("```mermaid\n(.*?)\n```", path.read_text("utf-8"), re.DOTALL)[1]
    with chromium.new_page() as page:
        page.add_script_tag(path=library)
        draw = "async text => { document.body.innerHTML = (await mermaid.render('d', text)).svg }"
        page.evaluate(draw, diagram)
        labels = page.locator(".node").all_text_contents()
        assert (len(labels), page.locator(".flowchart-link").count()) == (6, 5)
    for label, name in zip(labels[1:], LOOKS_LIKE_MARKUP, strict=False):
        assert name[:39].replace(" ", "") in label.replace(" ", "")  # It wraps at spaces.


@pytest.mark.parametrize("host", HOSTS)
def test_each_callback_is_listed_with_its_cause(shared, host):
    path = shared(ORDER, ".md", "--host", host)[0]
    assert [(row[0], row[-2], row[-1]) for row in table_of(path)] == [
        ("1", "", "<code>script</code>"),
        ("2", "1", "<code>timer</code>"),
        ("3", "2", "<code>promise</code>"),
    ]
    assert re.findall(r"n\d --> n\d", path.read_text("utf-8")) == ["n1 --> n2", "n2 --> n3"]
    assert f"{HOSTS[host].title}, as modelled" in path.read_text("utf-8")


def test_the_picture_puts_each_callback_in_its_lane(shared, opened):
    page = opened(shared(ORDER, ".svg")[0])
    for number, role in enumerate(["script", "timers", "microtasks"]):
        dot = page.locator("circle").nth(number).bounding_box()
        lane = page.locator(f".lane.{role}").bounding_box()
        assert lane["x"] < dot["x"] < lane["x"] + lane["width"] - dot["width"]
    assert page.locator(".arrow").count() == 2


def test_a_browsers_page_is_shown_without_the_debuggers_keys(shared, opened, tmp_path):
    program = tmp_path / "shop.html"
    program.write_text("<button id=buy>Buy</button><script>buy.onclick = () => {}</script>")
    page = opened(shared(program, ".html")[0])
    page.keyboard.press("End")
    assert "button#buy Buy" in words(page, ".page")
    assert words(page, "#sentence").endswith("the page is idle.")
    assert "[" not in words(page, "h2")


def test_the_page_and_the_command_tell_of_the_cap(shared, opened):
    path, said = shared(LONG, ".html")
    page = opened(path)
    page.keyboard.press("End")
    reached = re.search(r"at most 2,000 stops, so it ends at step ([\d,]+) of ([\d,]+)", said)
    assert reached[0] in words(page, "#notes")
    assert f"step {reached[1]}/{reached[2]}" in words(page, "#status")
    assert "earlier lines" in printed(page)[0]


@pytest.mark.parametrize("suffix", [".md", ".svg"])
def test_a_long_list_of_callbacks_is_cut_and_says_so(shared, suffix):
    path, said = shared(LONG, suffix)
    assert "only the first 100 of 600 callbacks" in said
    assert "only the first 100 of 600 callbacks" in text_of(path)


def test_a_comment_stays_within_githubs_limit(shared):
    code = "for (let i = 0; i < 99; i++) setTimeout(function 名() { console.log('`'.repeat(99)) })"
    path, said = shared(code.replace("名", "𠮷" * 40), ".md")
    assert path.stat().st_size < 46_000
    assert f"the table has only the first {len(table_of(path))} of 100" in said


def test_a_long_source_is_shown_near_the_lines_that_run(shared, opened):
    page = opened(shared("//\n" * 3000 + f"/*{'x' * 5000}*/ console.log(1)\n", ".html")[0])
    while "console.log(1)" not in words(page, "[aria-current]"):
        assert page.get_attribute("#step", "aria-disabled") == "false"
        page.keyboard.press("s")
    assert page.get_attribute("[aria-current]", "data-number") == "3001"
    assert page.locator(".source .line").count() < 50


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_live_run_is_shared_without_values_and_says_what_it_missed(shared, monkeypatch, suffix):
    node_command(24)
    monkeypatch.setenv("DATABASE_URL", f"postgres://user:{PASSWORD}@db/app")
    path, _ = shared(f"{SECRETS}eval('1')", suffix, "--live", "--values")
    assert (holds(path, "connected"), holds(path, PASSWORD), holds(path, HEADER)) == (
        True,
        False,
        False,
    )
    assert "recorded on Node" in text_of(path)
    assert "Not recorded: code made from text" in text_of(path)


def test_a_long_live_run_says_what_it_dropped(shared):
    node_command(24)
    code = "let n = 0; (function again() { if (++n < 40000) setImmediate(again) })()"
    for suffix in SUFFIXES:
        path, _ = shared(code, suffix, "--live", "--limit", "trace=1")
        assert "Not recorded: the start of the run" in text_of(path)


def test_the_page_has_each_process(shared, opened):
    node_command(24)
    code = """if (process.argv[2]) console.log('child')
else require('child_process').fork(__filename, ['x']).on('exit', () => console.log('parent'))"""
    page = opened(shared(code, ".html", "--live")[0], PHONE)
    page.keyboard.press("End")
    assert printed(page) == ["parent"]
    page.select_option("#process", index=1)
    page.keyboard.press("End")
    page.reload()
    assert printed(page) == ["child"]


@pytest.mark.parametrize("recording", sorted(RECORDINGS.glob("*.evtrace")), ids=lambda p: p.stem)
def test_a_stored_recording_is_shared_whole(shared, opened, recording):
    rows = [json.loads(row) for row in evtui("trace", recording, "--json").stdout.splitlines()]
    assert len(table_of(shared(recording, ".md")[0])) == len(rows)
    assert opened(shared(recording, ".svg")[0]).locator("circle").count() == len(rows)
    page = opened(shared(recording, ".html")[0])
    page.keyboard.press("End")
    first = [line for row in rows if row["process"] == 1 for line in row["output"]]
    assert printed(page)[: len(first)] == [line.strip() for line in first]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_is_replaced_until_someone_edits_it(shared, suffix):
    shared(ORDER, suffix)
    path, _ = shared("console.log('newer')", suffix)
    edited = path.read_bytes().replace(b"newer", b"mine!")
    assert edited != path.read_bytes()
    path.write_bytes(edited)
    done = evtui("record", "classic", "-o", path)
    assert (done.returncode, "did not write it" in done.stderr) == (2, True)
    assert path.read_bytes() == edited


def test_a_page_is_not_replaced_by_its_own_run(tmp_path):
    program = tmp_path / "page.html"
    program.write_text("<p>mine")
    assert evtui("record", program, "-o", program).returncode == 2
    assert program.read_text() == "<p>mine"
