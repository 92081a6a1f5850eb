"""The facts that an answer to "why did this never run" is made of."""

from enum import Enum, auto
from typing import NamedTuple

from evtui.trace.jobs import Job
from evtui.trace.schema import Site


class Stop(Enum):
    """What stood in the way, or was seen on the way to that."""

    # In the flow of one call.
    BRANCH_NOT_TAKEN = auto()
    ELSE_NOT_TAKEN = auto()
    NO_LAP = auto()
    CASE_NOT_CHOSEN = auto()
    NOTHING_THROWN = auto()
    RETURNED = auto()
    JUMPED = auto()
    THREW = auto()
    THROWN_IN_CALL = auto()
    LAST_BEFORE_ERROR = auto()
    """A built-in's error is seen only once it is caught, so that call may have returned."""
    YIELDED = auto()
    AWAIT_PENDING = auto()
    AWAIT_REJECTED = auto()
    AWAIT_QUEUED = auto()
    NEVER_FINISHED = auto()
    WENT_NO_FURTHER = auto()
    """The statement is the last that is known to have run, and the trace does not say why."""

    # Of a function.
    IN_UNCALLED_FUNCTION = auto()
    NEVER_MADE = auto()
    USE_NEVER_RAN = auto()
    NAMED_BUT_NOT_CALLED = auto()
    GENERATOR_NOT_STARTED = auto()
    NEVER_NAMED = auto()
    ARGUMENT_NOT_CALLED = auto()
    NOT_CALLED = auto()
    CALLED_IN_VAIN = auto()
    PARAMETERS_MAY_HAVE_THROWN = auto()
    SCRIPT_NEVER_BEGAN = auto()

    # Of a job.
    SCHEDULED = auto()
    CLEARED = auto()
    UNREFERENCED = auto()
    STILL_WAITING = auto()

    # Of a promise.
    HANDLER_PENDING = auto()
    SKIPPED_BY_REJECTION = auto()
    CATCH_NOT_NEEDED = auto()
    REJECTED = auto()
    REJECTED_ALREADY = auto()
    REJECTED_OUTSIDE = auto()
    PROMISE_AWAITS = auto()
    PROMISE_FOLLOWS = auto()
    COMBINATOR_WAITS = auto()
    NEVER_SETTLED = auto()
    WAITS_FOR_ITSELF = auto()
    RESOLVE_UNUSED = auto()
    RESOLVE_NEVER_RAN = auto()
    RESOLVE_PASSED_OVER = auto()

    # Of a listener.
    LISTENER_ADDED = auto()
    EMITTED_BEFORE = auto()
    LISTENER_REMOVED = auto()
    EMITTED_AFTER_REMOVAL = auto()
    PROPAGATION_STOPPED = auto()
    EVENT_FELL_SHORT = auto()
    EVENT_NEVER_CAME = auto()

    # Of the whole run.
    EXITED = auto()
    CRASHED = auto()
    UNHANDLED_REJECTION = auto()
    STARVED = auto()
    BLOCKED = auto()


class Obstacle(NamedTuple):
    stop: Stop
    step: int | None = None
    """Where it can be seen. None for code that never ran, which has only its site."""
    site: Site | None = None
    job: Job | None = None
    name: str = ""
    """The program's own text: an event, a function, a promise's label or an error."""
    times: int = 1
    """How many there were, of which this is one."""
    is_maker_known: bool = True
    """Of a promise. Otherwise the site is where it was first waited for."""


class Doubt(Enum):
    """Why code with no step may have run all the same."""

    NO_PROBE = auto()
    FOLDED = auto()
    TRIMMED = auto()
    UNRECORDED_COPY = auto()
    """Another thread or process, or another tool, may have run the file without probes."""
    UNFINISHED = auto()
    """It has not run so far."""
