"""The signals that ask a process to end."""

import signal
from collections.abc import Callable


def on_termination(handler: Callable[[int, object], None] | signal.Handlers, *others: str) -> None:
    """For SIGTERM, SIGHUP and the others, except one that is being ignored, as under nohup."""
    for name in {"SIGTERM", "SIGHUP", *others} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) != signal.SIG_IGN:
            signal.signal(signal.Signals[name], handler)
