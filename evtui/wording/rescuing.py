"""What to say of a live trace that evtui saved by itself, because its screen had to close."""

import time
from pathlib import Path

from evtui.text import one_row

TOO_SLOW = "it took too long"
OPENED = "This trace was saved as the debugger ended. Ctrl+S keeps it as a file of your own."
UNREADABLE_TERMINAL = "the debugger could not read the terminal, which must send UTF-8"


def rescued_sentence(path: Path, keeps_values: bool) -> str:
    values = "with its values, passwords included" if keeps_values else "without its values"
    return f"the live trace is saved, {values}, in {path}; run `evtui` to find it in the picker"


def not_rescued_sentence(why: object) -> str:
    return f"the live trace could not be saved: {why}"


def rescued_title(path: Path) -> str:
    return f"Unsaved trace: {path.stem}"


def rescued_preview(path: Path, saved_at: float, most_kept: int) -> str:
    """As comments, since the picker shows a program here."""
    when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(saved_at))
    return (
        f"// A live run of {one_row(path.stem)}.\n"
        f"// evtui saved it on {when},\n"
        "// when it crashed or was told to end.\n"
        f"// Only the newest {most_kept} such traces are kept."
    )
