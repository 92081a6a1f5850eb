"""Opens the debugger on a recording that has just begun."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from evtui import platforms
from evtui.debugger.breakpoints import When, Where
from evtui.debugger.cursor import Cursor
from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.errors import EXIT_SIGNAL, misuse
from evtui.hosts import Host
from evtui.signals import on_termination
from evtui.trace.feed import Feed, HeadStart
from evtui.trace.kinds import STDIN, Mark, Stage
from evtui.wording.phrases import needs_the_model

if TYPE_CHECKING:
    from evtui.ui.app import Debugger

LONG_SOURCE = 20_000


def debug(
    feed: Feed,
    host: Host | None,
    breaks: list[Where],
    theme: str,
    picks: bool,
    saves_values: bool,
    flow: str | None,
) -> int:
    """The host is the one that the user chose, if any."""
    # At Textual's 60 frames a second, a key could wait 16 ms for its frame to begin.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    gc.disable()  # Importing makes many objects and no garbage.
    from evtui.ui.app import Debugger

    gc.freeze()
    gc.enable()

    launch = feed.launch
    was_typed = launch.source.name == STDIN and os.isatty(0)
    document = Document(launch, host, is_unsaved=was_typed)
    if len(launch.source.text) > LONG_SOURCE and launch.can_rerun and not breaks:
        feed = HeadStart(feed)
    session = Session(feed, document)
    for where in breaks:
        if isinstance(where[0], tuple) and where[1] and not launch.can_rerun:
            raise misuse(f"--break: a condition {needs_the_model(launch)}")
        _set_breakpoint(session.cursor, where)
    _claim_terminal()
    app = Debugger(session, theme == "light", picks, saves_values, flow)
    # Textual's own report of an error would show the program's values, among its variables.
    app.error_console.quiet = True
    asyncio.run(_run_until_signalled(app))
    if error := app._exception:  # It has no public way to give the error itself.
        raise getattr(error, "error", error)
    return app.return_code or 0


async def _run_until_signalled(app: "Debugger") -> None:
    """An exception from a signal handler can stop Textual half-way, with its threads running."""
    loop = asyncio.get_running_loop()

    def leave(number: int, _: object) -> None:
        if signal.Signals(number).name == "SIGHUP":  # Writing to the terminal would now fail.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        app.editing.close_editor()
        loop.call_soon_threadsafe(app.exit, None, EXIT_SIGNAL + number)

    on_termination(leave)
    await app.run_async()


def _set_breakpoint(cursor: Cursor, where: Where) -> None:
    place, detail = where
    if isinstance(place, Stage):
        cursor.breakpoints.set_stage(place, When.WITH_WORK if detail else When.ALWAYS)
    elif isinstance(place, Mark):
        cursor.breakpoints.marks |= {place}
    elif place[0]:
        cursor.breakpoints.wanted[place] = detail
        cursor.breakpoints.place_wanted()
    elif not cursor.breakpoints.add_line((0, place[1]), detail):
        name = cursor.replay.trace.sources[0].name
        raise misuse(f"--break {place[1]}: {name} has no statement from line {place[1]} on")


def _claim_terminal() -> None:
    """The program may have come through standard input, but keys must come from the terminal."""
    if not os.isatty(0):
        with suppress(OSError):
            os.dup2(os.open(platforms.terminal_device(), os.O_RDWR), 0)
    if not (os.isatty(0) and sys.stderr.isatty()):
        raise misuse("the debugger needs a terminal; `evtui run` and `evtui trace` do not")
