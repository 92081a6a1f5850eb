"""Why a function or a script that ran never came to one of its statements."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from evtui.analysis.coverage import FOLDS, STATEMENTS, Coverage
from evtui.analysis.cut_short import CutShort
from evtui.analysis.obstacles import Obstacle, Stop
from evtui.analysis.unsettled import Promises
from evtui.source.forms import Form
from evtui.source.outline import Code
from evtui.trace.jobs import Job
from evtui.trace.kinds import JobKind, Mark, StepKind
from evtui.trace.replay import CALLBACK_ENDS
from evtui.trace.window import Window

MOST_COUNTED = 10_000

_NOT_ENTERED = {
    (Form.IF, False): Stop.BRANCH_NOT_TAKEN,
    (Form.IF, True): Stop.ELSE_NOT_TAKEN,
    (Form.LOOP, False): Stop.NO_LAP,
    (Form.SWITCH, False): Stop.CASE_NOT_CHOSEN,
}
_LEAVES = {Form.RETURN: Stop.RETURNED, Form.THROW: Stop.THREW, Form.JUMP: Stop.JUMPED}


class FlowStops:
    def __init__(
        self,
        coverage: Coverage,
        cut_short: CutShort,
        promises: Promises,
        why_pending: Callable[[int], Iterator[Obstacle]],
    ) -> None:
        self._coverage, self._history, self._trace = coverage, coverage.history, coverage.trace
        self._cut_short, self._promises, self._why_pending = cut_short, promises, why_pending

    def before(self, statement: Code) -> list[Obstacle]:
        """From the nearest code on the way to it that did run."""
        code, has_run = statement, self._coverage.has_run
        for parent in statement.clauses_around():
            earlier = list(takewhile(code.__ne__, parent.children))
            if parent.form in (Form.BLOCK, Form.CASE, Form.SCRIPT):
                if ran := next(filter(has_run, reversed(earlier)), None):
                    return self._way_out_of(ran)
            elif code.form is Form.FINALLY and any(map(has_run, earlier)):
                return self._way_out_of(parent)
            elif code.form is Form.CATCH and has_run(earlier[0]):
                return self.hold_up_in(earlier[0]) or self._not_entered(Stop.NOTHING_THROWN, parent)
            elif (stop := _NOT_ENTERED.get((parent.form, code.form is Form.ELSE))) and has_run(
                parent
            ):
                return self._head_failure(parent) or self._not_entered(stop, parent)
            elif parent.form is Form.PLAIN and has_run(parent):  # A `with`, or a class.
                return self.interruption_of(parent)
            code = parent
        return []

    def _not_entered(self, stop: Stop, code: Code) -> list[Obstacle]:
        coverage = self._coverage
        head = next(filter(coverage.has_run, code.statements()))
        steps = list(islice(coverage.steps_at(coverage.sites_of(head)), MOST_COUNTED))
        is_counted = (
            len(steps) < MOST_COUNTED
            and coverage.has_every_step_of(head)
            and head.form is not Form.LOOP
        )
        step, count = max(steps, default=None), len(steps) if is_counted else 0
        return [Obstacle(stop, step, coverage.site_of(code), times=count)]

    def _head_failure(self, code: Code) -> list[Obstacle]:
        """Of an `if`, a loop or a `switch`, whose condition may never have given a value."""
        has_chosen = any(map(self._coverage.has_run, code.children))
        return [] if has_chosen else self.interruption_of(code)

    def interruption_of(self, code: Code) -> list[Obstacle]:
        """What kept a statement that began from finishing, if anything did."""
        step = self._coverage.last_step_at(self._coverage.sites_in(code))
        return self.hold_up_in(code) or self._failure_at(step)

    def has_thrown(self, statement: Code) -> bool:
        """The last time that it ran."""
        step = self._coverage.last_step_at(self._coverage.sites_of(statement))
        return any(each.stop is Stop.THREW for each in self._failure_at(step))

    def _way_out_of(self, code: Code) -> list[Obstacle]:
        """It began, and what follows it never did."""
        coverage = self._coverage
        sites = coverage.sites_in(code)
        last = step = coverage.last_step_at(sites)
        assert last is not None
        held = self.hold_up_in(code)
        if held and (held[0].step or 0) >= last:
            return held
        while step is not None and (statement := coverage.statement_at(step)):
            if found := self._failure_at(step) or self._leaving(statement, step, code):
                return found
            # A `finally` that ended well only stood in the way of something else.
            clause = next((a for a in statement.clauses_around() if a.form is Form.FINALLY), None)
            if clause is None or clause.start < code.start:
                break
            sites -= coverage.sites_in(clause)
            step = coverage.last_step_at(sites)
        unexplained = Obstacle(Stop.WENT_NO_FURTHER, last, self._history.site_at(last))
        return held or [unexplained, *self._cut_short.ending]

    def _leaving(self, statement: Code, step: int, left: Code) -> list[Obstacle]:
        site = self._history.site_at(step)
        if self._trace.steps["kind"][step] in FOLDS:
            return []
        if statement.form is Form.JUMP and not statement.jumps_out_of(left):
            return []
        if stop := _LEAVES.get(statement.form):
            return [Obstacle(stop, step, site, name=statement.text.split()[0].rstrip(";"))]
        if not statement.children and statement.yields:
            return [Obstacle(Stop.YIELDED, step, site)]
        # On real Node, a built-in's error in an async function shows only as a rejection.
        rejected = (step, Mark.REJECTION) in self._trace.marks.rows("step", "kind")
        has_thrown = rejected and statement == left and not (left.children or left.awaits)
        return (
            [Obstacle(Stop.THREW, step, site)] if has_thrown and not self._cut_short.ending else []
        )

    def hold_up_in(self, code: Code) -> list[Obstacle]:
        """An await in it that never resumed, or a call that the end of the run came in."""
        trace, sites = self._trace, self._coverage.sites_in(code)
        if rows := self._promises.stuck_awaits(sites):
            step, site, promise = (trace.waits[c][rows[-1]] for c in ("step", "site", "promise"))
            pause = Obstacle(Stop.AWAIT_PENDING, step - 1, trace.sites[site], times=len(rows))
            return [pause, *self._why_pending(promise)]
        ending = self._cut_short.ending
        for wait in self._cut_short.waits("site", sites)[::-1]:
            if self._is_resumption(wait.job):
                return [Obstacle(Stop.AWAIT_QUEUED, wait.joined - 1, wait.job.site), *ending]
        for end in ending:
            if end.stop in (Stop.EXITED, Stop.BLOCKED) and end.step is not None:
                own = [trace.sites[index] for index in sites]
                stack = self._history.replay.at(end.step).stack()
                if caller := next((call.site for call in stack if call.site in own), None):
                    is_the_call = caller == end.site and end.stop is Stop.EXITED
                    began = self._coverage.last_step_at([trace.sites.index(caller)])
                    return (
                        [end]
                        if is_the_call
                        else [Obstacle(Stop.NEVER_FINISHED, began, caller), end]
                    )
        return []

    def _is_resumption(self, job: Job) -> bool:
        """Real Node tells only when its turn comes, but the job has the await's own site."""
        is_at_await = job.site and self._trace.excerpt(job.site).startswith("await")
        return job.kind is JobKind.AWAIT or bool(job.kind is JobKind.LIBRARY and is_at_await)

    def _failure_at(self, step: int | None) -> list[Obstacle]:
        """A rejected await or an error, in the statement that began at the step."""
        statement = None if step is None else self._coverage.statement_at(step)
        if step is None or statement is None:
            return []
        trace, history = self._trace, self._history
        sites = self._coverage.sites_in(statement)
        starts = history.starts[bisect_left(history.starts, step) :]
        resumed = [start for start in starts if trace.steps["site"][start] in sites]
        jobs = [(start, Job(trace, trace.steps["job"][start])) for start in resumed]
        jobs = [(start, job) for start, job in jobs if job.kind is JobKind.AWAIT]
        for start, job in jobs[-1:]:
            if self._promises.is_rejection(job):
                rejected = Obstacle(Stop.AWAIT_REJECTED, start, job.site)
                return [rejected, *self._promises.rejection_behind(job)]
        thrown = self._thrown_after(jobs[-1][0] if jobs else step)
        if thrown is None:
            return []
        threw = [Obstacle(Stop.THREW, step, history.site_at(step))]
        if thrown != step and trace.steps["kind"][thrown] == StepKind.STATEMENT:
            source = self._coverage.statement_at(thrown)
            is_sure = source is not None and source.form is Form.THROW
            stop = Stop.THROWN_IN_CALL if is_sure else Stop.LAST_BEFORE_ERROR
            threw.append(Obstacle(stop, thrown, history.site_at(thrown)))
        crashes = (end for end in self._cut_short.ending if end.stop is Stop.CRASHED)
        run = history.run_at(step)
        return threw + [end for end in crashes if run and thrown <= (end.step or 0) <= run.end]

    def _thrown_after(self, step: int) -> int | None:
        """Where an error arose that nothing caught before it came to the step's statement."""
        steps, run = self._trace.steps, self._history.run_at(step)
        if run is None:
            return None
        depth, last = max(1, steps["depth"][step]), step
        for later in Window(step + 1, run.end + 1).every(steps["kind"], STATEMENTS + CALLBACK_ENDS):
            if steps["depth"][later] <= depth:
                break
            last = later
        else:
            later = run.end
        marks = self._trace.marks.rows("kind", "step")
        if not any(kind == Mark.THROW and last <= at < max(later, last + 1) for kind, at in marks):
            return None
        calls = islice(self._history.replay.at(last).stack(), max(0, steps["depth"][last] - depth))
        inner = [self._coverage.statement_of(call.site) for call in calls]
        is_caught = any(each and (each.is_guarded or each.function.is_async) for each in inner)
        return None if is_caught else last
