"""Reads a Textual app's screen as a user sees it."""

import asyncio

from rich.cells import cell_len


def screen(pilot):
    return [strip.text for strip in pilot.app.screen._compositor.render_strips()]


def shown(pilot, selector):
    """One widget's text, without its frame, on one line."""
    widget = pilot.app.screen.query_one(selector)
    text = " ".join(strip.text for strip in widget.render_lines(widget.outer_size.region))
    return " ".join(text.translate(dict.fromkeys(map(ord, "─│╭╮╰╯━┃┏┓┗┛╌"), " ")).split())


async def click(pilot, text, **options):
    y, row = next((y, row) for y, row in reversed(list(enumerate(screen(pilot)))) if text in row)
    await pilot.click(offset=(cell_len(row[: row.index(text)]), y), **options)


async def sees(pilot, selector, text):
    await until(lambda: pilot.app.screen.query(selector) and text in shown(pilot, selector))


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)
