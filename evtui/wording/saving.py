"""What to say of a trace that has been saved."""

from pathlib import Path

from evtui.trace.kinds import RECORDING_SUFFIX
from evtui.trace.replay import Replay


def saved_sentence(replays: list[Replay], path: Path, keeps_values: bool) -> str:
    trace, steps = replays[0].trace, sum(len(each.trace) for each in replays)
    whose = f" of {len(replays)} processes" if replays[1:] else ""
    saved = f"saved {steps:,} steps{whose} in {path}"
    if not keeps_values:
        held = contents(replays, has_source=path.suffix == RECORDING_SUFFIX)
        return f"{saved}, without values; {held}"
    values = "its variables" if trace.runtime else "its results and rejections"
    page = " what the page's fields and hidden elements held," if trace.host.has_page else ""
    return (
        f"{saved}, which only you can read: it holds the values of {values}, passwords included,"
        f"{page} as well as the program's source, all of its output, and whole paths and URLs"
    )


def contents(replays: list[Replay], has_source: bool) -> str:
    """What a file without values does hold. One with no source has the callbacks' names from it."""
    if not has_source:
        return "it holds names from your source, and what the command printed"
    if replays[0].trace.host.has_page:
        return (
            "it holds your source, the console's output, and the page's elements and visible text"
        )
    return "it holds your source, and what the command printed"
