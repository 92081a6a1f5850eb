"""The process that runs a program: a launch comes in, and chunks of the trace go out.

It is a process of its own because a program can make V8 abort.
"""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from typing import Any

from evtui.signals import on_termination

OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Nearly all that the worker makes lives until it exits."""


def send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def receive() -> Any:
    return pickle.load(sys.stdin.buffer)


def serve() -> object:
    from evtui.model.simulation import Simulation
    from evtui.source.probes import DEEPEST_RECURSION

    sys.setrecursionlimit(DEEPEST_RECURSION)
    launch = receive()
    while launch.is_explored:
        chunks: list[Any] = []
        simulation = Simulation(receive(), chunks.append)
        simulation.run()
        send(simulation.attempt(chunks))
        simulation.machine.close()
    if launch.is_inspected:
        from evtui.model.vm.inspection import Inspection

        inspection = Inspection(send)
        simulation = Simulation(launch, inspection.take)
        simulation.run(lambda machine: inspection.begin(machine, receive()))
    else:
        simulation = Simulation(launch, send)
        simulation.run()
    return simulation


def main() -> None:
    on_termination(signal.SIG_IGN, "SIGINT")  # The parent decides what they mean.
    faulthandler.enable()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        _still_open = serve()
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)  # For the parent's log.
        sys.stderr.flush()
    finally:
        os._exit(0)  # V8's thread is still inside the runtime.


if __name__ == "__main__":
    main()
