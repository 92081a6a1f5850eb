"""The real runtimes. A test that needs one skips without it, unless they are required."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

# Logging inside the page keeps Chromium's own messages out.
WATCH_PAGE = """{
  const lines = [], timeout = setTimeout;
  console.log = (...values) => void lines.push(`${values.map(String).join(' ')}\\n`);
  const quiet = () => new Promise((resolve) => timeout(resolve, 40));
  Object.defineProperty(window, 'whenIdle', { value: async (patience) => {
    for (let before = -1, still = 0; still < patience; before = lines.length, await quiet()) {
      still = before === lines.length ? still + 1 : 0;
    }
    return lines.join('');
  } });
}"""


def pytest_addoption(parser):
    parser.addoption("--programs", type=int, default=50, help="how many to generate for real Node")


def missing(reason):
    (pytest.fail if os.environ.get("EVTUI_REQUIRE_RUNTIMES") else pytest.skip)(reason)


def node_runner(command, version, folder):
    found = shutil.which(command) and subprocess.check_output([command, "-v"], text=True)
    if not (found or "").startswith(f"v{version}."):
        missing(f"needs Node {version} on PATH as `{command}`")

    def run(program):
        path = program if isinstance(program, Path) else folder / "program.js"
        if path != program:
            path.write_text(program, encoding="utf-8")
        done = subprocess.run([command, path], capture_output=True, encoding="utf-8", timeout=60)
        return {"stdout": done.stdout, "exit": done.returncode}

    return run


@pytest.fixture(scope="session")
def real_node(tmp_path_factory):
    return node_runner("node", 24, tmp_path_factory.mktemp("node"))


@pytest.fixture(scope="session")
def real_node10(tmp_path_factory):
    return node_runner("node10", 10, tmp_path_factory.mktemp("node10"))


@pytest.fixture(scope="module")
def real_browser():
    """Not for the session: Playwright holds an asyncio loop, and the UI tests need their own."""
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def run(program, patience=3):
            code = program.read_text("utf-8") if isinstance(program, Path) else program
            with browser.new_page() as page:
                page.set_content(f"<script>{WATCH_PAGE}</script><script>{code}</script>")
                return {"stdout": page.evaluate(f"whenIdle({patience})")}

        yield run
