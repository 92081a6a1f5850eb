"""Runs one program on the model of its host."""

from collections.abc import Callable

from evtui.launch import Launch
from evtui.loop.timing import Timing
from evtui.trace.events import Chunk, Ended, Ending
from evtui.vm.machine import Machine


def record(
    launch: Launch,
    send: Callable[[Chunk], None],
    before_start: Callable[[Machine], None] | None = None,
) -> Machine:
    """Send the whole trace. Keep the machine until the process exits: V8 is still inside it."""
    timing = Timing(launch.host)
    machine = Machine(launch, timing.for_runtime(), send)
    try:
        run = _loop(machine, timing, launch)
        if before_start:
            before_start(machine)
        ending = run()
    except Ended as ended:
        ending = ended.ending
    machine.finish(ending)
    return machine


def _loop(machine: Machine, timing: Timing, launch: Launch) -> Callable[[], Ending]:
    if launch.host == "browser":
        from evtui.loop.browser import BrowserLoop

        return BrowserLoop(machine, timing, launch).run
    from evtui.loop.node import NodeLoop
    from evtui.loop.node_versions import VERSIONS

    return NodeLoop(machine, timing, VERSIONS[launch.host]).run
