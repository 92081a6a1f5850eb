"""A TCP relay between the browser and the page's server, which adds probes to HTML as it streams.

The DevTools protocol can replace a response only as a whole, and Chromium does not count such a
document as coming from loopback. So the browser is told to resolve the page's host and port to
this relay. It still makes each request itself, with its own cookies and headers, and the relay
copies all bytes unchanged except those of the one navigation that it has been told to expect.
"""

import asyncio
import re
import socket
import zlib
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from email.message import Message
from email.parser import BytesHeaderParser
from ipaddress import ip_address
from urllib.parse import urlsplit

from evtui.live.browser.hosts import is_localhost
from evtui.live.browser.page_text import PageText, may_be_a_page

GATHER_S = 0.02
"""How long a part of a page waits for the rest, so that an ordinary page is read as one source."""
BUFFER_BYTES = 1 << 20
_ACCEPT_ENCODING = re.compile(rb"(?<=\r\nAccept-Encoding: )[^\r]*")
_NAVIGATION = b"\r\nUpgrade-Insecure-Requests: 1\r\n"
_REPLACED_HEADER = re.compile(
    rb"(cache-control|connection|content-(encoding|length)|keep-alive|transfer-encoding):", re.I
)
# A service worker shares the HTTP cache, and must not find the probes there.
_NEW_HEADERS = b"Cache-Control: no-store\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
_BROKEN = (OSError, EOFError, zlib.error)

BeginPage = Callable[[Message], PageText]
"""Takes the headers of the response."""


class Relay:
    def __init__(self, url: str, addresses: list[str], on_fault: Callable[[Exception], None]):
        self._origin, self._addresses, self._on_fault = urlsplit(url), addresses, on_fault
        self._expected: tuple[bytes, BeginPage] | None = None
        self.port = 0

    @property
    def browser_flag(self) -> str:
        host, port = self._origin.hostname or "", self._origin.port or 80
        host = f"[{host}]" if ":" in host else host
        return f"--host-resolver-rules=MAP {host}:{port} 127.0.0.1:{self.port}"

    def expect(self, method: str, url: str, begin_page: BeginPage) -> None:
        """Adds probes to the answer to this navigation, if the request comes through the relay."""
        target = "/" + url.split("/", 3)[-1]
        self._expected = f"{method} {target} HTTP/".encode(), begin_page

    def expect_nothing(self) -> None:
        self._expected = None

    async def connect(self) -> tuple[StreamReader, StreamWriter] | None:
        for address in self._addresses:
            with suppress(OSError):
                port = self._origin.port or 80
                return await asyncio.open_connection(address, port, limit=BUFFER_BYTES)
        return None

    async def serve(self, requests: StreamReader, browser: StreamWriter) -> None:
        """Relays one connection until either side closes it."""
        # Python 3.11 prints a traceback for a connection's task that ends by being cancelled.
        with suppress(asyncio.CancelledError, *_BROKEN):
            try:
                if connection := await self.connect():
                    await self._relay(requests, browser, *connection)
            finally:
                browser.close()

    async def _relay(
        self,
        requests: StreamReader,
        browser: StreamWriter,
        responses: StreamReader,
        server: StreamWriter,
    ) -> None:
        answering = asyncio.create_task(self._answer(responses, browser, None))
        try:
            while data := await requests.read(BUFFER_BYTES):
                if self._expected and data.startswith(self._expected[0]) and _NAVIGATION in data:
                    # The browser has read all earlier responses, so the next bytes answer this one.
                    begin_page = self._expected[1]
                    answering.cancel()
                    await asyncio.wait([answering])
                    answering = asyncio.create_task(self._answer(responses, browser, begin_page))
                    # Python's library can decode neither Brotli nor Zstandard.
                    data = _ACCEPT_ENCODING.sub(b"gzip", data, count=1)
                server.write(data)
                await server.drain()
        finally:
            answering.cancel()
            server.close()

    async def _answer(
        self, responses: StreamReader, browser: StreamWriter, begin_page: BeginPage | None
    ) -> None:
        try:
            if not (begin_page and await _send_if_a_page(responses, browser, begin_page)):
                while data := await responses.read(BUFFER_BYTES):
                    browser.write(data)
                    await browser.drain()
        except _BROKEN:
            pass  # The browser sees the connection close early, as it would without the relay.
        except Exception as error:
            self._on_fault(error)
        browser.close()


@asynccontextmanager
async def relay_for(url: str, on_fault: Callable[[Exception], None]) -> AsyncIterator[Relay | None]:
    """Gives None unless a server on loopback answers plain HTTP at this URL.

    The browser counts all that the relay sends as coming from loopback, which lets a page reach the
    local network. A page from anywhere else must not gain that.
    """
    relay = Relay(url, await _loopback_addresses(url), on_fault)
    if not (connection := await relay.connect()):
        yield None
        return
    connection[1].close()
    listener = await asyncio.start_server(relay.serve, "127.0.0.1", 0, limit=BUFFER_BYTES)
    relay.port = listener.sockets[0].getsockname()[1]
    try:
        yield relay
    finally:
        listener.close()


async def _loopback_addresses(url: str) -> list[str]:
    """The addresses of a plain HTTP URL's host, or none if any of them is not loopback."""
    with suppress(OSError, ValueError):
        parts = urlsplit(url)
        if parts.scheme != "http" or not parts.hostname or parts.port == 0:
            return []
        if is_localhost(parts.hostname):
            return ["::1", "127.0.0.1"]
        loop = asyncio.get_running_loop()
        found = await loop.getaddrinfo(parts.hostname, None, type=socket.SOCK_STREAM)
        addresses = [str(each[4][0]) for each in found]
        if all(ip_address(each).is_loopback for each in addresses):
            return addresses
    return []


async def _send_if_a_page(
    responses: StreamReader, browser: StreamWriter, begin_page: BeginPage
) -> bool:
    """False if the response is not a page to probe. Only its head has then been passed on."""
    while True:
        lines = [await responses.readline()]
        status = re.match(rb"HTTP/1\.[01] (\d{3})", lines[0])
        while status and lines[-1].strip():
            lines.append(await responses.readline())
        if not status or int(status[1]) >= 200:
            break
        browser.writelines(lines)  # An interim response, such as Early Hints.
    headers = BytesHeaderParser().parsebytes(b"".join(lines[1:]))
    encoding = str(headers.get("content-encoding", "identity")).strip().lower()
    if not (status and may_be_a_page(int(status[1]), headers) and encoding in ("identity", "gzip")):
        browser.writelines(lines)
        return False
    kept = [line for line in lines[1:-1] if not _REPLACED_HEADER.match(line)]
    head = b"".join([b"HTTP/1.1", lines[0][len(b"HTTP/1.1") :], *kept, _NEW_HEADERS])
    body = _body(responses, headers)
    await _send_page(
        head, _gunzip(body) if encoding == "gzip" else body, browser, begin_page(headers)
    )
    return True


async def _send_page(
    head: bytes, body: AsyncIterator[bytes], browser: StreamWriter, page: PageText
) -> None:
    """The head goes with the first part, since a document's trace must begin with its source."""
    received, has_news = bytearray(), asyncio.Event()

    async def receive() -> None:
        try:
            async for piece in body:
                received.extend(piece)
                has_news.set()
        finally:
            has_news.set()

    receiving, is_last = asyncio.create_task(receive()), False
    try:
        while not is_last:
            await has_news.wait()
            await asyncio.wait([receiving], timeout=GATHER_S if page.may_stream else None)
            is_last = receiving.done()
            probed = page.add(bytes(received), is_last)
            received.clear()
            has_news.clear()
            browser.write(head + (b"%x\r\n%b\r\n" % (len(probed), probed) if probed else b""))
            head = b""
            await browser.drain()
        receiving.result()  # A body that was cut short gets no last chunk.
        browser.write(b"0\r\n\r\n")
    finally:
        receiving.cancel()


async def _body(responses: StreamReader, headers: Message) -> AsyncIterator[bytes]:
    """Raises EOFError if the body is cut short, or is framed wrongly."""

    async def next_bytes(count: int) -> AsyncIterator[bytes]:
        while count > 0:
            if not (piece := await responses.read(count)):
                raise EOFError
            count -= len(piece)
            yield piece

    length = str(headers.get("content-length", "")).strip()
    if "chunked" in str(headers.get("transfer-encoding", "")).lower():
        while size := re.match(rb"[0-9a-fA-F]+", await responses.readline()):
            if (count := int(size[0], 16)) == 0:
                return
            async for piece in next_bytes(count):
                yield piece
            await responses.readline()
        raise EOFError
    if length.isdecimal():
        async for piece in next_bytes(int(length)):
            yield piece
    else:
        while piece := await responses.read(BUFFER_BYTES):
            yield piece


async def _gunzip(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    decoder = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    async for piece in body:
        if plain := decoder.decompress(piece):
            yield plain
