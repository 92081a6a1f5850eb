"""A trace as Chrome trace events, which Perfetto opens: a slice for each callback."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, Stage, StepKind
from evtui.trace.replay import CALLBACK_ENDS, Replay
from evtui.trace.values import noted_values
from evtui.trace.window import Window

MICROSECONDS = 1000
_START = b'{"traceEvents": [\n'


def is_export(path: Path) -> bool:
    """Whether it begins as `write_events` begins one. Chrome's own traces do not."""
    start = _START + b'{"pid": 1, "ph": "M", "name": "process_name", "args": {"name": '
    with path.open("rb") as file:
        return file.read(len(start)) == start


def write_events(replays: list[Replay], file: BinaryIO) -> None:
    file.write(_START)
    events = ({"pid": pid, **e} for pid, each in enumerate(replays, 1) for e in _events(each))
    for number, event in enumerate(events):
        file.write((b",\n" if number else b"") + json.dumps(event).encode())
    file.write(b"\n]}\n")


def _events(replay: Replay) -> Iterator[dict[str, object]]:
    trace, tracks = replay.trace, set[Stage]()
    kinds, times = trace.steps["kind"], trace.times
    yield {"ph": "M", "name": "process_name", "args": {"name": trace.sources[0].name}}
    start = NONE
    edges = [StepKind.CALLBACK_START, *CALLBACK_ENDS, StepKind.END]
    for step in Window(0, len(trace)).every(kinds, edges):
        if start != NONE:
            job, phase = Job(trace, trace.steps["job"][start]), replay.phase_at(start)
            tracks.add(phase.stage)
            place = (
                {"file": trace.sources[s.source].name, "line": s.line} if (s := job.site) else {}
            )
            yield {
                "ph": "X",
                "tid": phase.stage,
                "name": job.label,
                "cat": job.queue.name.lower() if job.queue else phase.stage.slug,
                "ts": times[start] * MICROSECONDS,
                "dur": (times[step] - times[start]) * MICROSECONDS,
                "args": {"iteration": phase.iteration, **place},
            }
        start = step if kinds[step] == StepKind.CALLBACK_START else NONE
    for step, string in zip(trace.writes["step"], trace.writes["string"], strict=True):
        stage, text = replay.phase_at(step - 1).stage, trace.string(string).rstrip("\n")
        yield {"ph": "i", "tid": stage, "name": text[:200], "ts": times[step - 1] * MICROSECONDS}
    for step, string in zip(trace.values["step"], trace.values["string"], strict=True):
        stage, args = replay.phase_at(step).stage, dict(noted_values(trace.string(string)))
        time = times[step] * MICROSECONDS
        yield {"ph": "i", "tid": stage, "name": "values", "ts": time, "args": args}
    for stage in sorted(tracks):
        yield {"ph": "M", "tid": stage, "name": "thread_name", "args": {"name": stage.slug}}
        yield {"ph": "M", "tid": stage, "name": "thread_sort_index", "args": {"sort_index": stage}}
