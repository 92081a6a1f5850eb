"""Runs one program on the model of its host."""

from collections.abc import Callable

from evtui.launch import Launch
from evtui.loop.browser import BrowserLoop
from evtui.loop.node import NodeLoop
from evtui.loop.timing import Timing
from evtui.trace.events import Chunk, Ended
from evtui.vm.machine import Machine

LOOPS: dict[str, type[NodeLoop | BrowserLoop]] = {"node": NodeLoop, "browser": BrowserLoop}


def record(launch: Launch, send: Callable[[Chunk], None]) -> Machine:
    """Send the whole trace. Keep the machine until the process exits: V8 is still inside it."""
    timing = Timing(launch.host)
    machine = Machine(launch, {name: cost._asdict() for name, cost in timing.costs.items()}, send)
    try:
        ending = LOOPS[launch.host](machine, timing).run()
    except Ended as ended:
        ending = ended.ending
    machine.finish(ending)
    return machine
