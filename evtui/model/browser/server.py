"""The network that a page sees: a server for its own folder, and the answers that the user gave."""

import mimetypes
import os
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from evtui.errors import cannot_run, misuse
from evtui.model.vm import formats

ORIGIN = "http://page.localhost"
LARGEST_FILE = 20_000_000
_SCRIPTS = {".js": "text/javascript", ".mjs": "text/javascript"}


class Response(NamedTuple):
    status: int
    reason: str
    type: str
    body: bytes


class Web:
    def __init__(self, page: Path, responses: tuple[tuple[str, str], ...]) -> None:
        self._folder = page.parent
        self.page_url = f"{ORIGIN}/{quote(os.fsencode(page.name))}"
        self._answers: dict[str, Path] = {}
        for text, file in responses:
            if (url := self.resolve(text)) is None:
                raise misuse(f"--respond: {text!r} is not a URL")
            self._answers[url] = Path(file)

    def resolve(self, text: str) -> str | None:
        parts = formats.url(text, self.page_url)
        return parts["href"].partition("#")[0] if parts else None

    def name_of(self, url: str) -> str:
        return unquote(url.removeprefix(f"{ORIGIN}/"))

    def request(self, url: str, method: str = "GET") -> Response | None:
        """None if nothing answers, as when offline."""
        if answer := self._answers.get(url) or self._answers.get(url.partition("?")[0]):
            return _file(answer)
        if url.startswith("data:"):
            return _data(url)
        if not url.startswith(f"{ORIGIN}/"):
            return None
        if method not in ("GET", "HEAD"):
            return _failure(HTTPStatus.NOT_IMPLEMENTED)
        try:
            path = self._folder / unquote(urlsplit(url).path).lstrip("/")
            path = (path / "index.html" if path.is_dir() else path).resolve()
            is_served = path.is_relative_to(self._folder) and path.is_file()
            return _file(path) if is_served else _failure(HTTPStatus.NOT_FOUND)
        except (OSError, RuntimeError, ValueError):
            return _failure(HTTPStatus.NOT_FOUND)


def _file(path: Path) -> Response:
    if path.stat().st_size > LARGEST_FILE:
        raise cannot_run(f"{path.name}: a response may have at most {LARGEST_FILE:,} bytes")
    suffix = path.suffix.lower()
    # The built-in table, so that the machine's own settings change nothing.
    kind = _SCRIPTS.get(suffix) or mimetypes.types_map.get(suffix, "application/octet-stream")
    return Response(200, "OK", kind, path.read_bytes())


def _data(url: str) -> Response:
    kind, _, content = url.removeprefix("data:").partition(",")
    body = unquote_to_bytes(content)
    if kind.endswith(";base64"):
        body = formats.encode(body.decode("latin-1"), "base64").encode("latin-1")
    return Response(200, "OK", kind.removesuffix(";base64") or "text/plain;charset=US-ASCII", body)


def _failure(status: HTTPStatus) -> Response:
    page = f"<!DOCTYPE html><title>{status.value} {status.phrase}</title>"
    return Response(status.value, status.phrase, "text/html", page.encode())
