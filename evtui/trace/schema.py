"""The tables of a trace. Their storage, their checks and the JavaScript writers come from here.

A new table or column needs only its entry. A column goes at the end of its table, with a default,
which is also what it holds in a recording from before it existed.
"""

from array import array
from collections.abc import Callable, Mapping
from enum import IntEnum
from struct import Struct
from typing import Any, NamedTuple

from evtui.errors import Ending
from evtui.trace.kinds import (
    DEFAULT_THREADS,
    NO_SITE,
    NONE,
    STDIN,
    Combinator,
    EventFact,
    Field,
    Happening,
    JobKind,
    Maker,
    Mark,
    Move,
    Omission,
    Queue,
    Stream,
)

MAIN_SCRIPT = "main script"
WORKER = " worker"
"""Ends the name of the runtime, in the trace of a worker thread."""
ANONYMOUS = "ƒ"
"""Begins the name of a function that has none. The start of its code follows."""
TEST = "test: "
"""Begins the name of a function that is given to a test runner. The test's name follows."""
HOOK = " hook"
"""Ends the name of a function that a test runner calls before or after tests."""
HELD = "held"
"""The note of a job that `--schedule` has made late, in a live run."""


class Column(NamedTuple):
    name: str
    holds: str | type[IntEnum] | None = None
    """The table whose row it refers to, or the enum that it has a member of.

    A trim renumbers rows by this, so every column that holds a step or a row must have it.
    """
    default: int | None = None
    may_be_none: bool = False
    is_time: bool = False
    """A 64-bit float, in milliseconds. Any other column is a 32-bit integer."""
    is_next_step: bool = False
    """The writer fills in the first step that will show the row."""
    is_sorted: bool = False
    is_lost_with_its_step: bool = False
    """Once a trim has dropped the step, it holds NONE. Otherwise it holds the first step."""

    @property
    def typecode(self) -> str:
        return "d" if self.is_time else "i"


class Table:
    def __init__(self, row_name: str, *columns: Column, is_stored: bool = True) -> None:
        self.row_name, self.columns, self.is_stored = row_name, columns, is_stored
        codes = "".join(column.typecode for column in columns)
        # Native alignment, with padding at the end, lets typed arrays reach each field.
        self.row = Struct(f"@{codes}0d" if "d" in codes else f"@{codes}")
        self.offsets = [Struct(f"@{codes[:index]}0{code}").size for index, code in enumerate(codes)]
        self.defaults = tuple(column.default for column in columns)

    def pack(self, *leading: float) -> bytes:
        return self.row.pack(*leading, *self.defaults[len(leading) :])


def _link(name: str, table: str) -> Column:
    return Column(name, table, may_be_none=True)


_NEXT_STEP = Column("step", "steps", is_next_step=True, is_sorted=True)
_SITE = _link("site", "sites")

TABLES = {
    "steps": Table(
        "Step",
        Column("time", is_time=True),
        Column("kind"),  # A StepKind, or an `entry_code`.
        Column("site"),  # Or NO_SITE.
        _link("frame", "frames"),
        Column("depth"),
        _link("job", "jobs"),
        Column("detail", default=NONE),  # An entry's iteration, or a wait's timeout.
    ),
    "frames": Table(
        "Frame", Column("function", "sites"), _link("parent", "frames"), _link("call_site", "sites")
    ),
    "jobs": Table(
        "Job",
        Column("kind", JobKind),
        _link("name", "strings"),
        _SITE,
        _link("origin_frame", "frames"),
        _link("origin_site", "sites"),
        _link("origin_job", "jobs"),
        _link("note", "strings"),
    ),
    "moves": Table(
        "Move",
        _NEXT_STEP._replace(is_sorted=False),
        Column("queue", Queue),
        Column("job", "jobs"),
        Column("move", Move),
        Column("due", is_time=True, default=0),
        # When a thread of the pool takes the job. In a real page, when the user made an input.
        Column("start", is_time=True, default=NONE),
    ),
    "writes": Table(
        "Write",
        _NEXT_STEP,
        Column("stream", Stream),
        Column("string", "strings"),
        _link("job", "jobs"),
        # On real Node: 1 if it went to the command's own output, and 0 if it went anywhere else.
        Column("is_shown", default=NONE),
    ),
    # Node 0 is the document. `value` is a node or a string.
    "page": Table("PageRow", _NEXT_STEP, Column("node"), Column("field", Field), Column("value")),
    "marks": Table(
        "Mark", _link("step", "steps"), Column("kind", Mark), _SITE, _link("string", "strings")
    ),
    "promises": Table(
        "Promise", _NEXT_STEP, Column("maker", Maker), _SITE, _link("function", "sites")
    ),
    "settlements": Table(
        "Settlement", _NEXT_STEP, _link("promise", "promises"), Column("is_rejected", default=NONE)
    ),
    # Only the first of a run are recorded. See `happenings.js`.
    "happenings": Table(
        "Happening",
        _NEXT_STEP,
        Column("kind", Happening),
        _SITE,  # The function that returned or yielded, or the await.
        _link("promise", "promises"),
        _link("value", "strings"),
        _link("job", "jobs"),  # The first that it queued.
        Column("job_count"),  # Or NONE if that is not known.
        Column("by_return"),  # The promise is a function's result, and got what that gave.
    ),
    # In the model: a combinator has been called, or has heard from one more of its promises.
    "tallies": Table(
        "Tally",
        _NEXT_STEP,
        _link("promise", "promises"),
        Column("combinator", Combinator),
        Column("heard"),
        Column("total"),
        Column("is_rejected"),
    ),
    # `kind` is that of the job that will run. `owner` is the promise that depends on it.
    "waits": Table(
        "Wait",
        _NEXT_STEP,
        _link("promise", "promises"),
        Column("kind", JobKind),
        _SITE,
        _link("owner", "promises"),
    ),
    # Why a job joined a queue. The model needs a row only for a promise's reaction.
    "causes": Table(
        "Cause",
        Column("joined", is_next_step=True, is_sorted=True),  # As in its move.
        Column("job", "jobs"),
        # The last step of the callback that did it. One between callbacks stands for the next
        # callback, which had not yet reached the program's code.
        Column("step", "steps", may_be_none=True, is_lost_with_its_step=True),
        _SITE,  # The statement that was running, if one was.
        Column("was_pending"),  # When the reaction was added. NONE for any other job.
        Column("is_rejected"),
        Column("by_return"),  # The promise was that callback's result.
        # A callback without steps that did it instead, and that the step led to. HANDLE stands for
        # something that came from outside.
        Column("via", JobKind, default=NONE, may_be_none=True),
        Column("via_name", "strings", default=NONE, may_be_none=True),
        # The step before which it really joined, if it was listed only when its turn came.
        Column("queued", "steps", default=NONE, may_be_none=True),
        # The HTTP request that came from outside, if that is what HANDLE stands for.
        Column("arrival", "arrivals", default=NONE, may_be_none=True),
    ),
    # On real Node: the function that a job turned out to run, and a step's variables as JSON.
    "amendments": Table(
        "Amendment", Column("job", "jobs"), Column("kind", JobKind), _SITE, is_stored=False
    ),
    "values": Table("Values", _NEXT_STEP, Column("string", "strings")),
    # In the model: real time that heavy work took, and which checkpoint before the step found it.
    "measurements": Table(
        "Measurement", _NEXT_STEP, Column("checkpoint"), Column("milliseconds"), is_stored=False
    ),
    # Where each string ends in the trace's UTF-16 text.
    "strings": Table("StringEnd", Column("end", is_sorted=True)),
    # On real Node: each request that an HTTP server has read, by its method and its path.
    # In a real page: each of the user's interactions that a listener has heard.
    "arrivals": Table(
        "Arrival", Column("time", is_time=True), _NEXT_STEP, Column("name", "strings")
    ),
    # On real Node: whom a job serves, if that is known. It is a request, or else a frame in a run
    # of the scheduler. A job's last row counts.
    "owners": Table(
        "Owner",
        Column("job", "jobs"),
        _link("frame", "frames"),
        _link("scheduler", "jobs"),
        _link("arrival", "arrivals"),
        _NEXT_STEP,
    ),
    # An event has a row only if it was the last before a listener was added, or the first after one
    # was added or removed. Targets and listeners are numbered as they are met.
    "listeners": Table(
        "Listening",
        _NEXT_STEP,
        Column("kind", EventFact),
        Column("target"),
        Column("event", "strings"),
        Column("listener"),
        _link("function", "sites"),  # The listener; for a stopped event, the one that stopped it.
        _SITE,  # The statement that did it, if one did.
        Column("happened", "steps", may_be_none=True, is_lost_with_its_step=True),
    ),
}


def step_outside_code(time: float, kind: int, detail: int = NONE) -> bytes:
    return TABLES["steps"].pack(time, kind, NO_SITE, NONE, 0, NONE, detail)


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
    """Only a function or a script has one."""

    @property
    def is_anonymous(self) -> bool:
        return self.name.startswith(ANONYMOUS)

    @property
    def is_main(self) -> bool:
        return self.name == MAIN_SCRIPT


class Unrecorded(NamedTuple):
    """A whole file, or with a line, what that line began. The file is empty if it is not known."""

    reason: Omission
    file: str
    line: int = 0


class Dropped(NamedTuple):
    """How many a long live run has lost from its start."""

    steps: int = 0
    writes: int = 0
    moves: int = 0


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
    most_bytes: int | None = None
    """Of a live run. A trace that holds more drops its oldest part before it takes this chunk."""
    dropped: Dropped | None = None
    """From a file."""
    is_exit_report_shown: bool = True
    is_from_a_server: bool = False
    """The page was opened by its URL, so the name of its first source is that URL's path."""
    printed_by_tools: Callable[[], str] | None = None
    """Gives what the terminal has shown from processes that have no trace, such as a runner."""
    command_failure: int = 0
    """In a live run's first trace: the command's exit code, unless the user's signal stopped it."""
