"""The tab that is recorded: it gives each document the recorder, and takes what that sends."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, Page, Request

from evtui.errors import Ending, Reason
from evtui.launch import Launch
from evtui.live.browser.document import Document
from evtui.live.browser.installed import has_window
from evtui.live.browser.relay import Relay
from evtui.live.browser.responses import Responses
from evtui.live.inbox import PARTS, STEPS_PER_CALLBACK
from evtui.live.probing import RUNTIME_NAME
from evtui.runtime.bundle import bundle
from evtui.runtime.memory import MAILBOX_OFFSET
from evtui.trace.kinds import FRAME_MS, NONE, Omission

MOST_NODES = 2_000
BINDING = "$evtui_send"
_HELLO = "hello"
_REJECTION = "Uncaught (in promise)"
_NEVER_FINISH = ("eventsource", "websocket", "media")


def _recorder(launch: Launch) -> str:
    """A frame gets none, since its scripts get no probes."""
    assert launch.live
    live = {
        "tables": PARTS,
        "binding": BINDING,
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
        relay: Relay | None,
        runtime: str,
        on_document: Callable[[Document], None],
        on_fault: Callable[[Exception], None],
    ) -> None:
        assert launch.live
        self._launch, self._live, self._page, self._protocol = launch, launch.live, page, protocol
        self._runtime, self._on_document, self._on_fault = runtime, on_document, on_fault
        self._by_context: dict[int, Document] = {}
        self._responses = Responses(launch, page, protocol, relay, on_fault)
        self.requests_made = 0
        self.document: Document | None = None
        self.requests: set[Request] = set()
        """Those in flight."""
        self.last_response = 0.0
        self.has_workers = False

    async def open(self, url: str) -> None:
        """Until the server has answered."""
        page, protocol = self._page, self._protocol
        protocol.on("Runtime.bindingCalled", self._receive)
        protocol.on("Runtime.exceptionThrown", self._pass_on_rejection)
        page.on("request", self._began)
        page.on("requestfinished", self._finished)
        page.on("requestfailed", self._finished)
        page.on("dialog", self._answer)
        page.on("worker", lambda _: self._omit(Omission.WORKER))
        page.context.on("serviceworker", lambda _: self._omit(Omission.WORKER))
        page.on("frameattached", lambda _: self._omit(Omission.FRAME))
        page.on("popup", lambda _: self._omit(Omission.WINDOW))
        await asyncio.gather(
            self._responses.start(url),
            *(protocol.send(f"{domain}.enable") for domain in ("Page", "Runtime")),
            protocol.send("Runtime.addBinding", {"name": BINDING}),
            protocol.send(
                "Page.addScriptToEvaluateOnNewDocument", {"source": _recorder(self._launch)}
            ),
            protocol.send("Emulation.setCPUThrottlingRate", {"rate": self._live.trial.slowdown}),
        )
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
        keys = ("objectId", "value", "unserializableValue")
        call = {
            "executionContextId": context,
            "functionDeclaration": f"(reason) => {RUNTIME_NAME}.rejected(reason)",
            "arguments": [{key: reason[key] for key in keys if key in reason}],
            "silent": True,
        }
        with suppress(Error):
            await self._protocol.send("Runtime.callFunctionOn", call)

    def _begin_document(self, context: int) -> None:
        """One that no server sent, such as an error page, is not recorded."""
        probing, self._by_context = self._responses.begin_document(), {}
        if self.document:
            self.document.end(Ending(Reason.KILLED, 0))
        if probing is None:
            return
        document = Document(self._launch, probing, self._runtime)
        self.document = self._by_context[context] = document
        self.requests = {each for each in self.requests if each.is_navigation_request()}
        self._on_document(document)
