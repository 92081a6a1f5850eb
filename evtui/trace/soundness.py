"""Checks that a trace from a file refers only to what it holds, and agrees with itself."""

import math
from collections.abc import Mapping, Sequence
from itertools import count, islice
from operator import ge, le

from evtui.trace.events import (
    ENTRIES,
    NO_SITE,
    NONE,
    Chunk,
    Field,
    JobKind,
    Maker,
    Mark,
    Move,
    Queue,
    StepKind,
    Stream,
)
from evtui.trace.replay import CALLBACK_ENDS, PHASE_ENTRIES
from evtui.trace.values import noted_values

HOST_NAMES = ("node", "node10", "browser")
MOST_NUMBER = 2**31 - 1
DEEPEST_STACK = 1 << 17

Columns = Mapping[str, Sequence[int]]
_TEXT_FIELDS = (Field.TAG, Field.TEXT, Field.LISTENERS)


def check_sound(host: str, trace: Chunk) -> None:
    """Raises ValueError."""
    columns = trace.columns
    assert trace.ending and columns and trace.end_time is not None
    texts = (trace.runtime, trace.ending.message, *(text for s in trace.sources for text in s))
    _need("texts", trace.sources and all(isinstance(text, str) for text in texts))
    _need("host", host in HOST_NAMES and trace.threads in range(1, 1025))
    _need("exit code", trace.ending.exit_code in range(256))
    lengths = [source.text.count("\n") + 1 for source in trace.sources]
    for *numbers, name in trace.sites:
        source, line, start, end_line, _, function = numbers
        _need("sites", isinstance(name, str) and all(type(n) is int and n >= 0 for n in numbers))
        _need("sites", 1 <= line <= end_line <= lengths[source] + 1 and function < len(trace.sites))
        _need("sites", start < MOST_NUMBER)
    rows = {name.partition(".")[0]: len(column) for name, column in columns.items()}
    rows["sites"] = len(trace.sites)
    for name, column in columns.items():
        table, _, field = name.partition(".")
        _need(name, len(column) == rows[table])
        if column.typecode == "d":
            _need(name, not any(map(math.isnan, column)) and min(column, default=0) >= NONE)
        elif name in _KINDS:
            _need(name, set(column) <= _KINDS[name])
        elif name == "steps.site":
            _need(name, all(0 <= site < rows["sites"] for site in set(column) - {NO_SITE}))
        elif target := _REFERS.get(field):
            lowest = 0 if name in _REQUIRED else NONE
            _need(name, _within(column, lowest, rows[target] + (target == "steps")))
    for name in _RISING:
        _need(name, all(map(le, columns[name], islice(columns[name], 1, None))))
    for name in "frames.parent", "jobs.origin_job":
        _need(name, not any(map(ge, columns[name], count())))
    kinds = columns["steps.kind"]
    _need("steps", kinds and kinds[0] in PHASE_ENTRIES)
    _need("steps", _within(columns["steps.depth"], 0, DEEPEST_STACK))
    if writes := columns["writes.step"]:
        _need("writes", writes[0] > 0 and StepKind.CALLBACK_START in kinds[: writes[0]])
    _need("times", columns["steps.time"][-1] <= trace.end_time < 2**53)
    _need("strings", _within(columns["strings.end"], 0, len(trace.text) // 2 + 1))
    _check_steps(columns)
    _check_moves(columns)
    ends = [0, *columns["strings.end"]]
    for string in columns["values.string"]:
        noted_values(trace.text[2 * ends[string] : 2 * ends[string + 1]].decode("utf-16-le"))
    for field, value in zip(columns["page.field"], columns["page.value"], strict=True):
        _need("page", field not in _TEXT_FIELDS or NONE <= value < rows["strings"])


def _check_steps(columns: Columns) -> None:
    shapes = zip(
        columns["steps.kind"],
        map(NO_SITE.__ne__, columns["steps.site"]),
        map(NONE.__ne__, columns["steps.frame"]),
        map(bool, columns["steps.depth"]),
        map(NONE.__ne__, columns["steps.job"]),
        strict=True,
    )
    for kind, has_site, has_frame, has_depth, has_job in set(shapes):
        _need("steps", has_frame == has_depth and has_site >= has_frame)
        _need("steps", has_site or kind != StepKind.STATEMENT)
        _need("steps", has_job or kind not in (StepKind.CALLBACK_START, *CALLBACK_ENDS))
    callers = zip(columns["frames.parent"], columns["frames.call_site"], strict=True)
    _need("frames", all(parent == NONE or site != NONE for parent, site in callers))


def _check_moves(columns: Columns) -> None:
    """Only a job that is in a queue can leave it, or change there."""
    waiting = set()
    places = zip(columns["moves.queue"], columns["moves.job"], strict=True)
    join, leaving = int(Move.JOIN), {Move.RUN, Move.CANCEL, Move.TRANSFER}
    for move, place in zip(columns["moves.move"], places, strict=True):
        if move == join:
            waiting.add(place)
        elif place not in waiting:
            _need("moves", False)
        elif move in leaving:
            waiting.remove(place)


_KINDS: dict[str, set[int]] = {
    "steps.kind": {*StepKind, *ENTRIES} - {StepKind.ENTRY, StepKind.END},
    "jobs.kind": set(JobKind),
    "waits.kind": set(JobKind),
    "marks.kind": set(Mark),
    "moves.queue": set(Queue),
    "moves.move": set(Move),
    "writes.stream": set(Stream),
    "page.field": set(Field),
    "promises.maker": set(Maker),
}
_REFERS = {
    "step": "steps",
    **dict.fromkeys(["site", "function", "call_site", "origin_site"], "sites"),
    **dict.fromkeys(["frame", "parent", "origin_frame"], "frames"),
    **dict.fromkeys(["job", "origin_job"], "jobs"),
    **dict.fromkeys(["name", "note", "string"], "strings"),
    **dict.fromkeys(["promise", "owner"], "promises"),
}
_REQUIRED = ("frames.function", "moves.job", "moves.step", "writes.string", "values.string")
_RISING = ("writes.step", "page.step", "promises.step", "values.step", "strings.end")


def _within(column: Sequence[int], lowest: int, bound: int) -> bool:
    return not column or (lowest <= min(column) and max(column) < bound)


def _need(what: str, holds: object) -> None:
    if not holds:
        raise ValueError(f"its {what} cannot be right")
