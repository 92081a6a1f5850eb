"""Runs one program on the model of its host."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from evtui.launch import Launch
from evtui.loop.timing import Timing
from evtui.trace.events import Chunk, Ended, Ending
from evtui.vm.machine import Machine

if TYPE_CHECKING:
    from evtui.loop.racing.race import Race


class Recording:
    """Keep it until the process exits, or close its machine: V8 is still inside that."""

    def __init__(self, launch: Launch, send: Callable[[Chunk], None]) -> None:
        self._launch, self._timing = launch, Timing(launch.host)
        self.machine = Machine(launch, self._timing.for_runtime(), send)
        self.race: Race | None = None
        self.is_idle = False

    def run(self, before_start: Callable[[Machine], None] | None = None) -> None:
        """Send the whole trace."""
        try:
            run_loop = self._racing_loop() if self._launch.schedule else self._loop()
            if before_start:
                before_start(self.machine)
            ending, self.is_idle = run_loop(), True
            if self.race:
                self.race.check_all_was_asked()
        except Ended as ended:
            ending = ended.ending
        self.machine.finish(ending)

    def _loop(self) -> Callable[[], Ending]:
        if self._launch.host == "browser":
            from evtui.loop.browser import BrowserLoop

            return BrowserLoop(self.machine, self._timing, self._launch).run
        from evtui.loop.node import NodeLoop
        from evtui.loop.node_versions import VERSIONS

        return NodeLoop(self.machine, self._timing, VERSIONS[self._launch.host]).run

    def _racing_loop(self) -> Callable[[], Ending]:
        from evtui.loop.racing.race import Race

        launch = self._launch
        assert launch.schedule
        race = self.race = Race(self.machine, launch.schedule, not launch.inputs)
        if launch.host == "browser":
            from evtui.loop.racing.browser import RacingBrowserLoop

            return RacingBrowserLoop(self.machine, self._timing, launch, race).run
        from evtui.loop.node_versions import VERSIONS
        from evtui.loop.racing.node import RacingNodeLoop

        return RacingNodeLoop(self.machine, self._timing, VERSIONS[launch.host], race).run
