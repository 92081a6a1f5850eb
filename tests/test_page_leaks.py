"""Without `--values`, no file holds a server's data, text out of sight, or a URL's path."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from evtui.trace.redaction.served_html import without_data
from evtui.trace.schema import Site
from tests.support.live_page import needs_chromium
from tests.support.model import evtui
from tests.test_leaks import MAKER, check_files, marks, save_in_each_format, text_of
from tests.test_recordings import opened

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="records a real browser")

FIRST_PART = """<!doctype html><meta name=csrf-token content=SECRETMETA><!-- SECRETCOMMENT -->
<p id=message data-key='SECRETDATA'>Wrong &amp; SECRETshown</p><p hidden>SECRETHIDDEN</p>
<input type=password value="SECRETPASSWORD"><textarea><b id=SECRETNOTES></b></textarea>
<a href="/reset/SECRETLINK">reset</a><script type=application/json>"SECRETJSON"</script>
<script>message.className = message.dataset.key; fetch('/rest'); console.log('first')</script>
"""
LATER_PART = """<script>
fetch(document.links[0].href).catch(() => {});
console.log(new Error('logged'));
setTimeout(() => { throw new TypeError(`cannot load ${location.href}`) });
Promise.reject(location.pathname.split('/')[2]).catch(() => {});
</script><input type=hidden value=SECRETLATER><script src="x.js?SECRETQUERY"></script>"""


@pytest.fixture
def url():
    """The page's second part is sent once its first script has run."""
    has_run = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header(
                "content-type", "text/javascript" if ".js" in self.path else "text/html"
            )
            self.end_headers()
            if self.path == "/rest":
                has_run.set()
            elif ".js" in self.path:
                self.wfile.write(b"Promise.reject(new RangeError('lost'))")
            elif self.path.startswith("/u/"):
                self.wfile.write(FIRST_PART.encode())
                has_run.wait(60)
                has_run.clear()
                self.wfile.write(LATER_PART.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/u/SECRETTOKEN/SECRETNAME"
        server.shutdown()


def test_a_streamed_page_that_holds_data_and_throws(url, tmp_path, monkeypatch):
    needs_chromium()
    monkeypatch.chdir(tmp_path)
    files = save_in_each_format("--live", url)
    in_markup = marks("META", "COMMENT", "DATA", "HIDDEN", "PASSWORD", "NOTES", "LINK", "JSON")
    check_files(files, marks("shown"), in_markup | marks("LATER", "QUERY", "TOKEN", "NAME"))
    full, saved = (opened(Path(name)).trace for name in ("full.evtrace", "again.evtrace"))
    assert sum(source.is_page for source in saved.sources) == 2
    for before, after in zip(full.sources, saved.sources, strict=True):
        assert all(new in (old, "_") for old, new in zip(before.text, after.text, strict=True))
    assert FIRST_PART.splitlines()[-1] in saved.sources[0].text
    assert "Wrong &amp; SECRETshown" in saved.sources[0].text

    def findings(name):
        checked = evtui("check", name)
        lines = [line for line in checked.stdout.splitlines() if "Error" in line]
        return checked.returncode, [line.split(":")[1:3] for line in lines]

    assert findings("again.evtrace") == findings("full.evtrace")
    assert len(findings("again.evtrace")[1]) >= 2
    evtui("record", "again.evtrace", "-o", "twice.evtrace")
    twice = opened(Path("twice.evtrace")).trace
    assert [each.text for each in twice.sources] == [each.text for each in saved.sources]
    assert "TypeError: cannot load" in text_of("twice.evtrace")


@pytest.mark.parametrize(
    ("html", "saved"),
    [
        ('<INPUT id=a VALUE = "p w>\n!">', '<INPUT id=a VALUE = "____\n_">'),
        ('<input value="a"bc d" disabled>', '<input value="_"__ __ disabled>'),
        ('<p>seen</p><input value="cut sho', "<p>seen</p>______ __________ ___"),
        ("<textarea/><script>a</script></textarea>", "<textarea/>__________________</textarea>"),
        ("<template><script>a</script></template>", "<template><script>_</script></template>"),
        ("<svg><title/></svg><script>a<b</script>", "<svg><title/></svg><script>a<b</script>"),
        ("<script src=a.js?k>b</script>", "<script src=a.js__>_</script>"),
        ("<a onclick='go(1)' href=/a/b>x</a y>", "<a onclick='go(1)' href=____>_</a _>"),
        ("<![if a]>seen<?b?><!--c-->", "_____ ___seen_____<!--_-->"),
    ],
)
def test_odd_markup(html, saved):
    assert without_data(html, [], {"seen"}) == saved


def test_recorded_code_is_kept_whatever_surrounds_it():
    assert without_data("a\nb go() c", [Site(0, 2, 2, 2, 6, 0, "script")], ()) == "_\n_ go() _"


STYLES = {
    "DISC": "-webkit-text-security: disc",
    "CLEAR": "opacity: 0",
    "FLAT": "height: 0; overflow: hidden",
    "NARROW": "max-width: 0px; overflow-x: clip",
    "TINY": "font-size: 0",
    "faint": "opacity: 0.05",
    "spilt": "height: 0",
    "roomy": "min-height: 0; height: 0.9em; overflow: hidden",
}


@pytest.mark.parametrize("options", [(), ("--live",)], ids=["model", "live"])
def test_text_that_a_style_keeps_out_of_sight(options, tmp_path, monkeypatch):
    if options:
        needs_chromium()
    monkeypatch.chdir(tmp_path)
    boxes = (
        f'<div style="{style}"><p><b id={name}></b></p></div>' for name, style in STYLES.items()
    )
    Path("a.html").write_text(
        "<!doctype html><style>.panel { overflow: hidden } .shut { max-height: 0 }</style>"
        f"{''.join(boxes)}<div class='panel shut'><b id=RULES></b></div><b id=open class=panel></b>"
        f"<script>{MAKER}for (const b of document.querySelectorAll('b'))"
        " b.textContent = secret(b.id)</script>"
    )
    files = save_in_each_format(*options, "a.html")
    check_files(files, marks("open", *filter(str.islower, STYLES)), marks("RULES", *STYLES))
