"""The choices that cannot matter, because they only order reads that one `Promise.all` gathers.

Suppose that nothing waits but file operations that only read, and that each does nothing when it
ends but fill its own place in the results of one `Promise.all` or `Promise.allSettled`. Then none
can change what another finds, and none of the program's code runs before the last has ended. So
every order of their trips through the pool leads to the same state, and one run stands for all.
"""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from evtui.analysis.history import History, Run
from evtui.model.racing.choices import Choice
from evtui.model.racing.file_operations import FileOperation
from evtui.trace.happenings import Tally, tally
from evtui.trace.jobs import Job
from evtui.trace.kinds import Combinator, JobKind, Move, StepKind
from evtui.trace.replay import Replay

_WITHOUT_CODE = (StepKind.CALLBACK_START, StepKind.HAPPENING, StepKind.CALLBACK_END)
_PASSING_ON = (JobKind.ADOPTED, JobKind.PASS_VALUE, JobKind.PASS_ERROR)
"""These only hand a result to the next promise, as for an async function that returns the read."""


class Gatherings:
    """Of a run that has ended."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self._trace = replay, replay.trace
        self._gatherers: dict[int, int | None] = {}

    def cannot_matter(self, choice: Choice) -> bool:
        gatherers = set()
        for job, operation in choice.only_waiting:
            if job not in self._gatherers:
                self._gatherers[job] = self._gatherer(job, operation)
            gatherers.add(self._gatherers[job])
            if None in gatherers:
                return False
        return len(gatherers) == 1

    def _gatherer(self, job: int, operation: FileOperation) -> int | None:
        """The promise in whose results it fills a place, if that is all it does from the job on."""
        if not operation.leaves_no_mark:
            return None
        queued: int | None = job
        for each in operation.jobs[operation.jobs.index(job) :]:
            if queued != each:
                return None
            queued = self._only_job_queued_by(each)
        while queued is not None and Job(self._trace, queued).kind in _PASSING_ON:
            queued = self._only_job_queued_by(queued)
        run = None if queued is None else self._run_without_code(queued)
        if run is None or run.job.kind is not JobKind.COMBINE:
            return None
        heard = self._tally_in(run)
        return heard.promise if heard and _waits_for_the_rest(heard) else None

    def _only_job_queued_by(self, job: int) -> int | None:
        run = self._run_without_code(job)
        if run is None:
            return None
        steps = range(run.start + 1, run.end + 1)
        queued = [each for step in steps for each in self._joining.get(step, ())]
        return queued[0] if len(queued) == 1 else None

    def _run_without_code(self, job: int) -> Run | None:
        """The job's run, unless any of the program's code ran in it."""
        run = self._history.last_run_of(Job(self._trace, job), self._history.length)
        if run is None or run.job.function:
            return None
        kinds = self._trace.steps["kind"][run.start : run.end + 1]
        return run if all(kind in _WITHOUT_CODE for kind in kinds) else None

    def _tally_in(self, run: Run) -> Tally | None:
        steps = self._trace.tallies["step"]
        rows = range(bisect_right(steps, run.start), bisect_right(steps, run.end))
        return tally(self._trace, rows[0]) if len(rows) == 1 else None

    @cached_property
    def _history(self) -> History:
        return History(self._replay)

    @cached_property
    def _joining(self) -> dict[int, list[int]]:
        """The jobs that join a queue at each step."""
        jobs = defaultdict(list)
        for step, job, move in self._trace.moves.rows("step", "job", "move"):
            if move == Move.JOIN:
                jobs[step].append(job)
        return jobs


def _waits_for_the_rest(heard: Tally) -> bool:
    """A rejection ends a `Promise.all` at once, so there it matters which comes first."""
    is_all = heard.combinator is Combinator.ALL and not heard.is_rejected
    return is_all or heard.combinator is Combinator.ALL_SETTLED
