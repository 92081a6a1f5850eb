"""What one callback did for another."""

from evtui.analysis.causes import Act, Link
from evtui.trace.kinds import JobKind, Queue
from evtui.wording.jobs import line_of, title_has_line, title_of, words_for

_ACTS = {
    Act.SENT_EVENT: "began what {} heard",
    Act.ADDED_LISTENER: "added {}",
    Act.SETTLED: "settled the promise that {} waited for",
    Act.SETTLED_BY_RETURNING: "returned, which settled the promise that {} waited for",
    Act.BEGAN_AWAITED_WORK: "began what {} waited for",
    Act.AWAITED_SETTLED_VALUE: "awaited a settled value, which queued {}",
}


def link_text(link: Link, subject_title: str = "") -> str:
    act, _, actor, job, site = link
    if act is Act.PRINTED:
        return f"{title_of(actor)} printed {subject_title}"
    if act is Act.TASK_LED_TO:
        whose = "the user's" if actor.kind is JobKind.INPUT else "the browser's task"
        return f"{whose} ‘{actor.label}’ led to {title_of(job)}"
    usual = "put {} in the microtask queue" if job.queue is Queue.MICROTASKS else "queued {}"
    pattern = _ACTS.get(act) or words_for(job).scheduled or usual
    text, line = f"{title_of(actor)} {pattern.format(title_of(job))}", line_of(job.trace, site)
    is_in_the_title = title_has_line(job) and line == line_of(job.trace, job.site)
    return f"{text}, at {line}" if line and not is_in_the_title else text
