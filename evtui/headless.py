"""The commands without a screen."""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TextIO

from evtui.debugger.endings import what_kept_it_going
from evtui.hosts import QUEUE_NAMES
from evtui.text import one_row, without_escapes
from evtui.trace.console import writes_by
from evtui.trace.events import Chunk, Ending, Reason, StepKind, Stream
from evtui.trace.jobs import Job
from evtui.trace.replay import Replay
from evtui.trace.search import Window

_TABLE_ROW = "{:>9}  {:<7} {:<10} {:>10}  {:<30} {}"


class Row(NamedTuple):
    iteration: int
    phase: str
    queue: str | None
    time: float
    label: str
    line: int | None
    output: list[str]


def run(replay: Replay, chunks: Iterable[Chunk]) -> int:
    trace, printed = replay.trace, 0
    for chunk in chunks:
        replay.add(chunk)
        streams, strings = trace.writes["stream"], trace.writes["string"]
        for stream, writes in groupby(range(printed, len(streams)), streams.__getitem__):
            text = "".join(trace.string(strings[write]) for write in writes)
            _pass_on(text, sys.stdout if stream == Stream.STDOUT else sys.stderr)
        printed = len(streams)
    return _finish(replay)


def _pass_on(text: str, stream: TextIO) -> None:
    """A pipe gets exactly what the program wrote. A terminal must not obey it."""
    stream.buffer.write((without_escapes(text) if stream.isatty() else text).encode())
    stream.buffer.flush()


def trace(replay: Replay, chunks: Iterable[Chunk], as_json: bool) -> int:
    for index, row in enumerate(_rows(replay, chunks)):
        if as_json:
            print(json.dumps(row._asdict()))
            continue
        if index == 0:
            print(_TABLE_ROW.format("iteration", "phase", "queue", "ms", "callback", "output"))
        place = "" if row.line is None else f" :{row.line}"
        cells = (row.iteration, row.phase, row.queue or "", f"{row.time:.2f}", row.label + place)
        print(one_row(_TABLE_ROW.format(*cells, " ⏎ ".join(row.output)).rstrip()))
    return _finish(replay)


def _rows(replay: Replay, chunks: Iterable[Chunk]) -> Iterator[Row]:
    """A callback's row is complete once the next one has started."""
    starts: list[int] = []
    for chunk in chunks:
        known = len(replay.trace)
        replay.add(chunk)
        steps = Window(known, len(replay.trace))
        starts += steps.every(replay.trace.steps["kind"], [StepKind.CALLBACK_START])
        if chunk.ending:
            starts.append(len(replay.trace))
        yield from map(_row, [replay] * len(starts), starts, starts[1:])
        del starts[:-1]


def _row(replay: Replay, start: int, end: int) -> Row:
    trace, phase = replay.trace, replay.phase_at(start)
    job = Job(trace, trace.steps["job"][start])
    strings = trace.writes["string"][writes_by(trace, start) : writes_by(trace, end)]
    text = "".join(map(trace.string, strings))
    queue, site = job.queue, job.site
    return Row(
        phase.iteration,
        phase.stage.slug,
        QUEUE_NAMES[queue] if queue else None,
        round(trace.times[start], 3),
        job.label,
        site.line if site else None,
        text.removesuffix("\n").split("\n") if text else [],
    )


def _finish(replay: Replay) -> int:
    ending = replay.trace.ending
    assert ending
    if ending.reason is Reason.LIMIT and len(replay) > 1:
        cause = what_kept_it_going(replay.at(len(replay) - 1))
        ending = ending._replace(message=f"{ending.message}: {cause}")
    return report(ending)


def report(ending: Ending) -> int:
    sys.stdout.flush()
    if ending.message:
        prefix = "" if ending.reason is Reason.SYNTAX_ERROR else "evtui: "
        print(prefix + without_escapes(ending.message), file=sys.stderr)
    return ending.exit_code
