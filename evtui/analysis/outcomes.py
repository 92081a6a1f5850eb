"""All that a run did that can be seen from outside, and whether two runs did the same."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby
from typing import NamedTuple

from evtui.launch import Launch
from evtui.model.racing.choices import Choice
from evtui.trace.console import printed
from evtui.trace.jobs import stack
from evtui.trace.kinds import StepKind, Stream
from evtui.trace.replay import Replay
from evtui.trace.store import Trace
from evtui.trace.window import Window

_DATE_WORDS = "Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_FIGURE = re.compile(
    rf"(?:(?<!\w)-)?\d+(?:[.,]\d+)*(?:e-\d+|m?s\b)?"
    rf"|\b(?:{'|'.join(_DATE_WORDS.split())})[a-z]*|\b[AP]M\b"
)


class File(NamedTuple):
    path: str


class Page(NamedTuple):
    """Stands for the page, as a `File` does for a file."""


Place = Stream | File | Page


class Piece(NamedTuple):
    """A write to a stream, a file's content, or a line of the page."""

    place: Place
    text: str | None
    """None for a file that is gone."""
    write: int = -1


@dataclass(eq=False)
class Outcome:
    launch: Launch
    """With the schedule that gives it."""
    replay: Replay
    files: dict[str, bytes | None]
    deviations: list[Choice]

    @property
    def stdout(self) -> str:
        return printed(self.replay.trace)

    @property
    def exit_code(self) -> int:
        assert self.replay.trace.ending
        return self.replay.trace.ending.exit_code

    @cached_property
    def pieces(self) -> list[Piece]:
        files = (
            Piece(File(path), None if data is None else data.decode(errors="backslashreplace"))
            for path, data in self.files.items()
        )
        page = self.replay.at(len(self.replay) - 1).page().outline()
        return [*writes_of(self.replay.trace), *files, *(Piece(Page(), line) for line in page)]

    @cached_property
    def path(self) -> Hashable:
        """Which callbacks ran in which order, and which statements ran at all."""
        steps = self.replay.trace.steps
        starts = Window(0, len(self.replay)).every(steps["kind"], [StepKind.CALLBACK_START])
        return tuple(steps["job"][start] for start in starts), frozenset(steps["site"])


def writes_of(trace: Trace) -> Iterator[Piece]:
    for write, (stream, string) in enumerate(trace.writes.rows("stream", "string")):
        yield Piece(Stream(stream), trace.string(string), write)


class PrintedTimes:
    """Knows which figures are times: those that keep changing when only the clock's readings do.

    A figure that has just two values is more likely the result of a branch on the clock.
    """

    def __init__(self) -> None:
        self._positions: dict[Hashable, set[int]] = {}
        self._values: dict[tuple[Outcome, int, int], set[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._positions)

    def learn(self, usual: Outcome, skewed: Outcome) -> None:
        """From two runs that took the same path."""
        for index, ours, theirs in zip(count(), usual.pieces, skewed.pieces):
            if not (ours.text and theirs.text) or ours.text == theirs.text:
                continue
            form = _form(usual.replay.trace, ours)
            if form != _form(skewed.replay.trace, theirs):
                continue
            figures = zip(count(), _FIGURE.findall(ours.text), _FIGURE.findall(theirs.text))
            for position, one, other in figures:
                values = self._values.setdefault((usual, index, position), {one})
                values.add(other)
                if len(values) > (1 if one.isalpha() else 2):
                    self._positions.setdefault(form, set()).add(position)

    def blanked(self, trace: Trace, piece: Piece) -> Piece:
        if not (self and piece.text and (times := self._positions.get(_form(trace, piece)))):
            return piece
        positions = count()
        text = _FIGURE.sub(lambda found: "#" if next(positions) in times else found[0], piece.text)
        return piece._replace(text=text)

    def key(self, outcome: Outcome) -> Hashable:
        """Equal for two runs that differ only in times, or in how their output was split."""
        pieces = (self.blanked(outcome.replay.trace, piece) for piece in outcome.pieces)
        texts = (
            (place, "".join("\0" if each.text is None else each.text for each in group))
            for place, group in groupby(pieces, lambda each: each.place)
        )
        return outcome.exit_code, *texts


def _form(trace: Trace, piece: Piece) -> Hashable:
    """Its text without the figures, and the calls that wrote it."""
    calls: tuple[object, ...] = ()
    if isinstance(piece.place, Stream):
        step = trace.writes["step"][piece.write] - 1
        calls = tuple(stack(trace, trace.steps["frame"][step], trace.steps["site"][step]))
    return piece.place, calls, _FIGURE.sub("#", piece.text or "")
