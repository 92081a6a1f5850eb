"""What a job is called, and what is said of each kind."""

from typing import NamedTuple

from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind
from evtui.trace.schema import ANONYMOUS, Site
from evtui.trace.store import Trace
from evtui.wording.phrases import TICKS_GO_FIRST, quoted, shortened

LONGEST_CODE = 18


class KindWords(NamedTuple):
    runs: str = "its turn has come"
    """Why it runs now. For a hidden job, what it does, and `{}` takes its own name."""
    glyph: str = "◆"
    noun: str = "callback"
    scheduled: str = ""
    """What its cause did. `{}` takes its name."""
    call: str = ""
    """The function that makes one, if it can keep a program alive."""


_FIRST = "it is first in the microtask queue"
_BEGAN_IO = "began the I/O that {} waited for"
_WORDS = {
    JobKind.TIMEOUT: KindWords(
        glyph="◷", noun="timer", scheduled="set {} to wait", call="setTimeout"
    ),
    JobKind.INTERVAL: KindWords(
        glyph="↻", noun="interval", scheduled="set {} to repeat", call="setInterval"
    ),
    JobKind.IMMEDIATE: KindWords(
        "it is the oldest immediate in this check phase",
        "»",
        "immediate",
        "queued {} for the check phase",
        "setImmediate",
    ),
    JobKind.TICK: KindWords(
        f"it is first in the nextTick queue, which {TICKS_GO_FIRST}",
        "▪",
        "tick",
        "put {} in the nextTick queue",
        "process.nextTick",
    ),
    JobKind.MICROTASK: KindWords(_FIRST, noun="microtask"),
    JobKind.THEN: KindWords(f"its promise was fulfilled, and {_FIRST}", noun="then callback"),
    JobKind.CATCH: KindWords(f"its promise was rejected, and {_FIRST}", noun="catch callback"),
    JobKind.FINALLY: KindWords(f"its promise has settled, and {_FIRST}", noun="finally callback"),
    JobKind.LISTENER: KindWords(
        "Node is emitting the process event that it listens to", "↯", "listener"
    ),
    JobKind.IO: KindWords("poll has found its I/O ready", "⇄", "I/O callback", _BEGAN_IO),
    JobKind.DEFERRED_IO: KindWords(
        "libuv knew its result at once, and put it off until the pending phase",
        "⇄",
        scheduled=_BEGAN_IO,
    ),
    JobKind.CLOSE: KindWords(
        "its handle was closed, and the last one closed goes first",
        "⇄",
        scheduled="closed the handle behind {}",
    ),
    JobKind.HANDLE: KindWords(glyph="◎", scheduled="opened {}"),
    JobKind.FILE: KindWords(glyph="✎", scheduled="changed {}"),
    JobKind.FRAME: KindWords(
        "it was asked for before this frame began",
        "▣",
        "frame callback",
        "asked for a frame for {}",
        "requestAnimationFrame",
    ),
    JobKind.IDLE: KindWords(
        "the browser has time to spare, and it is the oldest idle callback",
        "◌",
        "idle callback",
        "asked for idle time for {}",
        "requestIdleCallback",
    ),
    JobKind.POSTED: KindWords(glyph="»", noun="posted task"),
    JobKind.OBSERVER: KindWords(
        "the page has changed, and this one microtask serves every observer",
        noun="observer",
        scheduled="made the first observed change to the page, which queued {}",
    ),
    JobKind.EVENT: KindWords(glyph="↯"),
    JobKind.INPUT: KindWords(glyph="↯"),
    JobKind.LOADING: KindWords(glyph="⇄"),
    JobKind.PASS_VALUE: KindWords(
        "this link of the chain has no handler for a value, so it passes it on"
    ),
    JobKind.PASS_ERROR: KindWords(
        "this link of the chain has no handler for an error, so it passes it on"
    ),
    JobKind.ADOPT: KindWords(
        "a promise was resolved with a promise or thenable, and now calls its then()"
    ),
    JobKind.ADOPTED: KindWords(
        "the adopted promise has settled, and the one that adopted it now follows"
    ),
    JobKind.AFTER_FINALLY: KindWords(
        "finally() has waited for its callback, and passes the outcome on"
    ),
    JobKind.COMBINE: KindWords("{} hears that one of its promises has settled"),
    JobKind.UNWRAP: KindWords("an item of a synchronous iterator is awaited before it is used"),
    JobKind.GENERATOR_RETURN: KindWords(
        "an async generator has awaited the value given to return()"
    ),
    JobKind.BUILTIN_AWAIT: KindWords("an async built-in goes on after one of its own awaits"),
    JobKind.REPORT_REJECTIONS: KindWords(
        "the browser reports promises that are rejected with no handler",
        scheduled="rejected a promise with no handler, which led to {}",
    ),
    JobKind.AFTER_ERROR: KindWords(
        "after a handled error, Node queues an immediate so that the loop turns"
    ),
    JobKind.MODULE: KindWords(
        "Node's module loader is built on promises, and this is one of its steps"
    ),
    JobKind.RESPONSE: KindWords(
        "the answer has come, and this task settles the promise",
        scheduled="began the request behind {}",
    ),
    JobKind.YIELD: KindWords(
        "this task fulfils the promise of scheduler.yield(), so the code goes on"
    ),
    JobKind.PAINT: KindWords(scheduled="changed the page, which needs {}"),
    JobKind.LIBRARY: KindWords("it passes on the outcome of a promise, or belongs to a library"),
    JobKind.NO_RECORDS: KindWords(
        "the page changed, but no observer has a record left, so none is called",
        scheduled="changed the page, which queued {}",
    ),
    JobKind.UNSEEN: KindWords("its host called it, and did not say from which queue"),
    JobKind.FRAME_OBSERVER: KindWords(
        "the frame has laid out the page, and a size has changed", "▣", "observer", "made {}"
    ),
    JobKind.TASK_OBSERVER: KindWords(glyph="»", noun="observer", scheduled="made {}"),
}


def words_for(job: Job) -> KindWords:
    words = _WORDS.get(job.kind, KindWords())
    # Real Node does not say whether `then`, `catch` or `finally` was given the function.
    on_real_node = job.trace.runtime and not job.trace.host.has_page
    is_unsure = job.kind in (JobKind.THEN, JobKind.CATCH) and on_real_node
    return words._replace(noun="promise callback") if is_unsure else words


def glyph_of(job: Job) -> str:
    return "◇" if job.is_hidden else words_for(job).glyph


def function_name(function: Site) -> str:
    return f"the {function.name}" if function.is_main else quoted(function.name)


def name_of(job: Job) -> str:
    if job.is_hidden:
        return f"the hidden job {quoted(job.label)}"
    function = job.function
    if function is None or job.kind is JobKind.AWAIT:
        return quoted(job.label)
    if function.is_anonymous and job.kind is not JobKind.SCRIPT:
        code = function.name.removeprefix(ANONYMOUS).lstrip()
        return f"the {words_for(job).noun} ‘{shortened(code, LONGEST_CODE)}’"
    return function_name(function)


def line_of(trace: Trace, site: Site | None) -> str:
    if site is None:
        return ""
    return trace.place(site, 40) if site.source else f"line {site.line}"


def title_has_line(job: Job) -> bool:
    """A script that is a whole file goes by its name."""
    function = job.function
    if job.kind is JobKind.SCRIPT:
        return bool(function and function.source == 0 and not function.is_main)
    return job.site is not None


def title_of(job: Job) -> str:
    """Its name with its place, so that it stands on its own."""
    if not title_has_line(job):
        return name_of(job)
    line, function = line_of(job.trace, job.site), job.function
    if job.kind is JobKind.SCRIPT:
        return f"the {job.label} at {line}"
    if job.kind is JobKind.AWAIT:
        return f"the code after the await at {line}"
    if (function and function.is_anonymous) or job.label == "anonymous":
        return f"the {words_for(job).noun} at {line}"
    return f"{name_of(job)} ({line})"
