"""Real input to a page, as from a mouse and a keyboard."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from evtui.launch import Input
from evtui.live.probing import RUNTIME_NAME
from evtui.model.browser.gestures import positions_in, sizes_in

if TYPE_CHECKING:
    from playwright.async_api import Page

_CENTRE = """if (element !== document.documentElement) element.scrollIntoViewIfNeeded();
const box = element.getBoundingClientRect();
const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
const [right, bottom] = [Math.min(box.right, innerWidth), Math.min(box.bottom, innerHeight)];
return element.getClientRects().length > 0 && [(left + right) / 2, (top + bottom) / 2]"""


class Missed(Exception):
    """Why an input could not be sent."""


class User:
    def __init__(self, page: "Page", evaluate: Callable[[str], Awaitable[Any]]) -> None:
        self._page, self._evaluate = page, evaluate

    async def _with(self, target: int | str, code: str) -> Any:
        """The target is a node's number, or a selector."""
        find = f"try{{var element={RUNTIME_NAME}.elementOf({json.dumps(target)})}}catch{{return 0}}"
        answer = await self._evaluate(
            f"(()=>{{{find};return element?.isConnected?[(()=>{{{code}}})()]:1}})()"
        )
        if not isinstance(answer, list):
            raise Missed(
                "it is not a valid selector" if answer == 0 else "the page has no such element"
            )
        return answer[0]

    async def _point_at(self, target: int | str) -> None:
        if not (centre := await self._with(target, _CENTRE)):
            raise Missed("that element is not drawn")
        await self._page.mouse.move(*centre)

    async def click(self, target: int | str) -> None:
        await self._point_at(target)
        await self._page.mouse.down()
        await self._page.mouse.up()

    async def send(self, sent: Input) -> None:
        keyboard, node, gap = self._page.keyboard, sent.node, sent.gap / 1000
        if sent.action in ("key", "type", "input"):
            selection = ";element.select?.()" if sent.action == "input" else ""
            await self._with(node, f"element.focus(){selection}")
        match sent.action:
            case "click":
                await self.click(node)
            case "key":
                await keyboard.press(sent.text)
            case "type":
                await keyboard.type(sent.text, delay=sent.gap)
            case "input" if await self._with(node, "return element.localName") == "select":
                await keyboard.type(sent.text)
            case "input":
                await keyboard.insert_text(sent.text)
            case "scroll":
                await self._point_at(node)
                for position in positions_in(sent.text):
                    now = await self._with(node, "return element.scrollTop")
                    await self._page.mouse.wheel(0, position - now)
                    await asyncio.sleep(gap)
            case "resize":
                for width, height in sizes_in(sent.text):
                    await self._page.set_viewport_size({"width": width, "height": height})
                    await asyncio.sleep(gap)
