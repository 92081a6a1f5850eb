"""Starts Playwright's driver so that all its temporary files, and the browser's, share a folder."""

import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

from playwright.async_api import Playwright, async_playwright

from evtui import platforms
from evtui.live.browser.folder_guard import guarding

_PREFIX = "evtui-"
_SOCKET = f"/{_PREFIX}XXXXXXXX/org.chromium.Chromium.XXXXXX/SingletonSocket"
"""Chromium does not start if the path of this socket is too long."""
_TEMPORARY_FOLDER_VARIABLES = ("TMPDIR", "TMP", "TEMP")


@asynccontextmanager
async def running_driver() -> AsyncIterator[Playwright]:
    """The driver closes the browser once its pipe to evtui closes, however evtui ends."""
    folder = tempfile.mkdtemp(prefix=_PREFIX, dir=platforms.temporary_folder_for_socket(_SOCKET))
    async with AsyncExitStack() as stack:
        stack.enter_context(guarding(folder))
        # Playwright has no option for the driver's environment, which the browser inherits.
        with _environment(dict.fromkeys(_TEMPORARY_FOLDER_VARIABLES, folder)):
            playwright = await stack.enter_async_context(async_playwright())
        yield playwright


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
