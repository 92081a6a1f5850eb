"""Runs one program on the model of its host."""

from collections.abc import Callable

from evtui.launch import Launch
from evtui.loop.timing import Timing
from evtui.trace.events import Chunk, Ended
from evtui.vm.machine import Machine


def record(launch: Launch, send: Callable[[Chunk], None]) -> Machine:
    """Send the whole trace. Keep the machine until the process exits: V8 is still inside it."""
    timing = Timing(launch.host)
    machine = Machine(launch, timing.for_runtime(), send)
    try:
        if launch.host == "browser":
            from evtui.loop.browser import BrowserLoop

            ending = BrowserLoop(machine, timing, launch).run()
        else:
            from evtui.loop.node import NodeLoop
            from evtui.loop.node_versions import VERSIONS

            ending = NodeLoop(machine, timing, VERSIONS[launch.host]).run()
    except Ended as ended:
        ending = ended.ending
    machine.finish(ending)
    return machine
