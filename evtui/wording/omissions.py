"""Names the user's code that a live run did not record, each part with the reason."""

from evtui.errors import Reason
from evtui.text import duration
from evtui.trace.kinds import Omission
from evtui.trace.schema import Unrecorded
from evtui.trace.store import Trace

_SENTENCES = {
    Omission.TOO_LARGE: "{}: it is too large (see --limit source=MB)",
    Omission.TOO_DEEP: "{}: its code is nested too deeply",
    Omission.UNREADABLE: "{}: evtui's parser cannot read its syntax",
    Omission.NOT_ERASABLE: "{}: it has TypeScript that must be compiled, such as an enum",
    Omission.TRANSPILED: "{}: another tool loads or compiles it",
    Omission.WITH_STATEMENT: "{}: probes would change what its `with` statement does",
    Omission.PRELOADED: "{}: NODE_OPTIONS loaded it before the recorder",
    Omission.IN_A_PACKAGE: "{}: it is inside node_modules",
    Omission.COMPILED_AWAITS: "the awaits in {}: they were compiled away, for ES2016 or older",
    Omission.PINNED: "the code in {}: a hash in the page allows only its exact text",
    Omission.ENCODING: "the code in {}: it is not encoded as UTF-8",
    Omission.XML: "the scripts inside {}: XHTML and SVG markup gets no probes",
    Omission.SERVICE_WORKER: "the code in {}: a service worker served it",
    Omission.IN_TRANSIT: "the code in {}: adding probes would change how the page loads",
    Omission.STARTED_TOO_LATE: "{}: it was still starting when the command ended",
    Omission.COVERAGE: "{}: V8's coverage is on, and probes would spoil it",
}
_STARTED = {
    Omission.LOADER: "ES modules that come through a loader{}: they are read on another thread",
    Omission.GENERATED: "code made from text{}: it is in no file, so it gets no probes",
    Omission.IN_A_URL: "code in a javascript:, data: or blob: URL{}: it gets no probes",
    Omission.WORKER: "a worker thread{}: only the main thread is followed",
    Omission.FRAME: "the inside of a frame{}: only the top document is followed",
    Omission.ATTRIBUTE: "code in attributes such as onclick{}: only what it calls or prints shows",
    Omission.WINDOW: "another window or tab{}: only the first is followed",
    Omission.CHILD_PROCESS: "a child process{}: the recorder could not follow it",
    Omission.OLD_NODE: "a process{}: its Node is too old to be recorded",
    Omission.ENV_FILE: (
        "the NODE_OPTIONS in an env file{}: before Node 22.15, one that is started by its path, as"
        " Yarn does, ignores them under the recorder. Set the variable itself"
    ),
}


def omissions(trace: Trace) -> list[str]:
    lines = [omission_text(each) for each in trace.unrecorded]
    if trace.is_trimmed:
        lines.append(dropped_part(trace))
    ending = trace.ending
    if trace.runtime and ending and ending.reason is Reason.LIMIT:
        lines.append(f"the rest of the run: the recording {ending.message}")
    if ending and ending.reason is Reason.STILL_RUNNING:
        lines.append("the rest of the run: the program was still running when the recording ended")
    return lines


def dropped_part(trace: Trace) -> str:
    steps, writes, _ = trace.dropped
    parts = [f"the first {duration(trace.times[0])} ({steps:,} steps)"] if steps else []
    parts += [f"the first {writes:,} of its console writes"] if writes else []
    what = " and ".join(parts) or "the oldest hidden jobs"
    return f"the start of the run: {what} made room for the rest (see --limit trace=MB)"


def omission_text(unrecorded: Unrecorded) -> str:
    reason, file, line = unrecorded
    if reason is Omission.UNFOLLOWED_PROCESS:
        process = f"the process that ran {file}" if file else "a process"
        return f"{process}: it is Bun, Deno, or a Node that was started without the recorder"
    if reason in _STARTED:
        return _STARTED[reason].format(f", from {file}:{line}" if file else "")
    return _SENTENCES[reason].format(file)
