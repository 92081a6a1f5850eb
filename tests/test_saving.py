"""What `evtui record` may replace, what it saves when it is cut short, and what it leaves out."""

import json
import os
import signal
import stat
import subprocess
import sys
import zipfile

import pytest

from tests.conftest import node_command, thorough
from tests.support.model import EVTUI, evtui

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX modes and signals")

SECRETS = """const { password } = new URL(process.env.DATABASE_URL);
const header = Buffer.from(`user:${password}`).toString('base64');
process.on('unhandledRejection', () => {});
Promise.reject({ password });
console.log('connected');
setTimeout(() => [password, header], 1);
"""
PASSWORD, HEADER = "s3cr3t-pass", "dXNlcjpzM2NyM3QtcGFzcw"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def holds(path, text):
    data = path.read_bytes()
    if path.suffix == ".evtrace":
        with zipfile.ZipFile(path) as archive:
            data = b"".join(map(archive.read, archive.namelist()))
    return text.encode() in data or text.encode("utf-16-le") in data


@pytest.mark.parametrize(
    ("name", "content"),
    [("package.json", '{"name": "mine"}'), ("a.json", '{"traceEvents": [\n]}'), ("a.evtrace", "x")],
)
def test_a_file_that_evtui_did_not_write_is_not_replaced(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    done = evtui("record", "classic", "-o", tmp_path / name)
    assert (done.returncode, done.stdout, "did not write it" in done.stderr) == (2, "", True)
    assert (tmp_path / name).read_text() == content


@pytest.mark.parametrize("name", ["a.evtrace", "a.json"])
def test_its_own_file_is_replaced_through_a_link_and_keeps_its_mode(tmp_path, name):
    real, link = tmp_path / name, tmp_path / f"link-{name}"
    evtui("record", "classic", "-o", real)
    real.chmod(0o640)
    link.symlink_to(real)
    assert evtui("record", "-", "-o", link, code="console.log('newer')").returncode == 0
    assert (holds(real, "newer"), mode(real), link.is_symlink()) == (True, 0o640, True)


@pytest.mark.parametrize("code", ["console.log(1); require('http')", "let = ;"])
def test_a_refused_run_replaces_nothing(tmp_path, code):
    output = tmp_path / "a.evtrace"
    evtui("record", "classic", "-o", output)
    before = output.read_bytes()
    assert evtui("record", "-", "-o", output, code=code).returncode
    assert output.read_bytes() == before


def test_a_file_that_the_program_makes_under_that_name_stays(tmp_path):
    node_command(24)
    (tmp_path / "a.js").write_text("require('fs').writeFileSync('out.json', 'mine')")
    done = evtui("record", "--live", "a.js", "-o", "out.json", cwd=tmp_path)
    assert ((tmp_path / "out.json").read_text(), "out-2.json" in done.stderr) == ("mine", True)
    assert json.loads((tmp_path / "out-2.json").read_text())["traceEvents"]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("name", ["SIGTERM", *thorough("SIGINT", "SIGHUP")])
@pytest.mark.parametrize("options", [[], ["--live"]], ids=["model", "live"])
def test_a_signal_saves_what_there_is(tmp_path, options, name, send):
    if options:
        node_command(24)
    (tmp_path / "a.js").write_text("console.log('kept'); for (;;);")
    command = [*EVTUI, "record", *options, tmp_path / "a.js", "-o", tmp_path / "a.evtrace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as child:
        assert child.stdout.readline() == b"kept\n"
        send(child.pid, signal.Signals[name])
        assert child.wait(30) == 128 + signal.Signals[name]
    assert evtui("run", tmp_path / "a.evtrace").stdout == "kept\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["run", "trace", "explore", "record"])
def test_output_to_a_full_disk_gets_a_message(tmp_path, command):
    output = ["-o", tmp_path / "a.evtrace"] if command == "record" else []
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run(
            [*EVTUI, command, "classic", *output], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "evtui: cannot go on: No space left on device"
    assert (tmp_path / "a.evtrace").exists() == bool(output)


@pytest.mark.parametrize("options", [[], ["--live"]], ids=["model", "live"])
def test_a_disk_that_fills_leaves_the_old_recording(tmp_path, options):
    import resource

    if options:
        node_command(24)
    output = tmp_path / "a.evtrace"
    evtui("record", "phases", "-o", output)
    before = output.read_bytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    done = evtui("record", *options, "classic", "-o", output, preexec_fn=limit_files)
    assert (done.returncode, done.stderr.endswith("File too large\n")) == (2, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.fixture
def record_secrets(tmp_path, monkeypatch):
    node_command(24)
    monkeypatch.setenv("DATABASE_URL", f"postgres://user:{PASSWORD}@localhost/db")
    (tmp_path / "a.js").write_text(SECRETS)
    return lambda *words: evtui("record", "--live", "a.js", *words, cwd=tmp_path)


@pytest.mark.parametrize("name", ["a.evtrace", "a.json"])
def test_values_are_saved_only_on_request_and_then_privately(tmp_path, record_secrets, name):
    output = tmp_path / name
    assert "without values" in record_secrets("-o", name).stderr
    assert [holds(output, text) for text in ("connected", PASSWORD, HEADER)] == [True, False, False]
    output.chmod(0o664)
    assert "passwords included" in record_secrets("-o", name, "--values").stderr
    assert (holds(output, PASSWORD), holds(output, HEADER), mode(output)) == (True, True, 0o600)


def test_saving_a_recording_again_drops_its_values_and_nothing_else(tmp_path, record_secrets):
    full, bare = tmp_path / "full.evtrace", tmp_path / "bare.evtrace"
    record_secrets("-o", full, "--values")
    evtui("record", full, "-o", bare)
    assert (holds(bare, PASSWORD), holds(bare, HEADER)) == (False, False)
    assert evtui("trace", bare).stdout == evtui("trace", full).stdout
    assert "a promise was rejected, and had no handler" in evtui("check", bare).stdout
