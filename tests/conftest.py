"""The real runtimes. A test that needs one skips without it, unless they are required."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from tests.support.chromium import printed_in

OPT_IN = {
    "thorough": "also the long sweeps over scenarios, seeds and versions of Node, as CI does",
    "runtime_only": "also check the recorded outcomes themselves, which runs nothing of evtui's",
}


def thorough(*values):
    return [pytest.param(value, marks=pytest.mark.thorough) for value in values]


def pytest_addoption(parser):
    parser.addoption("--programs", type=int, default=16, help="how many to generate for real Node")
    for marker, help in OPT_IN.items():
        parser.addoption(f"--{marker.replace('_', '-')}", action="store_true", help=help)


def pytest_configure(config):
    for marker, help in OPT_IN.items():
        config.addinivalue_line("markers", f"{marker}: {help}")


def pytest_collection_modifyitems(config, items):
    left_out = [marker for marker in OPT_IN if not config.getoption(marker)]
    items[:] = [item for item in items if not any(map(item.get_closest_marker, left_out))]


def missing(reason):
    (pytest.fail if os.environ.get("EVTUI_REQUIRE_RUNTIMES") else pytest.skip)(reason)


def as_file(program, folder):
    if isinstance(program, Path):
        return program
    path = folder / ("page.html" if program.startswith("<") else "program.js")
    path.write_text(program, encoding="utf-8")
    return path


@cache
def node_command(version):
    """By its major version, or a whole one."""
    command = "node" if version == 24 else f"node{version}"
    found = shutil.which(command) and subprocess.check_output([command, "-v"], text=True)
    if not f"{(found or '').strip()}.".startswith(f"v{version}."):
        missing(f"needs Node {version} on PATH as `{command}`")
    return command


def needs_express():
    """Its main file."""
    command = [node_command(24), "-p", "require.resolve('express')"]
    found = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    return Path(found) if found else missing("needs express on NODE_PATH")


def needs_package(name):
    """The `node_modules` on NODE_PATH that has it."""
    node_command(24)
    folders = map(Path, filter(None, os.environ.get("NODE_PATH", "").split(os.pathsep)))
    found = next((folder for folder in folders if (folder / name).is_dir()), None)
    return found or missing(f"needs {name} on NODE_PATH")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """Drafts and logs go there, and not among the developer's own."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    return folder


def node_runner(version, folder):
    command = node_command(version)

    def run(program):
        path = as_file(program, folder)
        done = subprocess.run([command, path], capture_output=True, encoding="utf-8", timeout=60)
        return {"stdout": done.stdout, "exit": done.returncode}

    return run


@pytest.fixture(scope="session")
def real_node(tmp_path_factory):
    return node_runner(24, tmp_path_factory.mktemp("node"))


@pytest.fixture(scope="session")
def real_node10(tmp_path_factory):
    return node_runner(10, tmp_path_factory.mktemp("node10"))


@pytest.fixture(scope="session")
def real_node26(tmp_path_factory):
    return node_runner(26, tmp_path_factory.mktemp("node26"))


@pytest.fixture(scope="module")
def real_browser(tmp_path_factory):
    """Not for the session: Playwright holds an asyncio loop, and the UI tests need their own."""
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    folder = tmp_path_factory.mktemp("browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def run(program, patience=3):
            path = as_file(program, folder)
            return {"stdout": printed_in(browser, path, patience)}

        yield run
