"""Keeps the user's place when a long live run drops its oldest part."""

from typing import TYPE_CHECKING

from evtui.debugger.breakpoints import Breakpoints
from evtui.debugger.cursor import Cursor
from evtui.trace.jobs import job_at
from evtui.trace.kinds import NONE
from evtui.trace.schema import Dropped

if TYPE_CHECKING:  # The first screen does not wait for these to load.
    from evtui.analysis.history import History
    from evtui.analysis.why import Subject


def follow_trim(cursor: Cursor, before: Dropped) -> None:
    """It stays on its step if that is kept, and a move that is waiting for steps goes on."""
    trace = cursor.replay.trace
    cursor.step = max(0, cursor.step - (trace.dropped.steps - before.steps))
    if cursor.is_following:  # Flows are numbered anew.
        cursor.follow(None)
    old, cursor.breakpoints = cursor.breakpoints, Breakpoints(trace)
    cursor.breakpoints.take_over(old, trace.host.stages)


def subject_after_trim(subject: "Subject", history: "History", before: Dropped) -> "Subject | None":
    """None if it has been dropped."""
    from evtui.analysis import why

    trace = history.trace
    steps = trace.dropped.steps - before.steps
    if subject.write != NONE:
        write = subject.write - (trace.dropped.writes - before.writes)
        return why.of_write(history, write, subject.printed) if write >= 0 else None
    if subject.run:
        run = history.run_at(subject.run.start - steps)
        return why.of_run(run) if run else None
    job, wait = job_at(trace, history.replay.trimmer.row_now("jobs", subject.job.id)), subject.wait
    if job is None or wait is None:
        return None
    found = why.of_entry(history, job, max(0, wait.joined - steps))
    return found if found.wait else None
