"""Holds a live trace to its limit, by dropping its oldest part.

The recorder knows nothing of this, and numbers its rows from the start of the run. So the rows that
are kept are renumbered, and so is every row that comes later. The schema says which columns.
"""

from array import array
from collections.abc import Collection
from itertools import accumulate, compress
from operator import add
from typing import Any

from evtui.trace.keeping import STORED, Kept, references, rows_to_keep
from evtui.trace.kinds import NONE, PHASE_ENTRIES, JobKind, Queue, StepKind
from evtui.trace.numbering import Numbering, shifted
from evtui.trace.schema import TABLES, Chunk, Dropped, step_outside_code
from evtui.trace.store import Columns, Trace
from evtui.trace.window import windows

BYTES_PER_PENDING_PROMISE = 400
"""Of the limit. Those that are kept from the dropped part then take about a tenth of it."""
LATEST_MOVES = 16
"""They are always kept, since their jobs may be about to start."""
UNKNOWN_NAME = "earlier callback"
"""The first string of a trimmed trace. It names a job that comes back after it was dropped."""

_REFERRED_TO = {target for table in TABLES for _, target in references(table)}


class Trimmer:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._numberings: dict[str, Numbering] = {}
        """From the recorder's numbers to rows. It is empty until the first trim."""
        self._moved: list[dict[str, Numbering]] = []
        self._text_dropped = self._size_after_trim = 0

    def make_room(self, limit: int) -> bool:
        """If the trace is over the limit, it keeps about half. Returns whether rows have moved."""
        trace, self._moved = self._trace, []
        # What must be kept can itself be too much, and is then not gone through for every chunk.
        if trace.size <= max(limit, self._size_after_trim * 5 // 4):
            return False
        while trace.size > limit * 3 // 4:
            share = 1 - limit / 2 / trace.size
            steps = _place_to_cut(trace, int(len(trace) * share))
            cut, size = Dropped(steps) if steps else _cut_without_steps(trace), trace.size
            if any(cut):
                self._drop(cut, max(1, limit // BYTES_PER_PENDING_PROMISE))
            if not steps and trace.size >= size:
                break
        self._size_after_trim = trace.size
        return bool(self._moved)

    def row_now(self, table: str, row: int) -> int:
        """Of one from before the last chunk, in a table that others refer to, or NONE."""
        for moved in self._moved:
            row = moved[table].row(row)
        return row

    def _drop(self, cut: Dropped, most_promises: int) -> None:
        trace = self._trace
        kept = rows_to_keep(trace, cut, most_promises)
        moved = {table: self._numbering_of(table, kept[table]) for table in _REFERRED_TO}
        for table, numbering in moved.items():
            if table not in self._numberings:
                self._numberings[table] = Numbering()
                self._numberings[table].later = array("i", range(len(trace.table(table))))
            self._numberings[table].follow(numbering)
        self._moved.append(moved)
        _stand_for_its_phase(trace, cut.steps)
        self._drop_strings(kept["strings"])
        for table in STORED:
            if table != "strings":
                columns = trace.table(table).by_name
                for column in columns.values():  # In place, since readers hold on to them.
                    column[:] = kept[table].of(column)
                _renumber(table, columns, moved, cut.steps)
        gone = (kept[table].first - len(kept[table].earlier) for table in Dropped._fields)
        trace.dropped = Dropped(*map(add, trace.dropped, gone))

    def _numbering_of(self, table: str, kept: Kept) -> Numbering:
        begins_at = int(table == "strings")  # After UNKNOWN_NAME.
        numbering = Numbering(kept.first, sorted(kept.earlier), begins_at)
        start = begins_at + len(kept.earlier)
        numbering.later.extend(range(start, start + len(self._trace.table(table)) - kept.first))
        return numbering

    def _drop_strings(self, kept: Kept) -> None:
        text, ends = self._trace.text, self._trace.table("strings")["end"]
        spans = ((ends[row - 1] if row else 0, ends[row]) for row in sorted(kept.earlier))
        earlier = [bytearray(UNKNOWN_NAME, "utf-16-le"), *(text[2 * a : 2 * b] for a, b in spans)]
        replaced = ends[kept.first - 1] if kept.first else 0
        new_ends = array("i", accumulate(len(each) // 2 for each in earlier))
        dropped = replaced - new_ends[-1]
        new_ends.extend(end - dropped for end in ends[kept.first :])
        text[: 2 * replaced], ends[:] = b"".join(earlier), new_ends
        self._text_dropped += dropped

    def renumbered(self, chunk: Chunk) -> Chunk:
        """The chunk as the trace can take it."""
        if not self._numberings:
            return chunk
        tables = {name: Columns(TABLES[name]) for name, rows in chunk.rows.items() if rows}
        for name, table in tables.items():
            table.extend(chunk.rows[name])
        if "moves" in tables:
            self._bring_back_jobs(tables["moves"])
        for name in _REFERRED_TO & tables.keys():
            known = len(self._trace.table(name))
            self._numberings[name].later.extend(range(known, known + len(tables[name])))
        for name, table in tables.items():
            _renumber(name, table.by_name, self._numberings, self._trace.dropped.steps)
            if name not in _REFERRED_TO:
                _leave_out_orphans(name, table)
        if "strings" in tables:  # The recorder's count of the text wraps round at 32 bits.
            ends = tables["strings"]["end"]
            ends[:] = array("i", [(end - self._text_dropped) % 2**32 for end in ends])
        columns = {
            f"{name}.{column}": numbers
            for name, table in tables.items()
            for column, numbers in table.by_name.items()
        }
        return chunk._replace(rows={}, columns=columns)

    def _bring_back_jobs(self, moves: Columns) -> None:
        """A timer that had fired before the kept part can be refreshed."""
        numbering, jobs = self._numberings["jobs"], self._trace.jobs
        is_old = map(numbering.first.__gt__, moves["job"])
        for job, queue in compress(moves.rows("job", "queue"), is_old):
            if job not in numbering.earlier:
                numbering.earlier[job] = len(jobs)
                kind = JobKind.TIMEOUT if queue == Queue.TIMERS else JobKind.UNSEEN
                known = {"kind": kind, "name": 0}
                for column in TABLES["jobs"].columns:
                    unknown = NONE if column.default is None else column.default
                    jobs[column.name].append(known.get(column.name, unknown))


def _renumber(
    table: str, columns: "dict[str, array[Any]]", numberings: dict[str, Numbering], cut: int
) -> None:
    for column, target in references(table):
        columns[column.name][:] = numberings[target].rows(columns[column.name])
    for column in TABLES[table].columns:
        if column.holds == "steps" or column.is_next_step:
            if_dropped = NONE if column.is_lost_with_its_step else 0
            columns[column.name][:] = shifted(columns[column.name], cut, if_dropped)


def _leave_out_orphans(name: str, table: Columns) -> None:
    """Rows that are about nothing but a row that has been dropped."""
    for column, _ in references(name):
        is_needed = not column.may_be_none or name == "settlements"
        if is_needed and NONE in table[column.name]:
            has_its_row = [row != NONE for row in table[column.name]]
            for numbers in table.by_name.values():
                numbers[:] = array(numbers.typecode, compress(numbers, has_its_row))


def _nearest(
    trace: Trace, kinds: Collection[int], start: int, end: int, from_end: bool = False
) -> int | None:
    found = (each.nearest(trace.steps["kind"], kinds) for each in windows(start, end, from_end))
    return next((step for step in found if step is not None), None)


def _place_to_cut(trace: Trace, wanted: int) -> int:
    """A step between callbacks, before the last of them: where a phase begins, if one is near."""
    starts = [StepKind.CALLBACK_START]
    last = _nearest(trace, starts, 0, len(trace), from_end=True) or 1
    wanted = min(wanted, last)
    entry = _nearest(trace, PHASE_ENTRIES, wanted, min(last, (wanted + len(trace)) // 2))
    return entry or (_nearest(trace, starts, wanted, last) or last) - 1


def _cut_without_steps(trace: Trace) -> Dropped:
    """Folded code can print without end, and packages can go on without reaching the program."""
    if len(trace.text) > trace.size / 3 and len(trace.writes) > 1:
        return Dropped(writes=len(trace.writes) // 2)
    moves, end = trace.moves["step"], len(trace.moves) - LATEST_MOVES
    is_in_a_callback = trace.steps["depth"][-1] > 0
    has_unseen_jobs = end > 0 and moves[end] == len(trace) and not is_in_a_callback
    return Dropped(moves=end) if has_unseen_jobs else Dropped()


def _stand_for_its_phase(trace: Trace, cut: int) -> None:
    """A trace begins with an entry to a phase, and an endless drain never comes to another."""
    entered = _nearest(trace, PHASE_ENTRIES, 0, cut + 1, from_end=True) or 0
    kind, iteration = trace.steps["kind"][entered], trace.steps["detail"][entered]
    row = TABLES["steps"].row.unpack(step_outside_code(trace.times[cut], kind, iteration))
    for column, value in zip(trace.steps.by_name.values(), row, strict=True):
        column[cut] = value
