"""A run as it is to be saved or shared: complete with an ending, and unless asked, without values.

Every format is written from such a copy. The copy's table of strings is built anew, from what
`redaction/` allows, so it holds nothing that no row refers to.
"""

from array import array
from itertools import accumulate
from typing import Any

from evtui.errors import Ending, Reason
from evtui.trace.keeping import STORED, references
from evtui.trace.kinds import NONE
from evtui.trace.page import TEXT_FIELDS
from evtui.trace.redaction.redactor import Redactor, Texts, texts_in
from evtui.trace.redaction.sources import Sources
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk
from evtui.trace.store import Trace

_PAGE_VALUES = "page.value"
"""It holds a string in only some of its rows, so the schema does not list it as one."""


def snapshots(replays: list[Replay], keeps_values: bool) -> list[Replay]:
    """One for each process of the run. Another thread may read them."""
    redactor = Redactor([replay.trace for replay in replays])
    return [_snapshot(replay.trace, redactor, keeps_values) for replay in replays]


def snapshot_of_one(replay: Replay, run: list[Replay]) -> Replay:
    """Of one of the run's processes, without values."""
    return _snapshot(replay.trace, Redactor([each.trace for each in run]), keeps_values=False)


def _snapshot(trace: Trace, redactor: Redactor, keeps_values: bool) -> Replay:
    columns, strings = trace.columns(), _Strings()
    for name in _text_columns():
        texts = _recorded_texts(trace, name) if keeps_values else redactor.texts(trace, name)
        columns[name] = strings.column(texts, _blank(trace, name))
    columns["strings.end"], text = strings.table()
    ending = trace.ending or Ending(Reason.STILL_RUNNING, 0)
    if trace.ending:  # Its reader adds the last step again.
        columns |= {name: each[:-1] for name, each in columns.items() if name.startswith("steps.")}
    if keeps_values:
        kept = Sources(trace.sources, trace.sites, trace.unrecorded)
        # What a runner passed on is known only now, and the file may be saved again without values.
        columns["writes.is_shown"] = array("i", redactor.shown_writes(trace))
    else:
        kept = redactor.sources(trace)
        columns |= {name: each[:0] for name, each in columns.items() if name.startswith("values.")}
        columns["writes.is_shown"] = array("i", [True]) * len(trace.writes)
        ending = ending._replace(message=redactor.home.shortened(ending.message))
    whole = Chunk(
        *(kept.sources, kept.sites, {}, text, ending, trace.times[-1]),
        threads=trace.threads,
        runtime=trace.runtime,
        columns=columns,
        unrecorded=tuple(kept.unrecorded),
        dropped=trace.dropped,
        is_from_a_server=trace.is_from_a_server,
        command_failure=trace.command_failure,
    )
    copy = Replay(trace.host)
    copy.add(whole)
    return copy


def _text_columns() -> list[str]:
    links = ((table, *link) for table in STORED for link in references(table))
    declared = [f"{table}.{column.name}" for table, column, target in links if target == "strings"]
    return [*declared, _PAGE_VALUES]


def _recorded_texts(trace: Trace, name: str) -> Texts:
    if name != _PAGE_VALUES:
        return texts_in(trace, name)
    rows = enumerate(trace.page.rows("field", "value"))
    return (
        (row, trace.string(v)) for row, (field, v) in rows if field in TEXT_FIELDS and v != NONE
    )


def _blank(trace: Trace, name: str) -> "array[int]":
    """The column with the empty string, which is the first, wherever it has a string."""
    if name == _PAGE_VALUES:
        rows = trace.page.rows("field", "value")
        return array("i", [min(v, 0) if field in TEXT_FIELDS else v for field, v in rows])
    table, _, column = name.partition(".")
    return array("i", [string if string < 0 else 0 for string in trace.table(table)[column]])


class _Strings:
    """A new table of strings, which holds each text once."""

    def __init__(self) -> None:
        self._rows = {"": 0}

    def column(self, texts: Texts, blank: "array[int]") -> "array[int]":
        rows = self._rows
        for row, text in texts:
            blank[row] = rows.setdefault(text, len(rows))
        return blank

    def table(self) -> "tuple[array[Any], bytes]":
        encoded = [text.encode("utf-16-le", "replace") for text in self._rows]
        return array("i", accumulate(len(each) // 2 for each in encoded)), b"".join(encoded)
