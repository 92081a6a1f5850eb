"""Decides for each response to the tab whether it gets probes, and names the code that does not."""

import asyncio
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from email.message import Message
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.async_api import CDPSession, Error, Page

from evtui.launch import Launch
from evtui.live.browser import code_urls
from evtui.live.browser.local_network import LocalNetwork
from evtui.live.browser.page_text import PageText, may_be_a_page
from evtui.live.browser.pins import pins_its_body
from evtui.live.browser.probing import PageProbing
from evtui.live.browser.relay import Relay
from evtui.live.probing import RUNTIME_NAME
from evtui.trace.kinds import NONE, Omission
from evtui.trace.schema import Source

_OUTDATED_HEADERS = ("content-length", "content-encoding", "etag")
_HEADERS_WITH_HASHES = ("content-security-policy", "content-security-policy-report-only", "link")
_MAP_BY_URL = re.compile(rb"(?<=//# sourceMappingURL=)(?!data:)[^\s'\"`]+(?=\s*\Z)")

Event = dict[str, Any]
"""From the DevTools protocol."""


class Responses:
    def __init__(
        self,
        launch: Launch,
        page: Page,
        protocol: CDPSession,
        relay: Relay | None,
        on_fault: Callable[[Exception], None],
    ) -> None:
        assert launch.live
        self._launch, self._live, self._page, self._protocol = launch, launch.live, page, protocol
        self._relay, self._on_fault = relay, on_fault
        self._local_network = LocalNetwork(page, protocol)
        self._main_frame = self._first_url = ""
        self._count = 0
        self._relayed: PageProbing | None = None
        """Of the navigation under way, once the relay has begun to add its probes."""
        self._coming: PageProbing | None = None
        self._current: PageProbing | None = None
        self._unread: dict[PageProbing, str] = {}
        """The request of each page whose markup has yet to be read back from the browser."""
        self._never_read: set[PageProbing] = set()
        self._script_requests: dict[str, Event] = {}
        """The initiator of each that a document made, as opposed to a worker, by its id."""

    async def start(self, first_url: str) -> None:
        protocol, self._first_url = self._protocol, first_url
        protocol.on("Fetch.requestPaused", self._intercept)
        protocol.on("Network.requestWillBeSent", self._note_request)
        protocol.on("Network.responseReceived", self._note_response)
        protocol.on("Network.loadingFinished", self._note_end)
        # This event is deprecated, but its successor leaves out `javascript:` URLs.
        protocol.on("Page.frameScheduledNavigation", self._note_navigation)
        document, script = {"resourceType": "Document"}, {"resourceType": "Script"}
        kinds = [{}] if self._live.trial.late_response else [document, script]
        patterns = [document, *({"requestStage": "Response", **kind} for kind in kinds)]
        await asyncio.gather(
            protocol.send("Network.enable"),
            # A kept copy would have the probes of an earlier document.
            protocol.send("Network.setCacheDisabled", {"cacheDisabled": True}),
            protocol.send("Fetch.enable", {"patterns": patterns}),
        )
        self._main_frame = (await protocol.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]

    def begin_document(self) -> PageProbing | None:
        """None for a document that no server sent, such as an error page."""
        if self._current:
            self._give_up_reading(self._current)
        probing = self._current = self._coming
        self._coming = None
        if probing and not probing.sources:  # A trace needs a source, even if no text was seen.
            probing.index_of(Source(probing.page_name(), ""))
        return probing

    def _new_probing(self, url: str, headers: Message) -> PageProbing:
        probing = PageProbing(self._launch, url, self._is_only_a_script(url))
        for name in _HEADERS_WITH_HASHES:
            for value in headers.get_all(name, []):
                probing.pins.add(str(value))
        return probing

    def _is_only_a_script(self, url: str) -> bool:
        return url == self._first_url and not (self._live.url or self._launch.source.is_page)

    # What the browser reports, without waiting for an answer.

    def _note_request(self, event: Event) -> None:
        if event.get("type") == "Script":
            self._script_requests[event["requestId"]] = event["initiator"]

    def _note_navigation(self, event: Event) -> None:
        if self._current and event["frameId"] == self._main_frame:
            code_urls.note_navigation(self._current, event["url"])

    def _note_response(self, event: Event) -> None:
        """Nothing else shows a response from a service worker, which cannot be intercepted."""
        response, kind = event["response"], event["type"]
        url, is_from_a_worker = response["url"], response.get("fromServiceWorker")
        if event.get("frameId") != self._main_frame:
            return
        if kind == "Script" and is_from_a_worker and self._current and self._current.is_users(url):
            self._current.omit_script(Omission.SERVICE_WORKER, url)
        if self._current and (initiator := self._script_requests.get(event["requestId"])):
            code_urls.note_script(self._current, url, initiator)
        if kind != "Document":
            return
        if is_from_a_worker:
            self._coming = self._new_probing(url, _headers(response["headers"].items()))
            self._coming.why_unread = Omission.SERVICE_WORKER
        probing, is_xml = self._coming, response["mimeType"].endswith("xml")
        if probing and probing.why_unread and (is_xml or response["mimeType"] == "text/html"):
            self._unread[probing] = event["requestId"]
            if is_xml:
                probing.why_unread = Omission.XML

    async def _note_end(self, event: Event) -> None:
        for probing, request in list(self._unread.items()):
            if request == event["requestId"]:
                await self._read_back(probing)
                self._unread.pop(probing, None)

    async def _read_back(self, probing: PageProbing) -> None:
        """Reads as much of an untouched page's markup as the browser has."""
        request = {"requestId": self._unread[probing]}
        # The first of these works only while the page is loading, and the second only afterwards.
        for method in "streamResourceContent", "getResponseBody":
            with suppress(Error):
                got = await self._protocol.send(f"Network.{method}", request)
                body = b64decode(got["bufferedData"]) if "bufferedData" in got else _body_in(got)
                probing.read_untouched_page(body.decode(errors="replace"))
                return
        self._give_up_reading(probing)

    def _give_up_reading(self, probing: PageProbing) -> None:
        if self._unread.pop(probing, None) and probing.why_unread:
            probing.omit_page(probing.why_unread)
            self._never_read.add(probing)

    # What the browser holds until it is told to go on.

    async def _intercept(self, paused: Event) -> None:
        request = {"requestId": paused["requestId"]}
        try:
            if (body := await self._new_body(paused)) is None:
                await self._protocol.send("Fetch.continueRequest", request)
                return
            headers = paused["responseHeaders"]
            answer = {
                "responseCode": paused["responseStatusCode"],
                "responseHeaders": [
                    h for h in headers if h["name"].lower() not in _OUTDATED_HEADERS
                ],
                "body": b64encode(body).decode(),
            }
            await self._protocol.send("Fetch.fulfillRequest", request | answer)
        except Error:
            # The body could not be read, or the page has let go of the request or has closed.
            with suppress(Error):
                await self._protocol.send("Fetch.continueRequest", request)
        except Exception as error:
            self._on_fault(error)

    async def _new_body(self, paused: Event) -> bytes | None:
        """None lets the request or the response go on as it is."""
        request, status = paused["request"], paused.get("responseStatusCode", 0)
        # A navigation preload is answered to the service worker, which may cache it.
        is_preload = "Service-Worker-Navigation-Preload" in request["headers"]
        if paused["frameId"] != self._main_frame or is_preload:
            return None
        headers = _headers((h["name"], h["value"]) for h in paused.get("responseHeaders", []))
        is_final = status >= 200 and not 300 <= status < 400
        if paused["resourceType"] == "Document":
            if self._relay:
                self._relay.expect_nothing()
            if not status and "responseErrorReason" not in paused:
                self._expect(request["method"], request["url"])
            return await self._new_page(paused, headers) if is_final else None
        if not is_final:
            return None
        self._count += 1
        if self._count == self._live.trial.late_response:
            await asyncio.sleep(self._live.plan.bound_ms / 1000)
        is_script = paused["resourceType"] == "Script" and status < 300
        return await self._new_script(paused, headers) if is_script else None

    def _expect(self, method: str, url: str) -> None:
        def begin_page(headers: Message) -> PageText:
            self._relayed = self._new_probing(url, headers)
            return PageText(self._relayed, headers)

        self._relayed = None
        if self._relay and not self._is_only_a_script(url):
            self._relay.expect(method, url, begin_page)

    async def _new_page(self, paused: Event, headers: Message) -> bytes | None:
        """A page that the relay did not carry can only be replaced whole, if at all."""
        if self._relayed:
            self._coming, self._relayed = self._relayed, None
            return None
        url = paused["request"]["url"]
        probing = self._coming = self._new_probing(url, headers)
        # Without a length the server may be streaming, and waiting would reorder events.
        is_whole = "content-length" in headers
        if not (
            probing.why_unread
            and is_whole
            and may_be_a_page(paused["responseStatusCode"], headers)
            and await self._local_network.can_be_kept(url, paused.get("networkId", ""))
        ):
            return None
        body = await self._body(paused)
        if (probed := PageText(probing, headers).add(body, is_last=True)) == body:
            return None
        await self._local_network.keep(url, paused.get("networkId", ""))
        return probed

    async def _new_script(self, paused: Event, headers: Message) -> bytes | None:
        url = paused["request"]["url"]
        if not any(each and each.is_users(url) for each in (self._coming, self._current)):
            return None
        # The answer comes after the page's earlier events, which tell of its document and request.
        body, pins = await asyncio.gather(
            self._body(paused), self._evaluate(f"{RUNTIME_NAME}.takePins()")
        )
        if not (probing := self._current):
            return None
        for text in pins or ():
            probing.pins.add(str(text))
        if not probing.is_users(url):
            return None
        if paused.get("networkId") not in self._script_requests:
            probing.omit(Omission.WORKER, NONE)
            return None
        # The browser requests scripts ahead of its parser, so their elements may not exist yet.
        if probing in self._unread:
            await self._read_back(probing)
        if probing in self._never_read:  # Its markup may have a hash for any script.
            probing.omit_script(Omission.IN_TRANSIT, url)
            return None
        if pins_its_body(headers) or probing.pins.covers(body):
            probing.omit_script(Omission.PINNED, url)
            return None
        if probing.is_from_a_server(url):
            body = await self._with_its_map(url, body)
        probed = probing.script(url, body)
        if probed and probed.preparation and probing is self._current:
            await self._evaluate(probed.preparation)
        return probed.body if probed else None

    async def _evaluate(self, code: str) -> Any:
        question = {"expression": code, "returnByValue": True, "silent": True}
        return (await self._protocol.send("Runtime.evaluate", question))["result"].get("value")

    async def _body(self, paused: Event) -> bytes:
        request = {"requestId": paused["requestId"]}
        return _body_in(await self._protocol.send("Fetch.getResponseBody", request))

    async def _with_its_map(self, url: str, code: bytes) -> bytes:
        """Writes in a source map that the same server has in another file."""
        named = _MAP_BY_URL.search(code, max(0, code.rfind(b"//#")))
        map_url = urljoin(url, named[0].decode(errors="replace")) if named else ""
        if named and urlsplit(map_url)[:2] == urlsplit(url)[:2]:
            with suppress(Error):
                response = await self._page.request.get(map_url, max_redirects=0)
                inline = b"data:application/json;base64," + b64encode(await response.body())
                return code[: named.start()] + inline
        return code


def _headers(pairs: Iterable[tuple[str, str]]) -> Message:
    headers = Message()
    for name, value in pairs:
        headers[name] = value
    return headers


def _body_in(answer: Event) -> bytes:
    return b64decode(answer["body"]) if answer["base64Encoded"] else str(answer["body"]).encode()
