"""Answers, for each statement and function on a line: did it run, and if not, what stopped it?"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from evtui.analysis.coverage import Coverage
from evtui.analysis.flow_stops import MOST_COUNTED
from evtui.analysis.history import History
from evtui.analysis.obstacles import Doubt, Obstacle, Stop
from evtui.analysis.stoppage import Stoppage
from evtui.source.forms import Form
from evtui.source.outline import Code
from evtui.trace.schema import Site, Source

MOST_PARTS = 6


class Verdict(NamedTuple):
    history: History
    """Of the process that its steps are in."""
    site: Site
    """Of a statement, or of a function."""
    steps: Sequence[int] = ()
    """At which it began. There are none if it is not known to have run."""
    is_count_whole: bool = True
    doubt: Doubt | None = None
    fold: int | None = None
    obstacles: Sequence[Obstacle] = ()
    """Of a statement that ran, those that kept it from finishing."""
    doubted_in: History | None = None
    """The process that the doubt is about."""

    @property
    def never_ran(self) -> bool:
        return not self.steps and self.doubt is None


class _Part(NamedTuple):
    code: Code
    first: Code
    """The statement that runs if it does."""


def why_not(histories: Sequence[History], source: Source, line: int) -> list[Verdict]:
    """Among a run's processes, of which the first is preferred. Empty if the line has no code."""
    loaded = [Coverage(each) for each in histories if source in each.trace.sources]
    found = [list(_parts(c, c.trace.sources.index(source), line)) for c in loaded]
    others = [each for each in histories if source not in each.trace.sources]
    verdicts: list[Verdict] = []
    told: list[tuple[_Part, bool]] = []
    for parts in zip(*found, strict=False):
        part, has_run = (
            parts[0],
            any(c.has_run(p.first) for c, p in zip(loaded, parts, strict=True)),
        )
        if not any(_goes_without_saying(part, has_run, *earlier) for earlier in told):
            told.append((part, has_run))
            verdicts.append(_verdict(list(zip(loaded, parts, strict=True)), others, source))
        if len(verdicts) == MOST_PARTS:
            break
    return verdicts


def _parts(coverage: Coverage, source: int, line: int) -> Iterator[_Part]:
    """A clause that opens on the line, such as `else {`, stands for its first statement."""
    outline, seen = coverage.outline(source), set()
    for code in outline.beginning_on(line):
        first = next(code.statements(), None)
        if first and first not in seen:
            seen.add(first)
            yield _Part(code if code.form is Form.FUNCTION else first, first)
    if not seen and (statement := outline.going_on_at(line)):
        yield _Part(statement, statement)


def _goes_without_saying(part: _Part, has_run: bool, earlier: _Part, earlier_has_run: bool) -> bool:
    if has_run != earlier_has_run:
        return False
    is_inside = earlier.code in part.code.ancestors()
    if has_run:
        return part.first.function == earlier.first.function and not part.first.awaits
    return is_inside or (part.code.form.is_statement and part.code.parent == earlier.code.parent)


def _verdict(parts: list[tuple[Coverage, _Part]], others: list[History], source: Source) -> Verdict:
    for coverage, part in parts:
        if coverage.has_run(part.first):
            return _of_what_ran(coverage, part, is_only_process=len(parts) == 1)
    doubts = [(coverage.doubt_about(part.first), coverage.history) for coverage, part in parts]
    doubts += [(Coverage(each).doubt_about_file(source.name), each) for each in others]
    # The process that came nearest has the most to say.
    coverage, part = max(parts, key=lambda each: each[0].has_run(each[1].first.function))
    verdict = Verdict(coverage.history, coverage.site_of(part.code))
    if found := [(doubt, history) for doubt, history in doubts if doubt]:
        (doubt, fold), history = min(found, key=lambda each: each[0][0].value)
        verdict = verdict._replace(doubt=doubt, fold=fold, doubted_in=history)
    if coverage.may_have_run(part.first):
        return verdict
    stoppage = Stoppage(coverage)
    why = stoppage.of_function if part.code.form is Form.FUNCTION else stoppage.of_statement
    return verdict._replace(obstacles=list(why(part.code)))


def _of_what_ran(coverage: Coverage, part: _Part, is_only_process: bool) -> Verdict:
    first = next(filter(coverage.sites_of, part.first.statements()))
    sites = coverage.sites_of(first)
    if first.form is Form.LOOP and not any(coverage.steps_at(sites)):
        sites = list(coverage.sites_in(first))  # A `do` has its first step in its body.
    steps = list(islice(coverage.steps_at(sites), MOST_COUNTED))
    is_whole = len(steps) < MOST_COUNTED and is_only_process and coverage.has_every_step_of(first)
    is_simple = first.start[0] == part.code.start[0] and not first.children
    held = Stoppage(coverage).flow.hold_up_in(first) if is_simple else []
    is_paused = held and held[0].stop in (Stop.AWAIT_PENDING, Stop.AWAIT_QUEUED)
    site = coverage.site_of(part.code)
    is_whole &= first.form is not Form.LOOP  # A loop has a step for each lap.
    return Verdict(coverage.history, site, steps, is_whole, obstacles=held if is_paused else ())
