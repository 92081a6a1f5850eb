"""Loads the page: the parser and its pauses, scripts, resources, and the events that end it."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from evtui.launch import Launch
from evtui.model.browser.frames import Frames
from evtui.model.browser.scripts import Script, Scripts
from evtui.model.browser.server import Web
from evtui.model.browser.tasks import Task, Tasks
from evtui.model.browser.thread import MainThread
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.trace.kinds import Stage
from evtui.trace.page import DOCUMENT

if TYPE_CHECKING:
    from evtui.source.html import Row

_DOCTYPE = re.compile(r"(?:\s|<!--.*?-->|<\?[^>]*>)*+<!doctype([^>]*)>", re.IGNORECASE | re.DOTALL)


class Pause(NamedTuple):
    """Loading goes on in a task of this name: at once, at a time, or when all has loaded."""

    label: str
    until: float | None = None


class PageLoad:
    def __init__(
        self,
        machine: Machine,
        timing: Timing,
        launch: Launch,
        thread: MainThread,
        tasks: Tasks,
        frames: Frames,
    ) -> None:
        self._machine, self._timing = machine, timing
        self._thread, self._tasks, self._frames = thread, tasks, frames
        self._web = Web(Path(launch.path), launch.responses)
        self._scripts = Scripts(machine, self._web)
        self._is_page = launch.source.is_page
        self._rows: list[Row] = []
        self._rows_built = 0
        self._has_body = not self._is_page
        self._has_paused = False
        self._resumed_at = 0.0
        self._styles_due = 0.0
        self._outstanding = 0
        self._ordered: dict[int, Script | None] = {}
        """Added with `async = false`, so each waits for those before it. None until it has come."""
        self._held_back: Task | None = None
        self._unlisted: Task | None = None
        self._steps = self._load()
        self.loaded_at = math.inf
        self.pauses: Callable[[bool], bool] = bool
        """Whether the parser pauses after a script, given whether it usually would."""
        machine.services["pageUrl"] = lambda: self._web.page_url
        machine.services["scrollingElement"] = self._scrolling_element
        machine.services["request"] = self._request
        machine.services["addResource"] = self._add_resource
        machine.services["addScript"] = self._add_script

    @property
    def exit_code(self) -> int:
        return int(self._scripts.has_syntax_error)

    def begin(self) -> None:
        self._go_on()
        self._machine.now += self._timing.FIRST_PAUSE

    def list_if_heard(self) -> None:
        """A snippet's page loads too, but is shown doing so only if the snippet listens."""
        if self._unlisted and self._machine.call("hearsLoading"):
            self._tasks.show(self._unlisted, self._machine.next_step)
            self._unlisted = None

    def _load(self) -> Iterator[Pause]:
        machine, scripts = self._machine, self._read()
        self._thread.switch_to(Stage.SCRIPT)
        deferred = []
        for script in scripts:
            self._build(script.end)
            if script.is_async:
                self._run_when_ready(script, machine.call("loadingTask", self._name(script)))
            elif script.is_deferred:
                deferred.append(script)
            else:
                yield from self._run_blocking(script)
        self._build(len(self._rows))
        if not self._has_paused:
            yield Pause("finish parsing")
        self._fire("interactive")
        for script in deferred:
            if script.due > machine.now:
                yield Pause(self._name(script), script.due)
            self._run(script)
        self._fire("DOMContentLoaded")
        while self._outstanding:
            yield Pause("finish loading", math.inf)
        for stage in "complete", "load", "pageshow":
            self._fire(stage)
        self.loaded_at = machine.now

    def _read(self) -> list[Script]:
        """Every file is asked for at the start, as the browser scans ahead."""
        source = self._machine.source
        if self._is_page:
            from evtui.source.html import CodePlaces, read_page

            self._rows = read_page(source.text)
            scripts = self._scripts.of_page(self._rows, CodePlaces(source.text))
            self._machine.call("openPage", len(self._rows))
        else:
            scripts = [self._scripts.of_snippet()]
        for script in scripts:
            script.due = self._scripts.load(script) * self._timing.LATENCY
        return scripts

    def _build(self, end: int) -> None:
        new = self._rows[self._rows_built : end]
        if new:
            self._machine.call("buildPage", new, self._rows_built)
            self._rows_built += len(new)
            self._has_body |= any(row.is_element and row.text == "body" for row in new)
            self._thread.checkpoint()

    def _run_blocking(self, script: Script) -> Iterator[Pause]:
        machine, due = self._machine, max(script.due, self._styles_due)
        has_waited = due > machine.now
        if has_waited:
            yield Pause(self._name(script), due)
        self._run(script)
        is_over_budget = machine.now - self._resumed_at > self._timing.PARSER_BUDGET
        if self._is_page and self.pauses(has_waited or is_over_budget):
            yield Pause("parse HTML")

    def _go_on(self) -> None:
        machine, self._unlisted = self._machine, None
        self._resumed_at = machine.now
        pause = next(self._steps, None)
        self._has_paused = True
        if self._has_body:
            self._frames.allow()
        if pause is None:
            return
        task = Task(machine.call("loadingTask", pause.label), self._go_on)
        if pause.until is not None and pause.until < math.inf:
            self._tasks.expect(task, machine.now, pause.until, machine.next_step)
            return
        if not self._is_page and not machine.call("hearsLoading"):
            task.is_listed = False
        if pause.until is None:
            self._queue(task)
        else:
            self._held_back = task

    def _queue(self, task: Task) -> None:
        self._unlisted = None if task.is_listed else task
        self._tasks.queue(task, self._machine.now, self._machine.next_step)

    def _name(self, script: Script) -> str:
        return f"run {self._web.name_of(script.url) if script.url else 'script'}"

    def _run(self, script: Script) -> None:
        self._thread.switch_to(Stage.SCRIPT)
        is_found = self._scripts.run(script)
        self._thread.checkpoint()
        if not script.is_module:
            self._machine.call("setCurrentScript", None)
        if script.url is not None or not is_found:
            self._fire("load" if is_found else "error", script.element)

    def _fire(self, name: str, element: int = DOCUMENT) -> None:
        if self._machine.call("fireLoading", name, element):
            self._thread.switch_to(Stage.TASK)
        self._thread.finish_task()

    # What loads beside the parser. The load event waits for all of it.

    def _run_when_ready(self, script: Script, job: int) -> None:
        due = max(script.due, self._machine.now + self._timing.BODY_LATENCY)
        self._await(job, due, partial(self._run, script))

    def _add_script(
        self, job: int, element: int, url: str, is_module: bool, is_ordered: bool
    ) -> None:
        """It is fetched only when it is due, since the runtime is busy now."""
        script = Script(element, is_module, url)
        line = self._ordered if is_ordered else {}
        line[element] = None

        def arrive() -> None:
            self._scripts.load(script)
            line[element] = script
            while line and (first := next(iter(line.values()))):
                del line[first.element]
                self._run(first)

        self._await(job, self._machine.now + self._timing.LATENCY, arrive)

    def _add_resource(self, job: int, element: int, url: str, is_style: bool) -> None:
        response = self._web.request(url)
        is_found = response and response.status == 200 and (is_style or "image/" in response.type)
        due = self._machine.now + self._timing.LATENCY
        if is_style:
            self._styles_due = due
        self._await(job, due, partial(self._fire, "load" if is_found else "error", element))

    def _await(self, job: int, due: float, arrive: Callable[[], None]) -> None:
        def finish() -> None:
            arrive()
            self._outstanding -= 1
            if self._held_back and not self._outstanding:
                self._queue(self._held_back)
                self._held_back = None

        self._outstanding += 1
        self._tasks.expect(Task(job, finish), self._machine.now, due, self._machine.next_step)

    def _scrolling_element(self) -> str | None:
        """A page with no doctype is in quirks mode, and one with an old doctype may be."""
        doctype = _DOCTYPE.match(self._machine.source.text)
        if not doctype:
            return "body" if self._is_page else "html"
        return "html" if doctype[1].strip().lower() == "html" else None

    def _request(self, url: str, method: str) -> tuple[int, str, str, str] | None:
        response = self._web.request(url, method)
        return response and (*response[:3], response.body.decode("latin-1"))
