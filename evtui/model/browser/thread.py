"""What every turn of the browser's loop shares: its number, and the checkpoints in it."""

from evtui.model.vm.machine import Machine
from evtui.trace.kinds import Stage


class MainThread:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._iteration = 0
        self._stage: Stage | None = None

    def begin_turn(self, stage: Stage) -> None:
        machine = self._machine
        if self._iteration == machine.limits.iterations:
            raise machine.limits.reached("iterations")
        self._iteration += 1
        self._stage = stage
        machine.enter(stage, True, self._iteration)

    def switch_to(self, stage: Stage) -> None:
        """One task of a page's loading can hold scripts and then listeners."""
        if stage is not self._stage:
            self._stage = stage
            self._machine.enter(stage, stage is Stage.SCRIPT, self._iteration)

    def checkpoint(self) -> None:
        machine = self._machine
        if machine.microtasks:
            machine.enter(Stage.MICROTASKS, True, self._iteration)
            while not machine.run_microtasks():
                pass  # An error has been reported; the checkpoint goes on.
        if machine.has_rejections:
            machine.call("queueRejectionReport")

    def finish_task(self) -> None:
        """A checkpoint follows each callback that leaves the stack empty, as a listener does."""
        self.checkpoint()
        while self._machine.has_more:
            self._machine.run_more()
            self.checkpoint()
