"""A page sees its own inline scripts, and its code is recorded or named wherever it comes from."""

import json

import pytest

from evtui.trace.kinds import Omission
from tests.support.live_page import record_page
from tests.support.model import printed
from tests.support.site import LAST_LINE, Reply, logged_without_evtui, record_url, serving
from tests.test_live_page_fidelity import END, lines_of, sources_with_steps, unrecorded_in

TEXTS = "console.log(JSON.stringify([...document.scripts].map((each) => each.text)))"
READS_ITS_SCRIPTS = f"""<!doctype html><script nonce=n>
document.onsecuritypolicyviolation = (event) => console.log(event.violatedDirective)
const log = (records) => records.forEach((each) => console.log(each.oldValue))
const options = {{ subtree: true, characterDataOldValue: true }}
new MutationObserver(log).observe(document, options); options.subtree = false
const ended = new MutationObserver(log); ended.observe(document, {{ ...options, subtree: true }})
ended.disconnect()
</script><title>old title</title>
<script nonce=n type=module>{TEXTS} /* 100%25 é <b> */</script>
<script nonce=n nomodule>console.log('never')</script>
<script nonce=n src=/a.js></script>
<script nonce=n>'use strict'\r\n{TEXTS}; Promise.resolve().then(() => console.log('then'))
document.querySelector('title').firstChild.data = 'new' // é</script>
<script nonce=n type=module>{TEXTS}; {END}</script>"""


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_a_page_reads_the_original_text_of_its_inline_scripts(charset):
    page = Reply(
        READS_ITS_SCRIPTS,
        content_type=f"text/html; charset={charset}",
        content_security_policy="script-src 'nonce-n'; require-trusted-types-for 'script'",
    )
    with serving({"/": page, "/a.js": TEXTS, "/favicon.ico": ""}) as site:
        replays, alone = record_url(site.url + "/"), logged_without_evtui(site.url + "/")
    assert lines_of(replays) == alone and alone[2:4] == ["then", "old title"]
    assert (sources_with_steps(replays), unrecorded_in(replays)) == ({"index.html", "a.js"}, set())


@pytest.mark.parametrize(
    ("text", "unrecorded"),
    [
        ("'console.log(0 + 1)'", []),
        ("document.scripts[0].text", [Omission.GENERATED]),
        (
            "new DOMParser().parseFromString('<script>console.log(1)</script>', 'text/html')"
            ".scripts[0].text",
            [Omission.GENERATED],
        ),
    ],
)
def test_a_script_that_a_library_makes_is_named_if_its_text_is_the_users(
    tmp_path, text, unrecorded
):
    library = (
        f"const s = document.createElement('script'); s.text = {text}; document.head.append(s)"
    )
    (tmp_path / "lib.min.js").write_text(library)
    replay = record_page(
        "<script>console.log(1)</script><script src=lib.min.js></script>", tmp_path
    )
    assert printed(replay) == "1\n1\n"
    assert [each.reason for each in replay.trace.unrecorded] == unrecorded


def test_scripts_from_another_loopback_origin_are_recorded_and_keep_their_cors_rules():
    source_map = {"version": 3, "sources": ["main.ts"], "sourcesContent": ["x"], "mappings": "AAAA"}
    shared = {"access_control_allow_origin": "*"}
    scripts = {
        "/muted.js": "Promise.reject('lost'); throw new Error('secret')",
        "/refused.js": "console.log('refused')",
        "/main.js": Reply("console.log('main')\n//# sourceMappingURL=main.map", **shared),
        "/main.map": json.dumps(source_map),
        "/static/@vite/client.js": Reply("console.log('client')", **shared),
    }
    with serving(scripts) as other:
        origin = other.url.replace("localhost", "127.0.0.1")
        modules = ("refused.js", "static/@vite/client.js", "main.js")
        page = f"""<script>onerror = (message) => console.log(message); onload = () => {END}
        onunhandledrejection = (event) => console.log(event.reason); Promise.reject('own')</script>
        <script src={origin}/muted.js></script>"""
        page += "".join(f"<script type=module src={origin}/{name}></script>" for name in modules)
        with serving({"/": page}) as site:
            replays = record_url(site.url + "/")
    assert sorted(lines_of(replays)) == ["Script error.", "client", LAST_LINE, "main", "own"]
    assert sources_with_steps(replays) == {"index.html", "muted.js", "main.ts"}
    assert unrecorded_in(replays) == set()
    trace = replays[0].trace
    written = [trace.string(string) for (string,) in trace.writes.rows("string")]
    rejections = sorted(each for each in written if "(in promise)" in each)
    assert rejections == ["Uncaught (in promise) lost\n", "Uncaught (in promise) own\n"]


def test_a_local_page_records_a_script_from_a_development_server(tmp_path):
    with serving({"/a.js": "console.log(1)"}) as site:
        replay = record_page(f"<body><script src={site.url}/a.js></script>", tmp_path)
    assert sources_with_steps([replay]) == {"a.js"}


LINK = """<a id=a href="javascript:{}">a</a>\n<!-- click: #a -->"""
BLOB = "import(URL.createObjectURL(new Blob(['console.log(1)'], { type: 'text/javascript' })))"


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        (LINK.format("void (async () => console.log(1))()"), 0),
        ("\n<script src='data:text/javascript,console.log(1)'></script>", 2),
        ("<script type=module>import 'data:text/javascript,console.log(1)'</script>", 1),
        (f"<script>\n\n{BLOB}</script>", 3),
        ("<script src=own.js></script>", 0),
    ],
)
def test_code_that_runs_from_a_url_is_named(tmp_path, markup, line):
    (tmp_path / "own.js").write_text(BLOB)
    replay = record_page(f"<body><script>0</script>{markup}", tmp_path)
    assert printed(replay) == "1\n"
    assert replay.trace.unrecorded == [(Omission.IN_A_URL, "page.html" if line else "", line)]


def test_urls_that_hide_none_of_the_users_code_are_not_named(tmp_path):
    (tmp_path / "lib.min.js").write_text(BLOB)
    page = """<body><script>const say = (text) => console.log(text)</script>
    <script src=lib.min.js></script><img src="data:,"><a href="javascript:for (;;);">unused</a>
    <script type=text/plain src="data:,for (;;);"></script>
    <a id=a href="javascript:void(0);">a</a><a id=b href="javascript:;">b</a>
    <a id=c href="javascript:say('a%20b')">c</a>
    <a id=d href="javascript:for (;;);" onclick="event.preventDefault()">d</a>"""
    page += "".join(f"\n<!-- click: #{link} -->" for link in "abcd")
    replay = record_page(page, tmp_path)
    assert (printed(replay), replay.trace.unrecorded) == ("1\na b\n", [])


def test_a_data_script_that_the_pages_policy_blocks_is_not_named(tmp_path):
    page = """<meta http-equiv=content-security-policy content="script-src 'nonce-n'">
    <script nonce=n>0</script><script src="data:,for (;;);"></script>"""
    assert record_page(page, tmp_path).trace.unrecorded == []
