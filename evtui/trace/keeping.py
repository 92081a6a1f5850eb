"""Which rows outlive a trim: the newest, what is still going on, and what those refer to."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from evtui.trace.kinds import NONE, Move
from evtui.trace.schema import TABLES, Column, Dropped
from evtui.trace.store import Trace

NAME_REACH, LONGEST_NAME = 1024, 128
"""The recorder uses a string again only if it is so recent and so short. See `tables.js`."""

STORED = [name for name, table in TABLES.items() if table.is_stored]
_ABOUT_A_JOB = ("causes", "owners")
_STAYING = {Move.REF, Move.UNREF, Move.POSTPONE}


@dataclass
class Kept:
    """Of one table: all rows from the first on, and some before it."""

    first: int = 0
    earlier: set[int] = field(default_factory=set)

    def of(self, column: "array[int]") -> "array[int]":
        earlier = array(column.typecode, map(column.__getitem__, sorted(self.earlier)))
        return earlier + column[self.first :]


def references(table: str) -> Iterator[tuple[Column, str]]:
    """Each column that holds a row of a table other than the steps, with that table."""
    for column in TABLES[table].columns:
        if isinstance(column.holds, str) and column.holds in TABLES and column.holds != "steps":
            yield column, column.holds


def rows_to_keep(trace: Trace, cut: Dropped, most_promises: int) -> dict[str, Kept]:
    """What is going on at the step that becomes the first is kept as if that step had begun it."""
    kept = {name: Kept(_first_after(trace, name, cut.steps)) for name in STORED}
    kept["steps"].first = cut.steps
    kept["writes"].first = max(kept["writes"].first, cut.writes)
    _keep_waiting_jobs(trace, kept)
    if cut.moves:
        _drop_unseen_jobs(trace, kept, cut.moves)
    _date_by_references(trace, kept)
    _keep_pending_promises(trace, kept, most_promises)
    _keep_names(trace, kept["strings"])
    _keep_what_is_referred_to(trace, kept)
    return kept


def _dating_column(table: str) -> Column | None:
    columns = TABLES[table].columns
    own = columns[0] if columns[0].holds == "steps" else None
    return next((column for column in columns if column.is_next_step), own)


def _first_after(trace: Trace, table: str, cut: int) -> int:
    if (column := _dating_column(table)) is None:
        return 0
    steps = trace.table(table)[column.name]
    if column.is_next_step:  # A live run writes them in order.
        return bisect_right(steps, cut)
    return next((row for row, step in enumerate(steps) if step > cut), len(steps))


def _date_by_references(trace: Trace, kept: dict[str, Kept]) -> None:
    """A row with no step is old if an old row refers to it, or to a later one."""
    unread = list(STORED)
    while unread:
        table = unread.pop()
        for column, target in references(table):
            if target != table and _dating_column(target) is None:
                with memoryview(trace.table(table)[column.name]) as numbers:
                    first = max(numbers[: kept[table].first], default=NONE) + 1
                if first > kept[target].first:
                    kept[target].first = first
                    unread += {target} - set(unread)


def _keep_waiting_jobs(trace: Trace, kept: dict[str, Kept]) -> None:
    """Each with its cause, the move by which it joined, and the last that changed it there."""
    waiting: dict[tuple[int, int], tuple[int, ...]] = {}
    join = int(Move.JOIN)
    places = zip(trace.moves["queue"], trace.moves["job"], strict=True)
    old = zip(range(kept["moves"].first), trace.moves["move"], places, strict=False)
    for row, move, place in old:
        if move == join:
            waiting[place] = (row,)
        elif move in _STAYING:
            waiting[place] = waiting[place][0], row
        else:
            del waiting[place]
    kept["moves"].earlier = {row for rows in waiting.values() for row in rows}
    jobs = {job for _, job in waiting}
    for table in _ABOUT_A_JOB:
        about = enumerate(trace.table(table)["job"][: kept[table].first])
        kept[table].earlier = set({job: row for row, job in about if job in jobs}.values())


def _drop_unseen_jobs(trace: Trace, kept: dict[str, Kept], end: int) -> None:
    """Those that have joined and left since the last step, so that no step would show them."""
    moves, first = trace.moves, bisect_left(trace.moves["step"], len(trace))
    rows = kept["moves"].earlier
    rows.update(range(kept["moves"].first, first))
    joined: dict[int, list[int]] = {}
    for row in range(first, end):
        job, move = moves["job"][row], moves["move"][row]
        if move == Move.JOIN:
            joined[job] = [row]
        elif job not in joined:
            rows.add(row)
        elif move in _STAYING:
            joined[job].append(row)
        else:
            del joined[job]
    rows.update(*joined.values())
    jobs = {*map(moves["job"].__getitem__, rows), *moves["job"][end:]}
    kept["moves"].first = end
    for table in _ABOUT_A_JOB:
        about = trace.table(table)["job"]
        later = range(kept[table].first, len(about))
        kept[table].earlier.update(row for row in later if about[row] in jobs)
        kept[table].first = len(about)


def _keep_pending_promises(trace: Trace, kept: dict[str, Kept], most: int) -> None:
    """Only so many, since the program may long have let go of one that never settles."""
    settled = trace.settlements["promise"][: kept["settlements"].first]
    pending = set(sorted(set(range(kept["promises"].first)).difference(settled))[-most:])
    kept["promises"].earlier = pending
    last_of_call = {}
    waits = zip(range(kept["waits"].first), trace.waits.rows("promise", "owner"), strict=False)
    for row, (promise, owner) in waits:
        if promise in pending:
            kept["waits"].earlier.add(row)
        if owner in pending:
            last_of_call[owner] = row
    # A call can wait for a package's promise, which has no row.
    awaited = trace.waits["promise"]
    kept["waits"].earlier.update(row for row in last_of_call.values() if awaited[row] == NONE)


def _keep_names(trace: Trace, strings: Kept) -> None:
    ends = trace.table("strings")["end"]
    for row in range(max(0, len(ends) - NAME_REACH), strings.first):
        if ends[row] - (ends[row - 1] if row else 0) <= LONGEST_NAME:
            strings.earlier.add(row)


def _keep_what_is_referred_to(trace: Trace, kept: dict[str, Kept]) -> None:
    """A promise is not kept for that reason, since without its settlement it would be pending."""

    def follow(table: str, column: Column, target: str, rows: Kept) -> set[int]:
        numbers, first = rows.of(trace.table(table)[column.name]), kept[target].first
        found = set(filter(first.__gt__, numbers)) - kept[target].earlier - {NONE}
        kept[target].earlier |= found
        return found

    links = [(table, *link) for table in STORED for link in references(table)]
    links = [link for link in links if link[2] != "promises"]
    unread = [(table, kept[table]) for table in STORED]
    while unread:
        table, rows = unread.pop()
        for _, column, target in (link for link in links if link[0] == table):
            # A stack must be whole, but a chain of jobs can lead back to the start of the run.
            is_chain = target == table != "frames" and rows is not kept[table]
            if not is_chain and (found := follow(table, column, target, rows)):
                unread.append((target, Kept(len(trace.table(target)), found)))
