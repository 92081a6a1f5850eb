"""`evtui trace`: a row for each callback that ran."""

import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress, pairwise
from json import dumps
from typing import NamedTuple

from evtui.cli.reporting import finish, pass_on, report_omissions
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.jobs import Job
from evtui.trace.kinds import ENTRIES, NONE, StepKind
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk
from evtui.trace.store import Trace
from evtui.trace.window import Window
from evtui.wording.stages import QUEUE_NAMES

_TABLE_LINE = "{:>9}  {:<7} {:<10} {:>10}  {:<30} {}"
_SLUGS = {code: stage.slug for code, (stage, _) in ENTRIES.items()}


class Callback(NamedTuple):
    queue: str | None
    label: str
    file: str | None
    line: int | None


Row = tuple[int, str, float, Callback, list[str]]
"""The iteration, the phase, the time, what ran, and the lines that it printed."""


def list_callbacks(replay: Replay, feed: Feed, as_json: bool) -> int:
    heading = "" if as_json else table_heading()
    for rows in callback_rows(replay, feed):
        if rows:
            sys.stdout.write(heading + "".join(map(json_line if as_json else table_line, rows)))
            sys.stdout.flush()
            heading = ""
    writes = replay.trace.writes
    for crash_report in compress(writes["string"], map(NONE.__eq__, writes["job"])):
        pass_on(replay.trace.string(crash_report), sys.stderr)
    report_omissions(replay.trace)
    return finish(replay, feed)


def callback_rows(replay: Replay, chunks: Iterable[Chunk]) -> Iterator[list[Row]]:
    """A batch for each chunk. A callback's row is complete once the next one has started."""
    trace, written = replay.trace, 0
    starts: list[int] = []
    kinds, iterations, jobs = (trace.steps[name] for name in ("kind", "detail", "job"))
    job_kinds, names, sites = (trace.jobs[name] for name in ("kind", "name", "site"))
    write_steps = trace.writes["step"]
    known: dict[tuple[int, int, int], Callback] = {}
    for chunk in chunks:
        first_new = len(trace)
        replay.add(chunk)
        starts += Window(first_new, len(trace)).every(kinds, [StepKind.CALLBACK_START])
        if chunk.ending:
            starts.append(len(trace))
        rows = []
        for start, end in pairwise(starts):
            job, entered = jobs[start], replay.phase_entered(start)
            key = job_kinds[job], names[job], sites[job]
            callback = known.get(key) or known.setdefault(key, _callback(Job(trace, job)))
            first, written = written, bisect_right(write_steps, end, written)
            output = _lines(trace, job, range(first, written)) if written > first else []
            phase = _SLUGS[kinds[entered]]
            rows.append((iterations[entered], phase, trace.times[start], callback, output))
        yield rows
        del starts[:-1]


def _lines(trace: Trace, job: int, writes: range) -> list[str]:
    strings, writers = trace.writes["string"], trace.writes["job"]
    text = "".join([trace.string(strings[write]) for write in writes if writers[write] == job])
    return text.removesuffix("\n").split("\n") if text else []


def _callback(job: Job) -> Callback:
    queue, site = job.queue, job.site
    place = (job.trace.sources[site.source].name, site.line) if site else (None, None)
    return Callback(QUEUE_NAMES[queue] if queue else None, job.label, *place)


@cache
def _json_fields(callback: Callback) -> str:
    return dumps(callback._asdict())[1:-1]


def json_line(row: Row) -> str:
    """Put together by hand, since `dumps` would take longer than the whole recording."""
    iteration, phase, time, callback, output = row
    return (
        f'{{"iteration": {iteration}, "phase": "{phase}", "time": {time:.3f}, '
        f'{_json_fields(callback)}, "output": {dumps(output) if output else "[]"}}}\n'
    )


def table_heading() -> str:
    return _TABLE_LINE.format("iteration", "phase", "queue", "ms", "callback", "output") + "\n"


def table_line(row: Row) -> str:
    iteration, phase, time, (queue, label, _, line), output = row
    name = label if line is None else f"{label} :{line}"
    text = _TABLE_LINE.format(
        iteration, phase, queue or "", f"{time:.2f}", name, " ⏎ ".join(output)
    )
    return f"{one_row(text.rstrip())}\n"
