"""What to say of a live run where the model would know more. What was not seen is inferred."""

from evtui.text import duration
from evtui.trace.kinds import JobKind, Stage, StepKind
from evtui.trace.replay import Moment
from evtui.wording.jobs import name_of
from evtui.wording.phrases import sentence
from evtui.wording.stages import stage_title


def live_sentence(moment: Moment) -> str | None:
    """None if the model's sentence holds."""
    job, title = moment.job, stage_title(moment.trace.host, moment.stage)
    if moment.kind is StepKind.WAIT:
        return f"Inferred: poll waits. None of your code runs for {duration(moment.detail)}."
    if moment.kind is StepKind.ENTRY and not moment.has_work:
        return f"Inferred: the loop passes through {title}, and runs none of your code there."
    if moment.kind is StepKind.ENTRY and moment.stage in (Stage.PENDING, Stage.CLOSE):
        return f"Inferred from the kind of callback: the loop is in {title}."
    if moment.kind is StepKind.ENTRY and moment.stage.is_ever_empty:
        return f"The {title} phase has work that reaches your code."
    if moment.kind is StepKind.ENTRY and moment.stage is Stage.MICROTASKS:
        return "Microtasks run until none is left. Their order in the queue is inferred."
    if moment.kind is StepKind.CALLBACK_START and job and job.was_held:
        return sentence(f"{name_of(job)} runs only now, since --schedule made its I/O late")
    if moment.kind is StepKind.CALLBACK_START and job and job.kind is JobKind.THEN:
        return sentence(f"{name_of(job)} runs: its promise has settled, and its microtask is first")
    return None
