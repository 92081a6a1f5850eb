"""The vocabulary of a trace.

Recordings store these numbers, so a new member goes at the end of its enum.
"""

from enum import IntEnum, auto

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
    """Stored as one code per stage, from here up, so that one column search finds any stop.

    Those codes may go up to 99, so a new kind of step takes a number from 100 on.
    """
    HAPPENING = 100
    """In the middle of a statement, just after a `Happening`."""


def entry_code(stage: Stage, has_work: bool) -> int:
    return StepKind.ENTRY + 2 * stage + has_work


ENTRIES = {entry_code(stage, work): (stage, work) for stage in Stage for work in (False, True)}
PHASE_ENTRIES = frozenset(code for code, (stage, _) in ENTRIES.items() if not stage.is_drain)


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
    FAKE_TIMERS = auto()
    """A test's, which run inside the call that moves their clock. They are due by that clock."""


TIMED_QUEUES = (Queue.TIMERS, Queue.POLL)
AT_THE_FRONT = -1
"""As a due time in any other queue: a live run saw the job only when its turn had come."""


class Priority(IntEnum):
    """Of a browser's task, the most urgent first. What yielded goes ahead of its equals."""

    INPUT = 0
    USER_BLOCKING_YIELD = auto()
    USER_BLOCKING = auto()
    USER_VISIBLE_YIELD = auto()
    USER_VISIBLE = auto()
    BACKGROUND_YIELD = auto()
    BACKGROUND = auto()

    @property
    def level(self) -> int:
        """The same for a priority and for what has yielded at it."""
        return (self + 1) // 2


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
    NO_RECORDS = auto()
    """The microtask for mutation observers, when none has a record left."""
    UNSEEN = auto()
    """On real Node, a callback that no hook announced, so its queue is not known."""
    # Only a real browser has the rest.
    UNSEEN_TASK = auto()
    """Its source is not known. Like an event's, it has no steps of its own."""
    FRAME_OBSERVER = auto()
    TASK_OBSERVER = auto()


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
    VISIBLE = auto()
    """In a real page: whether the element's own text could be seen at the paint that follows.

    Text that the user can edit counts as not visible. The document has a row if these are recorded.
    """


class Mark(IntEnum):
    """Something that happened while a step's statement ran."""

    THROW = auto()
    REJECTION = auto()
    UNHANDLED = auto()
    """A rejection that was later reported as having no handler."""
    TIMER_WITHOUT_FUNCTION = auto()
    CONDITION_HELD = auto()
    CONDITION_THREW = auto()
    UNCAUGHT = auto()
    """A page has reported an error. In Node, that is how the run ends."""
    STALE_READ = auto()
    """The read behind the lost update in the next row, which has the same step."""
    LOST_UPDATE = auto()
    HELD = auto()
    """In a live run: the first step that comes once `--schedule` has held something back."""


class EventFact(IntEnum):
    """What happened to a listener, or to an event that one may have been for."""

    LISTENER_ADDED = auto()
    LISTENER_REMOVED = auto()
    EVENT_EMITTED = auto()
    EVENT_STOPPED = auto()
    """A listener stopped an event whose path has the target."""


class Maker(IntEnum):
    """What made a promise."""

    STATEMENT = auto()
    THEN = auto()
    ASYNC_CALL = auto()
    UNSEEN = auto()
    """In a real browser. Its site is where it was first waited for."""


class Happening(IntEnum):
    """What a call or a promise did."""

    RETURNED = auto()
    PAUSED = auto()
    """At an await, be it one that `yield`, `for await` or `await using` hides."""
    YIELDED = auto()
    """An async generator has fulfilled the promise of a `next()`."""
    GENERATOR_ENDED = auto()
    FULFILLED = auto()
    REJECTED = auto()
    ADOPTING = auto()
    """It was resolved with a promise or a thenable, and is still pending."""
    RESOLVE_IGNORED = auto()
    REJECT_IGNORED = auto()
    THROW_IGNORED = auto()


class Combinator(IntEnum):
    ALL = auto()
    ALL_SETTLED = auto()
    ANY = auto()
    RACE = auto()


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
    COVERAGE = auto()
    COMPILED_AWAITS = auto()
    FRAME = auto()
    WINDOW = auto()
    ATTRIBUTE = auto()
    PINNED = auto()
    """A hash in the page allows only its exact text."""
    UNFOLLOWED_PROCESS = auto()
    """A process was seen to run Node without the recorder, or to run Bun or Deno."""
    OLD_NODE = auto()
    ENV_FILE = auto()
    """The recorder's NODE_OPTIONS took the place of those in an env file."""
    ENCODING = auto()
    XML = auto()
    SERVICE_WORKER = auto()
    IN_TRANSIT = auto()
    """A page's HTML could not be replaced without holding it back or changing what it may reach."""
    STARTED_TOO_LATE = auto()
    """A process in the background had not loaded its file by the time that the command ended."""
    IN_A_URL = auto()
    """A page ran code from a `javascript:`, `data:` or `blob:` URL."""


class Stream(IntEnum):
    STDOUT = 1
    STDERR = 2
