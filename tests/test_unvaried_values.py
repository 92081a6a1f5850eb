"""A program that uses a value which the model makes up is never called guaranteed."""

import pytest

from evtui.model.racing.choices import Gap
from evtui.runtime.protocol import Unvaried
from evtui.source.escapes import is_only_passed_back
from tests.support.model import evtui, explored, printed, record

NODE = "const fs = require('fs'), net = require('net'), path = require('path');\n"
TEMPORARY = "const dir = fs.mkdtempSync('t-');"
SERVER = """const server = net.createServer((peer) => {{ peer.end(); server.close(); {peer} }});
server.listen(0, () => {{ {} }})"""
CONNECT = "net.connect(server.address().port, '127.0.0.1').resume()"


def served(client, peer=""):
    return SERVER.format(client, peer=peer)


def unvaried_in(code, host="node"):
    search = explored(code, host)
    assert search.gap is (Gap.UNVARIED_VALUES if search.unvaried else None)
    assert all(each.exit_code == 0 for each in search.outcomes)
    return search.unvaried


def test_a_program_that_compares_file_times_is_told_why_it_has_no_guarantee():
    code = """const fs=require('fs')
    fs.writeFileSync('src.txt','1')
    fs.writeFileSync('out.txt','2')
    const [out, src] = [fs.statSync('out.txt'), fs.statSync('src.txt')]
    console.log(out.mtimeMs > src.mtimeMs ? 'up to date' : 'stale')"""
    done = evtui("explore", "-", code=code)
    assert done.returncode == 124 and "guaranteed" not in done.stdout
    assert "uses the times of files, which the search does not vary" in done.stdout


def test_every_kind_is_named():
    code = "Math.random(); console.log(process.pid > 0); setTimeout(() => console.log('b'))"
    said = evtui("why", "-", "true", "b", code=code).stdout
    assert "Not known to be guaranteed" in said and "random numbers and its process id" in said


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("fs.statSync('.').mtime", Unvaried.FILE_TIMES),
        ("console.log(fs.statSync('.'))", Unvaried.FILE_TIMES),
        ("({ ...fs.statSync('.') })", Unvaried.FILE_TIMES),
        ("const { pid } = process", Unvaried.PROCESS_ID),
        ("console.error = () => {}; process.emitWarning('w')", Unvaried.PROCESS_ID),
        ("new WeakRef({}).deref()", Unvaried.GARBAGE_COLLECTION),
        ("new FinalizationRegistry(() => {}).register({}, 1)", Unvaried.GARBAGE_COLLECTION),
        ("navigator.language", Unvaried.DEVICE),
        ("let n = 0; while (performance.now() < 20) n++", Unvaried.LAP_COUNT),
        ("const all = []; while (performance.now() < 20) all.push(1)", Unvaried.LAP_COUNT),
        ("const all = []; while (performance.now() < 20) all[all.length] = 1", Unvaried.LAP_COUNT),
        ("console.log(`${setTimeout(() => {})}`)", Unvaried.TIMER_NUMBER),
        ("process.version", Unvaried.NODE_RELEASE),
        (f"{TEMPORARY} console.log(dir < 't-n')", Unvaried.TEMPORARY_NAME),
        (f"{TEMPORARY} fs.readdirSync('.')", Unvaried.TEMPORARY_NAME),
        (f"{TEMPORARY} fs.stat(dir + '/absent', () => {{}})", Unvaried.TEMPORARY_NAME),
        ("Error.stackTraceLimit = 0; console.log(fs.mkdtempSync('t'))", Unvaried.TEMPORARY_NAME),
        (served(f"console.log(server.address()), {CONNECT}"), Unvaried.FREE_PORT),
        (served(CONNECT, peer="peer.remotePort"), Unvaried.FREE_PORT),
        (served(f"{CONNECT}.on('connect', function () {{ this.localPort }})"), Unvaried.FREE_PORT),
        (served(f"{CONNECT}.on('error', () => {{}}); server.close()"), Unvaried.FREE_PORT),
        (served(f"{CONNECT}.on('connectionAttempt', () => {{}})"), Unvaried.FREE_PORT),
    ],
)
def test_uses_on_node(code, kind):
    assert unvaried_in(NODE + code) == {kind}


@pytest.mark.parametrize(
    "code",
    [
        NODE + "fs.stat('.', (_, stats) => console.log(stats.isFile(), stats.size > 0))",
        "const end = Date.now() + 20; let now; do now = new Date().getTime(); while (now < end)",
        NODE + "process.emitWarning('w'); process.pid = 1; console.log(process.pid)",
        NODE + f"{TEMPORARY} const file = path.join(dir, 'a'); fs.existsSync(file);"
        "fs.writeFileSync(file, ''); console.log(fs.readdirSync(dir));"
        "fs.rmSync(dir, { recursive: true })",
        NODE + "fs.mkdtemp('t', (error, dir) => fs.writeFile(`${dir}/a`, '', () => {}))",
        "import { mkdtemp, rmdir as remove } from 'node:fs/promises'\n"
        "/* é */ const dir = await mkdtemp('t'); await remove(dir)",
        "import process, { nextTick } from 'node:process'; nextTick(() => {})",
        NODE + served(CONNECT),
        NODE + served("const { port } = server.address(); net.connect({ port }).resume()"),
        NODE + served(f"console.log(server.address()), {CONNECT}").replace("n(0,", "n(8000,"),
    ],
)
def test_programs_that_never_see_the_value_keep_their_guarantee(code):
    assert not unvaried_in(code)


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        ("document.hasFocus()", {Unvaried.WINDOW_STATE}),
        ("document.hidden", {Unvaried.WINDOW_STATE}),
        ("document.visibilityState", {Unvaried.WINDOW_STATE}),
        ("navigator.onLine", {Unvaried.DEVICE}),
        ("devicePixelRatio", {Unvaried.DEVICE}),
        ("navigator.userAgent; document.activeElement", set()),
        ("<input autofocus><script>document.activeElement</script>", {Unvaried.AUTOFOCUS}),
        (
            "<input autofocus><script>document.querySelector(':focus')</script>",
            {Unvaried.AUTOFOCUS},
        ),
        (
            "<script>addEventListener('focusin', () => {})</script><input autofocus>",
            {Unvaried.AUTOFOCUS},
        ),
        ("<input autofocus onfocus='console.log(1)'>", {Unvaried.AUTOFOCUS}),
        ("<input autofocus><script>console.log(1)</script>", set()),
    ],
)
def test_uses_in_a_page(tmp_path, code, kinds):
    path = tmp_path / ("page.html" if code.startswith("<") else "page.js")
    path.write_text(code)
    assert unvaried_in(path, "browser") == kinds


@pytest.mark.parametrize(
    "code",
    [
        "const d = @; fs.writeFileSync('a', d)",
        "const d = @, e = path.join(d, 'a'); e.length",
        "const d = @; tag`${d}`",
        "const d = @; path.basename(d)",
        "const d = @; use({ d })",
        "const d = @; eval('d')",
        "const d = @; fs.statSync(...rest, d)",
        "const [first] = @",
        "export const d = @",
        "let d; d = @",
        "const d = @; fs.statSync = spy; fs.statSync(d)",
        "const d = @; spyOn(fs); fs.statSync(d)",
        "const d = @; spyOn(require('fs')); fs.statSync(d)",
        "const d = @; const alias = fs; alias.statSync = spy; fs.statSync(d)",
        "const d = @; ((fs) => fs.statSync(d))(fake)",
        "const d = @; { const fs = fake; fs.statSync(d) }",
        "const d = @; fake.statSync(d)",
    ],
)
def test_the_ways_in_which_a_name_escapes(code):
    def is_contained(text):
        column = text.index("@") + len("fs.")
        return is_only_passed_back(NODE + text.replace("@", "fs.mkdtempSync('t')"), 2, column)

    assert is_contained("const d = @; fs.statSync(d)")
    assert not is_contained(code)


def test_a_watched_property_is_printed_as_a_plain_one():
    code = "const stats = require('fs').statSync('/'); console.log(stats)"
    assert "mtimeMs: 1" in printed(record(code)) and "Getter" not in printed(record(code))


def test_the_time_origin_is_varied_like_any_reading():
    code = "console.log(new Date(performance.timeOrigin).getFullYear() > 2025)"
    assert {each.stdout for each in explored(code).outcomes} == {"false\n", "true\n"}
