"""A web server on loopback whose every byte a test chooses, and two ways to open its pages."""

import shlex
import shutil
import ssl
from base64 import b64encode
from contextlib import contextmanager
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from evtui.launch import Live
from evtui.recorders import start_recorder
from evtui.trace.replay import Replay
from tests.support.live_page import needs_chromium
from tests.support.model import launch

WAIT = object()
"""Among a reply's parts: the server sends no more until the page has requested `/go`."""
CUT = object()
"""Among a reply's parts: the server closes the connection."""
LAST_LINE = "end"
_WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Reply:
    """A reply in one part has a Content-Length, and one in several is chunked."""

    def __init__(self, *parts, status=200, **headers):
        self.parts = [part.encode() if isinstance(part, str) else part for part in parts]
        self.status = status
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        site = self.server
        site.requests.append((self.command, self.path, self.headers))
        if key := self.headers["Sec-WebSocket-Key"]:
            return self._accept_websocket(key)
        if self.path == "/go":
            site.may_go_on.set()
        reply = site.routes.get(self.path, Reply("", status=404))
        reply = reply(self) if callable(reply) else reply
        return self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET  # noqa: N815

    def _accept_websocket(self, key):
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        accept = b64encode(sha1(f"{key}{_WEBSOCKET_GUID}".encode()).digest())
        self.send_header("Sec-WebSocket-Accept", accept.decode())
        self.end_headers()

    def _send(self, reply):
        is_chunked = len(reply.parts) > 1
        kind = "text/javascript" if self.path.endswith(".js") else "text/html"
        length = {"content-length": len(reply.parts[0])}
        framing = {"transfer-encoding": "chunked"} if is_chunked else length
        self.send_response(reply.status)
        for name, value in ({"content-type": kind} | framing | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        for part in reply.parts:
            if part is CUT:
                self.close_connection = True
                return
            if part is WAIT:
                self.server.may_go_on.wait()
            elif part:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(part), part) if is_chunked else part)
        self.wfile.write(b"0\r\n\r\n" if is_chunked else b"")

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests, self.may_go_on = dict(routes), [], Event()
        self.url = f"http://localhost:{self.server_port}"

    def handle_error(self, *_):
        """A browser may drop any connection."""


@contextmanager
def serving(routes, certificate=None):
    """With the path of a certificate and its key, the site speaks HTTPS."""
    with Site(routes) as site:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            site.socket = context.wrap_socket(
                site.socket, server_side=True, do_handshake_on_connect=False
            )
            site.url = site.url.replace("http", "https")
        Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.may_go_on.set()
            site.shutdown()


def chromium_with(folder, *flags):
    """The path of a launcher that adds these flags."""
    needs_chromium()
    path = folder / "browser"
    path.write_text(f'#!/bin/sh\nexec {shlex.join([shutil.which("chromium"), *flags])} "$@"\n')
    path.chmod(0o755)
    return str(path)


def record_url(url, browser="chromium"):
    """A replay of each document."""
    needs_chromium()
    start = launch("", "browser", page=40)
    feeds = []
    with start_recorder(
        start._replace(live=Live(browser=browser, url=url, is_headless=True))
    ) as run:
        run.watch_others(feeds.append)
        run.wait()
        replays = []
        for feed in run, *feeds:
            replays.append(Replay(start.host))
            for chunk in feed:
                replays[-1].add(chunk)
    return replays


def logged_without_evtui(url, browser="chromium"):
    """The lines that `console.log` prints in plain Chromium, up to `LAST_LINE`."""
    needs_chromium()
    from playwright.sync_api import sync_playwright

    lines = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which(browser)).new_page()
        page.on("console", lambda message: message.type == "log" and lines.append(message.text))
        with page.expect_console_message(lambda message: message.text == LAST_LINE):
            page.goto(url, wait_until="commit")
    return lines
