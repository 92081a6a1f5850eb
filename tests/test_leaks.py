"""Without `--values`, no file holds what a program only worked out, read, or kept out of sight.

The programs put together each secret as they run, so that their source does not have it.
"""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from evtui.launch import Input
from evtui.live.browser.server import served
from evtui.trace.redaction.home import Home
from evtui.trace.redaction.output import NOT_SAVED
from evtui.trace.schema import TABLES, Table
from evtui.trace.snapshot import snapshots
from tests.conftest import as_file, needs_package, node_command, thorough
from tests.support.live_page import needs_chromium, page_launch
from tests.support.model import EVTUI, evtui, launch, moments, printed, record, replay_of
from tests.test_recordings import STORED as RECORDINGS
from tests.test_recordings import account, opened

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sets HOME, and records real Node")

FORMATS = ("evtrace", "json", "html", "md", "svg")
USER = "zebedee"
MAKER = "const secret = (name) => ['SEC', 'RET', name].join('');\n"

NODE = f"""{MAKER}const fs = require('node:fs');
const emitter = new (require('node:events'))();
emitter.on(`user:${{secret('EVENT')}}`, () => {{}});
emitter.emit(`user:${{secret('EVENT')}}`);
process.on('unhandledRejection', () => {{}});
Promise.reject(new Error(secret('REJECTED')));
(async () => secret('RETURNED'))().then(() => console.log(secret('PRINTED'), __filename));
setTimeout({{ [secret('FUNCTION')]() {{}} }}[secret('FUNCTION')].bind(null));
fs.writeFile(secret('FILE'), secret('CONTENT'), () => {{}});
eval(`setTimeout(() => '${{secret('EVAL')}}')`);
"""
SERVER = """const { execFile, spawn } = require('node:child_process');
const server = require('node:http').createServer((request, response) => {
  console.log('served');
  response.end(secret('RESPONSE'));
});
const child = (...words) => new Promise((done) =>
  execFile('node', ['child.js', ...words], (_, stdout) => done(stdout)));
server.listen(0, '127.0.0.1', async () => {
  const origin = `http://127.0.0.1:${server.address().port}`;
  for (const path of [secret('PATH'), secret('OTHERPATH'), secret('PATH')])
    await (await fetch(`${origin}/reset/${path};id=${secret('MATRIX')}?${secret('QUERY')}`)).text();
  server.close();
  server.closeAllConnections();
  await child('PIPED', secret('ARGUMENT'));
  await child('CRASH');
  process.stdout.write(await child('RELAYED'));
  const wait = (...given) => new Promise((done) => spawn(...given).on('exit', done));
  await wait('node', ['child.js', 'IGNORED'], { stdio: 'ignore' });
  await wait('node', ['child.js', 'INHERITED'], { stdio: 'inherit' });
  await wait('sh', ['-c', 'token=$(node child.js SHELL)'], { stdio: 'inherit' });
  new (require('node:worker_threads').Worker)('./child.js', { argv: ['WORKER'], stdout: true });
});
"""
CHILD = f"""{MAKER}const word = secret(process.argv[2]);
if (process.argv[2] === 'CRASH') setTimeout(() => {{ throw new TypeError(word); }});
const pieces = process.argv[2] === 'PIPED' ? ['a', ' ', 'line', ' ', word] : [word];
for (const piece of [...pieces, '\\n']) process.stdout.write(piece);
console.log('a line of the source');
"""
PAGE = f"""<!doctype html><style>.closed {{ display: none }}</style>
<input id=user><input id=pw type=password><input id=token type=hidden><textarea id=notes></textarea>
<p id=shown></p><p id=flagged hidden><b id=inner></b></p><p id=styled class=closed></p>
<p id=inline style="display:none"></p><div id=editor contenteditable></div><img id=picture>
<p id=reused hidden></p><button id=show type=button>show</button>
<script>{MAKER}
user.value = secret('TYPED');
pw.value = secret('PASSWORD');
token.value = secret('TOKEN');
notes.textContent = secret('NOTES');
for (const each of [shown, inner, styled, inline, editor]) each.textContent = secret(each.id);
reused.textContent = secret('REPLACED');
shown.setAttribute('data-key', secret('DATA'));
shown.className = secret('CLASS');
shown.addEventListener(secret('EVENT'), () => {{}});
shown.setAttribute('style', `background-image: url(/${{secret('STYLE')}}.png)`);
document.head.append(Object.assign(document.createElement('style'), {{
  textContent: `/* ${{secret('SHEET')}} */` }}));
document.body.append(Object.assign(document.createElement('script'), {{
  src: `lib.js?key=${{secret('SCRIPT')}}` }}));
fetch(`/api/${{secret('PATH')}}?key=${{secret('QUERY')}}`).then((response) => response.text());
const request = new XMLHttpRequest();
request.open('GET', `/${{secret('XHR')}}`);
request.onload = () => console.log('answered');
request.send();
show.addEventListener('click', () => {{
  pw.type = 'text';
  reused.textContent = 'done';
  reused.hidden = false;
  show.id = secret('ID');
}});
</script>"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """It is inside the home folder."""
    folder = tmp_path / USER / "project"
    folder.mkdir(parents=True)
    monkeypatch.setenv("HOME", str(folder.parent))
    monkeypatch.chdir(folder)
    files = {"node.js": NODE, "server.js": NODE + SERVER, "child.js": CHILD, "page.html": PAGE}
    for name, text in {**files, "lib.js": "setTimeout(function fromLib() {})"}.items():
        Path(name).write_text(text)
    return folder


def text_of(path):
    if not str(path).endswith(".evtrace"):
        return Path(path).read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return "\n".join(
            archive.read(name).decode("utf-16-le" if name.endswith("text") else "latin-1")
            for name in archive.namelist()
        )


def secrets_in(path):
    """The strings of a recording follow each other with nothing between."""
    return set(re.findall(rf"SECRET(?:(?!SECRET)[A-Z]{{2,4}}|[a-z]{{4}})|{USER}", text_of(path)))


def marks(*names):
    return {f"SECRET{name[:4]}" for name in names}


def save_in_each_format(*program):
    """The run is saved once without values, and then each format from a recording with them."""
    for output in ["direct.evtrace"], ["full.evtrace", "--values"]:
        done = evtui("record", *program, "-o", *output)
        assert "saved" in done.stderr, done.stderr
    for suffix in FORMATS:
        assert "it holds" in evtui("record", "full.evtrace", "-o", f"again.{suffix}").stderr
    return ["direct.evtrace", *(f"again.{suffix}" for suffix in FORMATS)]


def check_files(files, allowed, planted):
    assert secrets_in("full.evtrace") >= planted
    assert {name: secrets_in(name) - allowed for name in files} == {name: set() for name in files}
    assert secrets_in("direct.evtrace") == secrets_in("again.evtrace") == allowed


def rows(recording):
    return list(map(json.loads, evtui("trace", "--json", recording).stdout.splitlines()))


def check_same_verdicts(line):
    def answers(recording):
        checked, why = evtui("check", recording), evtui("why", recording, line)
        assert why.returncode == 0
        findings = [finding.split(": ")[:2] for finding in checked.stdout.splitlines()]
        flows = [row["flow"] for row in rows(recording)]
        order = [
            [row[key] for key in ("phase", "queue", "line", "time")] for row in rows(recording)
        ]
        grouping = [flows.index(flow) for flow in flows]
        return checked.returncode, findings, order, grouping, why.stdout.count("←")

    assert answers("again.evtrace") == answers("full.evtrace")


def test_the_model_of_node(project):
    files = save_in_each_format("node.js")
    planted = marks("EVENT", "REJECTED", "RETURNED", "FUNCTION", "FILE", "EVAL") | {USER}
    check_files(files, marks("PRINTED"), planted)
    check_same_verdicts("PRINTED")
    assert evtui("run", "direct.evtrace").stdout == "SECRETPRINTED ~/project/node.js\n"


def test_real_node_and_its_children(project):
    node_command(24)
    files = save_in_each_format("--live", "server.js")
    planted = marks("EVENT", "PATH", "MATRIX", "CRASH", "PIPED", "IGNORED", "SHELL", "WORKER")
    check_files(files, marks("PRINTED", "RELAYED", "INHERITED"), planted | {USER})
    check_same_verdicts("served")
    for name in "direct.evtrace", "again.evtrace":
        output = {}
        for row in rows(name):
            output.setdefault(row["process"], []).extend(row["output"])
        assert [lines for process, lines in output.items() if process > 1] == [
            [first, "a line of the source"]
            for first in (
                *(NOT_SAVED, NOT_SAVED, "SECRETRELAYED", NOT_SAVED),
                *("SECRETINHERITED", NOT_SAVED, NOT_SAVED),
            )
        ]
        flows = [row["flow"] for row in rows(name) if row["output"] == ["served"]]
        numbered = [re.fullmatch(r"GET /reset/(…\d+);id=…\d+ #(\d)", flow) for flow in flows]
        assert [each[2] for each in numbered] == ["1", "1", "2"]
        assert numbered[0][1] == numbered[2][1] != numbered[1][1]
        assert "child.js:3: uncaught error: nothing caught TypeError" in evtui("check", name).stdout


def test_a_function_that_is_named_in_text_for_vm(project):
    node_command(24)
    code = "`setTimeout(function ${secret('NAME')}() { console.log('ran') })`"
    Path("a.js").write_text(f"{MAKER}require('node:vm').runInThisContext({code});")
    check_files(save_in_each_format("--live", "a.js"), set(), marks("NAME"))


def test_an_ignored_child_is_told_from_a_command_whose_own_output_is_discarded(project):
    node_command(24)
    Path("a.js").write_text(
        "const { spawnSync } = require('node:child_process');\n"
        "spawnSync('node', ['child.js', 'IGNORED'], { stdio: 'ignore' });\n"
        "spawnSync('node', ['child.js', 'INHERITED'], { stdio: 'inherit' });\n"
    )
    command = [*EVTUI, "record", "--live", "a.js", "-o", "a.evtrace"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    firsts = [row["output"][0] for row in rows("a.evtrace") if row["output"]]
    assert firsts == [NOT_SAVED, "SECRETINHERITED"]


RUNNERS = {
    "node": ("const test = require('node:test');", "--test", "--test-reporter=dot"),
    "jest": ("", "--no-cache", "--silent"),
    "vitest": ("", "--globals --run", "--silent"),
}


@pytest.mark.parametrize("is_silent", [False, True])
@pytest.mark.parametrize("runner", ["node", *thorough("jest", "vitest")])
def test_a_tests_output_is_kept_if_its_runner_showed_it(project, runner, is_silent):
    node_command(24) if runner == "node" else needs_package(runner)
    start, options, silencer = RUNNERS[runner]
    Path("package.json").write_text("{}")
    for name in "ONE", "TWO":
        test = f"test('adds', () => console.log(secret('{name}'), {{ sum: 40 + 2 }}));"
        Path(f"{name}.test.js").write_text(f"{MAKER}{start}\n{test}")
    command = [runner, *options.split(), *[silencer] * is_silent]
    done = evtui("record", "--live", "-o", "a.evtrace", "--", *command)
    assert (done.returncode, "SECRETONE" in done.stdout + done.stderr) == (0, not is_silent)
    assert secrets_in("a.evtrace") == (set() if is_silent else marks("ONE", "TWO"))
    assert evtui("why", "a.evtrace", "SECRETTWO").returncode == (2 if is_silent else 0)


IN_A_PAGE = marks("TYPED", "NOTES", "CLASS", "EVENT", "STYLE", "PATH", "XHR", "ID")
OUT_OF_SIGHT = marks("inner", "styled", "inline", "editor", "REPLACED")


def test_the_model_of_a_page(project):
    files = save_in_each_format("page.html", "--click", "#show")
    planted = IN_A_PAGE | OUT_OF_SIGHT | marks("TOKEN", "DATA", "SHEET", "SCRIPT", "QUERY")
    check_files(files, marks("shown"), planted)
    check_same_verdicts("answered")
    assert "lib.js?key=…" in text_of("again.md")


def test_a_real_page(project):
    needs_chromium()
    # Only a real browser applies a style sheet that the page's source does not have.
    Path("page.html").write_text(re.sub("<style>.*", "<link rel=stylesheet href=a.css>", PAGE))
    Path("a.css").write_text(".closed { display: none }")
    files = save_in_each_format("--live", "page.html", "--click", "#show")
    check_files(files, marks("shown"), IN_A_PAGE | OUT_OF_SIGHT)
    check_same_verdicts("answered")
    assert {row["file"] for row in rows("direct.evtrace")} >= {"page.html", "lib.js"}


def test_the_url_of_a_page_on_a_server(project):
    needs_chromium()
    Path("SECRETURL.html").write_text("<script>console.log('opened')</script>")
    with served(launch(Path("SECRETURL.html"), "browser")) as url:
        files = save_in_each_format("--live", url)
    check_files(files, set(), marks("URL"))


@pytest.mark.parametrize("is_live", [False, True])
def test_the_screen_shows_a_field_but_never_a_password(project, is_live):
    start = launch(Path("page.html"), "browser")._replace(clicks=("#show",))
    if is_live:
        start = page_launch(Path("page.html"), project)._replace(clicks=("#show",))
    pages = ["".join(moment.page().outline()) for moment in moments(replay_of(start))]
    assert 'id="pw" type="text"' in pages[-1] and "SECRETTYPED" in pages[-1]
    assert not any("SECRETPASSWORD" in page for page in pages)


def test_orders_that_leave_different_passwords_still_differ(project):
    def outline(password):
        page = f"<input id=pw type=password><script>pw.value = '{password}'</script>"
        return "".join(moments(record(as_file(page, project), "browser"))[-1].page().outline())

    assert outline("one") != outline("two")


def test_the_keys_that_a_user_types_are_not_saved(project):
    Path("a.html").write_text("<input id=a><script>a.onkeydown = a.onkeyup = () => {}</script>")
    start = launch(Path("a.html"), "browser")
    end = moments(replay_of(start))[-1]
    field = next(node.id for node in end.page().nodes() if node.tag == "input")
    start = start.with_input(Input(end.step, "type", field, "a7", "type in input#a", end.time, 100))

    def inputs(replay):
        names = (replay.trace.string(name) for name in replay.trace.jobs["name"] if name >= 0)
        return [name for name in names if name.startswith(("press", "release"))]

    replay = replay_of(start)
    assert sorted(inputs(replay)) == ["press 7", "press a", "release 7", "release a"]
    assert set(inputs(*snapshots([replay], keeps_values=False))) == {"press …", "release …"}


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)
def test_an_old_recording_is_saved_again_with_all_that_it_told(path):
    assert account(*snapshots([opened(path)], keeps_values=False)) == account(opened(path))


def test_a_column_of_text_that_has_no_rule_is_saved_empty(monkeypatch):
    replay = record("console.log('a' + 'b')")
    columns = [
        each._replace(holds="strings") if each.name == "detail" else each
        for each in TABLES["steps"].columns
    ]
    monkeypatch.setitem(TABLES, "steps", Table("Step", *columns))
    replay.trace.steps["detail"][1] = replay.trace.writes["string"][0]
    (saved,) = snapshots([replay], keeps_values=False)
    assert (printed(saved), saved.trace.string(saved.trace.steps["detail"][1])) == ("ab\n", "")


@pytest.mark.parametrize(
    ("home", "text", "shortened"),
    [
        ("/home/al", "at /home/al/a.js and /home/alice/a.js", "at ~/a.js and /home/alice/a.js"),
        ("/home/al", "../../home/al/a.js /@fs/home/al/a.js", "~/a.js /@fs~/a.js"),
        ("/home/a l", "file:///home/a%20l/a.js", "file://~/a.js"),
        ("/root", "/root/a.js /srv/root/a.js", "~/a.js /srv/root/a.js"),
        ("/", "/a.js", "/a.js"),
    ],
)
def test_the_home_folder_in_each_spelling(monkeypatch, home, text, shortened):
    monkeypatch.setenv("HOME", home)
    assert Home().shortened(text) == shortened
    assert len(Home().overwritten(text)) == len(text)
