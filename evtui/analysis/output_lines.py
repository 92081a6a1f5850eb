"""A run's output as the lines that one can be asked for, and whether a guess is one of them."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from evtui.analysis.outcomes import Piece, PrintedTimes
from evtui.text import one_row, plain_text
from evtui.trace.kinds import NONE, Stream
from evtui.trace.replay import Replay

_QUOTES = str.maketrans('"`‘’“”', "''''''")
_ANY_TIME = r" ?([\w.#]+) ?"
_DURATION = re.compile(r"\d{1,7}(?:\.\d+)?(?!\d)")
LEAST_TOLERANCE, TOLERATED_SHARE = 20, 0.25


class Line(NamedTuple):
    text: str
    form: str
    """The text, with # for each figure that is known to be a time."""
    write: int
    """The one that completed it."""
    is_continuation: bool
    """It is a further line of a write, which comes with the first and need not be guessed."""

    def matches(self, guess: str) -> bool:
        if _loosely(guess) == _loosely(self.text):
            return True
        if self.form == self.text:
            return False
        pattern = _ANY_TIME.join(map(re.escape, _loosely(self.form).split("#")))
        guessed, printed = (re.fullmatch(pattern, _loosely(each)) for each in (guess, self.text))
        if guessed and printed and len(printed.groups()) == 1:
            return _is_near(guessed[1], printed[1])
        return guessed is not None


def _is_near(guess: str, time: str) -> bool:
    """Whether a second or two have passed can be the whole question. A date cannot be guessed."""
    guessed, printed = _DURATION.match(guess), _DURATION.match(time)
    if not (guessed and printed):
        return True
    error = abs(float(guessed[0]) - float(printed[0]))
    return error <= max(LEAST_TOLERANCE, TOLERATED_SHARE * float(printed[0]))


def _loosely(text: str) -> str:
    """So that [1,"a"] is [ 1, 'a' ]. Case counts, since puzzles print both a and A."""
    words = " ".join(one_row(text).translate(_QUOTES).split())
    return re.sub(r" (?=\W)|(?<=\W) ", "", words)


class OutputLines:
    """Read only as far as it is asked. Blank lines and the host's own reports are left out."""

    def __init__(self, replay: Replay, times: PrintedTimes | None = None) -> None:
        self.replay, self._times = replay, times or PrintedTimes()
        self._lines: list[Line] = []
        self._writes_read = 0
        self._unfinished = Line("", "", NONE, False)

    def at(self, index: int) -> Line | None:
        """None if the run has no such line, or none yet."""
        trace = self.replay.trace
        while len(self._lines) <= index and self._writes_read < len(trace.writes):
            if not trace.ending and trace.writes["step"][self._writes_read] >= len(self.replay):
                break
            self._read(self._writes_read)
            self._writes_read += 1
        if len(self._lines) <= index and trace.ending:
            self._finish_line()
        return self._lines[index] if index < len(self._lines) else None

    def starting_at(self, index: int) -> Iterator[Line]:
        for each in count(index):
            if (line := self.at(each)) is None:
                return
            yield line

    def step_of(self, line: Line) -> int:
        """The first that shows it."""
        return self.replay.trace.writes["step"][line.write]

    def after_continuations(self, index: int) -> int:
        while (line := self.at(index)) and line.is_continuation:
            index += 1
        return index

    def _read(self, write: int) -> None:
        trace = self.replay.trace
        if trace.writes["job"][write] == NONE:
            return
        written = trace.string(trace.writes["string"][write])
        piece = Piece(Stream(trace.writes["stream"][write]), written, write)
        blanked = self._times.blanked(trace, piece).text or ""
        texts, forms = (plain_text(each).split("\n") for each in (written, blanked))
        lines_before = len(self._lines)
        for row, (text, form) in enumerate(zip(texts, forms, strict=True)):
            if row:
                self._finish_line()
            so_far, is_further = self._unfinished, len(self._lines) > lines_before
            if text:
                self._unfinished = Line(so_far.text + text, so_far.form + form, write, is_further)

    def _finish_line(self) -> None:
        if self._unfinished.text.strip():
            self._lines.append(self._unfinished)
        self._unfinished = Line("", "", NONE, False)
