"""The chain of obstacles behind code that never ran, from the nearest to the root."""

from collections.abc import Iterator
from functools import cached_property

from evtui.analysis.coverage import Coverage
from evtui.analysis.cut_short import CutShort
from evtui.analysis.flow_stops import FlowStops
from evtui.analysis.obstacles import Obstacle, Stop
from evtui.analysis.unheard import Listening, listenings, why_unheard
from evtui.analysis.unsettled import Promises
from evtui.source.forms import Form
from evtui.source.outline import Code
from evtui.source.uses import Handover, Use, handover_of, name_of, parameter_uses, uses_of
from evtui.trace.kinds import EventFact, JobKind, Maker, Mark

DEEPEST = 40
"""How many functions and promises one chain is followed through."""
_NO_CALL_SEEN = {
    *(Stop.ARGUMENT_NOT_CALLED, Stop.NAMED_BUT_NOT_CALLED, Stop.NOT_CALLED),
    *(Stop.EVENT_FELL_SHORT, Stop.LISTENER_REMOVED),
}
"""A call that fails in its parameters has no step, and would look the same."""


class Stoppage:
    """For one question, since it follows each function only once."""

    def __init__(self, coverage: Coverage) -> None:
        self._coverage, self._trace = coverage, coverage.trace
        self._cut_short, self._promises = CutShort(coverage), Promises(coverage)
        self.flow = FlowStops(coverage, self._cut_short, self._promises, self._why_pending)
        self._followed: set[Code | int] = set()

    def _is_new(self, subject: Code | int) -> bool:
        is_new = subject not in self._followed and len(self._followed) < DEEPEST
        self._followed.add(subject)
        return is_new

    def of_statement(self, statement: Code) -> Iterator[Obstacle]:
        coverage, function = self._coverage, statement.function
        if coverage.has_run(function):
            yield from self.flow.before(statement)
        elif function.form is Form.SCRIPT:
            script = self._trace.sites[coverage.site_of(statement).function]
            yield Obstacle(Stop.SCRIPT_NEVER_BEGAN, site=script, name=script.name)
            yield from self._cut_short.ending
        elif not coverage.may_have_run(next(function.statements())):
            yield Obstacle(Stop.IN_UNCALLED_FUNCTION, site=coverage.site_of(function))
            yield from self.of_function(function)

    def of_function(self, function: Code) -> Iterator[Obstacle]:
        if not self._is_new(function):
            return
        coverage = self._coverage
        maker = next((each for each in function.clauses_around() if each.form.is_statement), None)
        if maker and not function.is_hoisted and not coverage.may_have_run(maker):
            yield Obstacle(Stop.NEVER_MADE, site=coverage.site_of(maker))
            yield from self.of_statement(maker)
            return
        own, sites = handover_of(function.outline, function.node), coverage.sites_of(function)
        steps = self._trace.steps
        if calls := [at for at in coverage.history.starts if steps["site"][at] in sites]:
            yield Obstacle(Stop.CALLED_IN_VAIN, calls[-1], coverage.site_of(function))
            return
        uses = [] if own else self._uses_of(function)
        handovers = [own] if own else [use.handover for use in uses if use.handover]
        handovers = [each for each in handovers if coverage.has_run(each.statement)]
        waits = self._cut_short.waits("site", sites)
        waits = [wait for wait in waits if wait.job.kind is not JobKind.AWAIT and wait.job.function]
        added = [
            r
            for r in self._listenings
            if r.kind == EventFact.LISTENER_ADDED and r.function in sites
        ]
        found = [
            *(self._cut_short.of_waits(waits) if waits else self._of_handler(function, handovers)),
            *(self._of_listener(added) if added else ()),
        ]
        found = found or list(self._of_unscheduled(function, handovers, uses))
        yield from found
        # On real Node an error has no mark if a promise or a package takes it.
        has_errors = self._trace.runtime or Mark.THROW in self._trace.marks["kind"]
        if function.has_patterns and has_errors and any(f.stop in _NO_CALL_SEEN for f in found):
            yield Obstacle(Stop.PARAMETERS_MAY_HAVE_THROWN, site=coverage.site_of(function))

    def _uses_of(self, function: Code) -> list[Use]:
        """By name alone, in every recorded file. One inside it cannot come first."""
        name, sources = name_of(function), self._trace.sources
        holding = (index for index, source in enumerate(sources) if name and name in source.text)
        uses = (use for index in holding for use in uses_of(self._coverage.outline(index), name))
        return [use for use in uses if function not in use.statement.ancestors()]

    def _of_unscheduled(
        self, function: Code, handovers: list[Handover], uses: list[Use]
    ) -> Iterator[Obstacle]:
        """No queue, promise or emitter is known to have held it."""
        coverage, name = self._coverage, name_of(function)
        for handover in handovers[-1:]:
            statement = handover.statement
            sites = coverage.sites_of(statement)
            site, step = coverage.site_of(statement), coverage.last_step_at(sites)
            stop = Stop.GENERATOR_NOT_STARTED if function.is_generator else Stop.ARGUMENT_NOT_CALLED
            yield Obstacle(stop, step, site, name=handover.callee)
            if waits := self._cut_short.work_begun_at(sites):
                yield from self._cut_short.of_waits(waits)
            else:
                yield from self.flow.interruption_of(statement) or self._cut_short.ending
            return
        unrun = [use.statement for use in uses if not coverage.may_have_run(use.statement)]
        ran = [use.statement for use in uses if coverage.has_run(use.statement)]
        if ran:
            stop = (
                Stop.GENERATOR_NOT_STARTED if function.is_generator else Stop.NAMED_BUT_NOT_CALLED
            )
            step = coverage.last_step_at(coverage.sites_of(ran[0]))
            yield Obstacle(stop, step, coverage.site_of(ran[0]), name=name)
            yield from self.flow.interruption_of(ran[0])
        if unrun:
            site = coverage.site_of(unrun[0])
            yield Obstacle(Stop.USE_NEVER_RAN, None, site, name=name, times=len(set(unrun)))
            yield from self.of_statement(unrun[0])
        if not (ran or unrun):
            stop = Stop.NEVER_NAMED if name and not uses else Stop.NOT_CALLED
            yield Obstacle(stop, site=coverage.site_of(function), name=name)

    @cached_property
    def _listenings(self) -> list[Listening]:
        return listenings(self._trace)

    def _of_listener(self, added: list[Listening]) -> Iterator[Obstacle]:
        facts = list(why_unheard(self._trace, self._listenings, added))
        yield from facts
        if facts[-1].stop in (Stop.EVENT_NEVER_CAME, Stop.EVENT_FELL_SHORT):
            yield from self._cut_short.ending

    def _of_handler(self, function: Code, handovers: list[Handover]) -> Iterator[Obstacle]:
        """Of a promise. If what `then` returned has settled without it, it was passed over."""
        coverage, promises = self._coverage, self._promises
        chained = [each for each in handovers if each.method in ("then", "catch", "finally")]
        # A statement that threw may have made only a part of its chain.
        if self._trace.runtime:
            chained = [each for each in chained if not self.flow.has_thrown(each.statement)]
        results = promises.results_of(function, chained)
        for result, handover in results[-1:]:
            site, settled = coverage.site_of(function), promises.settled_at.get(result)
            made = max(0, self._trace.promises["step"][result] - 1)
            takes_errors = handover.method == "catch" or handover.position == 1
            other = handover.first_argument
            is_rejected = None if settled is None else promises.was_rejected(result)
            # On real Node, a handler whose parameters throw rejects its result with no step.
            is_unclear = self._trace.runtime and function.has_patterns
            # A second handler takes the error, and so can fulfil the result.
            may_have_failed = is_rejected is not False or handover.argument_count > 1
            is_skipped = may_have_failed and handover.method == "then" and not takes_errors
            is_skipped &= not is_unclear or promises.follows_a_rejection(result)
            has_passed = settled is not None and not is_rejected
            if takes_errors and (has_passed or (other and coverage.has_run(other))):
                step = made if settled is None else settled - 1
                yield Obstacle(Stop.CATCH_NOT_NEEDED, step, site, times=len(results))
            elif settled is not None and is_skipped:
                yield Obstacle(Stop.SKIPPED_BY_REJECTION, settled - 1, site, times=len(results))
                yield from promises.rejection_passing(handover.statement, settled)
            elif (awaited := promises.waited_for_by(result)) is not None:
                yield Obstacle(Stop.HANDLER_PENDING, made, site, times=len(results))
                yield from self._why_pending(awaited)
            elif settled is None:
                # Real Node says whose handler a reaction has only once it runs.
                queued = self._cut_short.waits("origin_site", coverage.sites_of(handover.statement))
                if queued := [wait for wait in queued if wait.job.is_reaction]:
                    yield from self._cut_short.of_waits(queued[-1:])

    def _why_pending(self, promise: int) -> Iterator[Obstacle]:
        if not self._is_new(promise):
            return
        root = yield from self._promises.to_the_root(promise)
        if root is not None:
            yield from list(self._why_unresolved(root)) or self._cut_short.ending

    def _why_unresolved(self, promise: int) -> Iterator[Obstacle]:
        """What the statement that made it had arranged, in order to settle it."""
        coverage, trace = self._coverage, self._trace
        index = trace.promises["site"][promise]
        is_made = index >= 0 and trace.promises["maker"][promise] == Maker.STATEMENT
        statement = coverage.statement_of(trace.sites[index]) if is_made else None
        began = trace.promises["step"][promise] - 1
        # Once a function has had steps, real Node may be making the result of a `then`.
        if statement is None or (trace.runtime and coverage.statement_at(began) != statement):
            return
        executor = statement.executor()
        uses = parameter_uses(executor) if executor else None
        if executor and uses == []:
            yield Obstacle(Stop.RESOLVE_UNUSED, site=coverage.site_of(executor))
            return
        # It may have handed `resolve` itself to a timer or an emitter, or have had Node do that.
        givers = [use.statement for use in uses if use.handover] if uses else [statement]
        sites = {site for giver in givers for site in coverage.sites_of(giver)}
        again = next((step for step in coverage.steps_at([index]) if step > began), len(trace))
        waits = self._cut_short.work_begun_at(sites)
        added = [
            row
            for row in self._listenings
            if row.kind == EventFact.LISTENER_ADDED
            and row.site in sites
            and row.function < 0
            and began <= row.happened < again
            and any(f"{q}{row.event}{q}" in giver.text for giver in givers for q in "'\"`")
        ]
        unrun = [use.statement for use in uses or () if not coverage.may_have_run(use.statement)]
        if waits := [wait for wait in waits if began < wait.scheduled <= again]:
            yield from self._cut_short.of_waits(waits[:1])
        elif added:
            yield from self._of_listener(added[:1])
        elif unrun and all(u.handover or u.alias or u.statement in unrun for u in uses or ()):
            yield Obstacle(Stop.RESOLVE_NEVER_RAN, site=coverage.site_of(unrun[0]))
            yield from self.of_statement(unrun[0])
        elif uses and all(self._is_passed_over(u.statement, executor, began, again) for u in uses):
            yield Obstacle(Stop.RESOLVE_PASSED_OVER, began, coverage.site_of(uses[0].statement))

    def _is_passed_over(self, use: Code, executor: Code | None, start: int, end: int) -> bool:
        """By one call of an executor, which runs between the steps unless it pauses or recurs."""
        coverage, depths = self._coverage, self._trace.steps["depth"]
        if use.function != executor or executor.is_async or not coverage.has_every_step_of(use):
            return False
        has_returned = end >= len(depths) or min(depths[start + 1 : end + 1]) <= depths[start]
        steps = coverage.steps_at(coverage.sites_of(use))
        return has_returned and not any(start < step < end for step in steps)
