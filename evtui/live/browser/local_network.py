"""Keeps a page's access to the local network when its HTML is replaced through DevTools.

Chromium lets a page from loopback reach other local servers, and asks the user before a public
page may. A replaced document has no address, so it counts as public.
https://wicg.github.io/local-network-access/
"""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Error, Page

from evtui.live.browser.hosts import is_loopback

LONGEST_WAIT_S = 2
"""For the address space, which the browser reports apart from the response."""
_PERMISSIONS = ("local-network-access", "local-network", "loopback-network")
"""Newer versions split the first into the other two."""


class LocalNetwork:
    def __init__(self, page: Page, protocol: CDPSession) -> None:
        self._page, self._protocol = page, protocol
        self._address_spaces: dict[str, str] = {}
        """Where the browser itself placed each response, by the id of its request."""
        self._has_news = asyncio.Event()
        protocol.on("Network.responseReceivedExtraInfo", self._note_address_space)

    def _note_address_space(self, event: dict[str, Any]) -> None:
        # A redirect shares its id with the final response, which may come from somewhere else.
        if not 300 <= event["statusCode"] < 400:
            self._address_spaces[event["requestId"]] = event["resourceIPAddressSpace"]
            self._has_news.set()

    async def can_be_kept(self, url: str, request: str) -> bool:
        """Whether a replaced document can be given exactly the access of the original.

        The permission gives all that a page from loopback has, and only to a secure context.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT_S):
                while request not in self._address_spaces:
                    self._has_news.clear()
                    await self._has_news.wait()
        space = self._address_spaces.get(request)
        return space in ("Public", "Unknown") or (space == "Loopback" and _is_secure(url))

    async def keep(self, url: str, request: str) -> None:
        browser = self._page.context.browser
        if self._address_spaces.get(request) != "Loopback" or not browser:
            return
        target = (await self._protocol.send("Target.getTargetInfo"))["targetInfo"]
        # The session stays attached, because a grant ends with it.
        session, parts = await browser.new_browser_cdp_session(), urlsplit(url)
        grant = {
            "setting": "granted",
            "origin": f"{parts.scheme}://{parts.netloc}",
            "browserContextId": target["browserContextId"],
        }
        for name in _PERMISSIONS:
            with suppress(Error):  # A version that lacks a permission does not ask for it.
                await session.send("Browser.setPermission", grant | {"permission": {"name": name}})


def _is_secure(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or is_loopback(parts.hostname or "")
