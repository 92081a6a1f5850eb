"""One click, followed through React, Vue and a Vite app in TypeScript."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import needs_package
from tests.support.live_page import needs_chromium
from tests.support.model import evtui

PAGES = Path(__file__).with_name("projects") / "pages"


def folder_of(package):
    needs_package(package)
    code = f"path.dirname(require.resolve('{package}/package.json'))"
    return Path(subprocess.check_output(["node", "-p", code], text=True).strip())


def recorded_click(target, folder):
    """The rows of the click's flow that printed."""
    needs_chromium()
    done = evtui("record", "--live", target, "--click", "#b", "-o", "a.evtrace", cwd=folder)
    assert done.returncode == 0 and "not recorded" not in done.stderr, done.stderr
    listed = evtui("trace", "--json", "a.evtrace", "--flow", "click button#b", cwd=folder).stdout
    return [row for row in map(json.loads, listed.splitlines()) if row["output"]]


def with_scripts(name, folder):
    page = Path(shutil.copy(PAGES / name, folder))
    for package, file in re.findall(r'src="node_modules/([^/]+)/([^"]+)"', page.read_text()):
        (copy := folder / "node_modules" / package / file).parent.mkdir(parents=True)
        shutil.copy(folder_of(package) / file, copy)
    return page


def test_reacts_batching(tmp_path):
    rows = recorded_click(with_scripts("react.html", tmp_path), tmp_path)
    assert [(row["queue"], line) for row in rows for line in row["output"]] == [
        *(("microtasks", line) for line in ("render 1", "layout 1", "effect 1", "micro 1")),
        *(("tasks", line) for line in ("timeout", "render 11", "layout 11", "effect 11")),
    ]
    said = evtui("why", "a.evtrace", "render 1", cwd=tmp_path).stdout
    assert "‘onClick’ (line 10) put ‘library code’ (line 11) in the microtask queue" in said


def test_vues_next_tick(tmp_path):
    rows = recorded_click(with_scripts("vue.html", tmp_path), tmp_path)
    assert [(row["queue"], row["label"], row["line"], *row["output"]) for row in rows] == [
        ("tasks", "inc", 9, "sync 0"),
        ("microtasks", "early", 10, "early 0"),
        ("microtasks", "flushJobs", 11, "watch 2"),
        ("microtasks", "after", 12, "nextTick 2"),
    ]
    said = evtui("why", "a.evtrace", "nextTick", cwd=tmp_path).stdout
    assert "‘flushJobs’ (line 11) finished, which fulfilled the promise that ‘after’" in said


@pytest.fixture
def vite(tmp_path):
    app = shutil.copytree(PAGES / "vite", tmp_path / "app")
    command = ["node", folder_of("vite") / "bin/vite.js", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        command, cwd=app, stdout=subprocess.PIPE, stdin=subprocess.PIPE
    ) as server:
        plain = (re.sub(rb"\x1b\[\d+m", b"", line).decode() for line in server.stdout)
        yield next(filter(None, (re.search(r"http://\S+", line) for line in plain)))[0]
        server.kill()


def test_a_vite_app_in_typescript(vite, tmp_path):
    rows = recorded_click(f"{vite}?token=s3cret", tmp_path)
    assert [(row["queue"], row["file"], row["line"], *row["output"]) for row in rows] == [
        ("tasks", "src/main.ts", 10, "clicked 1"),
        ("microtasks", "src/store.ts", 8, "saved 1"),
        ("render", "src/main.ts", 14, "drawn 1"),
    ]
    said = evtui("why", "a.evtrace", "--line", "src/store.ts:9", cwd=tmp_path).stdout
    assert "store.ts:9 ran once" in said and "‘count’ (main.ts:10)" in said
    evtui("record", "a.evtrace", "-o", "a.html", cwd=tmp_path)
    shared = (tmp_path / "a.html").read_text("utf-8")
    assert "HTMLButtonElement" in shared and "s3cret" not in shared
