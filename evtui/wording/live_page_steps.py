"""What to say of a real page, where the model would know more. What was not seen is inferred."""

from evtui.text import duration
from evtui.trace.kinds import JobKind, Queue, Stage, StepKind
from evtui.trace.replay import Moment
from evtui.wording.jobs import name_of
from evtui.wording.phrases import quoted, sentence

_SOURCES = {
    JobKind.TIMEOUT: "a timer",
    JobKind.INTERVAL: "a timer",
    JobKind.POSTED: "the scheduler",
    JobKind.YIELD: "the scheduler",
    JobKind.INPUT: "the user's input",
    JobKind.TASK_OBSERVER: "an observer",
}
"""Any other task has its source in its name."""


def live_page_sentence(moment: Moment) -> str | None:
    """None if the model's sentence holds."""
    job = moment.job
    if moment.kind is StepKind.WAIT:
        return (
            f"Inferred: the browser waits, or does work of its own, for {duration(moment.detail)}."
        )
    if moment.kind is StepKind.ENTRY:
        return _entry(moment)
    if job and job.kind is JobKind.PAINT:
        if moment.kind is StepKind.CALLBACK_START:
            return "Inferred: the frame is over, and has painted what had changed."
        return "The screen now shows the page as it is."
    if moment.kind is StepKind.CALLBACK_START and job and job.kind is JobKind.UNSEEN:
        return sentence(f"the browser calls {name_of(job)}, in a way that evtui does not follow")
    return None


def _entry(moment: Moment) -> str | None:
    match moment.stage:
        case Stage.SCRIPT if moment.step > 0:
            return "The browser runs the page's next script."
        case Stage.SCRIPT if not moment.trace.sources[0].is_page:
            return "The browser loads an empty page, which has the script in it."
        case Stage.MICROTASKS:
            return "Microtasks run until none is left. Only those that your code led to are listed."
        case Stage.RENDER:
            return "A frame begins: events such as scroll, then its callbacks, and then the paint."
        case Stage.TASK if not moment.has_work:
            return "Inferred: the same task goes on, and fires an event."
        case Stage.TASK:
            return _task(moment)
    return None


def _task(moment: Moment) -> str:
    first = next(moment.waiting(Queue.TASKS), None)
    if first is None or first.job.kind is JobKind.UNSEEN_TASK:
        return "Inferred: a new task has begun. evtui did not see its source."
    source = f", from {_SOURCES[first.job.kind]}" if first.job.kind in _SOURCES else ""
    title = quoted(first.job.label) if first.job.is_hidden else name_of(first.job)
    return f"The browser takes a task{source}: {title}."
