"""The tab that is recorded: it gives each document the recorder, and the user's code its probes."""

import asyncio
import json
import re
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.async_api import CDPSession, Dialog, Error, Page, Request

from evtui.errors import Ending, Reason
from evtui.launch import Launch
from evtui.live.browser.document import Document
from evtui.live.browser.installed import has_window
from evtui.live.browser.probing import PageProbing
from evtui.live.inbox import PARTS, STEPS_PER_CALLBACK
from evtui.live.probing import RUNTIME_NAME
from evtui.runtime.bundle import bundle
from evtui.runtime.memory import MAILBOX_OFFSET
from evtui.trace.kinds import FRAME_MS, NONE, Omission

MOST_NODES = 2_000
BINDING = "$evtui_send"
QUESTIONS = "/$evtui/"
_HELLO = "hello"
_REJECTION = "Uncaught (in promise)"
_OUTDATED_HEADERS = ("content-length", "content-encoding", "etag")
_NEVER_FINISH = ("eventsource", "websocket", "media")
_MAP_BY_URL = re.compile(rb"(?<=//# sourceMappingURL=)(?!data:)[^\s'\"`]+(?=\s*\Z)")


def _recorder(launch: Launch) -> str:
    """A frame gets none, since its scripts get no probes."""
    assert launch.live
    live = {
        "tables": PARTS,
        "binding": BINDING,
        "questions": QUESTIONS,
        "showsInternals": launch.live.shows_internals,
        "passesThrough": launch.live.passes_through,
        "hasWindow": has_window(launch.live),
        "frameMs": FRAME_MS,
        "mostNodes": MOST_NODES,
    }
    settings = {"live": live, "stepsPerCallback": STEPS_PER_CALLBACK}
    code = bundle(RUNTIME_NAME, ("live/js", "live/browser/js"), settings, may_eval=False)
    memory = f"globalThis.shared=new ArrayBuffer({MAILBOX_OFFSET})"
    return code.replace("=", f"=self!==top?delete self.{BINDING}:({memory})&&", 1)


class Tab:
    def __init__(
        self,
        launch: Launch,
        page: Page,
        protocol: CDPSession,
        runtime: str,
        on_document: Callable[[Document], None],
        on_fault: Callable[[Exception], None],
    ) -> None:
        assert launch.live
        self._launch, self._live, self._page, self._protocol = launch, launch.live, page, protocol
        self._runtime, self._on_document, self._on_fault = runtime, on_document, on_fault
        self._by_context: dict[int, Document] = {}
        self._coming: Document | None = None
        self._main_frame = self._first_url = ""
        self._responses = self.requests_made = 0
        self.document: Document | None = None
        self.requests: set[Request] = set()
        """Those in flight."""
        self.last_response = 0.0
        self.has_workers = False

    async def open(self, url: str) -> None:
        """Until the server has answered."""
        page, protocol, self._first_url = self._page, self._protocol, url
        protocol.on("Runtime.bindingCalled", self._receive)
        protocol.on("Runtime.exceptionThrown", self._pass_on_rejection)
        protocol.on("Fetch.requestPaused", self._intercept)
        page.on("request", self._began)
        page.on("requestfinished", self._finished)
        page.on("requestfailed", self._finished)
        page.on("dialog", self._answer)
        page.on("worker", lambda _: self._omit(Omission.WORKER))
        page.context.on("serviceworker", lambda _: self._omit(Omission.WORKER))
        page.on("frameattached", lambda _: self._omit(Omission.FRAME))
        page.on("popup", lambda _: self._omit(Omission.WINDOW))
        kinds = (
            [{}]
            if self._live.trial.late_response
            else [{"resourceType": "Document"}, {"resourceType": "Script"}]
        )
        patterns = [
            {"urlPattern": f"*{QUESTIONS}*"},
            *({"requestStage": "Response", **k} for k in kinds),
        ]
        tree, *_ = await asyncio.gather(
            protocol.send("Page.getFrameTree"),
            *(protocol.send(f"{domain}.enable") for domain in ("Page", "Runtime", "Network")),
            protocol.send("Runtime.addBinding", {"name": BINDING}),
            protocol.send(
                "Page.addScriptToEvaluateOnNewDocument", {"source": _recorder(self._launch)}
            ),
            # A kept copy would have the probes of an earlier document.
            protocol.send("Network.setCacheDisabled", {"cacheDisabled": True}),
            protocol.send("Network.setBypassServiceWorker", {"bypass": True}),
            protocol.send("Fetch.enable", {"patterns": patterns}),
            protocol.send("Emulation.setCPUThrottlingRate", {"rate": self._live.trial.slowdown}),
        )
        self._main_frame = tree["frameTree"]["frame"]["id"]
        await page.goto(url, wait_until="commit")

    async def evaluate(self, code: str) -> Any:
        """None if it throws, or if its document goes meanwhile."""
        with suppress(Error):
            question = {"expression": code, "returnByValue": True, "silent": True}
            return (await self._protocol.send("Runtime.evaluate", question))["result"].get("value")
        return None

    def _began(self, request: Request) -> None:
        self.requests_made += not request.is_navigation_request()
        if request.resource_type not in _NEVER_FINISH:
            self.requests.add(request)

    def _finished(self, request: Request) -> None:
        self.requests.discard(request)
        self.last_response = time.monotonic()

    async def _answer(self, dialog: Dialog) -> None:
        """In a window, the user does."""
        if not has_window(self._live):
            with suppress(Error):
                await dialog.accept()

    def _omit(self, reason: Omission) -> None:
        self.has_workers |= reason is Omission.WORKER
        if self.document:
            self.document.probing.omit(reason, NONE)

    def _receive(self, call: dict[str, Any]) -> None:
        context = call["executionContextId"]
        # A new process numbers its contexts from the start again, so the number cannot tell.
        if call["payload"] == _HELLO:
            self._begin_document(context)
            return
        try:
            if document := self._by_context.get(context):
                document.receive(call["payload"])
        except Exception as error:
            self._on_fault(error)

    async def _pass_on_rejection(self, thrown: dict[str, Any]) -> None:
        """Some are reported only here, and fire no event in the page."""
        details = thrown["exceptionDetails"]
        context, text = details.get("executionContextId"), details["text"]
        if context not in self._by_context or not text.startswith(_REJECTION):
            return
        # The browser may hold back the error itself, and give only its words.
        reason = details.get("exception", {"value": text.removeprefix(_REJECTION).strip()})
        is_primitive = "exception" in details and "objectId" not in reason
        call = {
            "executionContextId": context,
            "functionDeclaration": f"(reason) => {RUNTIME_NAME}.rejected(reason)",
            "arguments": [{key: reason[key] for key in ("objectId", "value") if key in reason}],
            "silent": True,
        }
        if not is_primitive:  # One cannot be told from another that an event has reported.
            with suppress(Error):
                await self._protocol.send("Runtime.callFunctionOn", call)

    def _begin_document(self, context: int) -> None:
        """One that no server sent, such as an error page, is not recorded."""
        if self.document:
            self.document.end(Ending(Reason.KILLED, 0))
        document, self._coming, self._by_context = self._coming, None, {}
        if document is None:
            return
        self.document = self._by_context[context] = document
        self.requests = {each for each in self.requests if each.is_navigation_request()}
        self._on_document(document)

    async def _intercept(self, paused: dict[str, Any]) -> None:
        request = {"requestId": paused["requestId"]}
        try:
            if (body := await self._new_body(paused)) is None:
                await self._protocol.send("Fetch.continueRequest", request)
                return
            headers = paused.get("responseHeaders", [])
            answer = {
                "responseCode": paused.get("responseStatusCode", 200),
                "responseHeaders": [
                    h for h in headers if h["name"].lower() not in _OUTDATED_HEADERS
                ],
                "body": b64encode(body.encode(errors="replace")).decode(),
            }
            await self._protocol.send("Fetch.fulfillRequest", request | answer)
        except Error:
            pass  # The page has let go of the request, or has closed.
        except Exception as error:
            self._on_fault(error)

    async def _new_body(self, paused: dict[str, Any]) -> str | None:
        url, kind = paused["request"]["url"], paused["resourceType"]
        document, status = self._coming or self.document, paused.get("responseStatusCode", 0)
        if document and QUESTIONS in url:
            return json.dumps(document.probing.program.text_of(int(url.rpartition("/")[2])))
        if paused["frameId"] != self._main_frame or status < 200 or 300 <= status < 400:
            return None
        if kind == "Document":
            return await self._new_page(paused)
        self._responses += 1
        if self._responses == self._live.trial.late_response:
            await asyncio.sleep(self._live.plan.bound_ms / 1000)
        if not (document and kind == "Script" and status < 300 and document.probing.is_users(url)):
            return None
        return document.probing.script(url, await self._with_its_map(url, await self._body(paused)))

    async def _new_page(self, paused: dict[str, Any]) -> str | None:
        url, launch = paused["request"]["url"], self._launch
        is_only_a_script = url == self._first_url and not (self._live.url or launch.source.is_page)
        probing = PageProbing(launch, url, is_only_a_script)
        self._coming = Document(launch, probing, self._runtime)
        if is_only_a_script:
            return None
        headers = {each["name"].lower(): each["value"] for each in paused["responseHeaders"]}
        is_html = "html" in headers.get("content-type", "html")
        body = await self._body(paused) if is_html else b""
        return probing.page(body, headers.get("content-security-policy", ""))

    async def _body(self, paused: dict[str, Any]) -> bytes:
        got = await self._protocol.send("Fetch.getResponseBody", {"requestId": paused["requestId"]})
        return b64decode(got["body"]) if got["base64Encoded"] else str(got["body"]).encode()

    async def _with_its_map(self, url: str, code: bytes) -> bytes:
        """One that the same server has in another file is written in. A local one is read later."""
        named = _MAP_BY_URL.search(code, max(0, code.rfind(b"//#"))) if self._live.url else None
        map_url = urljoin(url, named[0].decode(errors="replace")) if named else ""
        if named and urlsplit(map_url)[:2] == urlsplit(url)[:2]:
            with suppress(Error):
                response = await self._page.request.get(map_url, max_redirects=0)
                inline = b"data:application/json;base64," + b64encode(await response.body())
                return code[: named.start()] + inline
        return code
