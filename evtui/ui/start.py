"""Opens the debugger on a recording that has just begun."""

import asyncio
import gc
import os
import sys
from contextlib import suppress

from evtui import platforms
from evtui.debugger.breakpoints import When, Where
from evtui.debugger.cursor import Cursor
from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.errors import EXIT_SIGNAL, cannot_run, misuse
from evtui.hosts import Host
from evtui.trace.feed import Feed, HeadStart
from evtui.trace.kinds import STDIN, Mark, Stage
from evtui.ui.watchdog import Watchdog
from evtui.wording.phrases import needs_the_model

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
    watchdog = Watchdog(app, saves_values)
    asyncio.run(watchdog.run_app())
    if error := watchdog.take_fault():
        raise error
    if watchdog.signal:
        return EXIT_SIGNAL + watchdog.signal
    if app.return_code is None:  # Textual gives no error when its input thread fails.
        from evtui.wording.rescuing import UNREADABLE_TERMINAL

        raise cannot_run(UNREADABLE_TERMINAL)
    return app.return_code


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
