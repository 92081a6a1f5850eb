"""Which of the model's made-up values a run has used. `model/js/unvaried.js` notes them."""

from evtui.model.vm import stacks
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Unvaried
from evtui.source.probes import Position


class UnvariedValues:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._handed_out: set[tuple[Unvaried, Position | None]] = set()
        machine.services["noteHandedOut"] = self._note_handed_out

    def _note_handed_out(self, kind: int, frames: list[tuple[str, str, int]]) -> None:
        call = stacks.innermost_position(self._machine.program, frames)
        self._handed_out.add((Unvaried(kind), call))

    def used(self) -> set[Unvaried]:
        """Once the run is over."""
        seen = {kind for kind, call in self._handed_out if not self._is_only_passed_back(call)}
        return self._machine.unvaried | seen

    def _is_only_passed_back(self, call: Position | None) -> bool:
        """A second source could replace the library's functions, so only a lone file is judged."""
        from evtui.source.escapes import is_only_passed_back

        sources = self._machine.program.sources
        if call is None or len(sources) > 1:
            return False
        return is_only_passed_back(sources[0].text, call.line, call.column)
