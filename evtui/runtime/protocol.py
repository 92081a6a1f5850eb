"""The words that Python and the JavaScript runtime exchange."""

from enum import IntEnum, auto

from evtui.trace.schema import TABLES, Column, Table


class Slot(IntEnum):
    """The 32-bit cells at the start of the shared memory."""

    TURN = 0
    """1 once Python has given JavaScript its turn."""
    SIGNAL = auto()
    ARGUMENT = auto()
    MESSAGE_LENGTH = auto()
    TICKS = auto()
    MICROTASKS = auto()
    REJECTIONS = auto()
    CALLBACKS_STARTED = auto()
    STATEMENTS = auto()
    HAS_MORE = auto()
    """1 while the running task may have further callbacks."""
    UNVARIED = auto()
    """A bit for each kind of `Unvaried` value that the program has used."""


class Unvaried(IntEnum):
    """Values that differ between real runs, which the model makes up and no search varies."""

    RANDOM_NUMBERS = 0
    FILE_TIMES = auto()
    PROCESS_ID = auto()
    TEMPORARY_NAME = auto()
    FREE_PORT = auto()
    GARBAGE_COLLECTION = auto()
    WINDOW_STATE = auto()
    AUTOFOCUS = auto()
    DEVICE = auto()
    LAP_COUNT = auto()
    TIMER_NUMBER = auto()
    NODE_RELEASE = auto()


class Signal(IntEnum):
    # From Python.
    RUN_JOB = auto()
    RUN_BATCH = auto()
    RUN_MORE = auto()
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
    SET_PRIORITY = auto()
    HOLD_TASK = auto()
    AWAIT_RESPONSE = auto()
    AWAIT_BODY = auto()
    AWAIT_KEY_UP = auto()
    AWAIT_MOUSE_UP = auto()
    """Only under a schedule: otherwise a press is an instant tap."""
    REQUEST_FRAME = auto()
    REQUEST_PAINT = auto()
    REQUEST_IDLE = auto()
    WITHDRAW = auto()
    """Like CLEAR, for a job whose work is done in another way."""
    QUEUE_SOCKET = auto()
    QUEUE_SOCKET_NOW = auto()
    QUEUE_MESSAGE = auto()
    QUEUE_PENDING = auto()
    QUEUE_CLOSE = auto()
    OPEN_HANDLE = auto()
    NOTE_FILE = auto()
    SPUN = auto()
    """Only under a schedule: the program has waited for the clock, for so long."""
    STALLED = auto()
    """Only under a schedule: its skew has let some of the jitter pass."""
    WORKED = auto()
    """Only under a schedule: so much of the time that has passed was work."""
    MAY_BE_FASTER = auto()
    """The same, for time that is only a guess."""
    MAY_BE_SLOWER = auto()
    """So much more may have passed without moving the clock."""
    CAUGHT_UP = auto()
    """The clock has moved on by so much, for work that the search has already allowed for."""
    BEGIN_IN_BATCH = auto()
    """A notice that the next job of a batch is about to run."""
    CLEAR = auto()
    REF = auto()
    UNREF = auto()


SHARED_TABLES = {
    **TABLES,
    "requests": Table(
        "Request",
        Column("time", is_time=True),
        Column("delay", is_time=True),
        Column("step", is_next_step=True),
        Column("request", Request),
        Column("job", "jobs"),
    ),
}
