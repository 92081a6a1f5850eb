"""Which console lines the texts of `evtui why` mean, and in which process."""

from typing import NamedTuple

from evtui.cli.flow_filter import FlowFilter
from evtui.text import plain_text
from evtui.trace.replay import Replay


class Line(NamedTuple):
    write: int
    number: int
    """Its place among the lines of that write."""
    text: str


class Match(NamedTuple):
    wanted: str
    line: Line | None
    """None if this process printed no line for the text."""
    rivals: int
    """How many other lines fit the text as well, in any process."""
    is_exact: bool
    """Whether the lines in question are the text itself. Otherwise they only hold it."""


class _Candidates:
    """The lines of one process that each text could mean."""

    def __init__(self, replay: Replay, texts: list[str], flow: str | None) -> None:
        self.replay, only = replay, FlowFilter(replay, flow)
        self.lines = {text: self._lines_holding(only, text) for text in texts}

    def _lines_holding(self, only: FlowFilter, text: str) -> list[Line]:
        trace = self.replay.trace
        return [
            Line(write, number, line)
            for write in dict.fromkeys(write for write, _ in only.lines_holding(text))
            for number, line in enumerate(
                trace.string(trace.writes["string"][write]).removesuffix("\n").split("\n")
            )
            if text in line
        ]

    def is_own(self, line: Line) -> bool:
        """A parent also writes what a worker prints, but not from one of the user's statements."""
        trace = self.replay.trace
        return bool(trace.steps["depth"][trace.writes["step"][line.write] - 1] > 0)

    def picks(self, texts: list[str]) -> list[Line | None]:
        """A different line for each text. The text with the fewest lines picks first."""
        picked: list[Line | None] = [None] * len(texts)
        for index, text in sorted(enumerate(texts), key=lambda each: len(self.lines[each[1]])):
            picked[index] = next((line for line in self.lines[text] if line not in picked), None)
        return picked


def choose_lines(
    replays: list[Replay], texts: list[str], flow: str | None
) -> tuple[Replay, list[Match]]:
    """A line that is exactly the text wins over any that only holds it, in whatever process."""
    processes = [_Candidates(replay, texts, flow) for replay in replays]
    exact = {text for text in texts if _keep_exact_lines(processes, text)}

    def fit(process: _Candidates) -> tuple[int, int]:
        found = [line for line in process.picks(texts) if line]
        return len(found), sum(map(process.is_own, found))

    best = max(processes, key=fit)
    picked = best.picks(texts)

    def rivals(text: str, line: Line | None) -> int:
        here = sum(each not in picked for each in best.lines[text])
        if line and not best.is_own(line):  # The other processes hold the originals of these.
            return here
        others = (process for process in processes if process is not best)
        return here + sum(sum(map(other.is_own, other.lines[text])) for other in others)

    pairs = zip(texts, picked, strict=True)
    return best.replay, [
        Match(text, line, rivals(text, line), text in exact) for text, line in pairs
    ]


def _keep_exact_lines(processes: list[_Candidates], text: str) -> bool:
    """If any line is exactly the text, apart from its colours, it drops those that are not."""
    exact = [
        [line for line in each.lines[text] if plain_text(line.text).removesuffix("\r") == text]
        for each in processes
    ]
    if not any(exact):
        return False
    for process, lines in zip(processes, exact, strict=True):
        process.lines[text] = lines
    return True
