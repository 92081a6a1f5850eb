"""The words that Python and the JavaScript runtime exchange."""

from enum import IntEnum, auto

from evtui.trace.events import TABLES, Table


class Slot(IntEnum):
    """The 32-bit cells at the start of the shared memory."""

    TURN = 0
    """1 while JavaScript runs, 0 while Python does. They never both run the program's logic."""
    SIGNAL = auto()
    ARGUMENT = auto()
    MESSAGE_LENGTH = auto()
    TICKS = auto()
    MICROTASKS = auto()
    REJECTIONS = auto()
    CALLBACKS_STARTED = auto()


class Signal(IntEnum):
    # From Python.
    RUN_JOB = auto()
    RUN_TICKS = auto()
    RUN_MICROTASKS = auto()
    CALL = auto()
    LEAVE = auto()
    ANSWER = auto()
    # From JavaScript.
    RETURNED = auto()
    THREW = auto()
    FULL = auto()
    ASK = auto()


class Request(IntEnum):
    """What a program can ask of its event loop."""

    SET_TIMEOUT = auto()
    SET_INTERVAL = auto()
    SET_IMMEDIATE = auto()
    QUEUE_TASK = auto()
    QUEUE_SOCKET = auto()
    QUEUE_SOCKET_NOW = auto()
    QUEUE_MESSAGE = auto()
    QUEUE_PENDING = auto()
    QUEUE_CLOSE = auto()
    OPEN_HANDLE = auto()
    NOTE_FILE = auto()
    CLEAR = auto()
    REF = auto()
    UNREF = auto()


SHARED_TABLES = {**TABLES, "requests": Table(("time", "delay"), ("step", "request", "job"))}
