"""Where a run should stop: on entering a phase or a drain, or on a line."""

from enum import Enum

from evtui.trace.events import Stage, entry_code
from evtui.trace.store import Trace

Line = tuple[int, int]
"""A source's index, and a line of it."""


class When(Enum):
    ALWAYS = "every entry"
    WITH_WORK = "only with work"


class Breakpoints:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.stages: dict[Stage, When] = {}
        self.lines: dict[Line, set[int]] = {}
        """The sites that stop each line."""

    def set_stage(self, stage: Stage, when: When | None) -> None:
        if when is None:
            self.stages.pop(stage, None)
        else:
            self.stages[stage] = when

    def add_line(self, line: Line) -> Line | None:
        """Returns where it landed: on the first line with a statement, from this one on."""
        found = statements_from(self._trace, line)
        if found is None:
            return None
        line, self.lines[line] = found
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
        return set().union(*self.lines.values())

    def stops_at(self, step: int) -> bool:
        steps = self._trace.steps
        return steps["kind"][step] in self.kinds or steps["site"][step] in self.sites


def statements_from(trace: Trace, line: Line) -> tuple[Line, set[int]] | None:
    """The next line with a statement, and the first statement of each function on that line."""
    firsts: dict[int, int] = {}
    for index in trace.sites_from(line):
        site = trace.sites[index]
        if firsts and (site.source, site.line) != line:
            break
        if site.source == line[0] and not site.name:
            line = (site.source, site.line)
            firsts.setdefault(site.function, index)
    return (line, set(firsts.values())) if firsts else None
