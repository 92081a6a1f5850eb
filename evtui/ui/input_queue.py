"""Makes keys and clicks that arrive together act as they would if they came one by one.

Textual sends each to whichever widget has the focus as it arrives, and every widget handles its
messages in a task of its own. So a key could go to a dialog that the key before it was about to
close, or miss one that it was about to open.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from itertools import takewhile

from textual import events
from textual.app import App

from evtui.debugger.background import Background

CHECK_SCREEN_EVERY_S = 0.05


def is_from_terminal(event: events.Event) -> bool:
    """An input that no widget has taken comes to the app a second time, marked as forwarded."""
    return isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded


def _is_pointer_motion(event: events.Event) -> bool:
    return isinstance(event, events.MouseMove | events.MouseScrollUp | events.MouseScrollDown)


class InputQueue:
    """Holds each input until the one before it has been handled and drawn.

    It does not wait for a worker, such as a search, since Esc must be able to stop one.
    """

    def __init__(
        self,
        app: App[None],
        background: Background,
        deliver: Callable[[events.Event], Awaitable[None]],
    ) -> None:
        self._app, self._background, self._deliver = app, background, deliver
        self._held: deque[events.Event] = deque()
        self._one_waiter = asyncio.Lock()
        """Two tasks that each wait for the other to stop running would never stop."""
        self.is_busy = True
        """Whether an input would be held. Those typed ahead wait for the first screen."""

    def start(self) -> None:
        self._app.run_worker(self._deliver_held(), group="held input")

    async def put(self, event: events.Event) -> None:
        if self.is_busy:
            self._held.append(event)
        else:
            self.is_busy = True
            await self.until_all_tasks_wait()  # A worker may be replacing the board.
            await self._deliver(event)
            self.start()

    async def _deliver_held(self) -> None:
        await self._until_settled()
        while self._held:
            for event in self._take_next():
                self._app.call_later(self._deliver, event)
            await self._until_settled()
        self.is_busy = False

    def _take_next(self) -> list[events.Event]:
        """One input, or a run of those that cannot affect where the next one goes.

        With a frame after each, the wheel would lag, and so would a paste that comes as keys.
        """
        for is_in_run in self._is_text_for_a_field, _is_pointer_motion:
            if run := list(takewhile(is_in_run, self._held)):
                return [self._held.popleft() for _ in run]
        return [self._held.popleft()]

    def _is_text_for_a_field(self, event: events.Event) -> bool:
        field = self._app.focused
        if field is None or not isinstance(event, events.Key):
            return False
        return field.check_consume_key(event.key, event.character)

    async def _until_settled(self) -> None:
        await self.until_all_tasks_wait()
        # The first frame tells new widgets their sizes, and the second shows what they made of it.
        for _ in range(2):
            await self._until_drawn()
            await self.until_all_tasks_wait()

    async def until_all_tasks_wait(self) -> None:
        """By then every message has been handled, with all the messages that it led to.

        asyncio has no public way to ask whether a task is ready to run.
        """
        ready = asyncio.get_running_loop()._ready  # type: ignore[attr-defined]
        async with self._one_waiter:
            with self._background.pause_recording():  # A busy program always has more to add.
                while ready:
                    await asyncio.sleep(0)

    async def _until_drawn(self) -> None:
        """The request passes through the app's queue, so it also waits for an action under way."""
        while True:
            screen, drawn = self._app.screen, asyncio.get_running_loop().create_future()
            self._app.call_after_refresh(drawn.set_result, None)
            while self._app.screen is screen:  # A screen that closes drops its callbacks.
                await asyncio.wait([drawn], timeout=CHECK_SCREEN_EVERY_S)
                if drawn.done() and self._app.screen is screen:
                    return
