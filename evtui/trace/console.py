"""What the program has printed by a given step."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import compress
from typing import NamedTuple

from evtui.trace.kinds import NONE, Stream
from evtui.trace.store import Trace

LONGEST_LINE = 2_000


class ConsoleLine(NamedTuple):
    text: str
    """Of a very long line, only the end."""
    stream: Stream
    step: int
    """The step that added to it last."""
    is_from_callback: bool
    """Otherwise it is the host's report of a crash."""
    write: int


def writes_by(trace: Trace, step: int) -> int:
    return bisect_right(trace.writes["step"], step)


def printed(trace: Trace, stream: Stream = Stream.STDOUT) -> str:
    writes = zip(trace.writes["stream"], trace.writes["string"], strict=True)
    return "".join(trace.string(string) for to, string in writes if to == stream)


def shown_writes(trace: Trace, is_first: bool) -> list[bool]:
    """For each write, whether it went straight to the terminal.

    Only real Node has anywhere else to write. An older recording of it does not say where its
    writes went, and then only those of the run's first process are taken to have been shown.
    """
    if_unknown = is_first or trace.host.has_page
    return [
        if_unknown if is_shown == NONE else is_shown == 1 for is_shown in trace.writes["is_shown"]
    ]


def shown_text(trace: Trace, is_first: bool = False) -> str:
    """What went straight to the terminal, one stream after the other."""
    writes = list(compress(trace.writes.rows("stream", "string"), shown_writes(trace, is_first)))
    return "\n".join(
        "".join(trace.string(string) for to, string in writes if to == stream) for stream in Stream
    )


def lines_holding(trace: Trace, text: str, ignores_case: bool = False) -> Iterator[tuple[int, str]]:
    """From the whole run, each with its write."""
    fold: Callable[[str], str] = str.casefold if ignores_case else str
    wanted = fold(text)
    for write, string in enumerate(trace.writes["string"]):
        if wanted in fold(written := trace.string(string)):
            lines = written.removesuffix("\n").split("\n")
            yield from ((write, line) for line in lines if wanted in fold(line))


def newest_first(trace: Trace, step: int) -> Iterator[ConsoleLine]:
    """Both streams share the lines, as in a terminal."""
    writes, line = trace.writes, None
    for index in reversed(range(writes_by(trace, step))):
        text = trace.string(writes["string"][index])
        stream, job = Stream(writes["stream"][index]), writes["job"][index]
        blank = ConsoleLine("", stream, writes["step"][index], job != NONE, index)
        if line is None and text:
            line, text = blank, text.removesuffix("\n")
        if line is None:
            continue
        end = len(text)
        while True:
            start = text.rfind("\n", 0, end) + 1
            if len(line.text) <= LONGEST_LINE:
                line = line._replace(text=text[start:end] + line.text)
                if len(line.text) > LONGEST_LINE:
                    yield line._replace(text=f"…{line.text[-LONGEST_LINE:]}")
            if start == 0:
                break
            if len(line.text) <= LONGEST_LINE:
                yield line
            line, end = blank, start - 1
    if line and len(line.text) <= LONGEST_LINE:
        yield line
