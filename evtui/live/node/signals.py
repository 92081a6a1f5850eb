"""Passes signals on to a program that shares our process group, so that it gets each once."""

import signal
import subprocess
from collections.abc import Callable

from evtui.platforms import existing_signals

PASSED_ON = existing_signals("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2")


class SignalRelay:
    """A signal to the whole group, such as Ctrl+C, has reached the program already.

    No portable call says how a signal was addressed, so an idle `cat` in the group is the witness.
    """

    def __init__(self, send: Callable[[int], None], note: Callable[[int], None]) -> None:
        self._send, self._note = send, note
        for number in PASSED_ON:  # First, or the witness could inherit ignoring one.
            signal.signal(number, lambda number, _: send(number))
        self._witness = _start_witness()
        for number in PASSED_ON:
            signal.signal(number, lambda number, _: self._relay(number))

    def _relay(self, number: int) -> None:
        self._note(number)
        witness, self._witness = self._witness, _start_witness()
        witness.communicate()
        if witness.returncode == 0:
            self._send(number)


def _start_witness() -> "subprocess.Popen[bytes]":
    # `command -p` finds it whatever PATH is, and `ulimit` keeps SIGQUIT from leaving a core file.
    script = "ulimit -c 0; command -p cat"
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        ["/bin/sh", "-c", script], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    )
