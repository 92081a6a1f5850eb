"""What to say of a trace that has been saved."""

from pathlib import Path

from evtui.trace.store import Trace


def saved_sentence(trace: Trace, path: Path, keeps_values: bool) -> str:
    saved = f"saved {len(trace):,} steps in {path}"
    if not keeps_values:
        return f"{saved}, without values" if trace.runtime else saved
    values = "its variables" if trace.runtime else "its unhandled rejections"
    return (
        f"{saved}, which only you can read: it holds the values of {values},"
        " passwords included, as well as the program's source and output"
    )
