"""Questions about a long trace, worked out on other threads while the screen goes on."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from threading import Thread
from typing import TypeVar

from evtui.trace.replay import Replay

T = TypeVar("T")
MOST_STEPS_AT_ONCE = 10_000
"""A question about no more than these takes about a frame, so it needs no thread."""


def is_long(replay: Replay) -> bool:
    return len(replay) > MOST_STEPS_AT_ONCE


class Background:
    """A thread must not see a trace grow or be trimmed, so whatever adds to one waits its turn."""

    def __init__(self) -> None:
        self._working = 0
        self._is_idle = asyncio.Event()

    async def until_idle(self) -> None:
        while self._working:
            await self._is_idle.wait()

    @contextmanager
    def pause_recording(self) -> Iterator[None]:
        """Nothing is added to a trace meanwhile."""
        self._working += 1
        self._is_idle.clear()
        try:
            yield
        finally:
            self._let_go()

    async def run(self, work: Callable[[], T]) -> T:
        """The trace is still the same when this returns. Cancelling it only drops the answer."""
        loop, answer = asyncio.get_running_loop(), Future[T]()
        answer.set_running_or_notify_cancel()

        def work_out() -> None:
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)
            with suppress(RuntimeError):  # The screen has closed.
                loop.call_soon_threadsafe(self._let_go)

        self._working += 2  # One for the thread and one for its caller, since either can end first.
        self._is_idle.clear()
        Thread(target=work_out, daemon=True).start()  # Leaving does not wait for it.
        try:
            return await asyncio.wrap_future(answer)
        finally:
            self._let_go()

    def _let_go(self) -> None:
        self._working -= 1
        if not self._working:
            self._is_idle.set()
