"""A page in a real browser, from the browser's start to its end."""

import asyncio
import atexit
import signal
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from threading import Condition, Thread
from typing import TYPE_CHECKING, Any

from evtui import platforms
from evtui.errors import EXIT_SIGNAL, Ended, Ending, Reason, cannot_run, fault, misuse
from evtui.launch import Input, Launch
from evtui.live.browser.document import Document
from evtui.live.browser.installed import (
    check_installed,
    command_line_of,
    has_network_rules,
    has_window,
    start_browser,
)
from evtui.live.browser.server import served
from evtui.live.browser.user import Missed, User
from evtui.source.probes import DEEPEST_RECURSION
from evtui.trace.feed import Feed
from evtui.trace.kinds import STDIN
from evtui.trace.schema import Chunk

if TYPE_CHECKING:
    from playwright.async_api import Browser

    from evtui.live.browser.quiet import Watch
    from evtui.live.browser.relay import Relay
    from evtui.live.browser.tab import Tab

BEFORE_A_CLICK_S = 2
"""A page with an interval or an animation never goes quiet."""
LAST_WORDS_S = 0.5
CLOSING_S = 10


class BrowserRun(Feed):
    """As a feed, it is the first document. The browser is driven from a thread of its own."""

    def __init__(self, launch: Launch) -> None:
        assert launch.live
        if launch.source.name == STDIN:
            raise misuse("--live needs a file or a URL")
        check_installed(launch.live)
        sys.setrecursionlimit(DEEPEST_RECURSION)
        self.launch, self._live = launch, launch.live
        self._changed = Condition()
        self._documents: list[Document] = []
        self._on_other: Callable[[Feed], None] = lambda _: None
        self._ending: Ending | None = None
        self._stop = Future[Ending]()
        self._user: User | None = None
        self._loop = asyncio.new_event_loop()
        self.responses = 0
        """How many the page has had, besides its documents."""
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()
        atexit.register(self.close)

    # On its own thread.

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._in_a_browser())
        except Ended as ended:
            self._end(ended.ending)
        except Exception as error:
            self._end(fault(error).ending)

    async def _in_a_browser(self) -> None:
        from evtui.live.browser.driver import running_driver
        from evtui.live.browser.relay import relay_for

        with ExitStack() as stack:
            url = self._live.url or stack.enter_context(served(self.launch))
            async with running_driver() as playwright, relay_for(url, self._fail) as relay:
                flags = [relay.browser_flag] if relay else []
                browser = await start_browser(playwright, self._live, flags)
                command_line = await command_line_of(browser)
                if relay and has_network_rules(command_line, relay.browser_flag):
                    await browser.close()
                    browser, relay = await start_browser(playwright, self._live, []), None
                try:
                    await self._record(browser, url, relay)
                except Ended as ended:
                    self._end(ended.ending)
                finally:
                    await browser.close()

    async def _record(self, browser: "Browser", url: str, relay: "Relay | None") -> None:
        from evtui.live.browser.quiet import Watch
        from evtui.live.browser.tab import Tab

        page = await browser.new_page(no_viewport=has_window(self._live))
        protocol = await page.context.new_cdp_session(page)
        runtime = f"Chromium {browser.version.partition('.')[0]}"
        tab = Tab(self.launch, page, protocol, relay, runtime, self._add, self._fail)
        page.on("close", lambda _: self._ask_to_stop(Ending(Reason.KILLED, 0)))
        page.on(
            "crash", lambda _: self._ask_to_stop(cannot_run("the browser's tab crashed").ending)
        )
        self._user, watch = User(page, tab.evaluate), Watch(tab)
        script = asyncio.create_task(self._act(tab, watch, url))
        polls, stop = asyncio.create_task(watch.run()), asyncio.wrap_future(self._stop)
        try:
            await asyncio.wait([script, stop], return_when=asyncio.FIRST_COMPLETED)
            polls.cancel()
            has_answered = False
            with suppress(TimeoutError):
                await asyncio.wait_for(watch.poll(), LAST_WORDS_S)
                has_answered = True
            self.responses = tab.requests_made
            ending = stop.result() if stop.done() else script.result()
            self._end(
                ending,
                watch.page_time if has_answered and ending.reason is Reason.FINISHED else None,
            )
        finally:
            script.cancel()
            polls.cancel()

    async def _act(self, tab: "Tab", watch: "Watch", url: str) -> Ending:
        from playwright.async_api import Error

        assert self._user
        try:
            await tab.open(url)
        except Error as error:
            reason = (
                error.message.partition("\n")[0].removeprefix("Page.goto: ").partition(" at ")[0]
            )
            raise misuse(f"cannot open {self.launch.source.name}: {reason}") from None
        limits = self.launch.limits
        for selector in self.launch.clicks:
            while not (await watch.until_quiet(BEFORE_A_CLICK_S) or watch.is_loaded):
                limits = limits._replace(page=limits.page - BEFORE_A_CLICK_S)
                if limits.page <= 0:
                    return self.launch.limits.reached("page").ending
            try:
                await asyncio.wait_for(self._user.click(selector), limits.page)
            except Missed as why:
                raise misuse(f"--click {selector!r}: {why}") from None
            except TimeoutError:
                return self.launch.limits.reached("page").ending
        if not self._live.is_headless:
            return await asyncio.Future[Ending]()  # Until the user leaves.
        if await watch.until_quiet(limits.page):
            return Ending(Reason.FINISHED, 0)
        reached = self.launch.limits.reached("page").ending
        return (
            reached
            if watch.is_unresponsive
            else reached._replace(reason=Reason.STILL_RUNNING, exit_code=0)
        )

    def _add(self, document: Document) -> None:
        with self._changed:
            self._documents.append(document)
            if len(self._documents) > 1:
                self._on_other(document)
            self._changed.notify_all()

    def _fail(self, error: Exception) -> None:
        self._ask_to_stop(fault(error).ending)

    def _end(self, ending: Ending, time: float | None = None) -> None:
        with self._changed:
            self._ending = self._ending or ending
            for document in self._documents:
                document.end(ending, time)
            self._changed.notify_all()

    # On any thread.

    def _ask_to_stop(self, ending: Ending) -> None:
        with self._changed:
            if not self._stop.done():
                self._stop.set_result(ending)

    def read(self) -> Chunk:
        with self._changed:
            platforms.wait_for(self._changed, lambda: self._documents or self._ending)
        return (
            self._documents[0].read() if self._documents else Chunk([], [], {}, b"", self._ending)
        )

    def watch_others(self, on_other: Callable[[Feed], None]) -> None:
        with self._changed:
            self._on_other = on_other
            for document in self._documents[1:]:
                on_other(document)

    @property
    def is_running(self) -> bool:
        return self._ending is None

    def wait(self) -> int | None:
        """It raises `Ended` if the run failed after its first document had gone."""
        with self._changed:
            platforms.wait_for(self._changed, lambda: self._ending)
        assert self._ending
        if self._ending.reason is Reason.CANNOT_RUN and self._documents[1:]:
            raise Ended(*self._ending)
        return None

    async def send_input(self, sent: Input) -> None:
        from playwright.async_api import Error

        if self._user is None or self._ending:
            raise misuse("the page has closed; r opens it again")
        try:
            await self._on_its_thread(self._user.send(sent))
        except (Missed, Error) as why:
            raise misuse(f"‘{sent.label}’ was not sent: {why}") from None

    def _on_its_thread(self, work: Coroutine[Any, Any, None]) -> "asyncio.Future[None]":
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    def send_signal(self, number: int) -> None:
        """A page has no signals, so each that would end a process ends the recording."""
        if number not in (platforms.PAUSE, platforms.RESUME):
            self._ask_to_stop(
                Ending(Reason.SIGNAL, EXIT_SIGNAL + number, signal.Signals(number).name)
            )

    def close(self) -> None:
        atexit.unregister(self.close)
        self._ask_to_stop(Ending(Reason.STILL_RUNNING, 0))
        for document in self._documents:  # Its thread may be waiting for a reader.
            document.end(Ending(Reason.STILL_RUNNING, 0))
        self._thread.join(CLOSING_S)
