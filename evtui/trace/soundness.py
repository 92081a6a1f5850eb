"""Checks that a trace from a file refers only to what it holds, and agrees with itself."""

import math
from collections.abc import Mapping, Sequence
from itertools import count, islice
from operator import ge, le

from evtui.trace.kinds import (
    ENTRIES,
    NO_SITE,
    NONE,
    PHASE_ENTRIES,
    Move,
    StepKind,
)
from evtui.trace.page import TEXT_FIELDS
from evtui.trace.replay import CALLBACK_ENDS
from evtui.trace.schema import TABLES, Chunk, Column
from evtui.trace.values import noted_values

MOST_NUMBER = 2**31 - 1
DEEPEST_STACK = 1 << 17

Columns = Mapping[str, Sequence[int]]
_STORED_STEP_KINDS = {*StepKind, *ENTRIES} - {StepKind.ENTRY, StepKind.END}


def check_sound(trace: Chunk) -> None:
    """Raises ValueError."""
    columns = trace.columns
    assert trace.ending and columns and trace.end_time is not None
    texts = (trace.runtime, trace.ending.message, *(text for s in trace.sources for text in s))
    _need("texts", trace.sources and all(isinstance(text, str) for text in texts))
    _need("threads", trace.threads in range(1, 1025))
    _need("exit code", trace.ending.exit_code in range(256))
    _need("dropped part", all(type(n) is int and n >= 0 for n in trace.dropped or ()))
    lengths = [source.text.count("\n") + 1 for source in trace.sources]
    for *numbers, name in trace.sites:
        source, line, start, end_line, _, function = numbers
        _need("sites", isinstance(name, str) and all(type(n) is int and n >= 0 for n in numbers))
        _need("sites", 1 <= line <= end_line <= lengths[source] + 1 and function < len(trace.sites))
        _need("sites", start < MOST_NUMBER)
    rows = {name.partition(".")[0]: len(column) for name, column in columns.items()}
    rows["sites"] = len(trace.sites)
    rows["steps"] += 1  # A row can be shown first by the last step, which the reader adds.
    for table_name, table in TABLES.items():
        for column in table.columns if table.is_stored else ():
            name = f"{table_name}.{column.name}"
            _need(name, len(columns[name]) == len(columns[f"{table_name}.{table.columns[0].name}"]))
            _need(name, _fits(column, columns[name], rows))
    _need("steps.kind", set(columns["steps.kind"]) <= _STORED_STEP_KINDS)
    _need("steps.site", all(0 <= s < rows["sites"] for s in set(columns["steps.site"]) - {NO_SITE}))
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
        _need("page", field not in TEXT_FIELDS or NONE <= value < rows["strings"])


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


def _fits(column: Column, values: Sequence[int], rows: dict[str, int]) -> bool:
    if column.is_sorted and not all(map(le, values, islice(values, 1, None))):
        return False
    if column.is_time:
        return not any(map(math.isnan, values)) and min(values, default=0) >= NONE
    if isinstance(column.holds, str):
        return _within(values, NONE if column.may_be_none else 0, rows[column.holds])
    absent = {NONE} if column.may_be_none else set()
    return column.holds is None or set(values) - absent <= set(column.holds)


def _within(column: Sequence[int], lowest: int, bound: int) -> bool:
    return not column or (lowest <= min(column) and max(column) < bound)


def _need(what: str, holds: object) -> None:
    if not holds:
        raise ValueError(f"its {what} cannot be right")
