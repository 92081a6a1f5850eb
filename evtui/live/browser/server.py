"""Serves a local page on the loopback address, from its own folder only."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread
from typing import Any, BinaryIO
from urllib.parse import quote, urlsplit

from evtui.launch import Launch
from evtui.source.native import needs_to_be_a_module
from evtui.source.parser import parse_masked

LOOK_FOR_SHUTDOWN_EVERY_S = 0.02
_TYPES = {
    **dict.fromkeys((".html", ".htm"), "text/html; charset=utf-8"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "text/javascript; charset=utf-8"),
}


def _page_around(launch: Launch) -> bytes:
    name, code = launch.source
    is_module = name.endswith(".mjs") or needs_to_be_a_module(parse_masked(code.encode()))
    script = f'<script{" type=module" if is_module else ""} src="{escape(quote(name))}"></script>'
    return f"<!DOCTYPE html><html><head></head><body>{script}</body></html>".encode()


@contextmanager
def served(launch: Launch) -> Iterator[str]:
    """Gives the page's URL."""
    folder = Path(launch.path).parent
    index = None if launch.source.is_page else _page_around(launch)

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = _TYPES

        def __init__(self, *given: Any) -> None:
            super().__init__(*given, directory=folder)

        def send_head(self) -> BytesIO | BinaryIO | None:
            # By any other name, it is some site's page that has been led to this address.
            if self.headers["Host"] != host:
                self.send_error(HTTPStatus.FORBIDDEN)
            elif index and urlsplit(self.path).path == "/":
                self.send_response(HTTPStatus.OK)
                self.send_header("Content-Type", _TYPES[".html"])
                self.send_header("Content-Length", str(len(index)))
                self.end_headers()
                return BytesIO(index)
            elif _is_public(Path(self.translate_path(self.path)), folder):
                return super().send_head()
            else:
                self.send_error(HTTPStatus.NOT_FOUND)
            return None

        def list_directory(self, path: Any) -> None:
            self.send_error(HTTPStatus.NOT_FOUND)

        def log_message(self, *_: Any, **__: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        def handle_error(self, *_: Any) -> None:
            """A page may abort any request."""

    with Server(("127.0.0.1", 0), Handler) as server:
        host = f"127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(LOOK_FOR_SHUTDOWN_EVERY_S,), daemon=True).start()
        try:
            yield f"http://{host}/{'' if index else quote(Path(launch.path).name)}"
        finally:
            server.shutdown()


def _is_public(path: Path, folder: Path) -> bool:
    """Not a file such as `.env`, nor one that a link leads to outside."""
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return not is_hidden and path.resolve().is_relative_to(folder)
