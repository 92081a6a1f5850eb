"""Has the page send its rows, and tells when it has nothing more to do."""

import asyncio
import time
from contextlib import suppress
from typing import NoReturn

from evtui.live.browser.tab import Tab
from evtui.live.probing import RUNTIME_NAME

POLL_EVERY_S = 0.04
QUIET_S = 0.3
QUIET_WHILE_WAITING_S = 2.1
"""For a worker or a promise, since the work behind one is not seen. It is past `LONG_WAIT_MS`."""
UNRESPONSIVE_S = 2
_POLL = f"({{...{RUNTIME_NAME}.poll(),isLoaded:document.readyState=='complete'}})"


class Watch:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._answered = self._busy_at = time.monotonic()
        self._due_at: float | None = None
        self.is_loaded = self._is_waiting = False
        self.page_time: float | None = None
        """By the page's own clock, at its last answer."""

    async def run(self) -> NoReturn:
        while True:
            await self.poll()
            await asyncio.sleep(POLL_EVERY_S)

    async def poll(self) -> None:
        """It asks from outside, so as to put nothing in the page's own queues."""
        tab, state = self._tab, await self._tab.evaluate(_POLL)
        now = self._answered = time.monotonic()
        self.is_loaded = bool(state and state["isLoaded"])
        self.page_time = state and state["now"]
        if not self.is_loaded or tab.requests:
            self._busy_at = now
            return
        self._busy_at = max(self._busy_at, now - state["quietMs"] / 1000, tab.last_response)
        self._is_waiting = state["isWaiting"]
        self._due_at = None if state["dueInMs"] is None else now + state["dueInMs"] / 1000

    @property
    def is_unresponsive(self) -> bool:
        return time.monotonic() - self._answered > UNRESPONSIVE_S

    async def until_quiet(self, seconds: float) -> bool:
        """False if it is not by then, or has a timer that is due only later."""
        self._busy_at = time.monotonic()
        deadline = self._busy_at + seconds
        while time.monotonic() < deadline:
            await asyncio.sleep(POLL_EVERY_S)
            is_waiting = self._tab.has_workers or self._is_waiting
            quiet_s = QUIET_WHILE_WAITING_S if is_waiting else QUIET_S
            if self._answered - self._busy_at < quiet_s:
                continue
            if self._due_at is not None and self._due_at > deadline:
                return False
            if self._due_at is None:
                with suppress(TimeoutError):
                    async with asyncio.timeout(UNRESPONSIVE_S):
                        if not await self._tab.evaluate(f"{RUNTIME_NAME}.isAnimating()"):
                            return True
                self._busy_at = time.monotonic()
        return False
