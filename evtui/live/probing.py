"""Adds probes to the files that one process loads, and lists the user's code that it cannot."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from evtui import platforms
from evtui.launch import MILLION, Launch
from evtui.live.unprobing import ProbedFile, Unprobing
from evtui.source.probes import Program
from evtui.source.rewrite import Goal, Unprobeable
from evtui.trace.kinds import NONE, Omission
from evtui.trace.schema import MAIN_SCRIPT, Site, Source, Unrecorded

if TYPE_CHECKING:
    from evtui.source.originals import Originals

RUNTIME_NAME = "$evtui_recorder"
_CONFIGURATION = re.compile(r"(\.config|\.workspace|rc)\.[cm]?[jt]s(\.timestamp-.*)?$")
_ASYNC_HELPER = re.compile(r"\b(__awaiter|__async|_asyncToGenerator)\)?\(")
_TYPESCRIPT = (".ts", ".mts", ".cts")


class Loading(NamedTuple):
    """How a file is about to be run."""

    runs_typescript: bool = True
    is_wrapped: bool = False
    indent: int = 0
    """The length of what the wrapper has put before the first line."""
    is_covered: bool = False
    is_served: bool = False
    """It came from a server, so no file here holds what the user wrote."""
    page: Source | None = None
    """That it is written in."""
    title: str = ""


class Probing:
    """`program` has the code that V8 runs. `sources` and `sites` are what the user wrote."""

    def __init__(self, launch: Launch, main: str = "") -> None:
        assert launch.live
        self._launch = launch
        self.program = Program(launch.source, is_inspected=launch.live.notes_values)
        self.program.runtime = RUNTIME_NAME
        self.unprobing = Unprobing()
        self.sources: list[Source] = []
        self.sites: list[Site] = []
        self.unrecorded: list[Unrecorded] = []
        self.on_first_file: Callable[[], None] = lambda: None
        self._main, self._is_a_tool = main, False
        self._indexes: dict[Source, int] = {}
        self._results: dict[tuple[str, str], ProbedFile | Omission | None] = {}

    def prepare_main(self) -> None:
        """Of a launch that names a file, so that it is the first source."""
        launch = self._launch
        if not self._main:
            return
        if is_in_a_package(launch.path):
            self.omit_file(Omission.IN_A_PACKAGE, launch.path)
        else:
            self.probed(launch.path, launch.source.text, Loading())
        if not self.sources:
            self.index_of(launch.source)

    def note_main(self, path: str) -> None:
        self._main = self._main or os.path.realpath(path)
        self._is_a_tool = is_in_a_package(self._main)

    def probe(self, path: str, name: str, code: str, how: dict[str, Any]) -> str | None:
        """None leaves the file as it is. `name` is what V8 will call it."""
        file = path if Path(path).is_absolute() and os.path.isfile(path) else path.partition("?")[0]  # noqa: PTH113
        if not Path(file).is_absolute() or (self._is_a_tool and _CONFIGURATION.search(file)):
            return None
        code, loading, had_sources = as_read(code), Loading(**how), bool(self.sources)
        result: ProbedFile | Omission | None = Omission.COVERAGE
        if (
            file.endswith(_TYPESCRIPT)
            and not loading.runs_typescript
            and code == text_of_file(file)
        ):
            result = Omission.TRANSPILED
        elif not loading.is_covered:
            result = self.probed(file, code, loading)
        if isinstance(result, Omission):
            self.omit_file(result, file)
            if not self.sources:
                self.index_of(Source(self.name_of(file), text_of_file(file) or ""))
        if self.sources and not had_sources:
            self.on_first_file()
        if not isinstance(result, ProbedFile):
            return None
        self.unprobing.files |= {path: result, name: result}
        return result.code if RUNTIME_NAME in result.code else None

    def omit(self, reason: int, site: int) -> None:
        place = None if site == NONE else self.sites[site]
        file, line = (self.sources[place.source].name, place.line) if place else ("", 0)
        self._note(Unrecorded(Omission(reason), file, line))

    def omit_file(self, reason: Omission, path: str) -> None:
        self._note(Unrecorded(reason, self.name_of(path)))

    def _note(self, unrecorded: Unrecorded) -> None:
        if unrecorded not in self.unrecorded:
            self.unrecorded.append(unrecorded)

    def name_of(self, path: str) -> str:
        return platforms.relative_name(path, Path(self._launch.path).parent)

    def index_of(self, source: Source) -> int:
        if source not in self._indexes:
            self._indexes[source] = len(self.sources)
            self.sources.append(source)
        return self._indexes[source]

    def probed(self, path: str, code: str, loading: Loading) -> ProbedFile | Omission | None:
        if (path, code) not in self._results:
            try:
                self._results[path, code] = self._add(path, code, loading)
            except Unprobeable as refusal:
                self._results[path, code] = refusal.omission
                # No probe refers to what it has registered, but the numbers must stay in step.
                unused = range(len(self.sites), len(self.program.sites))
                shown = loading.page or Source(self.name_of(path), code)
                index = self.index_of(shown) if unused else 0
                self.sites += (Site(index, 1, 0, 1, 0, site, "?") for site in unused)
        return self._results[path, code]

    def _add(self, path: str, code: str, loading: Loading) -> ProbedFile | None:
        if len(code) > self._launch.limits.source * MILLION:
            raise Unprobeable(Omission.TOO_LARGE)
        name, plain = self.name_of(path), code
        written = code if loading.is_served or loading.page else text_of_file(path)
        originals = None if loading.page else self._originals(path, code, written, loading)
        if originals is None and path.endswith(_TYPESCRIPT) and code == written:
            plain = _without_types(code)
        if originals and not originals.entry:
            return None
        shown = loading.page or Source(name if code == written else f"{name} (compiled)", code)
        index = originals.entry.index if originals and originals.entry else self.index_of(shown)
        title = loading.title or (MAIN_SCRIPT if path == self._main else self.sources[index].name)
        program, first = self.program, len(self.program.sites)
        part = program.open(Source(name, code), path)
        probed = program.add_part(
            part, title, Goal.NATIVE, plain, None, originals, loading.is_wrapped
        )
        sites = [site._replace(source=index) for site in program.sites[first:]]
        if originals:
            if _ASYNC_HELPER.search(code):
                self._note(Unrecorded(Omission.COMPILED_AWAITS, self.sources[index].name))
            top = Site(index, 1, 0, self.sources[index].text.count("\n") + 1, 0, first, title)
            sites = [top, *(originals.site(site, top._replace(end_line=1)) for site in sites[1:])]
        self.sites += sites
        return ProbedFile(*probed, program.splice_of(probed.site), plain)

    def _originals(
        self, path: str, code: str, written: str | None, loading: Loading
    ) -> "Originals | None":
        """If it is compiled, and leads back to files that can be shown."""
        if code == written and "sourceMappingURL=" not in code:
            return None
        from evtui.source.originals import Original, Originals
        from evtui.source.source_maps import map_of

        found = map_of(code, path, written, loading.indent)
        files = {}
        for number, file in enumerate(found.paths if found else ()):
            given = found and found.texts[number]
            text = as_read(given) if given else None if loading.is_served else text_of_file(file)
            if text is not None and not is_in_a_package(file):
                source = Source(self.name_of(file), text)
                files[number] = Original(self.index_of(source), source)
        is_all_packages = found and found.paths and all(map(is_in_a_package, found.paths))
        return Originals(found, files) if found and (files or is_all_packages) else None


def as_read(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def text_of_file(path: str) -> str | None:
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            return Path(path).read_text("utf-8-sig", "replace")
    return None


def is_in_a_package(path: str) -> bool:
    return "node_modules" in Path(path).parts


def _without_types(code: str) -> str:
    from evtui.source.typescript import NotErasable, strip_types

    try:
        return strip_types(code)
    except NotErasable:
        raise Unprobeable(Omission.NOT_ERASABLE) from None
