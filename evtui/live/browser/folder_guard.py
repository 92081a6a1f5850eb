"""Removes a temporary folder after use, even if evtui's whole process group is killed.

This file also runs as a script, in a session of its own, which waits for evtui to die.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

KEEP_REMOVING_S = 10
"""The browser writes to its profile while it shuts down, which it does once the driver has gone."""


@contextmanager
def guarding(folder: str) -> Iterator[None]:
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            guard.kill()


def _remove_once_evtui_dies(folder: str) -> None:
    sys.stdin.read()
    deadline = time.monotonic() + KEEP_REMOVING_S
    while time.monotonic() < deadline:
        shutil.rmtree(folder, ignore_errors=True)
        time.sleep(0.2)


if __name__ == "__main__":
    _remove_once_evtui_dies(sys.argv[1])
