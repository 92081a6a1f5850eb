"""Promises that kept code from running: those that never settled, and those that were rejected."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from functools import cached_property

from evtui.analysis.causes import Act, chain
from evtui.analysis.coverage import Coverage
from evtui.analysis.obstacles import Obstacle, Stop
from evtui.source.forms import Form
from evtui.source.outline import Code
from evtui.source.uses import Handover
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, JobKind, Maker, Mark, StepKind
from evtui.trace.schema import Site
from evtui.trace.window import Window

_COMBINATOR = re.compile(r"^Promise\.(all|allSettled|any|race)$")
_PROMISE_JOBS = (JobKind.LIBRARY, JobKind.ADOPT)
_REJECTS = re.compile(r"reject", re.IGNORECASE)


class Promises:
    def __init__(self, coverage: Coverage) -> None:
        self._coverage, self._history, self._trace = coverage, coverage.history, coverage.trace

    @cached_property
    def settled_at(self) -> dict[int, int]:
        return dict(self._trace.settlements.rows("promise", "step"))

    @cached_property
    def _open_waits(self) -> list[int]:
        """The rows of those whose promise never settled."""
        waited = enumerate(self._trace.waits["promise"])
        return [
            row for row, promise in waited if promise != NONE and promise not in self.settled_at
        ]

    @cached_property
    def _open_waits_by(self) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for row in self._open_waits:
            rows[self._trace.waits["owner"][row]].append(row)
        return rows

    def stuck_awaits(self, sites: Collection[int]) -> list[int]:
        """Rows of `waits`."""
        kinds, places = self._trace.waits["kind"], self._trace.waits["site"]
        return [r for r in self._open_waits if kinds[r] == JobKind.AWAIT and places[r] in sites]

    def results_of(self, function: Code, handovers: list[Handover]) -> list[tuple[int, Handover]]:
        """The promises that `then` and its like returned, when they were given the function."""
        coverage, promises = self._coverage, self._trace.promises
        found = []
        for handover in handovers:
            if self._trace.runtime:
                rows = self._native_result(handover)
            else:
                # The row has the first handler's site, and the row's step has the statement's.
                sites = coverage.sites_of(handover.first_argument or function)
                made = enumerate(promises.rows("maker", "function"))
                rows = [row for row, (maker, fn) in made if maker == Maker.THEN and fn in sites]
                # Which of several calls made a row is not recorded.
                rows = rows if len({(h.method, h.position) for h in handovers}) == 1 else []
            found += [(row, handover) for row in rows]
        return sorted(dict(found).items(), key=lambda each: each[0])

    def _native_result(self, handover: Handover) -> list[int]:
        """V8 does not say which handler a promise is for, but a chain makes them in its order."""
        sites, made = self._coverage.sites_of(handover.statement), self._trace.promises
        began = self._coverage.last_step_at(sites)
        if handover.links_after is None or began is None:
            return []
        rows = range(bisect_right(made["step"], began), len(made))
        own = [row for row in rows if made["site"][row] == min(sites)]
        chained = own[-1 - handover.links_after :]
        is_whole = len(chained) > handover.links_after and chained[-1] - chained[0] < len(chained)
        return chained[:1] if is_whole else []

    def was_rejected(self, promise: int) -> bool | None:
        """Of one that settled. An older recording does not say."""
        settlements = self._trace.settlements
        outcome = settlements["is_rejected"][settlements["promise"].index(promise)]
        return None if outcome == NONE else bool(outcome)

    def follows_a_rejection(self, result: int) -> bool:
        """Whether a promise that it is known to have waited for was rejected."""
        waited = (
            each for each, owner in self._trace.waits.rows("promise", "owner") if owner == result
        )
        return any(each in self.settled_at and self.was_rejected(each) for each in waited)

    def waited_for_by(self, promise: int) -> int | None:
        rows = self._open_waits_by.get(promise)
        return self._trace.waits["promise"][rows[-1]] if rows else None

    def to_the_root(self, promise: int) -> Generator[Obstacle, None, int | None]:
        """From one that never settled. Returns the last, unless they wait for one another."""
        waits, seen, combined_at = self._trace.waits, set(), NONE
        while promise not in seen:
            seen.add(promise)
            stop, rows = self._what_holds(promise)
            # An input that the combinator's own statement made looks like another result.
            site = self._trace.promises["site"][promise]
            is_input = stop is Stop.COMBINATOR_WAITS and site == combined_at
            combined_at = site if stop is Stop.COMBINATOR_WAITS else NONE
            if is_input or not rows:
                yield self._fact(Stop.NEVER_SETTLED, promise)
                return promise
            row = rows[-1 if stop is Stop.PROMISE_AWAITS else 0]
            fact = self._fact(stop, promise)._replace(times=len(rows))
            if stop is Stop.PROMISE_AWAITS:
                fact = fact._replace(
                    step=waits["step"][row] - 1, site=self._site(waits["site"][row])
                )
            yield fact
            promise = waits["promise"][row]
        yield self._fact(Stop.WAITS_FOR_ITSELF, promise)
        return None

    def _what_holds(self, promise: int) -> tuple[Stop, list[int]]:
        trace = self._trace
        waits, made = trace.waits, trace.promises
        if rows := self._open_waits_by.get(promise):
            is_call = waits["kind"][rows[-1]] == JobKind.AWAIT
            return Stop.PROMISE_AWAITS if is_call else Stop.PROMISE_FOLLOWS, rows[-1:]
        site, step = made["site"][promise], made["step"][promise]
        later = [row for row in self._open_waits if waits["step"][row] >= step]
        later = [row for row in later if waits["site"][row] != NONE]
        if made["maker"][promise] == Maker.UNSEEN:
            return Stop.NEVER_SETTLED, []
        if made["maker"][promise] != Maker.STATEMENT:
            # An adoption names no promise, so it counts only if the function has just one.
            rows = [
                row
                for row in later
                if waits["kind"][row] == JobKind.ADOPTED
                and trace.sites[waits["site"][row]].function == made["function"][promise]
            ]
            return Stop.PROMISE_FOLLOWS, rows if len(rows) == 1 else []
        statement = self._coverage.statement_of(self._site(site))
        if not (statement and statement.calls(_COMBINATOR)):
            return Stop.NEVER_SETTLED, []
        # A combinator makes its own promise after those that it was given, and then waits for each.
        rows = [
            row
            for row in later
            if (waits["site"][row], waits["step"][row]) == (site, step)
            and waits["kind"][row] in (JobKind.COMBINE, JobKind.LIBRARY)
        ]
        return Stop.COMBINATOR_WAITS, [row for row in rows if waits["promise"][row] < promise]

    def _site(self, index: int) -> Site | None:
        return None if index == NONE else self._trace.sites[index]

    def _fact(self, stop: Stop, promise: int) -> Obstacle:
        made = self._trace.promises
        site, name = self._site(made["site"][promise]), ""
        if made["maker"][promise] == Maker.ASYNC_CALL:
            name = self._trace.sites[made["function"][promise]].name
        step, is_known = max(0, made["step"][promise] - 1), made["maker"][promise] != Maker.UNSEEN
        return Obstacle(stop, step, site, name=name, is_maker_known=is_known)

    def is_rejection(self, job: Job) -> bool:
        wait = self._history.wait_of(job, self._history.length)
        return bool(wait and wait.queuing and wait.queuing.is_rejected)

    def rejection_passing(self, statement: Code, settled: int) -> Iterator[Obstacle]:
        """Where the rejection began that went through the statement's chain at that step."""
        trace, sites = self._trace, self._coverage.sites_of(statement)
        jobs = (Job(trace, i) for i, site in enumerate(trace.jobs["origin_site"]) if site in sites)
        waits = (self._history.wait_of(job, settled) for job in jobs if job.is_reaction)
        passes = [
            w for w in waits if w and w.left and w.left <= settled and self.is_rejection(w.job)
        ]
        if passes:
            yield from self.rejection_behind(max(passes, key=lambda w: (w.left, w.job.id)).job)

    def rejection_behind(self, job: Job) -> Iterator[Obstacle]:
        """Back through the hidden jobs and the awaits that only passed it on."""
        history = self._history
        for link in chain(history, job, history.wait_of(job, history.length), history.length - 1):
            actor, run = link.actor, history.run_at(link.step)
            if actor is None or run is None:
                return
            is_adoption = link.job.kind is JobKind.ADOPT
            if is_adoption or (link.act is Act.FOUND_SETTLED and not actor.is_hidden):
                found = list(self._only_rejection_by(link.step))
                # A promise that adopts another may itself have been waited for while pending.
                yield from found or (
                    [] if is_adoption else [Obstacle(Stop.REJECTED_ALREADY, link.step)]
                )
                return
            if not link.is_rejected:
                return
            last = self._last_statement(run.start, link.step)
            if link.via in _PROMISE_JOBS and not self._has_rejected(last, run.end):
                return  # Unseen jobs may have passed on a rejection of the program's own.
            if link.via and link.via not in _PROMISE_JOBS:
                yield Obstacle(Stop.REJECTED_OUTSIDE, link.step, link.site)
                return
            if last is not None:
                # Behind unseen jobs, the link's statement only began those jobs.
                site = (None if link.via else link.site) or self._rejecter_at(last)
                yield Obstacle(Stop.REJECTED, last, site, actor)
                return
            if not (actor.is_reaction or actor.kind is JobKind.ADOPT):
                yield Obstacle(Stop.REJECTED, link.step, None, actor)
                return

    def _last_statement(self, start: int, end: int) -> int | None:
        window = Window(start, end + 1, from_end=True)
        return window.nearest(self._trace.steps["kind"], [StepKind.STATEMENT])

    def _has_rejected(self, start: int | None, end: int) -> bool:
        marks = self._trace.marks.rows("kind", "step")
        return start is not None and any(
            k == Mark.REJECTION and start <= at <= end for k, at in marks
        )

    def _rejecter_at(self, step: int) -> Site | None:
        """The last statement before a rejection need not be its cause."""
        statement = self._coverage.statement_at(step)
        has_thrown = (step, Mark.THROW) in self._trace.marks.rows("step", "kind")
        is_cause = statement and (
            statement.form is Form.THROW
            or statement.calls(_REJECTS)
            or (has_thrown and self._trace.steps["depth"][step] == 1)
        )
        return self._history.site_at(step) if is_cause else None

    def _only_rejection_by(self, step: int) -> Iterator[Obstacle]:
        """A settled promise leaves no link, so its rejection is named only if it is alone."""
        trace, run = self._trace, self._history.run_at(step)
        marks = trace.marks.rows("kind", "step", "site")
        found = [(at, site) for kind, at, site in marks if kind == Mark.REJECTION and at <= step]
        if len(found) == 1 and run and (last := self._last_statement(0, found[0][0])) is not None:
            # Real Node marks one a little late, and not at all if a package made it.
            in_the_model = self._site(found[0][1])
            live = self._rejecter_at(last) if last >= run.start else None
            if (site := live if trace.runtime else in_the_model) and not site.name:
                yield Obstacle(Stop.REJECTED, last, site)
