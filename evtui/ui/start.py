"""Opens the debugger on a recording that has just begun."""

import gc
import os
import sys
from contextlib import suppress

from evtui.debugger.breakpoints import When
from evtui.debugger.cursor import Cursor
from evtui.recorder import Recorder
from evtui.trace.events import Ended, Stage, misuse
from evtui.trace.replay import Replay


def debug(recorder: Recorder, breaks: list[int | tuple[Stage, bool]], theme: str) -> int:
    # At Textual's 60 frames a second, a key could wait 16 ms for its frame to begin.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    gc.disable()  # Importing makes many objects and no garbage.
    from evtui.ui.app import Debugger

    gc.freeze()
    gc.enable()

    replay = Replay(recorder.launch.host)
    while not replay:
        replay.add(recorder.read())
        if not replay and replay.trace.ending:
            raise Ended(*replay.trace.ending)
    cursor = Cursor(replay)
    for where in breaks:
        _set_breakpoint(cursor, where)
    _claim_terminal()
    app = Debugger(cursor, recorder, is_light=theme == "light")
    app.run()
    return app.return_code or 0


def _set_breakpoint(cursor: Cursor, where: int | tuple[Stage, bool]) -> None:
    if isinstance(where, tuple):
        stage, needs_work = where
        cursor.breakpoints.set_stage(stage, When.WITH_WORK if needs_work else When.ALWAYS)
    elif not cursor.breakpoints.add_line((0, where)):
        name = cursor.replay.trace.sources[0].name
        raise misuse(f"--break {where}: {name} has no statement from line {where} on")


def _claim_terminal() -> None:
    """The program may have come through standard input, but keys must come from the terminal."""
    if not os.isatty(0):
        with suppress(OSError):
            os.dup2(os.open("/dev/tty", os.O_RDWR), 0)
    if not (os.isatty(0) and sys.stderr.isatty()):
        raise misuse("the debugger needs a terminal; `evtui run` and `evtui trace` do not")
