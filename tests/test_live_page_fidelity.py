"""A recorded page does what it does alone, and a script that gets no probes is named."""

import gzip
import hashlib
import json
import shutil
import subprocess
from base64 import b64encode
from typing import NamedTuple

import pytest

from evtui.trace.kinds import Omission
from tests.conftest import missing
from tests.support.live_page import needs_chromium, record_page
from tests.support.model import evtui, printed
from tests.support.site import (
    CUT,
    LAST_LINE,
    WAIT,
    Reply,
    chromium_with,
    logged_without_evtui,
    record_url,
    serving,
)

END = f"console.log('{LAST_LINE}')"
END_ON_LOAD = f"<script>onload = () => {END}</script>"
LIB = "console.log('lib')"
SHOWS_ITSELF = "function f(a) { return () => a < '😀</p>' }; console.log(`${f}`, `${f()}`)"
ITSELF = "function f(a) { return () => a < '😀</p>' } () => a < '😀</p>'"
UTF8 = {"content_type": "text/html; charset=utf-8"}
SVG = 'xmlns="http://www.w3.org/2000/svg"'
WORKER = """oninstall = () => skipWaiting(); onactivate = (e) => e.waitUntil(clients.claim());"""
CONTROLLED = """navigator.serviceWorker.register('/sw.js');
await new Promise((resolve) => { navigator.serviceWorker.oncontrollerchange = resolve });"""


def digest(code, name="sha256"):
    return b64encode(hashlib.new(name, code.encode()).digest()).decode()


LIB_HASH = f"sha256-{digest(LIB)}"


class Case(NamedTuple):
    routes: dict
    lines: list
    """What the page logs before the last line."""
    probed: set
    """The sources that have steps."""
    unrecorded: set = frozenset()


def loads_lib(how):
    """A page whose code pins the script `s` in this way. The element is in no document by then."""
    code = f"""const s = document.createElement('script'); s.src = '/lib.js'; {how}
    s.onload = s.onerror = () => {END}; document.head.append(s); s.remove()"""
    routes = {"/": f"<script>{code}</script>", "/lib.js": LIB}
    return Case(routes, ["lib"], {"index.html"}, {(Omission.PINNED, "lib.js")})


def pins_lib(page):
    routes = {"/": page, "/lib.js": LIB, "/main.js": f"import '/lib.js'; {END}"}
    return Case(routes, ["lib"], {"main.js"}, {(Omission.PINNED, "lib.js")})


MAIN = "<script type=module src=/main.js></script>"
CASES = {
    "a streamed page": Case(
        {
            "/": Reply(
                """<!doctype html><body><script>console.log('shell')
                setTimeout(() => { console.log(!!window.late); fetch('/go') })</script>
                <script>console.log('la""",
                WAIT,
                f"te')</script><p id=late></p>{END_ON_LOAD}",
            )
        },
        ["shell", "false", "late"],
        {"index.html", "index.part2.html"},
    ),
    "byte order marks": Case(
        {
            "/": "\ufeff<script>console.log('é'.length, document.characterSet)</script>"
            "<script src=/a.js></script>",
            "/a.js": Reply(
                f"\ufeffconsole.log('é'.length); {END}",
                content_type="text/javascript; charset=iso-8859-1",
            ),
        },
        ["1 UTF-8", "1"],
        {"index.html", "a.js"},
    ),
    "integrity in an import map": pins_lib(
        f"<script type=importmap>{json.dumps({'integrity': {'/lib.js': LIB_HASH}})}</script>{MAIN}"
    ),
    "integrity set by code": loads_lib(f"s.integrity = '{LIB_HASH}'"),
    "XHTML": Case(
        {
            "/": Reply(
                '<html xmlns="http://www.w3.org/1999/xhtml"><body>'
                '<script>console.log(1 &lt; 2)</script><script src="/a.js"/></body></html>',
                content_type="application/xhtml+xml",
            ),
            "/a.js": END,
        },
        ["true"],
        {"a.js"},
        {(Omission.XML, "index.html")},
    ),
    "toString under a policy, with a nonce and Trusted Types": Case(
        {
            "/": Reply(
                f"<script nonce=n>{SHOWS_ITSELF}</script><script src=/a.js></script>",
                content_security_policy="script-src 'self' 'nonce-n'; connect-src 'none';"
                " require-trusted-types-for 'script'",
                **UTF8,
            ),
            "/a.js": "class A {\r\n  b() {}\r\n}; console.log(JSON.stringify(`${A}`));" + END,
        },
        [ITSELF, r'"class A {\r\n  b() {}\r\n}"'],
        {"index.html", "a.js"},
    ),
    "a service worker that mocks a request and serves a script": Case(
        {
            "/": f"""<script type=module>{CONTROLLED}
            console.log(await (await fetch('/api')).text()); await import('/lib.js'); {END}
            </script>""",
            "/sw.js": WORKER
            + """onfetch = (e) => e.respondWith(
              e.request.url.endsWith('/api') ? new Response('mock') : fetch(e.request))""",
            "/api": "real",
            "/lib.js": LIB,
        },
        ["mock", "lib"],
        {"index.html"},
        {(Omission.WORKER, ""), (Omission.SERVICE_WORKER, "lib.js")},
    ),
    "a redirect to a compressed page with no length, which sets a cookie": Case(
        {
            "/": Reply("", status=302, location="/next"),
            "/next": Reply(
                gzip.compress(
                    b"<script>console.log(document.cookie)</script><script src=a.js></script>"
                ),
                "",
                content_encoding="gzip",
                set_cookie="a=b",
            ),
            "/a.js": Reply("", status=302, location="/b.js"),
            "/b.js": Reply(gzip.compress(END.encode()), content_encoding="gzip"),
        },
        ["a=b"],
        {"next.html", "b.js"},
    ),
}
RARER_CASES = {
    "integrity set as an attribute": loads_lib(f"s.setAttribute('integrity', '{LIB_HASH}')"),
    "integrity of a preload": pins_lib(
        f"<link rel=modulepreload href=/lib.js integrity=sha384-{digest(LIB, 'sha384')}>{MAIN}"
    ),
    "integrity in a Link header": pins_lib(
        Reply(MAIN, link=f'</lib.js>; rel=modulepreload; integrity="{LIB_HASH}"')
    ),
    "integrity that is written into the document": Case(
        {
            "/": f"""<script>document.write('<script src=/lib.js integrity={LIB_HASH}><\\/script>')
            </script>{END_ON_LOAD}""",
            "/lib.js": LIB,
        },
        ["lib"],
        {"index.html"},
        {(Omission.PINNED, "lib.js")},
    ),
    "integrity that is set after a plain preload": Case(
        {
            "/": f"""<script>function load() {{
              const s = document.createElement('script'); s.src = '/lib.js'
              s.integrity = '{LIB_HASH}'; s.onload = s.onerror = () => {END}
              document.head.append(s)
            }}</script><link rel=preload as=script href=/lib.js onload=load()>""",
            "/lib.js": LIB,
        },
        ["lib"],
        {"index.html"},
        {(Omission.PINNED, "lib.js")},
    ),
    "a wrong integrity": Case(
        {
            "/": f"<script src=/lib.js integrity=sha256-{digest('')}></script>{END_ON_LOAD}",
            "/lib.js": LIB,
        },
        [],
        {"index.html"},
    ),
    "an Integrity-Policy": Case(
        {
            "/": Reply(
                f"<base href=/js/><script src=lib.js crossorigin integrity={LIB_HASH}></script>"
                f"<script src=other.js></script>{END_ON_LOAD}",
                integrity_policy="blocked-destinations=(script)",
            ),
            "/js/lib.js": LIB,
            "/js/other.js": "console.log('other')",
        },
        ["lib"],
        {"index.html"},
        {(Omission.PINNED, "js/lib.js")},
    ),
    "a digest in a header": Case(
        {
            "/": f"<script src=/lib.js></script>{END_ON_LOAD}",
            "/lib.js": Reply(LIB, unencoded_digest=f"sha-256=:{digest(LIB)}:"),
        },
        ["lib"],
        {"index.html"},
        {(Omission.PINNED, "lib.js")},
    ),
    "a policy with a hash and a nonce": Case(
        {
            "/": Reply(
                f"<script>{LIB}</script><script>console.log('no')</script>"
                f"<script nonce=n>{END}</script>",
                content_security_policy=f"script-src '{LIB_HASH}' 'nonce-n'",
            )
        },
        ["lib"],
        {"index.html"},
        {(Omission.PINNED, "index.html")},
    ),
    "Shift JIS": Case(
        {
            "/": Reply(
                "<p id=p>表</p><script>console.log(p.textContent)</script>"
                "<script>console.log('表')</script><script src=/a.js></script>".encode("shift_jis"),
                content_type="text/html; charset=shift_jis",
            ),
            "/a.js": f"console.log('能'); {END}".encode("shift_jis"),
        },
        ["表", "表", "能"],
        {"index.html"},
        {(Omission.ENCODING, "index.html"), (Omission.ENCODING, "a.js")},
    ),
    "UTF-8 that the browser reads as Latin-1": Case(
        {
            "/": Reply(
                "<script>console.log('é')</script><script src=/a.js></script>",
                content_type="text/html; charset=iso-8859-1",
            ),
            "/a.js": f"console.log('é'); {END}",
        },
        ["Ã©", "Ã©"],
        {"index.html", "a.js"},
    ),
    "UTF-16": Case(
        {
            "/": "<script>console.log('é')</script><script src=/a.js></script>".encode("utf-16"),
            "/a.js": END.encode("utf-16"),
        },
        ["é"],
        set(),
        {(Omission.ENCODING, "index.html"), (Omission.ENCODING, "a.js")},
    ),
    "an SVG document": Case(
        {"/": Reply(f"<svg {SVG}><script>{END}</script></svg>", content_type="image/svg+xml")},
        [],
        set(),
        {(Omission.XML, "index.html")},
    ),
    "SVG inside HTML": Case(
        {"/": f"<![x]><svg><script>console.log('&lt;')</script></svg>{END_ON_LOAD}"},
        ["<"],
        {"index.html"},
        {(Omission.XML, "index.html")},
    ),
    "a page with no type": Case(
        {"/": Reply(f"<script>{END}</script>", content_type=None)}, [], {"index.html"}
    ),
    "a page that is cut short": Case(
        {"/": Reply(f"<script>fetch('/go'); {END}</script><script>console.log(", WAIT, CUT)},
        [],
        {"index.html"},
    ),
    "scripts that are fetched as text or as data": Case(
        {
            "/": f"""<script src=/lib.js></script><script type=module>
            import data from '/data' with {{ type: 'json' }}
            const text = async (url) => (await fetch(url, {{ cache: 'force-cache' }})).text()
            console.log(data[0], await text('/lib.js'), (await text('/')).includes('$' + 'evtui'))
            {END}</script>""",
            "/lib.js": Reply(LIB, cache_control="max-age=60"),
            "/data": Reply("[1]", content_type="application/json"),
        },
        ["lib", f"1 {LIB} false"],
        {"index.html", "lib.js"},
    ),
    "a script that a worker imports": Case(
        {
            "/": f"""<script>new Worker('/w.js').onmessage = (e) => {{
            console.log(e.data); {END} }}</script>""",
            "/w.js": "importScripts('/a.js'); postMessage(`${f}`)",
            "/a.js": "function f() { return 1 }",
        },
        ["function f() { return 1 }"],
        {"index.html"},
        {(Omission.WORKER, "")},
    ),
    "toString of a function whose module has not run yet": Case(
        {
            "/": MAIN,
            "/main.js": f"import '/a.js'; export function f() {{ return 1 }}; {END}",
            "/a.js": "import { f } from '/main.js'; console.log(`${f}`)",
        },
        ["function f() { return 1 }"],
        {"main.js", "a.js"},
    ),
    "a page and a script that a service worker has cached": Case(
        {
            "/": Reply(
                f"""<script src=/a.js></script><script type=module>
                if (navigator.serviceWorker.controller) {{
                  console.log(document.scripts[1].text.includes('$' + 'evtui'), `${{f}}`); {END}
                }} else {{ {CONTROLLED} location.reload() }}</script>""",
                cache_control="max-age=60",
            ),
            "/a.js": Reply("function f() { return 1 }", cache_control="max-age=60"),
            "/sw.js": f"""{WORKER}
            addEventListener('install', (e) =>
              e.waitUntil(caches.open('a').then((cache) => cache.addAll(['/', '/a.js']))))
            onfetch = (e) => e.respondWith(caches.match(e.request))""",
        },
        ["false function f() { return 1 }"],
        {"index.html", "a.js"},
        {
            (Omission.WORKER, ""),
            (Omission.SERVICE_WORKER, "index.html"),
            (Omission.SERVICE_WORKER, "a.js"),
        },
    ),
    "a navigation that a service worker preloads": Case(
        {
            "/": f"<script type=module>{CONTROLLED} location = '/next'</script>",
            "/next": f"<script>console.log(document.scripts[0].text.length < 99); {END}</script>",
            "/sw.js": f"""{WORKER}
            onactivate = (e) =>
              e.waitUntil(registration.navigationPreload.enable().then(() => clients.claim()))
            onfetch = (e) => e.request.mode === 'navigate' && e.respondWith(e.preloadResponse)""",
        },
        ["true"],
        {"index.html"},
        {(Omission.WORKER, ""), (Omission.SERVICE_WORKER, "next.html")},
    ),
    "a navigation that a service worker leaves alone": Case(
        {
            "/": f"<script type=module>{CONTROLLED} location = '/next'</script>",
            "/next": f"<script>console.log(!!navigator.serviceWorker.controller); {END}</script>",
            "/sw.js": f"{WORKER} onfetch = (e) => e.request.url",
        },
        ["true"],
        {"index.html", "next.html"},
        {(Omission.WORKER, "")},
    ),
    "a navigation that shows no page": Case(
        {
            "/": """<script>onload = () => { location = '/empty'
            setTimeout(() => import('/a.js'), 300) }</script>""",
            "/empty": Reply("", status=204),
            "/a.js": END,
        },
        [],
        {"index.html", "a.js"},
    ),
}


def lines_of(replays):
    return "".join(map(printed, replays)).splitlines()


def sources_with_steps(replays):
    return {
        moment.trace.sources[moment.site.source].name
        for replay in replays
        for moment in map(replay.at, range(len(replay)))
        if moment.site
    }


def unrecorded_in(replays):
    return {(each.reason, each.file) for replay in replays for each in replay.trace.unrecorded}


@pytest.mark.parametrize(
    "name", [*CASES, *(pytest.param(name, marks=pytest.mark.thorough) for name in RARER_CASES)]
)
def test_a_page_does_what_it_does_alone(name):
    case = (CASES | RARER_CASES)[name]
    with serving(case.routes) as site:
        replays = record_url(site.url + "/")
    assert lines_of(replays) == [*case.lines, LAST_LINE]
    assert unrecorded_in(replays) == case.unrecorded
    assert sources_with_steps(replays) == case.probed


@pytest.mark.runtime_only
@pytest.mark.parametrize("name", [*CASES, *RARER_CASES])
def test_plain_chromium_logs_the_expected_lines(name):
    case = (CASES | RARER_CASES)[name]
    with serving(case.routes) as site:
        assert logged_without_evtui(site.url + "/") == [*case.lines, LAST_LINE]


def reaching(api):
    """A script that logs whether it can reach another server on loopback."""
    return f"""<script type=module>
    console.log(await fetch('{api.url}/').then(() => 'fetched', () => 'refused'))
    const socket = new WebSocket('{api.url}/'.replace('http', 'ws'))
    const event = await new Promise((resolve) => {{ socket.onopen = socket.onerror = resolve }})
    console.log(event.type)
    {END}</script>"""


@pytest.fixture
def api():
    with serving({"/": Reply("ok", access_control_allow_origin="*")}) as site:
        yield site


@pytest.mark.parametrize("path", ["/page", "/redirect-to-another-port"])
def test_a_page_from_loopback_keeps_its_way_to_other_ports(api, path):
    with serving({"/page": reaching(api)}) as site, serving(site.routes) as other:
        site.routes["/redirect-to-another-port"] = Reply(
            "", status=302, location=f"{other.url}/page"
        )
        replays = record_url(site.url + path)
    assert lines_of(replays) == ["fetched", "open", LAST_LINE]
    assert (sources_with_steps(replays), unrecorded_in(replays)) == ({"page.html"}, set())


@pytest.mark.parametrize(
    ("space", "lines", "unrecorded"),
    [
        ("public", ["refused", "error"], set()),
        ("local", ["fetched", "open"], {(Omission.IN_TRANSIT, "index.html")}),
    ],
)
def test_a_page_from_elsewhere_gains_and_loses_no_access(api, tmp_path, space, lines, unrecorded):
    with serving({"/": reaching(api)}) as site:
        flag = f"--ip-address-space-overrides=127.0.0.1:{site.server_port}={space}"
        browser = chromium_with(tmp_path, flag)
        api.routes["/away"] = Reply("", status=302, location=site.url)
        replays = record_url(site.url + "/", browser)
        assert lines_of(record_url(api.url + "/away", browser)) == [*lines, LAST_LINE]
        assert logged_without_evtui(site.url + "/", browser) == [*lines, LAST_LINE]
    assert (lines_of(replays), unrecorded_in(replays)) == ([*lines, LAST_LINE], unrecorded)


@pytest.mark.thorough
def test_a_page_over_https_on_loopback_keeps_its_way_to_other_ports(api, tmp_path):
    if not shutil.which("openssl"):
        missing("needs openssl on PATH")
    words = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -"
    certificate = tmp_path / "localhost.pem"
    certificate.write_bytes(subprocess.check_output(words.split()))
    with serving({"/": reaching(api)}, certificate) as site:
        replays = record_url(site.url + "/", chromium_with(tmp_path, "--allow-insecure-localhost"))
    assert lines_of(replays) == ["fetched", "open", LAST_LINE]
    assert (sources_with_steps(replays), unrecorded_in(replays)) == ({"index.html"}, set())


def test_a_stream_that_the_relay_does_not_carry_is_left_alone_and_named():
    """The script is requested ahead of the parser, before its element exists."""
    page = Reply(
        f"<script src=/a.js></script><script src=/lib.js integrity={LIB_HASH}></script>",
        WAIT,
        f"<script>{END}</script>",
    )
    routes = {"/": page, "/a.js": "fetch('/go')", "/lib.js": LIB}
    with (
        serving(routes) as other,
        serving({"/": Reply("", status=302, location=other.url)}) as site,
    ):
        replays = record_url(site.url + "/")
    assert (lines_of(replays), sources_with_steps(replays)) == (["lib", LAST_LINE], {"a.js"})
    assert unrecorded_in(replays) == {
        (Omission.IN_TRANSIT, "index.html"),
        (Omission.PINNED, "lib.js"),
    }


def test_the_server_gets_each_navigation_once_with_its_body_and_headers():
    def answer(request):
        body = request.rfile.read(int(request.headers["Content-Length"])).decode()
        said = [body, *(request.headers[name] for name in ("Cookie", "Sec-Fetch-Site", "Origin"))]
        return f"<script>console.log({json.dumps(' '.join(said))})</script>"

    form = "<form method=post action=/sent><input name=a value=1></form>"
    page = Reply(f"{form}<script>document.forms[0].submit()</script>", set_cookie="b=2; HttpOnly")
    with serving({"/": page, "/sent": answer}) as site:
        replays = record_url(site.url + "/")
    assert lines_of(replays) == [f"a=1 b=2 same-origin {site.url}"]
    assert sources_with_steps(replays) == {"index.html", "sent.html"}
    asked = [(method, path) for method, path, _ in site.requests if path != "/favicon.ico"]
    assert asked == [("GET", "/"), ("POST", "/sent")]


def test_check_gives_no_clean_verdict_if_a_script_was_left_alone():
    needs_chromium()
    with serving(CASES["XHTML"].routes) as site:
        done = evtui("check", "--live", site.url)
    assert "No verdict" in done.stdout + done.stderr
    assert "XHTML and SVG markup gets no probes" in done.stdout + done.stderr


def test_a_server_that_is_not_running_is_named():
    needs_chromium()
    with serving({}) as site:
        pass
    done = evtui("run", "--live", site.url)
    assert done.returncode == 2 and "ERR_CONNECTION_REFUSED" in done.stderr


def test_an_inline_script_that_code_creates_is_named_but_data_and_addresses_are_not(tmp_path):
    page = """<body><script>
    const add = (fields) =>
      document.body.append(Object.assign(document.createElement('script'), fields))
    add({ type: 'application/ld+json', text: '{}' }); add({ src: 'lib.js' }); add({})
    const made = document.createElement('script')
    made.text = 'console.log(1)'; document.body.append(made)</script>"""
    (tmp_path / "lib.js").write_text(LIB)
    unrecorded = record_page(page, tmp_path).trace.unrecorded
    assert unrecorded == [(Omission.GENERATED, "page.html", 5)]
