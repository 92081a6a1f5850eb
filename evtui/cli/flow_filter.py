"""`--flow`, for the commands that have no screen."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from evtui.errors import misuse
from evtui.trace.console import lines_holding, writes_by
from evtui.trace.kinds import NONE
from evtui.trace.replay import Replay

if TYPE_CHECKING:  # A plain run does not wait for it to load.
    from evtui.analysis.following import Selection


class FlowFilter:
    """With no text, it lets everything through."""

    def __init__(self, replay: Replay, text: str | None) -> None:
        self._replay, self._trace, self._text = replay, replay.trace, text
        self._selection: Selection | None = None

    def selection(self) -> "Selection | None":
        if self._text is not None and (not self._selection or self._selection.flows.is_stale):
            from evtui.analysis import flows, following
            from evtui.wording.flows import titled

            self._selection = following.Selection(flows.flows_of(self._replay), titled(self._text))
        if self._selection:
            self._selection.catch_up()
        return self._selection

    def writes_ready(self) -> int:
        """How many there are whose flow is settled."""
        selection = self.selection()
        if selection is None or self._trace.ending:
            return len(self._trace.writes)
        return writes_by(self._trace, selection.flows.length)

    def writes(self, writes: Iterable[int]) -> Iterable[int]:
        """A report of a crash is always kept."""
        if (selection := self.selection()) is None:
            return writes
        steps, jobs = self._trace.writes["step"], self._trace.writes["job"]
        return [w for w in writes if jobs[w] == NONE or selection.has_step(steps[w] - 1)]

    def lines_holding(self, text: str) -> Iterator[tuple[int, str]]:
        return (line for line in lines_holding(self._trace, text) if self.writes([line[0]]))

    def check_found(self, *others: "FlowFilter") -> None:
        """Once the run is over. If it was cut short, that is the thing to report."""
        if any((each := other.selection()) and each.chosen for other in others):
            return
        selection, ending = self.selection(), self._trace.ending
        if selection and not selection.chosen and not (ending and ending.message):
            from evtui.wording.flows import no_such_flow

            raise misuse(f"--flow: {no_such_flow(selection.flows, self._text or '')}")
