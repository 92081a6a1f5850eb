"""A fault in evtui itself: it is reported as ours, with a log to attach to a report."""

import sys

from evtui import __version__
from evtui.trace.events import EXIT_FAULT, Ended, Reason


def fault(cause: BaseException | str) -> Ended:
    """Takes the exception, or what a process said as it died. The log holds no variables."""
    import platform
    import traceback
    from tempfile import NamedTemporaryFile

    from platformdirs import user_log_dir

    details = cause if isinstance(cause, str) else "".join(traceback.format_exception(cause))
    versions = f"evtui {__version__}, Python {sys.version}, {platform.platform()}"
    try:
        folder = user_log_dir("evtui", ensure_exists=True)
        with NamedTemporaryFile(
            "wb", prefix="fault-", suffix=".log", dir=folder, delete=False
        ) as log:
            log.write(f"{versions}\n\n{details}\n".encode(errors="replace"))
        advice = f"Please report it, and attach {log.name}"
    except OSError as error:
        advice = f"Its log could not be written: {error.strerror}"
    message = f"this is a fault in evtui, not in your file. {advice}"
    return Ended(Reason.CANNOT_RUN, EXIT_FAULT, message)
