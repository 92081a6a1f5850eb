"""Follows one call across its awaits. Each time that it resumes, it has a new frame."""

from bisect import bisect_right

from evtui.trace.kinds import NONE, JobKind
from evtui.trace.owners import Owners
from evtui.trace.replay import CALLBACK_ENDS
from evtui.trace.store import Trace
from evtui.trace.window import windows


def step_after_await(trace: Trace, owners: Owners, step: int) -> int | None:
    """The call's next statement, or if it has none, where it last resumes."""
    steps, found = trace.steps, None
    frame, scheduler = steps["frame"][step], NONE
    while (job := _resumer(trace, owners, frame, scheduler)) is not None:
        try:
            found = steps["job"].index(job, step)
        except ValueError:
            return None
        for later in range(found + 1, _end_of_run(trace, found)):
            if steps["depth"][later] == 1:
                return later
        frame, scheduler = NONE, job
    return found


def step_before_await(trace: Trace, owners: Owners, step: int) -> int | None:
    """The last step of the call before it resumed, if the step is in a call that has."""
    frames, job = trace.steps["frame"], trace.steps["job"][step]
    if trace.steps["depth"][step] != 1 or not owners.resumes(job, frames[step]):
        return None
    while owners.resumes(job, (owner := owners.of_job(job)).frame) and NONE < owner.job < job:
        for window in windows(0, step, from_end=True):
            if owner.frame in (part := frames[window.start : window.end]):
                return window.end - 1 - part[::-1].index(owner.frame)
        job = owner.job
    return None


def pauses_between(trace: Trace, function: int, start: int, end: int) -> bool:
    """Whether the function awaits a pending promise after the one step, and by the other."""
    waits = trace.waits
    return any(
        waits["kind"][row] == JobKind.AWAIT
        and waits["site"][row] != NONE
        and trace.sites[waits["site"][row]].function == function
        for row in range(bisect_right(waits["step"], start), bisect_right(waits["step"], end))
    )


def _resumer(trace: Trace, owners: Owners, frame: int, scheduler: int) -> int | None:
    """Of the frame, or else of the call that the scheduler resumed."""
    for job in owners.jobs_naming(frame, scheduler):
        owner = owners.of_job(job)
        if not owners.resumes(job, owner.frame):
            continue
        is_outermost = trace.frames["parent"][owner.frame] == NONE
        if owner.frame == frame or (job > scheduler == owner.job and is_outermost):
            return job
    return None


def _end_of_run(trace: Trace, start: int) -> int:
    ends = (
        w.nearest(trace.steps["kind"], CALLBACK_ENDS) for w in windows(start, len(trace), False)
    )
    return next((end for end in ends if end is not None), len(trace))
