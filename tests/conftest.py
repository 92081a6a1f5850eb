"""The real runtimes. A test that needs one skips without it, unless they are required."""

import os
import shutil
import subprocess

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


@pytest.fixture(scope="session")
def real_node(tmp_path_factory):
    if not shutil.which("node") or not subprocess.check_output(["node", "-v"]).startswith(b"v24."):
        missing("needs Node 24 on PATH")
    path = tmp_path_factory.mktemp("node") / "program.js"

    def run(code):
        path.write_text(code, encoding="utf-8")
        done = subprocess.run(["node", path], capture_output=True, encoding="utf-8", timeout=60)
        return {"stdout": done.stdout, "exit": done.returncode}

    return run


@pytest.fixture(scope="module")
def real_browser():
    """Not for the session: Playwright holds an asyncio loop, and the UI tests need their own."""
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def run(code, patience=3):
            with browser.new_page() as page:
                page.set_content(f"<script>{WATCH_PAGE}</script><script>{code}</script>")
                return {"stdout": page.evaluate(f"whenIdle({patience})")}

        yield run
