"""Judges guesses at what a program prints next, against this run and against its other orders."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import islice, takewhile
from typing import NamedTuple

from evtui.analysis import why
from evtui.analysis.exploration import Exploration
from evtui.analysis.history import History
from evtui.analysis.outcomes import Outcome
from evtui.analysis.output_lines import Line, OutputLines
from evtui.errors import Reason
from evtui.trace.kinds import JobKind
from evtui.trace.replay import CALLBACK_ENDS, Replay

MOST_HINTS = 12
FARTHEST_LOOK = 20_000
"""In lines, for where a wrong guess is really printed."""
_CUT_SHORT = (Reason.CANNOT_RUN, Reason.LIMIT, Reason.STILL_RUNNING)

Guess = str | None
"""None says that nothing more is printed."""


class Result(Enum):
    RIGHT = auto()
    RIGHT_TO_THE_END = auto()
    WRONG = auto()
    NOT_RECORDED_YET = auto()
    CUT_SHORT = auto()
    """The recording stops before the answer."""


class Judgement(NamedTuple):
    result: Result
    right: int
    """How many of the guesses, from the first."""
    position: int
    """The line that comes after those."""
    order: Outcome | None = None
    """The one that fits them best, if that is not this run."""


class Miss(NamedTuple):
    guess: Guess
    step: int
    """Where it is decided."""
    history: History
    printed: why.Subject | None
    """What came instead. None if nothing did."""
    ordering: why.Ordering | None = None
    """Of that and the guess, if the guess is printed later."""
    is_never_printed: bool = False
    """From here on, in this run."""


class Prediction:
    def __init__(self, replay: Replay, step: int) -> None:
        """What has been printed by that step is known already."""
        self._lines = OutputLines(replay)
        self._dropped = replay.trace.dropped
        shown = takewhile(
            lambda line: self._lines.step_of(line) <= step, self._lines.starting_at(0)
        )
        self.position = self.first_position = sum(1 for _ in shown)
        self.last_step = step
        """The last that may be shown."""
        self.right = self.wrong = 0
        self.exploration: Exploration | None = None

    @property
    def replay(self) -> Replay:
        return self._lines.replay

    @property
    def has_lost_its_place(self) -> bool:
        """A long live run has dropped its start, and so renumbered its steps."""
        return self.replay.trace.dropped != self._dropped

    def known(self, most: int) -> list[str]:
        first = max(0, self.position - most)
        return [line.text for line in islice(self._lines.starting_at(first), self.position - first)]

    def hints(self) -> list[str]:
        """Some of the lines to come, in an order that says nothing of when."""
        coming = (
            each for each in self._lines.starting_at(self.position) if not each.is_continuation
        )
        return sorted({line.text for line in islice(coming, MOST_HINTS)})

    def take_search(self, exploration: Exploration) -> None:
        self.exploration = exploration
        self._lines = OutputLines(self.replay, exploration.times)

    def judge(self, guesses: Sequence[Guess]) -> Judgement:
        """This run wins a tie."""
        best = _walk(self._lines, self.position, guesses)
        if best.result is not Result.WRONG or self.exploration is None:
            return best
        known = _forms(self._lines, self.position)
        for outcome in self.exploration.outcomes[1:]:
            lines = OutputLines(outcome.replay, self.exploration.times)
            if _forms(lines, self.position) == known:
                theirs = _walk(lines, self.position, guesses)
                best = theirs._replace(order=outcome) if theirs.right > best.right else best
        return best

    def switch_to(self, replay: Replay) -> None:
        """Another order, which has printed the same so far."""
        assert self.exploration
        self._lines, self.last_step = OutputLines(replay, self.exploration.times), 0
        self._move_to(self.position)

    def accept(self, judgement: Judgement) -> None:
        self.right += judgement.right
        self._move_to(judgement.position)

    def miss(self, guess: Guess) -> Miss:
        """Counts it, and gives away the line that it missed."""
        self.wrong += 1
        history, line = History(self.replay), self._lines.at(self.position)
        if line is None:
            return Miss(guess, history.length - 1, history, None)
        printed, seen_to = why.of_write(history, line.write, line.text), self.last_step
        later = list(islice(self._lines.starting_at(self.position + 1), FARTHEST_LOOK))
        guessed = next((each for each in later if guess and each.matches(guess)), None)
        self._move_to(self._lines.after_continuations(self.position + 1))
        if guessed is None:
            is_all = len(later) < FARTHEST_LOOK and _has_really_ended(self.replay)
            return Miss(guess, printed.step, history, printed, is_never_printed=is_all)
        ordering = why.compare(printed, why.of_write(history, guessed.write, guessed.text))
        return Miss(guess, _deciding_step(ordering, seen_to), history, printed, ordering)

    def _move_to(self, position: int) -> None:
        self.position = position
        if position and (line := self._lines.at(position - 1)):
            self.last_step = max(self.last_step, self._last_safe_step(line))

    def _last_safe_step(self, line: Line) -> int:
        """The step that shows a line also points at the next statement, unless there is none."""
        step, following = self._lines.step_of(line), self._lines.at(self.position)
        kinds = self.replay.trace.steps["kind"]
        is_alone = following is None or self._lines.step_of(following) > step
        return step if is_alone and step < len(kinds) and kinds[step] in CALLBACK_ENDS else step - 1


def _forms(lines: OutputLines, count: int) -> list[str]:
    return [line.form for line in islice(lines.starting_at(0), count)]


def _has_really_ended(replay: Replay) -> bool:
    ending = replay.trace.ending
    return ending is not None and ending.reason not in _CUT_SHORT


def _walk(lines: OutputLines, position: int, guesses: Sequence[Guess]) -> Judgement:
    for right, guess in enumerate(guesses):
        line = lines.at(position)
        if not (line and guess and line.matches(guess)):
            position = lines.after_continuations(position)
            line = lines.at(position)
        if line is None and not _has_really_ended(lines.replay):
            is_cut = lines.replay.trace.ending is not None
            return Judgement(
                Result.CUT_SHORT if is_cut else Result.NOT_RECORDED_YET, right, position
            )
        if line is None and guess is None:
            return Judgement(Result.RIGHT_TO_THE_END, right + 1, position)
        if not (line and guess and line.matches(guess)):
            return Judgement(Result.WRONG, right, position)
        position += 1
    return Judgement(Result.RIGHT, len(guesses), lines.after_continuations(position))


def _deciding_step(ordering: why.Ordering, seen_to: int) -> int:
    """Where the loop picks the winner, or the statement itself if it was running already."""
    first, run = ordering.first, ordering.first.run
    if run is None or run == ordering.second.run or run.job.kind is JobKind.SCRIPT:
        return first.step
    return run.start if run.start > seen_to else first.step
