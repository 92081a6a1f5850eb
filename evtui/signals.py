"""The signals that ask a process to end."""

import signal
from collections.abc import Callable

from evtui.platforms import existing_signals


def on_termination(handler: Callable[[int, object], None] | signal.Handlers, *others: str) -> None:
    """For those that this system has, except one that is being ignored, as under nohup."""
    for number in existing_signals("SIGTERM", "SIGHUP", "SIGBREAK", *others):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)
