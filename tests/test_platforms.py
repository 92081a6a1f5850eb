"""macOS and Windows, by simulation. `support/windows/` says what that covers."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from evtui import platforms
from evtui.errors import EXIT_CANNOT_RUN, EXIT_LIMIT
from evtui.launch import Launch
from evtui.recorders import start_recorder
from evtui.trace.replay import Replay
from evtui.trace.schema import Source
from tests.conftest import node_command
from tests.support.live_page import needs_chromium
from tests.support.model import EVTUI, evtui, printed, record

if sys.platform == "win32":
    pytest.skip("simulates Windows on a POSIX system", allow_module_level=True)

from tests.support.terminal import Terminal


@pytest.fixture
def windows(monkeypatch):
    """For the processes that the test starts."""
    simulation = Path(__file__).parent / "support" / "windows"
    monkeypatch.setenv("PYTHONPATH", str(simulation), prepend=os.pathsep)


@pytest.fixture
def system(monkeypatch):
    """For `platforms` in this process."""
    return lambda name: monkeypatch.setattr(
        platforms, "sys", SimpleNamespace(platform=name, executable=sys.executable)
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
        (folder / name).chmod(0o700)


def test_every_module_imports_on_windows(windows):
    code = """import importlib, pkgutil, evtui
for module in pkgutil.walk_packages(evtui.__path__, "evtui."):
    if module.name != "evtui.__main__":
        importlib.import_module(module.name)
print(evtui.platforms.node_platform(), evtui.platforms.PAUSE)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "win32 None\n"


# The model.


@pytest.fixture
def on_drives(windows, tmp_path, monkeypatch):
    monkeypatch.setenv("SIMULATED_DRIVES", str(tmp_path))
    monkeypatch.setenv("TEMP", "C:\\Temp\\")

    def run(path, code, files):
        write(tmp_path, {"C/Temp/other": "", **files})
        launch = Launch(Source(path.rpartition("\\")[2], code), path)
        replay = Replay(launch.host)
        with start_recorder(launch) as feed:
            for chunk in feed:
                replay.add(chunk)
        assert (replay.trace.ending.exit_code, replay.trace.ending.message) == (0, "")
        return printed(replay).splitlines(), [source.name for source in replay.trace.sources]

    return run


def test_require_follows_windows_paths(on_drives):
    code = r"""const path = require('path');
        const folder = path.join(__dirname, 'lib');
        for (const id of ['./lib/a', '.\\lib\\a.js', folder, '..\\top', 'D:/b'])
          console.log(require(id));
        console.log(require.resolve('./lib/a'), path.resolve('x'), path.posix.resolve('x'));"""
    names = "C/project/lib/a.js", "C/project/lib/index.js", "C/top.js", "D/b.js"
    files = dict.fromkeys(names, "module.exports = `${__dirname} ${__filename}`")
    lines, sources = on_drives("C:\\project\\main.js", code, files)
    assert lines == [
        r"C:\project\lib C:\project\lib\a.js",
        r"C:\project\lib C:\project\lib\a.js",
        r"C:\project\lib C:\project\lib\index.js",
        r"C:\ C:\top.js",
        r"D:\ D:\b.js",
        r"C:\project\lib\a.js C:\project\x /project/x",
    ]
    assert sources == ["main.js", "lib/a.js", "lib/index.js", "../top.js", "D:/b.js"]


def test_import_takes_urls_on_windows(on_drives):
    code = r"""import a from './a%20b/a.mjs';
        import b from 'file:///D:/b.mjs';
        import c from '/D:/b.mjs';
        console.log(a, b, b === c);
        await import('D:\\b.mjs').catch((error) => console.log(error.code));"""
    files = {
        "C/project/a b/a.mjs": "export default import.meta.url",
        "D/b.mjs": "export default import.meta.filename",
    }
    assert on_drives("C:\\project\\main.mjs", code, files)[0] == [
        r"file:///C:/project/a%20b/a.mjs D:\b.mjs true",
        "ERR_UNSUPPORTED_ESM_URL_SCHEME",
    ]


def test_a_program_sees_windows_and_its_files(on_drives):
    code = r"""const [fs, os, path] = ['fs', 'os', 'path'].map(require);
        console.log(process.platform, os.type(), JSON.stringify(os.EOL), path.sep, os.tmpdir());
        const folder = path.join(os.tmpdir(), 'a', 'b');
        fs.mkdirSync(folder, { recursive: true });
        fs.copyFileSync('D:\\data.txt', path.join(folder, 'copy'));
        console.log(fs.readFileSync('/Temp/a/b/copy', 'utf8'), fs.readdirSync(os.tmpdir()));"""
    assert on_drives("C:\\project\\main.js", code, {"D/data.txt": "data"})[0] == [
        r'win32 Windows_NT "\r\n" \ C:\Temp',
        "data [ 'a', 'other' ]",
    ]


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({"TEMP": "D:\\", "TMP": "C:\\b"}, "D:\\"),
        ({"TMP": "C:\\b\\"}, "C:\\b"),
        ({"SYSTEMROOT": "C:\\Windows", "TMPDIR": "/tmp"}, "C:\\Windows\\temp"),
    ],
)
def test_the_temporary_folder_on_windows(system, monkeypatch, variables, folder):
    system("win32")
    monkeypatch.setattr(os, "environ", variables)
    assert platforms.node_temporary_folder() == folder


ROOTS = {
    "posix": ["", "", "/"],
    "win32": ["", "", "\\", "/", "C:\\", "c:/", "D:\\", "C:", "\\\\server\\share\\"],
}
NAMES = ["a", "A", "b.js", ".rc", "c.d.e", "x y", "é#", ".", "..", ".."]


@pytest.mark.parametrize("style", ROOTS)
def test_paths_and_file_urls_are_as_in_node(style):
    """Node has both styles on every system, so it can judge Windows' here."""
    choose = random.Random(1).choice
    separators = ["/", "/", "//", "\\", *(["\\", "\\\\"] if style == "win32" else [])]

    def path():
        names = [choose(NAMES) + choose(separators) for _ in range(choose(range(4)))]
        return choose(ROOTS[style]) + "".join(names) + choose(["", *NAMES])

    base = "C:\\base\\in" if style == "win32" else "/base/in"
    code = f"""const path = require('path').{style}, url = require('url');
        const options = {{ windows: {json.dumps(style == "win32")} }};
        for (const [a, b] of {json.dumps([(path(), path()) for _ in range(600)])}) {{
          const [here, there] = [a, b].map((each) => path.resolve({json.dumps(base)}, each));
          const {{ href }} = url.pathToFileURL(path.join(here, 'file'), options);
          const parsed = /\\.\\.\\/*$/.test(a) || path.parse(a); // Node gives `/..` an extension.
          console.log(JSON.stringify([
            a, b, here, parsed, path.format(path.parse(here)), path.join(a, b),
            path.relative(here, there), href, url.fileURLToPath(href, options),
            ['normalize', 'isAbsolute', 'dirname', 'basename', 'extname'].map((f) => path[f](a)),
          ]));
        }}"""
    real = subprocess.check_output([node_command(24)], input=code, encoding="utf-8", timeout=60)
    pairs = zip(printed(record(code)).splitlines(), real.splitlines(), strict=True)
    assert [pair for pair in pairs if pair[0] != pair[1]] == []


def test_the_memory_limit_holds_on_windows(windows):
    code = """const kept = [];
        const timer = setInterval(() => {
          if (kept.push(new Uint8Array(1e7).fill(1)) === 40) clearInterval(timer);
          for (let i = 0; i < 2000; i++) queueMicrotask(() => {});
        });"""
    result = evtui("run", "-", "--limit", "memory=50", code=code)
    assert (result.returncode, "50 MB of memory" in result.stderr) == (EXIT_LIMIT, True)


# Live runs.


@pytest.mark.parametrize(
    "words", ["run --live a.js", "explore --live a.js", "record --live -o a.evtrace -- npm test"]
)
def test_live_node_is_refused_on_windows(windows, tmp_path, words):
    write(tmp_path, {"a.js": "console.log(1)"})
    result = evtui(*words.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (EXIT_CANNOT_RUN, "")
    assert "WSL" in result.stderr and result.stderr.count("\n") == 1


def test_a_live_page_needs_nothing_that_windows_lacks(windows, tmp_path):
    needs_chromium()
    write(
        tmp_path, {"a.html": "<script src=a.js></script>", "a.js": "setTimeout(console.log, 0, 1)"}
    )
    # On Windows evtui always asks for the sandbox, which Linux's Chromium denies to root.
    write(tmp_path, {"browser": '#!/bin/sh\nexec chromium --no-sandbox "$@"'})
    words = "record --live a.html -o a.evtrace --browser ./browser"
    result = evtui(*words.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "1\n"), result.stderr


# The debugger.


def test_keys_that_need_posix_say_so_on_windows(windows, tmp_path):
    write(tmp_path, {"a.js": "require('http')", "edit.sh": "#!/bin/sh\necho '6 * 7' > \"$1\""})
    with Terminal([*EVTUI, tmp_path / "a.js"], VISUAL=str(tmp_path / "edit.sh")) as terminal:
        terminal.wait_for("L runs it")
        terminal.send("L")
        terminal.wait_for("WSL")
        terminal.send("\x1a")
        terminal.wait_for("Windows cannot suspend")
        terminal.send("e")
        terminal.wait_for("6 * 7")


def test_keys_come_from_the_console_when_the_program_is_piped_on_windows(windows, tmp_path):
    (tmp_path / "CONIN$").symlink_to("/dev/tty")
    script = 'cd "$0"; echo "console.log(6 * 7)" | "$@" -'
    with Terminal(["sh", "-c", script, tmp_path, *EVTUI]) as terminal:
        terminal.wait_for("6 * 7")
        terminal.send("\x1a")
        terminal.wait_for("Windows cannot suspend")


CODE = r"C:\VS Code\bin\code.CMD"
NOTEPAD = r"C:\Program Files\Notepad++\notepad++.exe"
FILE = r"C:\R&D\100%.js"


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        (r"C:\O'Brien\vim.exe -n", [r"C:\O'Brien\vim.exe", "-n", FILE]),
        (NOTEPAD, [NOTEPAD, FILE]),
        (f'"{NOTEPAD}" --title="a b"', [NOTEPAD, "--title=a b", FILE]),
        (f"'{NOTEPAD}' -multiInst", [NOTEPAD, "-multiInst", FILE]),
        ("code --wait", f'"{CODE}" --wait "%EVTUI_FILE%"'),
    ],
)
def test_an_editor_on_windows(system, monkeypatch, editor, command):
    system("win32")
    monkeypatch.setattr("shutil.which", {"code": CODE, NOTEPAD: NOTEPAD}.get)
    monkeypatch.setattr("subprocess.Popen", lambda words, **options: (words, options))
    words, options = platforms.start_editor(editor, Path(FILE))
    assert words == command
    if isinstance(command, str):
        assert (options["shell"], options["env"]["EVTUI_FILE"]) == (True, FILE)


XCLIP = '#!/bin/sh\ncase $* in *-o) cat "$0.held" ;; *) cat > "$0.held" ;; esac'


@pytest.fixture
def xclip(tmp_path, monkeypatch):
    """A desktop whose clipboard is a file."""
    if sys.platform != "linux":
        pytest.skip("would write to the real clipboard")
    for name in "SSH_CONNECTION", "SSH_TTY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DISPLAY", "simulated")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    write(tmp_path, {"xclip": XCLIP})
    return tmp_path / "xclip"


@pytest.mark.parametrize(
    ("tool", "notice"),
    [(XCLIP, "Copied the source."), ("#!/bin/sh\necho Broken >&2", "Asked the terminal to copy")],
)
def test_copied_is_said_only_if_the_clipboard_holds_it(xclip, tmp_path, tool, notice):
    write(tmp_path, {"xclip": tool, "a.js": "console.log('é')\n"})
    with Terminal([*EVTUI, tmp_path / "a.js"]) as terminal:
        terminal.wait_for("console.log")
        terminal.send("y")
        terminal.wait_for(notice)
        assert b"\x1b]52;c;" in terminal.received and b"Broken" not in terminal.received
    if tool == XCLIP:
        assert xclip.with_suffix(".held").read_text("utf-8") == "console.log('é')\n"


def test_a_remote_machines_clipboard_is_left_alone(xclip, monkeypatch):
    monkeypatch.setenv("SSH_TTY", "/dev/pts/1")
    assert not platforms.copy_to_system_clipboard("text")
    assert not xclip.with_suffix(".held").exists()


def test_the_built_in_editor_saves_on_windows(windows, tmp_path):
    write(tmp_path, {"a.js": "console.log(1)\n"})
    with Terminal([*EVTUI, tmp_path / "a.js"], VISUAL="", EDITOR="") as terminal:
        terminal.wait_for("console.log")
        terminal.send("e")
        terminal.wait_for("Ctrl+S")
        terminal.send(";")
        terminal.wait_for(";console")
        terminal.send("\x13")
        terminal.wait_for("Saved")
    assert (tmp_path / "a.js").read_text("utf-8") == ";console.log(1)\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Linux gives a thread the stack of its limit")
def test_an_overflow_is_a_range_error_on_the_small_stack_of_macos(tmp_path, monkeypatch):
    import resource

    code = f"""import sys, types
sys.path.insert(0, {str(Path(platforms.__file__).parents[1])!r})
from evtui import platforms
platforms.sys = types.SimpleNamespace(platform="darwin")"""
    write(tmp_path, {"sitecustomize.py": code})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    program = """function descend(n) { require('fs').existsSync('/x'); descend(n + 1) }
try { descend(0) } catch (error) { console.log(error.name) }"""
    stack = 512 * 1024
    done = evtui(
        "run",
        "-",
        code=program,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (stack, stack)),
    )
    assert (done.stdout, done.returncode) == ("RangeError\n", 0)
