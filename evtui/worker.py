"""The process that runs a program: a launch comes in, and chunks of the trace go out.

It is a process of its own because a program can make V8 abort.
"""

import gc
import os
import pickle
import signal
import sys

from evtui.trace.events import Chunk

DEEPEST_SYNTAX_TREE = 20_000
OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Nearly all that the worker makes lives until it exits."""


def send(chunk: Chunk) -> None:
    pickle.dump(chunk, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    sys.setrecursionlimit(DEEPEST_SYNTAX_TREE)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from evtui.loop.record import record

        _still_open = record(pickle.load(sys.stdin.buffer), send)
    except Exception as error:
        print(repr(error), file=sys.stderr, flush=True)
    finally:
        os._exit(0)  # V8's thread is still inside the runtime.


if __name__ == "__main__":
    main()
