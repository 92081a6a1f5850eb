"""Removes the browser's temporary profile if evtui and Playwright's driver are killed together.

The driver removes the profile when evtui dies. But it shares evtui's process group, which a shell
or `timeout` kills as a whole. This file also runs as a script, in a session of its own.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

KEEP_REMOVING_S = 10
"""The browser writes to its profile while it shuts down, which it does once the driver has gone."""
_FLAG = "--user-data-dir="
_TEMPORARY_PROFILE = "playwright_chromiumdev_profile-"


def temporary_profile(command_line: list[str]) -> str | None:
    """Never a profile that the user's own launcher has named."""
    folders = (each.removeprefix(_FLAG) for each in command_line if each.startswith(_FLAG))
    return next((each for each in folders if Path(each).name.startswith(_TEMPORARY_PROFILE)), None)


@contextmanager
def guarding(profile: str) -> Iterator[None]:
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, profile],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            guard.kill()


def _remove_once_evtui_dies(profile: str) -> None:
    sys.stdin.read()
    deadline = time.monotonic() + KEEP_REMOVING_S
    while time.monotonic() < deadline:
        shutil.rmtree(profile, ignore_errors=True)
        time.sleep(0.2)


if __name__ == "__main__":
    _remove_once_evtui_dies(sys.argv[1])
