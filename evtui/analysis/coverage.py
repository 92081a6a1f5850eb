"""Which of a trace's statements ran, and whether the lack of a step proves that one did not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from evtui.analysis.history import History
from evtui.analysis.obstacles import Doubt
from evtui.errors import Reason
from evtui.source.forms import Form
from evtui.source.outline import Code, Outline, Point
from evtui.source.uses import handover_of
from evtui.trace.kinds import NO_SITE, Omission, StepKind
from evtui.trace.schema import Site
from evtui.trace.store import Trace
from evtui.trace.window import Window, windows

FOLDS = (StepKind.FOLDED_WORK, StepKind.FOLDED_WAIT)
STATEMENTS = (StepKind.STATEMENT, *FOLDS)
_WHOLE = (Reason.FINISHED, Reason.EXIT_CALLED, Reason.UNCAUGHT, Reason.UNHANDLED_REJECTION)
_OF_ANY_FILE = (
    *(Omission.LOADER, Omission.GENERATED, Omission.WORKER, Omission.CHILD_PROCESS),
    *(Omission.UNFOLLOWED_PROCESS, Omission.OLD_NODE, Omission.ENV_FILE),
    *(Omission.FRAME, Omission.WINDOW, Omission.IN_A_URL),
)
_IMPLICIT_CALL = re.compile(
    r"\b[gs]et\s+([\w$#]+\s*\(|[\['\"])|\b(valueOf|toPrimitive|hasInstance|Proxy|definePropert)"
    r"|\b(Math|Date|performance|hrtime)(\.\w+)?\s*=[^=]|\b(spyOn|mock|stub)\b"
    r"|\btoString\s*(\(\)\s*\{|[=:])|__define[GS]etter"
)
"""What lets code that names no function of the program's call one all the same."""
_QUEUES_ITS_CALLBACK = re.compile(
    r"((window|globalThis)\.)?(set(Timeout|Interval|Immediate)|request(AnimationFrame|IdleCallback))"
)


def is_whole(trace: Trace) -> bool:
    """It goes on to the program's own end, which a real page does not have."""
    is_a_real_page = trace.runtime and trace.host.has_page
    return trace.ending is not None and trace.ending.reason in _WHOLE and not is_a_real_page


class Coverage:
    def __init__(self, history: History) -> None:
        self.history, self.trace = history, history.trace
        self._outlines: dict[int, Outline] = {}
        self._sites: defaultdict[tuple[int, Point], list[int]] = defaultdict(list)
        """A file that was loaded twice has two sites at each place."""
        for index, site in enumerate(self.trace.sites):
            self._sites[site.source, (site.line, site.column)].append(index)

    def outline(self, source: int) -> Outline:
        if source not in self._outlines:
            text = self.trace.sources[source]
            scripts = self._outermost_sites(source) if text.is_page else []
            self._outlines[source] = Outline(source, text, scripts)
        return self._outlines[source]

    def _outermost_sites(self, source: int) -> list[Site]:
        found: list[Site] = []
        named = (site for site in self.trace.sites if site.source == source and site.name)
        for site in sorted(named, key=lambda s: (s.line, s.column, -s.end_line, -s.end_column)):
            if not found or site[1:3] >= found[-1][3:5]:
                found.append(site)
        return found

    def sites_of(self, code: Code) -> list[int]:
        """Of a statement or a function. There are none if it had no probe."""
        sites, is_function = self.trace.sites, code.form is Form.FUNCTION
        found = (
            i for at in code.site_starts for i in self._sites.get((code.outline.index, at), ())
        )
        if not is_function:
            return [index for index in found if not sites[index].name]
        # A script can begin where a function does, and its site comes first.
        named = sorted(index for index in found if sites[index].name)
        return [index for index in named if index + 1 not in named]

    def site_of(self, code: Code) -> Site:
        sites = self.sites_of(code)
        if sites:
            return self.trace.sites[min(sites)]
        return Site(code.outline.index, *code.start, *code.end, 0)

    def statement_of(self, site: Site | None) -> Code | None:
        """The one that is the site, or holds it."""
        if site is None or site.name:
            return None
        return self.outline(site.source).statement_at(site.line, site.column)

    def statement_at(self, step: int) -> Code | None:
        return self.statement_of(self.history.site_at(step))

    def sites_in(self, code: Code) -> set[int]:
        """Of its statements and its awaits, but not of those in the functions that it holds."""
        sites = self.trace.sites
        first = next(filter(None, map(self.sites_of, code.statements())), [])
        functions, start, end = {sites[i].function for i in first}, code.start, code.end
        return {
            index
            for index, site in enumerate(sites)
            if site.function in functions and not site.name and start <= site[1:3] < end
        }

    def steps_at(self, sites: Collection[int]) -> Iterator[int]:
        """Each at which one of the statements began, lazily."""
        steps = self.trace.steps
        for window in windows(0, self.history.length, from_end=False) if sites else ():
            every = window.every(steps["site"], sites)
            yield from (step for step in every if steps["kind"][step] in STATEMENTS)

    def last_step_at(self, sites: Collection[int]) -> int | None:
        steps = self.trace.steps
        for window in windows(0, self.history.length, from_end=True) if sites else ():
            for step in reversed(list(window.every(steps["site"], sites))):
                if steps["kind"][step] in STATEMENTS:
                    return step
        return None

    @cached_property
    def _sites_with_a_step(self) -> set[int]:
        return set(self.trace.steps["site"][: self.history.length]) - {NO_SITE}

    def has_run(self, code: Code) -> bool:
        """Whether a statement in it has begun. A function that only holds others does not count."""
        sites = {i for statement in code.statements() for i in self.sites_of(statement)}
        return next(self.steps_at(sites & self._sites_with_a_step), None) is not None

    # What may have been missed.

    def doubt_about(self, statement: Code) -> tuple[Doubt, int | None] | None:
        """Of one that has no step. A fold comes with its own."""
        trace = self.trace
        if not self.sites_of(statement):
            return Doubt.NO_PROBE, None
        if trace.dropped.steps:
            return Doubt.TRIMMED, None
        folds = [] if self._is_beyond_folds(statement) else self._folds_that_may_hide(statement)
        if folds:
            return Doubt.FOLDED, folds[0]
        return self.doubt_about_file(trace.sources[statement.outline.index].name)

    def doubt_about_file(self, name: str) -> tuple[Doubt, None] | None:
        trace = self.trace
        if any(
            each.reason in _OF_ANY_FILE
            or (each.file == name and each.reason is not Omission.COMPILED_AWAITS)
            for each in trace.unrecorded
        ):
            return Doubt.UNRECORDED_COPY, None
        return None if is_whole(trace) else (Doubt.UNFINISHED, None)

    def may_have_run(self, statement: Code) -> bool:
        """In the part of the run that this trace is of."""
        if self.has_run(statement):
            return True
        doubt = self.doubt_about(statement)
        return doubt is not None and doubt[0] in (Doubt.NO_PROBE, Doubt.FOLDED, Doubt.TRIMMED)

    def has_every_step_of(self, statement: Code) -> bool:
        """Whether its steps count the times that it ran."""
        doubt = self.doubt_about(statement)
        return doubt is None or doubt[0] is Doubt.UNFINISHED

    def _folds_that_may_hide(self, statement: Code) -> list[int]:
        around = {statement, *statement.ancestors()}
        return [step for step, loop in self._folds if loop is None or loop in around]

    @cached_property
    def _folds(self) -> list[tuple[int, Code | None]]:
        """The first fold of each kind, with the loop that holds all that it hides, if one does."""
        steps, found = self.trace.steps, dict[tuple[int, bool], tuple[int, Code | None]]()
        is_plain = not any(_IMPLICIT_CALL.search(source.text) for source in self.trace.sources)
        previous = None
        for step in Window(0, self.history.length).every(steps["kind"], FOLDS):
            run = self.history.run_at(step)
            # After any other, the steps may stay folded when the loop is over. See `steps.js`.
            ends_with_loop = (
                steps["kind"][step] == StepKind.FOLDED_WAIT
                or steps["depth"][step] == 1
                or run != previous
            )
            previous, key = run, (steps["site"][step], ends_with_loop)
            if key not in found:
                found[key] = step, self._plain_loop_at(step) if is_plain and key[1] else None
        return list(found.values())

    def _plain_loop_at(self, step: int) -> Code | None:
        statement = self.statement_at(step)
        around = (statement, *statement.clauses_around()) if statement else ()
        loops = [each for each in around if each.form is Form.LOOP]
        # A wait unfolds after its own loop, and work after the outermost.
        is_wait = self.trace.steps["kind"][step] == StepKind.FOLDED_WAIT
        return next(
            (loop for loop in (loops[:1] if is_wait else loops[-1:]) if loop.only_computes), None
        )

    def _is_beyond_folds(self, statement: Code) -> bool:
        """It could not have run without a step, even while steps were folded."""
        if not self._folds:
            return True
        function = statement.function
        if function.form is Form.SCRIPT:
            return self._is_probed_once(statement)
        if self.has_run(function):
            return False
        maker = next((each for each in function.ancestors() if each.form.is_statement), None)
        if maker is None or function.is_hoisted:
            return False
        return not self.may_have_run(maker) or self._is_only_in_a_queue(function)

    def _is_probed_once(self, statement: Code) -> bool:
        """Such a probe always has a step. It is at a file's top level, in no loop or class."""
        if any(each.form in (Form.LOOP, Form.PLAIN) for each in statement.ancestors()):
            return False
        source = self.trace.sources[statement.outline.index]
        is_file = (
            source.is_page or statement.outline.index == 0 or source.name.endswith(("js", "ts"))
        )
        # A bundler can have moved a file's top level into a function.
        script = self.trace.sites[self.site_of(statement).function]
        return is_file and (source.is_page or script.is_main or script.name == source.name)

    def _is_only_in_a_queue(self, function: Code) -> bool:
        """Such a function runs only as a callback, and the start of one always has a step."""
        handover, sites = handover_of(function.outline, function.node), set(self.sites_of(function))
        if not (handover and _QUEUES_ITS_CALLBACK.fullmatch(handover.callee)):
            return False
        # A program or a test can have timers of its own, which call it like any other function.
        replaced = re.compile(
            rf"[fF]akeTimers|mock\.timers|{handover.method}\s*=|n {handover.method}"
        )
        return (
            handover.position == 0
            and not sites.isdisjoint(self.trace.jobs["site"])
            and sites.isdisjoint(self._sites_with_a_step)
            and not any(replaced.search(source.text) for source in self.trace.sources)
        )
