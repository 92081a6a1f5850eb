"""Runs a script or a page in real Chromium, served from its folder on the loopback address."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

_ACTION = re.compile(r"^(?://|<!--) (click|key|input): (.+?)(?: -->)?$", re.MULTILINE)
EMPTY_PAGE = "<!DOCTYPE html><html><head></head><body><script>{}</script></body></html>"
QUIET_MS = 40
# Logging inside the page keeps Chromium's own messages out.
WATCH_PAGE = """{
  const lines = [];
  Object.defineProperty(window, '__lines', { value: lines });
  console.log = (...values) => void lines.push(`${values.map(String).join(' ')}\\n`);
}"""
_PRESS = re.compile(r"^(?://|<!--) press: (\d+) ms", re.MULTILINE)


def actions_in(code):
    """From comments such as `// click: #go`, `// key: #field Enter` and `// input: #field text`."""
    return [
        (kind, rest, "") if kind == "click" else (kind, *rest.partition(" ")[::2])
        for kind, rest in _ACTION.findall(code)
    ]


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.endswith("js?page"):
            return super().do_GET()
        code = Path(self.translate_path(self.path)).read_text("utf-8")
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        return self.wfile.write(EMPTY_PAGE.format(code).encode())

    def log_message(self, *_):
        pass


@contextmanager
def _served(path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=path.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        query = "" if path.suffix == ".html" else "?page"
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(path.name)}{query}"
        finally:
            server.shutdown()


def _when_quiet(page, patience):
    """The waiting is done outside the page, whose own queues it must not disturb."""
    before = None
    while True:
        page.wait_for_timeout(QUIET_MS * patience)
        if (lines := page.evaluate("__lines.join('')")) == before:
            return lines
        before = lines


def printed_in(browser, path, patience):
    """A click is an instant tap, unless a comment such as `// press: 80 ms` says otherwise."""
    code = path.read_text("utf-8")
    held = int(found[1]) if (found := _PRESS.search(code)) else 0
    with _served(path) as url, browser.new_page() as page:
        page.add_init_script(WATCH_PAGE)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        lines = _when_quiet(page, patience)
        for kind, selector, text in actions_in(code):
            target = page.locator(selector).first
            if kind == "click":
                target.click(timeout=5000, force=True, delay=held)
            elif kind == "key":
                target.press(text, delay=50)
            else:
                target.fill(text)
            lines = _when_quiet(page, patience)
        return lines
