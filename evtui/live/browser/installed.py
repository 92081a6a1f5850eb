"""Finds and starts the user's own browser, with a profile that is removed afterwards."""

import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from evtui import platforms
from evtui.errors import cannot_run
from evtui.launch import Live

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
)
_CHANNELS = ("chrome", "msedge")
"""Playwright knows where each platform installs these."""
_NETWORK_RULES = ("--host-resolver-rules", "--host-rules", "--ip-address-space-overrides")
_NO_BROWSER = (
    "--live for a page needs Chrome, Chromium or Edge, and cannot find {}. Install one"
    " (https://www.google.com/chrome), or give its path with --browser PATH"
)


def check_installed(live: Live) -> None:
    """What can be known before anything starts."""
    if find_spec("playwright") is None:
        raise cannot_run(
            "--live for a page needs the `browser` extra. Add it with `pip install playwright` in"
            " evtui's environment, with `pipx inject evtui playwright`, or by giving"
            " `--with playwright` to `uv tool install`"
        )
    if live.browser and not shutil.which(live.browser):
        raise cannot_run(_NO_BROWSER.format(repr(live.browser)))


def has_window(live: Live) -> bool:
    return platforms.has_display() and not live.is_headless


async def start_browser(playwright: "Playwright", live: Live, flags: list[str]) -> "Browser":
    from playwright.async_api import Error

    async def launch(path: str | None, channel: str | None) -> "Browser":
        return await playwright.chromium.launch(
            executable_path=path,
            channel=channel,
            headless=not has_window(live),
            # Chromium refuses to use its sandbox as root.
            chromium_sandbox=not platforms.is_root(),
            handle_sigint=False,
            args=[*flags, "--enable-automation"],  # `command_line_of` needs the last.
        )

    path = next(
        filter(None, map(shutil.which, [live.browser] if live.browser else _COMMANDS)), None
    )
    if path:
        try:
            return await launch(path, None)
        except Error as error:
            raise cannot_run(f"{path} did not start: {_complaint(error.message)}") from None
    for channel in _CHANNELS:
        with suppress(Error):
            return await launch(None, channel)
    raise cannot_run(_NO_BROWSER.format("one"))


async def command_line_of(browser: "Browser") -> list[str]:
    """With the flags that Playwright, or a launcher of the user's, has added."""
    session = await browser.new_browser_cdp_session()
    return list((await session.send("Browser.getBrowserCommandLine"))["arguments"])


def has_network_rules(command_line: list[str], own_flag: str) -> bool:
    """Whether the user's launcher tells the browser where hosts are, which a relay would undo."""
    return any(each.startswith(_NETWORK_RULES) and each != own_flag for each in command_line)


def _complaint(message: str) -> str:
    """The browser's own words, if it had any."""
    own = [line.partition("[err] ")[2] for line in message.splitlines() if "[err] " in line]
    return (own[0] if own else "it closed at once; is it Chrome, Chromium or Edge?")[-300:]
