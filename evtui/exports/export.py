"""What every format is given, and gives back."""

from typing import NamedTuple

from evtui.trace.replay import Replay
from evtui.wording.sharing import in_process, processes_cut

MOST_PROCESSES = 8


class Export(NamedTuple):
    text: str
    cuts: list[str]
    """A clause for each limit that it reached, which the text states too."""


class Processes:
    """Those of a run that an export shows, and the limits that it has reached."""

    def __init__(self, replays: list[Replay]) -> None:
        self.shown = replays[:MOST_PROCESSES]
        self.are_several = len(replays) > 1
        is_cut = len(replays) > MOST_PROCESSES
        self.cut = processes_cut(MOST_PROCESSES, len(replays)) if is_cut else ""
        self.cuts = [self.cut] if is_cut else []

    def note_cut(self, replay: Replay, clause: str) -> None:
        self.cuts.append(in_process(self.shown.index(replay) + 1, len(self.shown), clause))
