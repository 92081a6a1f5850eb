"""Where a run should stop: on entering a phase or a drain, on a line, or on a failure."""

import re
from bisect import bisect_left, bisect_right
from enum import Enum

from evtui.model.value_queries import Hits
from evtui.trace.jobs import job_at
from evtui.trace.kinds import JobKind, Mark, Stage, entry_code
from evtui.trace.replay import BORROW_A_SITE
from evtui.trace.store import Trace

Line = tuple[int, int]
"""A source's index, and a line of it."""
Where = tuple[tuple[str, int] | Stage | Mark, str]
"""A line comes after the end of its file's path, which is empty for the main file."""

MARK_TITLES = {Mark.THROW: "every throw", Mark.REJECTION: "every rejection"}
_PASSING_ON = (JobKind.PASS_ERROR, JobKind.ADOPTED, JobKind.AFTER_FINALLY, JobKind.COMBINE)
_PAUSE = re.compile(r"(for await|await|yield|return)\b")
_REASONS = {Mark.THROW: "An error is thrown here.", Mark.REJECTION: "A promise is rejected here."}


class When(Enum):
    ALWAYS = "every entry"
    WITH_WORK = "only with work"


class Breakpoints:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.stages: dict[Stage, When] = {}
        self.lines: dict[Line, set[int]] = {}
        """The sites that stop each line."""
        self.conditions: dict[Line, str] = {}
        self.wanted: dict[tuple[str, int], str] = {}
        """Lines, each with its condition, of files that have not been loaded yet."""
        self.marks: set[Mark] = set()
        self._tested: tuple[tuple[int, str], ...] = ()
        self._hits: dict[int, bool] = {}
        self.horizon = 0
        """The conditions have been tested at the steps before this one."""
        self._marked: dict[int, set[Mark]] = {}
        self._marks_read = 0
        self._steps: tuple[tuple[object, ...], list[int]] = (), []

    def take_over(self, before: "Breakpoints", stages: tuple[Stage, ...]) -> None:
        """From another recording. A line that an edit has moved takes its breakpoint along."""
        self.stages = {stage: when for stage, when in before.stages.items() if stage in stages}
        self.marks, self.wanted = before.marks, before.wanted
        sources = {source.name: index for index, source in enumerate(self._trace.sources)}
        for index, line in before.lines:
            old = before._trace.sources[index]
            condition = before.conditions.get((index, line), "")
            now = sources.get(old.name) if index or self._trace.runtime else 0
            if now is None:
                self.wanted[old.name, line] = condition
            else:
                moved = _line_after_edit(old.text, self._trace.sources[now].text, line)
                self.add_line((now, moved), condition)
        self.place_wanted()

    def place_wanted(self) -> None:
        for (path, line), condition in [*self.wanted.items()]:
            for index, source in enumerate(self._trace.sources):
                is_it = f"/{source.name}".endswith(f"/{path}") or path.endswith(f"/{source.name}")
                if is_it and self.add_line((index, line), condition):
                    self.wanted.pop((path, line), None)

    def set_stage(self, stage: Stage, when: When | None) -> None:
        if when is None:
            self.stages.pop(stage, None)
        else:
            self.stages[stage] = when

    def add_line(self, line: Line, condition: str = "") -> Line | None:
        """Returns where it landed: on the first line with a statement, from this one on."""
        found = statements_from(self._trace, line)
        if found is None:
            return None
        line, self.lines[line] = found
        self.conditions.pop(line, None)
        if condition:
            self.conditions[line] = condition
        return line

    def toggle_line(self, line: Line) -> Line | None:
        before = set(self.lines)
        landed = self.add_line(line)
        if landed in before:
            del self.lines[landed]
        return landed

    @property
    def kinds(self) -> set[int]:
        return {
            entry_code(stage, has_work)
            for stage, when in self.stages.items()
            for has_work in (True, when is When.WITH_WORK or not stage.is_ever_empty)
        }

    @property
    def sites(self) -> set[int]:
        return set().union(*(self.lines[line] for line in self.lines.keys() - self.conditions))

    @property
    def conditional_sites(self) -> set[int]:
        return set().union(*(self.lines[line] for line in self.conditions))

    def untested_conditions(self) -> tuple[tuple[int, str], ...]:
        """All of them, if they have changed since the last call."""
        wanted = tuple((s, code) for at, code in self.conditions.items() for s in self.lines[at])
        if wanted == self._tested:
            return ()
        self._tested, self._hits, self.horizon = wanted, {}, 0
        return wanted

    def forget_tests(self) -> None:
        self._tested = ()

    def take_hits(self, hits: Hits) -> None:
        """From another thread."""
        self._hits = self._hits | hits.steps if hits.steps else self._hits
        self.horizon = hits.horizon

    @property
    def steps(self) -> list[int]:
        """Where a condition held or a wanted mark is, in order."""
        hits = self._hits if self.conditions else {}
        marked = self._read_marks() if self.marks else {}
        key = (self._tested, len(hits), len(marked), *self.marks)
        if key != self._steps[0]:
            wanted = (step for step, kinds in marked.items() if kinds & self.marks)
            self._steps = key, sorted({*hits, *wanted})
        return self._steps[1]

    def _read_marks(self) -> dict[int, set[Mark]]:
        """A hidden job only passes on a rejection that has already stopped the run."""
        trace, first = self._trace, self._marks_read
        for step, kind in zip(
            trace.marks["step"][first:], trace.marks["kind"][first:], strict=True
        ):
            if step >= len(trace):
                break
            self._marks_read += 1
            job = job_at(trace, trace.steps["job"][step])
            if kind in _REASONS and job and job.kind not in _PASSING_ON:
                self._marked.setdefault(step, set()).add(Mark(kind))
        return self._marked

    def reason_at(self, step: int) -> str:
        """Of a stop that the step's sentence would not explain."""
        if self.conditions and self._hits.get(step):
            return "The condition threw here."
        return _REASONS[min(kinds)] if (kinds := self._marked.get(step, set()) & self.marks) else ""

    def stops_at(self, step: int) -> bool:
        steps, listed = self._trace.steps, self.steps
        is_listed = bisect_left(listed, step) < bisect_right(listed, step)
        kind = steps["kind"][step]
        is_on_a_line = kind not in BORROW_A_SITE and steps["site"][step] in self.sites
        return is_listed or is_on_a_line or kind in self.kinds


def _line_after_edit(before: str, after: str, line: int) -> int:
    if before == after:
        return line
    from difflib import SequenceMatcher

    edits = SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    _, start, _, new_start, new_end = next(edit for edit in edits if edit[1] < line <= edit[2])
    return max(new_start + 1, min(new_start + line - start, new_end))


def statements_from(trace: Trace, line: Line) -> tuple[Line, set[int]] | None:
    """The next line with a statement, and the first statement of each function on that line.

    An `await` has a site too, but only a step when it resumes, so its statement stands for it.
    """
    on_line: list[int] = []
    for index in trace.sites_from(line):
        site = trace.sites[index]
        if site.source != line[0] or (on_line and site.line != line[1]):
            break
        if not site.name:
            line = (site.source, site.line)
            on_line.append(index)
    firsts: dict[int, int] = {}
    for index in on_line:
        function = trace.sites[index].function
        if function not in firsts:
            firsts[function] = _statement_holding(trace, index)
    if not firsts:
        return None
    landed = min(trace.sites[index].line for index in firsts.values())
    sites = {index for index in firsts.values() if trace.sites[index].line == landed}
    return (line[0], landed), sites


def _statement_holding(trace: Trace, index: int) -> int:
    """A statement's site is registered before those of the pauses inside it."""
    inner = trace.sites[index]
    if not _PAUSE.match(trace.excerpt(inner)):
        return index
    start, end = (inner.line, inner.column), (inner.end_line, inner.end_column)
    return next(
        candidate
        for candidate, outer in enumerate(trace.sites[inner.function : index + 1], inner.function)
        if outer.function == inner.function
        and not outer.name
        and (outer.line, outer.column) <= start
        and end <= (outer.end_line, outer.end_column)
    )
