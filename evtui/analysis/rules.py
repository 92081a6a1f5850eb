"""The rules by which one thing comes before another. `wording/rules.py` has a sentence for each."""

from enum import Enum, auto
from typing import NamedTuple

from evtui.analysis.history import Run
from evtui.trace.kinds import NONE


class Rule(Enum):
    # Within one callback, or with none.
    STARTS_BEFORE_PRINTING = auto()
    ONE_WRITE = auto()
    REPORTED_AFTER = auto()
    ONE_RUN = auto()
    ONE_RUN_WITH_A_CALL = auto()
    STILL_WAITING = auto()
    NO_LISTENER = auto()
    CLEARED = auto()
    # Causes and drains.
    WAITED_FOR = auto()
    WAITED_FOR_A_CHAIN = auto()
    SAME_JOB = auto()
    QUEUED_BY_FIRST = auto()
    QUEUED_BY_LIBRARY = auto()
    QUEUED_LATER = auto()
    SETTLED_LATER = auto()
    OLDEST_IN_DRAIN = auto()
    TICKS_FIRST = auto()
    TICK_FROM_MICROTASK = auto()
    MODULE_IN_MICROTASK = auto()
    EMITTED_AT_ONCE = auto()
    DRAINED_AFTER_BATCH = auto()
    DRAIN_CUT_SHORT = auto()
    RAN_FROM_DRAIN = auto()
    DRAINED_BEFORE_NEXT = auto()
    DRAINED_AFTER_CALLBACK = auto()
    NOT_DRAINED_YET = auto()
    MICROTASKS_UNDER_WAY = auto()
    NOT_KNOWN = auto()
    BEFORE_THE_KEPT_PART = auto()
    # Node's loop.
    SAME_PROCESS_EVENT = auto()
    PROCESS_EVENT = auto()
    SCRIPT_FIRST = auto()
    IO_AS_IT_FINISHES = auto()
    IO_IN_TURN = auto()
    IO_READY_FIRST = auto()
    CLOSED_TOO_LATE = auto()
    IMMEDIATES_IN_ORDER = auto()
    PENDING_IN_ORDER = auto()
    LAST_CLOSED_FIRST = auto()
    DUE_FIRST = auto()
    SET_EARLIER = auto()
    DUE_TOGETHER = auto()
    SET_FIRST = auto()
    OLDER_LIST = auto()
    INTERVAL_REJOINS = auto()
    LIST_BY_LIST = auto()
    IO_UNFINISHED = auto()
    ARRIVED_LATER = auto()
    NOT_DUE_WHEN_LOOKED = auto()
    NOT_DUE_YET = auto()
    NOT_READY_YET = auto()
    BATCH_FIRST = auto()
    PHASE_FIRST = auto()
    TIMERS_PHASE_FIRST = auto()
    # The browser's loop.
    LOADS_IN_STAGES = auto()
    LOADING_PAUSED = auto()
    LOADING_TASK = auto()
    IDLE_IN_ORDER = auto()
    IDLE_LAST = auto()
    QUEUED_DURING_TURN = auto()
    FRAME_DUE = auto()
    LISTENERS_IN_ORDER = auto()
    PROPAGATION = auto()
    TWO_EVENTS = auto()
    FRAME_EVENTS_FIRST = auto()
    PAINT_LAST = auto()
    FRAME_CALLBACKS_IN_ORDER = auto()
    REJECTIONS_IN_TURN = auto()
    LOADS_FROM_THE_TOP = auto()
    NEXT_FRAME = auto()
    FRAME_NOT_DUE = auto()
    FRAME_WAITS = auto()
    USER_ACTED_LATER = auto()
    WAITED_IN_PORT = auto()
    TASK_QUEUED_LATER = auto()
    TIMER_LEEWAY = auto()
    ANSWER_CAME_LATER = auto()
    TIMER_DUE_LATER = auto()
    MORE_URGENT = auto()
    YIELD_FIRST = auto()
    JOINED_FIRST = auto()
    PORT_ONE_AT_A_TIME = auto()
    JOINED_AT_ONCE = auto()
    QUEUED_FIRST = auto()
    FRAME_IN_STAGES = auto()
    BROWSER_CHOSE = auto()


class Clause(NamedTuple):
    """A rule, and the runs that it applies to."""

    rule: Rule
    first: Run | None = None
    second: Run | None = None
    step: int = NONE
    """One that the rule points to, such as the last time that a phase looked."""
    between: int = 0
    """How many callbacks of a chain are left out."""
