"""What one callback did for another."""

from evtui.analysis.causes import Act, Link
from evtui.trace.kinds import JobKind, Queue
from evtui.wording.jobs import line_of, title_has_line, title_of, words_for
from evtui.wording.phrases import outsiders

_ARRIVALS = {
    "httpincomingmessage": "a request arrived",
    "httpclientrequest": "a response arrived",
    "server": "a connection arrived",
    "socket": "a socket had an event",
    "pipe": "a pipe had an event",
    "port": "a port had an event",
    "child process": "a child process ended",
    "zlib": "zlib finished some work",
    "signalwrap": "a signal arrived",
}
_HIDDEN = {
    JobKind.TIMEOUT: "a hidden timer",
    JobKind.INTERVAL: "a hidden interval",
    JobKind.IMMEDIATE: "a hidden immediate",
    JobKind.TICK: "a hidden tick",
    JobKind.IO: "a hidden I/O callback",
    JobKind.DEFERRED_IO: "a hidden I/O callback",
    JobKind.CLOSE: "a hidden close callback",
    JobKind.LISTENER: "a hidden listener",
    JobKind.FRAME: "a hidden frame callback",
    JobKind.POSTED: "a hidden task",
}


def link_text(link: Link, subject_title: str = "") -> str:
    act, actor, job = link.act, link.actor, link.job
    if actor is None:
        return _without_actor(link, title_of(job))
    if act is Act.PRINTED:
        return f"{title_of(actor)} printed {subject_title}"
    if act is Act.TASK_LED_TO:
        whose = "the user's" if actor.kind is JobKind.INPUT else "the browser's task"
        return f"{whose} ‘{actor.label}’ led to {title_of(job)}"
    line, deed = line_of(job.trace, link.site), _deed(link, title_of(job))
    if link.via:
        return f"{title_of(actor)}{f', at {line},' if line else ''} led to {_by_way_of(link, deed)}"
    is_in_the_title = title_has_line(job) and line == line_of(job.trace, job.site)
    at_line = f", at {line}" if line and not is_in_the_title else ""
    return f"{title_of(actor)} {deed}{at_line}{_reason(link)}"


def _deed(link: Link, title: str) -> str:
    settled = (
        f"{'rejected' if link.is_rejected else 'fulfilled'} the promise that {title} waited for"
    )
    match link.act:
        case Act.SETTLED:
            return settled
        case Act.SETTLED_BY_RETURNING:
            return f"{'threw' if link.is_rejected else 'finished'}, which {settled}"
        case Act.FOUND_SETTLED:
            return f"queued {title} at once"
        case Act.SENT_EVENT:
            return f"began what {title} heard"
        case Act.ADDED_LISTENER:
            return f"added {title}"
        case Act.LED_TO:
            return f"led to {title}"
        case _:
            is_microtask = link.job.queue is Queue.MICROTASKS
            usual = "put {} in the microtask queue" if is_microtask else "queued {}"
            return (words_for(link.job).scheduled or usual).format(title)


def _reason(link: Link) -> str:
    if link.act is Act.LED_TO:
        return "; this recording does not say how"
    if link.act is not Act.FOUND_SETTLED:
        return ""
    if link.job.kind is JobKind.AWAIT and not link.is_rejected:
        return ": the awaited value was ready"
    return f": its promise was {'rejected' if link.is_rejected else 'fulfilled'} already"


def _by_way_of(link: Link, deed: str) -> str:
    """The recorder keeps the most telling of the hidden callbacks, and others may have followed."""
    if link.via not in _HIDDEN:
        return f"hidden jobs, which {deed}{_reason(link)}"
    name = f" ({link.via_name})" if link.via_name else ""
    return f"{_HIDDEN[link.via]}{name}; then {outsiders(link.job.trace.host)} {deed}{_reason(link)}"


def _without_actor(link: Link, title: str) -> str:
    deed = _deed(link, title)
    if link.is_before_the_kept_part:
        return f"{title} was queued before the part that was kept"
    if link.via is JobKind.HANDLE:
        arrival = _ARRIVALS.get(link.via_name, f"‘{link.via_name}’ had an event")
        arrival = f"{link.request} arrived" if link.request else arrival
        if link.job.kind is JobKind.IO and link.act is Act.SCHEDULED:
            return f"{arrival}, in poll, which led to {title}"
        return f"{arrival}, in poll; then Node or a package {deed}"
    if link.via in _HIDDEN:
        return f"there was {_by_way_of(link, deed)}"
    if link.job.trace.dropped.steps:
        return f"what led to {title} was not seen, or came before the part that was kept"
    if link.act in (Act.SETTLED, Act.ADDED_LISTENER):
        return f"the recording does not say what {deed}"
    return f"the recording does not say what led to {title}"
