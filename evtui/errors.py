"""How a run ends, and the errors that end one."""

import sys
from enum import Enum, auto
from typing import NamedTuple

from evtui import __version__


class Reason(Enum):
    FINISHED = auto()
    EXIT_CALLED = auto()
    UNCAUGHT = auto()
    UNHANDLED_REJECTION = auto()
    SYNTAX_ERROR = auto()
    LIMIT = auto()
    CANNOT_RUN = auto()
    SIGNAL = auto()
    STILL_RUNNING = auto()
    """A live run was saved before its end, or a process outlived the command that began it."""
    KILLED = auto()
    """A child process or a worker went without an `exit` event, as a test runner's often do."""


class Ending(NamedTuple):
    reason: Reason
    exit_code: int
    message: str = ""
    """What evtui itself has to say, as opposed to the program."""
    is_unmodelled: bool = False
    """The model lacks something that a live run would have."""


class Ended(Exception):
    """Ends the recording from wherever the recorder is."""

    def __init__(
        self, reason: Reason, exit_code: int, message: str = "", is_unmodelled: bool = False
    ) -> None:
        super().__init__(message)
        self.ending = Ending(reason, exit_code, message, is_unmodelled)


EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_FAULT = 70
EXIT_LIMIT = 124
EXIT_CANNOT_RUN = 125
EXIT_SIGNAL = 128
EXIT_INTERRUPTED = 130


def exit_code_of(status: int) -> int:
    """As a shell gives it, for a process that a signal may have ended."""
    return status if status >= 0 else EXIT_SIGNAL - status


def misuse(message: str) -> Ended:
    return Ended(Reason.CANNOT_RUN, EXIT_USAGE, message)


def cannot_run(message: str) -> Ended:
    return Ended(Reason.CANNOT_RUN, EXIT_CANNOT_RUN, message)


def endless(what_node_would_do: str) -> Ended:
    return Ended(Reason.LIMIT, EXIT_LIMIT, f"stopped where Node would {what_node_would_do}")


def fault(cause: BaseException | str) -> Ended:
    """A fault in evtui itself, from its exception or from what a process said as it died.

    It writes a log to attach to a report, which holds no variables.
    """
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
