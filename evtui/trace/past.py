"""A run as it stood at one step. What came later is not in it, so no view can use hindsight."""

from array import array
from bisect import bisect_right
from itertools import compress
from typing import Any

from evtui.trace.replay import Replay
from evtui.trace.schema import TABLES, Chunk
from evtui.trace.store import Trace

ROWS_AT_ONCE = 16_384
"""One call into C holds up every other thread until it returns."""


class Past(Replay):
    """It looks like a run that is still being recorded, and so never has the final step."""

    def __init__(self, whole: Replay, last: int) -> None:
        trace = whole.trace
        super().__init__(trace.host)
        self._made_from = whole, last
        last = min(last, len(whole) - 1 - (trace.ending is not None))
        columns = {
            f"{table}.{name}": column
            for table in TABLES
            for name, column in _columns_until(trace, table, last).items()
        }
        self.add(
            Chunk(
                trace.sources,
                trace.sites,
                {},
                bytes(trace.text),
                threads=trace.threads,
                runtime=trace.runtime,
                columns=columns,
                unrecorded=tuple(trace.unrecorded),
                dropped=trace.dropped,
                is_from_a_server=trace.is_from_a_server,
                printed_by_tools=trace.printed_by_tools,
            )
        )

    def is_of(self, whole: Replay, last: int) -> bool:
        """Whether making it again would give the same steps."""
        is_complete = len(self) > last
        is_same = self._made_from == (whole, last) and self.trace.dropped == whole.trace.dropped
        return is_same and is_complete

    def __len__(self) -> int:
        """Each of its steps is final."""
        return len(self.trace)


def _columns_until(trace: Trace, table: str, last: int) -> "dict[str, array[Any]]":
    """A table whose rows have no step is kept whole: they are only reached from those that do."""
    columns = trace.table(table).by_name
    if table == "steps":
        return {name: column[: last + 1] for name, column in columns.items()}
    dated = (each for each in TABLES[table].columns if each.is_next_step or each.holds == "steps")
    when = next(dated, None)
    if when is None:
        return columns
    if when.is_sorted:
        count = bisect_right(columns[when.name], last)
        return {name: column[:count] for name, column in columns.items()}
    kept = {name: array(each.typecode) for name, each in columns.items()}
    for first in range(0, len(columns[when.name]), ROWS_AT_ONCE):
        rows = slice(first, first + ROWS_AT_ONCE)
        is_kept = bytes(map(last.__ge__, columns[when.name][rows]))
        for name, column in columns.items() if 1 in is_kept else ():
            kept[name].extend(compress(column[rows], is_kept) if 0 in is_kept else column[rows])
    return kept
