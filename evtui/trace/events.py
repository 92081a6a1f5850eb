"""What a recorder can say: the vocabulary of a trace and the layout of its tables.

Recordings store these numbers, so a new member goes at the end of its enum.
"""

from array import array
from collections.abc import Mapping
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple

NONE = -1
"""In a column that refers to another row: there is no such row."""

NO_SITE = 0x10FFFF
"""The site of a step outside the program's code. Columns that are searched must hold characters."""

DEFAULT_THREADS = 4
STDIN = "[stdin]"
RECORDING_SUFFIX = ".evtrace"


class Stage(IntEnum):
    """A phase of a loop, or a drain that happens inside whichever phase is running."""

    MAIN = auto()
    TIMERS = auto()
    PENDING = auto()
    IDLE_PREPARE = auto()
    POLL = auto()
    CHECK = auto()
    CLOSE = auto()
    EXIT = auto()
    SCRIPT = auto()
    TASK = auto()
    RENDER = auto()
    IDLE = auto()
    TICKS = auto()
    MICROTASKS = auto()

    @property
    def is_drain(self) -> bool:
        return self in (Stage.TICKS, Stage.MICROTASKS)

    @property
    def is_ever_empty(self) -> bool:
        """Node passes through each of its phases. The rest happen only when there is work."""
        return Stage.TIMERS <= self <= Stage.CLOSE

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")


class StepKind(IntEnum):
    STATEMENT = auto()
    FOLDED_WORK = auto()
    FOLDED_WAIT = auto()
    CALLBACK_START = auto()
    CALLBACK_END = auto()
    CALLBACK_THREW = auto()
    WAIT = auto()
    END = auto()
    ENTRY = auto()
    """Stored as one code per stage, from here up, so that one column search finds any stop."""


def entry_code(stage: Stage, has_work: bool) -> int:
    return StepKind.ENTRY + 2 * stage + has_work


ENTRIES = {entry_code(stage, work): (stage, work) for stage in Stage for work in (False, True)}


class Queue(IntEnum):
    TICKS = auto()
    MICROTASKS = auto()
    TIMERS = auto()
    """In the browser, whatever waits to join the task queue: requests and messages too."""
    IMMEDIATES = auto()
    TASKS = auto()
    """In place of a due time, its moves have a `task_rank`."""
    RENDER = auto()
    IDLE = auto()
    POLL = auto()
    """Ready I/O, and work on the thread pool, which is ready at its due time."""
    PENDING = auto()
    CLOSE = auto()
    # These two hold no callbacks.
    HANDLES = auto()
    FILES = auto()


class Priority(IntEnum):
    """Of a browser's task, the most urgent first. What yielded goes ahead of its equals."""

    INPUT = 0
    USER_BLOCKING_YIELD = auto()
    USER_BLOCKING = auto()
    USER_VISIBLE_YIELD = auto()
    USER_VISIBLE = auto()
    BACKGROUND_YIELD = auto()
    BACKGROUND = auto()


def task_rank(priority: int, arrival: int) -> int:
    return priority << 40 | arrival


def priority_of(rank: float) -> Priority:
    return Priority(int(rank) >> 40)


FRAME_MS = 1000 / 60


class Move(IntEnum):
    JOIN = auto()
    RUN = auto()
    CANCEL = auto()
    TRANSFER = auto()
    """Left in order to join a queue again: a refreshed timer, or a browser timer that is due.

    Also a handle that is closed.
    """
    REF = auto()
    UNREF = auto()
    POSTPONE = auto()
    """Under a schedule, it turns out to be due later than its usual costs said."""


class JobKind(IntEnum):
    SCRIPT = auto()
    TIMEOUT = auto()
    INTERVAL = auto()
    IMMEDIATE = auto()
    TICK = auto()
    MICROTASK = auto()
    THEN = auto()
    CATCH = auto()
    FINALLY = auto()
    AWAIT = auto()
    LISTENER = auto()
    IO = auto()
    DEFERRED_IO = auto()
    CLOSE = auto()
    HANDLE = auto()
    FILE = auto()
    FRAME = auto()
    IDLE = auto()
    POSTED = auto()
    OBSERVER = auto()
    # A task of these kinds has no steps of its own. Each listener or script in it is a callback.
    EVENT = auto()
    INPUT = auto()
    LOADING = auto()
    # The rest run none of the program's functions, yet each takes a turn in its queue.
    PASS_VALUE = auto()
    PASS_ERROR = auto()
    ADOPT = auto()
    ADOPTED = auto()
    AFTER_FINALLY = auto()
    COMBINE = auto()
    UNWRAP = auto()
    GENERATOR_RETURN = auto()
    BUILTIN_AWAIT = auto()
    REPORT_REJECTIONS = auto()
    AFTER_ERROR = auto()
    MODULE = auto()
    RESPONSE = auto()
    YIELD = auto()
    PAINT = auto()
    LIBRARY = auto()
    """On real Node, a promise's reaction that is not known to run any of the user's code."""


class Field(IntEnum):
    """What is recorded of a node of the page."""

    FIRST_CHILD = 0
    NEXT_SIBLING = auto()
    TAG = auto()
    """An element's name, id, classes, other attributes and state, as one string."""
    TEXT = auto()
    LISTENERS = auto()
    """The types of event, as one string. The document's include the window's."""
    PAINTED = auto()
    """Of the document: all the rows before this one are on the screen."""


class Mark(IntEnum):
    """Something that happened while a step's statement ran."""

    THROW = auto()
    REJECTION = auto()
    UNHANDLED = auto()
    """A rejection that was later reported as having no handler."""
    TIMER_WITHOUT_FUNCTION = auto()
    CONDITION_HELD = auto()
    CONDITION_THREW = auto()


class Maker(IntEnum):
    """What made a promise."""

    STATEMENT = auto()
    THEN = auto()
    ASYNC_CALL = auto()


class Omission(IntEnum):
    """Why a live run did not record some of the user's code."""

    TOO_LARGE = auto()
    TOO_DEEP = auto()
    UNREADABLE = auto()
    NOT_ERASABLE = auto()
    TRANSPILED = auto()
    WITH_STATEMENT = auto()
    PRELOADED = auto()
    IN_A_PACKAGE = auto()
    LOADER = auto()
    GENERATED = auto()
    WORKER = auto()
    CHILD_PROCESS = auto()


class Stream(IntEnum):
    STDOUT = 1
    STDERR = 2


class Table(NamedTuple):
    """Rows of doubles followed by 32-bit integers, padded so that the doubles stay aligned."""

    doubles: tuple[str, ...]
    integers: tuple[str, ...]

    @property
    def row_format(self) -> str:
        padding = "4x" if self.doubles and len(self.integers) % 2 else ""
        return f"={len(self.doubles)}d{len(self.integers)}i{padding}"


# A row's `step` is the first step that shows it. Times are virtual milliseconds.
TABLES = {
    # `detail` is the iteration for an entry, and the timeout in milliseconds, if any, for a wait.
    "steps": Table(("time",), ("kind", "site", "frame", "depth", "job", "detail")),
    "frames": Table((), ("function", "parent", "call_site")),
    "jobs": Table(
        (), ("kind", "name", "site", "origin_frame", "origin_site", "origin_job", "note")
    ),
    # `start` is when a thread of the pool takes the job, if it needs one.
    "moves": Table(("due", "start"), ("step", "queue", "job", "move")),
    "writes": Table((), ("step", "stream", "string", "job")),
    # Node 0 is the document. `value` is a node or a string.
    "page": Table((), ("step", "node", "field", "value")),
    # Here `step` is the statement's own, and the rows are in no order.
    "marks": Table((), ("step", "kind", "site", "string")),
    "promises": Table((), ("step", "maker", "site", "function")),
    "settlements": Table((), ("step", "promise")),
    # `kind` is that of the job that will run. `owner` is the promise that depends on it.
    "waits": Table((), ("step", "promise", "kind", "site", "owner")),
    # On real Node: the function that a job turned out to run, and a step's variables as JSON.
    "amendments": Table((), ("job", "kind", "site")),
    "values": Table((), ("step", "string")),
    # Where each string ends in the trace's UTF-16 text.
    "strings": Table((), ("end",)),
}


class Source(NamedTuple):
    name: str
    text: str

    @property
    def is_page(self) -> bool:
        if self.name == STDIN:
            return self.text.lstrip().startswith("<")
        return self.name.lower().endswith((".html", ".htm"))


class Site(NamedTuple):
    """A statement or a function. Lines count from 1; columns count characters from 0."""

    source: int
    line: int
    column: int
    end_line: int
    end_column: int
    function: int
    """The site of the enclosing function; a function's or script's own site for itself."""
    name: str = ""


class Unrecorded(NamedTuple):
    """A whole file, or with a line, what that line began. The file is empty if it is not known."""

    reason: Omission
    file: str
    line: int = 0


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
    """A live run was saved before its end."""


class Ending(NamedTuple):
    reason: Reason
    exit_code: int
    message: str = ""
    """What evtui itself has to say, as opposed to the program."""


class Ended(Exception):
    """Ends the recording from wherever the recorder is."""

    def __init__(self, reason: Reason, exit_code: int, message: str = "") -> None:
        super().__init__(message)
        self.ending = Ending(reason, exit_code, message)


EXIT_USAGE = 2
EXIT_FAULT = 70
EXIT_LIMIT = 124
EXIT_CANNOT_RUN = 125
EXIT_SIGNAL = 128
EXIT_INTERRUPTED = 130
LIVE_HINT = "; --live runs it on your own Node"


def misuse(message: str) -> Ended:
    return Ended(Reason.CANNOT_RUN, EXIT_USAGE, message)


def cannot_run(message: str) -> Ended:
    return Ended(Reason.CANNOT_RUN, EXIT_CANNOT_RUN, message)


class Chunk(NamedTuple):
    """Everything recorded since the last chunk."""

    sources: list[Source]
    sites: list[Site]
    rows: dict[str, bytes]
    text: bytes
    ending: Ending | None = None
    end_time: float | None = None
    threads: int = DEFAULT_THREADS
    runtime: str = ""
    """The real Node that ran it, if one did."""
    columns: "Mapping[str, array[Any]] | None" = None
    """From a file, in place of rows."""
    unrecorded: tuple[Unrecorded, ...] = ()
    exit_report: str = ""
    """What real Node printed after the program's last code had run, such as a crash."""
