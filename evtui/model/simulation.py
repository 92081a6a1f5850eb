"""Runs one program on the model of its host."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from evtui.errors import Ended, Ending
from evtui.launch import Launch
from evtui.model.racing import skews
from evtui.model.timing import Timing
from evtui.model.unvaried import UnvariedValues
from evtui.model.vm.machine import Machine
from evtui.model.vm.syntax_errors import fence_hint
from evtui.trace.schema import Chunk

if TYPE_CHECKING:
    from evtui.model.racing.choices import Attempt
    from evtui.model.racing.race import Race


class Simulation:
    """Keep it until the process exits, or close its machine: V8 is still inside that."""

    def __init__(self, launch: Launch, send: Callable[[Chunk], None]) -> None:
        self._launch, self._timing = launch, Timing(launch.host)
        settings = {**self._timing.for_runtime(), "skew": skews.for_runtime(launch.schedule)}
        self.machine = Machine(launch, settings, send)
        # V8 is now loading the runtime on its own thread, so this import costs no time.
        import_module(
            "evtui.model.browser.loop" if launch.host.has_page else "evtui.model.node.loop"
        )
        self._readings = skews.Readings(timers_fire_early=not launch.host.has_page)
        self.machine.services["noteReading"] = self._readings.note
        self._unvaried = UnvariedValues(self.machine)
        self.race: Race | None = None

    def run(self, before_start: Callable[[Machine], None] | None = None) -> None:
        """Send the whole trace."""

        def run_loop() -> Ending:
            loop = self._racing_loop() if self._launch.schedule else self._loop()
            if before_start:
                before_start(self.machine)
            return loop()

        try:
            ending = self.machine.drive(run_loop)
            if self.race:
                self.race.check_schedule_was_used()
        except Ended as ended:
            ending = ended.ending
        if not ending.message and (hint := fence_hint(self._launch.source.text)):
            ending = ending._replace(message=hint)
        self.machine.finish(ending)

    def attempt(self, chunks: list[Chunk]) -> "Attempt":
        """Once it has run."""
        from evtui.model.racing.choices import Attempt

        machine, race = self.machine, self.race
        gap, unvaried = race.gap if race else None, self._unvaried.used()
        has_worked = race is not None and race.has_worked
        changes = machine.services.get("changedFiles", dict)()
        choices, other_readings = race.choices if race else [], self._readings.skews(has_worked)
        profile = machine.stopwatch.profile
        return Attempt(chunks, choices, gap, unvaried, changes, other_readings, has_worked, profile)

    def _loop(self) -> Callable[[], Ending]:
        machine, timing, launch = self.machine, self._timing, self._launch
        if launch.host.has_page:
            from evtui.model.browser.frames import Frames
            from evtui.model.browser.loop import BrowserLoop
            from evtui.model.browser.tasks import Tasks

            seams = Tasks(machine, timing), Frames(machine, timing)
            return BrowserLoop(machine, timing, launch, *seams).run
        from evtui.model.node.deadlines import Deadlines
        from evtui.model.node.loop import NodeLoop
        from evtui.model.node.pool import ThreadPool

        return NodeLoop(machine, timing, launch.host, Deadlines(), ThreadPool(machine, timing)).run

    def _racing_loop(self) -> Callable[[], Ending]:
        from evtui.model.racing.race import Race

        machine, timing, launch = self.machine, self._timing, self._launch
        assert launch.schedule
        race = self.race = Race(machine, launch.schedule, not (launch.inputs or launch.is_explored))
        if launch.host.has_page:
            from evtui.model.racing.browser import RacingBrowser

            return RacingBrowser(machine, timing, launch, race).loop.run
        from evtui.model.racing.node import RacingNode

        return RacingNode(machine, timing, launch.host, race).loop.run
