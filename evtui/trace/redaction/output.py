"""Keeps the lines of a process's output that reached the terminal, by whatever route.

A test runner or a parent process may pass on what it reads from a pipe, or may keep it to itself.
So a line that did not go straight to the terminal is kept only if the terminal showed it all the
same, or if the source spells it out.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from evtui.trace.kinds import NONE
from evtui.trace.redaction.names import MASK
from evtui.trace.store import Trace

NOT_SAVED = "[output that the terminal did not show]"

_STACK_FRAME = re.compile(r" +at .*:\d+:\d+\)?( \{)?")
_ERROR_HEADING = re.compile(r"\w*(Error|Exception)\b")


def kept_output(
    trace: Trace, are_shown: list[bool], is_known: Callable[[str], bool]
) -> dict[int, str]:
    """The text to save for each write that did not go straight to the terminal."""
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    hidden = [write for write, is_shown in enumerate(are_shown) if not is_shown]
    for parts in _lines(trace, hidden):
        line = "".join(text for _, text in parts)
        if is_known(line):
            for write, text in parts:
                pieces[write].append(text)
            continue
        write, ending = parts[-1][0], "\n" if line.endswith("\n") else ""
        is_report = trace.writes["job"][write] == NONE
        stand_in = (_outline_of_report(line.rstrip("\n")) if is_report else NOT_SAVED) + ending
        if pieces[write][-1:] != [stand_in]:
            pieces[write].append(stand_in)
    return {write: "".join(pieces[write]) for write in hidden}


def _lines(trace: Trace, writes: list[int]) -> Iterator[list[tuple[int, str]]]:
    """Each line as its pieces, each with its write. A secret can be written a letter at a time."""
    stream_of = trace.writes["stream"].__getitem__
    for _, of_one_stream in groupby(sorted(writes, key=stream_of), stream_of):
        parts = []
        for write in of_one_stream:
            for text in re.findall(r"[^\n]*\n|[^\n]+", trace.string(trace.writes["string"][write])):
                parts.append((write, text))
                if text.endswith("\n"):
                    yield parts
                    parts = []
        if parts:
            yield parts


def _outline_of_report(line: str) -> str:
    """Of a crash, `check` needs the error's class and the places in its stack."""
    if _STACK_FRAME.fullmatch(line):
        return line
    heading = _ERROR_HEADING.match(line)
    return f"{heading[0]}: {MASK}" if heading else NOT_SAVED
