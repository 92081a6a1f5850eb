"""The trace as it is to be saved: complete with an ending, and unless asked, without values."""

from array import array
from itertools import accumulate

from evtui.errors import Ending, Reason
from evtui.trace.console import printed
from evtui.trace.keeping import STORED, references
from evtui.trace.kinds import NONE, Stream
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk
from evtui.trace.store import Trace


def snapshot(replay: Replay, keeps_values: bool, must_copy: bool = False) -> Replay:
    """Another thread needs a copy, since reading a replay fills its caches."""
    trace = replay.trace
    hidden = set() if keeps_values else _value_strings(trace)
    if trace.is_trimmed:
        hidden |= _unused_strings(trace)
    if trace.ending and not hidden and not must_copy:
        return replay
    columns, text = trace.columns(), bytes(trace.text)
    if trace.ending:
        columns |= {name: each[:-1] for name, each in columns.items() if name.startswith("steps.")}
    if not keeps_values:
        columns |= {name: each[:0] for name, each in columns.items() if name.startswith("values.")}
    if hidden:
        columns["strings.end"], text = _emptied(hidden, columns["strings.end"], text)
    whole = Chunk(
        trace.sources,
        trace.sites,
        {},
        text,
        trace.ending or Ending(Reason.STILL_RUNNING, 0),
        trace.times[-1],
        trace.threads,
        trace.runtime,
        columns,
        tuple(trace.unrecorded),
        dropped=trace.dropped,
    )
    copy = Replay(trace.host)
    copy.add(whole)
    return copy


def _value_strings(trace: Trace) -> set[int]:
    """Variables, results, and what a promise was rejected with, unless the output shows that."""
    reasons = set(trace.marks["string"]) - {NONE}
    output = "".join(printed(trace, stream) for stream in Stream) if reasons else ""
    shown = {text for text in set(map(trace.string, reasons)) if text in output}
    values = {*trace.values["string"], *trace.happenings["value"]} - {NONE}
    return values | {each for each in reasons if trace.string(each) not in shown}


def _unused_strings(trace: Trace) -> set[int]:
    """A trim keeps recent strings in case they are names, and some of those are values."""
    unused = set(range(len(trace.table("strings"))))
    for table in STORED:
        for column, target in references(table):
            if target == "strings":
                unused.difference_update(trace.table(table)[column.name])
    return unused


def _emptied(strings: set[int], ends: "array[int]", text: bytes) -> "tuple[array[int], bytes]":
    spans = enumerate(zip([0, *ends], ends, strict=False))
    kept = [b"" if index in strings else text[2 * start : 2 * end] for index, (start, end) in spans]
    return array("i", accumulate(len(each) // 2 for each in kept)), b"".join(kept)
