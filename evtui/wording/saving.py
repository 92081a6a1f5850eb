"""What to say of a trace that has been saved."""

from pathlib import Path

from evtui.trace.replay import Replay


def saved_sentence(replays: list[Replay], path: Path, keeps_values: bool) -> str:
    trace, steps = replays[0].trace, sum(len(each.trace) for each in replays)
    whose = f" of {len(replays)} processes" if replays[1:] else ""
    saved = f"saved {steps:,} steps{whose} in {path}"
    if not keeps_values:
        return f"{saved}, without values" if trace.runtime else saved
    values = "its variables" if trace.runtime else "its results and rejections"
    return (
        f"{saved}, which only you can read: it holds the values of {values},"
        " passwords included, as well as the program's source and output"
    )
