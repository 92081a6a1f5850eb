"""A run's first callbacks, each with its cause, for the comment and for the lanes."""

from typing import NamedTuple

from evtui.analysis.history import History, Run
from evtui.text import one_row, plain_text
from evtui.trace.console import writes_by
from evtui.trace.kinds import Stage
from evtui.trace.replay import Replay
from evtui.wording.jobs import title_has_line

MOST_CALLBACKS = 100
MOST_CHARACTERS_READ = 1_000


class Callback(NamedTuple):
    number: int
    """From 1, in the order in which they ran."""
    run: Run
    lane: Stage
    name: str
    cause: int | None
    is_indirect: bool
    """Its cause only led to it, and something else queued it."""
    output: str
    """Its start, on one row."""


def first_callbacks(replay: Replay) -> tuple[list[Callback], int]:
    """Also how many ran in all."""
    history = History(replay)
    numbers = {start: n for n, start in enumerate(history.starts[:MOST_CALLBACKS], 1)}
    ends = [*history.starts[1 : MOST_CALLBACKS + 1], len(replay)]
    callbacks = []
    for (start, number), end in zip(numbers.items(), ends, strict=False):
        run = Run(start, history)
        cause = run.cause
        callbacks.append(
            Callback(
                number,
                run,
                replay.stage_at(start),
                _name(run),
                numbers.get(cause.run.start) if cause else None,
                bool(cause and not cause.is_queuer),
                _output(run, end),
            )
        )
    return callbacks, len(history.starts)


def _name(run: Run) -> str:
    job = run.job
    place = job.trace.place(job.site, 30) if job.site and title_has_line(job) else ""
    return f"{clipped(job.label, 40)} {one_row(place)}".rstrip()


def _output(run: Run, end: int) -> str:
    trace, text = run.history.trace, ""
    for write in range(writes_by(trace, run.start), writes_by(trace, end)):
        if len(text) > MOST_CHARACTERS_READ:
            break
        if trace.writes["job"][write] == run.job.id:
            text += trace.string(trace.writes["string"][write])
    lines = plain_text(text[:MOST_CHARACTERS_READ]).removesuffix("\n").split("\n")
    return one_row(" ⏎ ".join(lines))


def clipped(text: str, most: int) -> str:
    return one_row(text if len(text) <= most else f"{text[: most - 1]}…")
