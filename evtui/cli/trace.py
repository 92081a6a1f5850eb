"""`evtui trace`: a row for each callback that ran."""

import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, pairwise
from json import dumps
from operator import sub
from typing import NamedTuple

from evtui.analysis.flows import flows_of
from evtui.cli.flow_filter import FlowFilter
from evtui.cli.processes import OtherProcesses
from evtui.cli.reporting import finish, pass_on, report_omissions
from evtui.cli.status_line import is_piped, steps_line
from evtui.text import one_row
from evtui.trace.feed import Feed
from evtui.trace.jobs import Job
from evtui.trace.kinds import ENTRIES, NONE, StepKind
from evtui.trace.replay import CALLBACK_ENDS, Replay
from evtui.trace.schema import Chunk
from evtui.trace.store import Trace
from evtui.trace.window import Window
from evtui.wording.flows import flow_title
from evtui.wording.processes import process_title
from evtui.wording.stages import QUEUE_NAMES

MOST_HELD_ROWS = 1000
_TABLE_LINE = "{:>9}  {:<7} {:<10} {:>10} {:>8}  {:<30} {:<20} {}"
_SLUGS = {code: stage.slug for code, (stage, _) in ENTRIES.items()}


class Callback(NamedTuple):
    queue: str | None
    label: str
    file: str | None
    line: int | None


Row = tuple[int, str, float, Callback, list[str], float, str]
"""The iteration, the phase, the time, what ran, what it printed, its duration and its flow."""


def list_callbacks(replay: Replay, feed: Feed, as_json: bool, flow: str | None = None) -> int:
    others, filters = OtherProcesses(feed), [FlowFilter(replay, flow)]
    batches, is_shared = callback_rows(replay, feed, filters[0]), feed.launch.shares_the_terminal
    if is_shared and sys.stdout.isatty():
        batches = _between_lines(batches, replay.trace)
    _list(replay, batches, as_json, 1, is_shared)
    for number, other in enumerate(others.finished(), 2):
        filters.append(FlowFilter(other, flow))
        _list(other, callback_rows(other, None, filters[-1]), as_json, number, is_shared)
    FlowFilter.check_found(*filters)
    return finish(replay, feed)


def _between_lines(batches: Iterable[list[Row]], trace: Trace) -> Iterator[list[Row]]:
    """Holds rows back while a live program's last line is unfinished, as a prompt is."""
    held: list[Row] = []
    for rows in batches:
        held += rows
        strings = trace.writes["string"]
        if not strings or trace.string(strings[-1]).endswith("\n") or len(held) > MOST_HELD_ROWS:
            yield held
            held = []
    yield held


def _list(
    replay: Replay, batches: Iterable[list[Row]], as_json: bool, process: int, is_shared: bool
) -> None:
    """`is_shared` says that the program writes to evtui's standard error itself."""
    heading = "" if as_json else table_heading()
    if heading and process > 1:
        heading = f"\nProcess {process}: {one_row(process_title(replay))}\n{heading}"
    with steps_line(
        "Tracing", replay, not (is_shared or sys.stdout.isatty() or is_piped(sys.stdout))
    ):
        for rows in filter(None, batches):
            sys.stdout.write(
                heading
                + "".join(
                    [json_line(row, process) for row in rows] if as_json else map(table_line, rows)
                )
            )
            sys.stdout.flush()
            heading = ""
    writes = replay.trace.writes
    for crash_report in compress(writes["string"], map(NONE.__eq__, writes["job"])):
        if not is_shared:
            pass_on(replay.trace.string(crash_report), sys.stderr)
    report_omissions(replay.trace)


def callback_rows(
    replay: Replay, chunks: Iterable[Chunk] | None, only: FlowFilter | None = None
) -> Iterator[list[Row]]:
    """A batch for each chunk. A callback's row is complete once the next one has started.

    With no chunks, the replay is whole already.
    """
    trace, written, first_new = replay.trace, 0, 0
    starts: list[int] = []
    kinds, iterations, jobs = (trace.steps[name] for name in ("kind", "detail", "job"))
    job_kinds, names, sites = (trace.jobs[name] for name in ("kind", "name", "site"))
    write_steps, times = trace.writes["step"], trace.times
    known: dict[tuple[int, int, int], Callback] = {}
    before = trace.dropped
    for _ in [None] if chunks is None else map(replay.add, chunks):
        # A recording that was trimmed says so in its only chunk, when there is nothing to renumber.
        if first_new and trace.dropped != before:  # The last callback to start is always kept.
            steps, lost, _ = map(sub, trace.dropped, before)
            first_new, written = first_new - steps, max(0, written - lost)
            starts = [start - steps for start in starts]
            known.clear()
        starts += Window(first_new, len(trace)).every(kinds, [StepKind.CALLBACK_START])
        first_new, before = len(trace), trace.dropped
        if trace.ending:
            starts.append(len(trace))
        rows, flows, selection = [], flows_of(replay), only.selection() if only else None
        ends = Window(starts[0] if starts else len(trace), len(trace)).every(kinds, CALLBACK_ENDS)
        last, titled, title = NONE, None, ""
        for start, end in pairwise(starts):
            job, entered = jobs[start], replay.phase_entered(start)
            key = job_kinds[job], names[job], sites[job]
            callback = known.get(key) or known.setdefault(key, _callback(Job(trace, job)))
            first = written
            if written < len(write_steps):
                written = bisect_right(write_steps, end, written)
            while last < start:
                last = next(ends, len(trace))
            took = times[last if last < end else end - 1] - times[start]
            writes: Iterable[int] = range(first, written)
            flow = flows.of_step(start) if flows.all else None
            if only and selection:
                if (own := next(selection.within(start, end), None)) is None:
                    continue
                writes, flow = only.writes(writes), flows.of_step(own[0])
            output = _lines(trace, job, writes) if written > first else []
            if flow is not titled:
                titled, title = flow, flow_title(flow) if flow else ""
            phase = _SLUGS[kinds[entered]]
            rows.append((iterations[entered], phase, times[start], callback, output, took, title))
        yield rows
        del starts[:-1]


def _lines(trace: Trace, job: int, writes: Iterable[int]) -> list[str]:
    strings, writers = trace.writes["string"], trace.writes["job"]
    text = "".join([trace.string(strings[write]) for write in writes if writers[write] == job])
    return text.removesuffix("\n").split("\n") if text else []


def _callback(job: Job) -> Callback:
    queue, site = job.queue, job.site
    place = (job.trace.sources[site.source].name, site.line) if site else (None, None)
    return Callback(QUEUE_NAMES[queue] if queue else None, job.label, *place)


@lru_cache(4096)
def _json_fields(callback: Callback) -> str:
    return dumps(callback._asdict())[1:-1]


_json_text = lru_cache(4096)(dumps)


def json_line(row: Row, process: int = 1) -> str:
    """Put together by hand, since `dumps` would take longer than the whole recording."""
    iteration, phase, time, callback, output, took, flow = row
    return (
        f'{{"iteration": {iteration}, "phase": "{phase}", "time": {time:.3f}, '
        f'{_json_fields(callback)}, "output": {dumps(output) if output else "[]"}, '
        f'"duration": {took:.3f}, "flow": {_json_text(flow) if flow else "null"}, '
        f'"process": {process}}}\n'
    )


def table_heading() -> str:
    names = "iteration", "phase", "queue", "ms", "duration", "callback", "flow", "output"
    return _TABLE_LINE.format(*names) + "\n"


def table_line(row: Row) -> str:
    iteration, phase, time, (queue, label, _, line), output, took, flow = row
    name = label if line is None else f"{label} :{line}"
    text = _TABLE_LINE.format(
        iteration, phase, queue or "", f"{time:.2f}", f"{took:.2f}", name, flow, " ⏎ ".join(output)
    )
    return f"{one_row(text.rstrip())}\n"
