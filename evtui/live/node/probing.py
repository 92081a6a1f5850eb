"""Adds probes to the files that Node loads, and lists the user's code that goes unrecorded."""

import os
import re
import sys
from pathlib import Path

from evtui.launch import MILLION, Launch
from evtui.live.node.commands import may_run_javascript
from evtui.live.node.unprobing import ProbedFile, Unprobing
from evtui.source.probes import DEEPEST_RECURSION, Program
from evtui.source.rewrite import Goal, Unprobeable
from evtui.trace.kinds import NONE, Omission
from evtui.trace.schema import MAIN_SCRIPT, Source, Unrecorded


class Probing:
    def __init__(self, launch: Launch) -> None:
        assert launch.live
        sys.setrecursionlimit(DEEPEST_RECURSION)
        self._launch = launch
        self.program = Program(launch.source, is_inspected=launch.live.notes_values)
        self.unprobing = Unprobing()
        self.unrecorded: list[Unrecorded] = []
        self._indexes = {launch.path: self.program.open(launch.source, launch.path)}
        self._results: dict[tuple[str, str], ProbedFile | Omission] = {}
        if _is_in_a_package(launch.path):
            self._omit_file(Omission.IN_A_PACKAGE, launch.path)

    def prepare_main(self) -> None:
        self._result(self._launch.path, self._launch.source.text)

    def probe(
        self, path: str, name: str, code: str, runs_typescript: bool
    ) -> dict[str, object] | None:
        """None leaves the file as it is. `name` is what V8 will call it."""
        code = re.sub(r"\r\n?", "\n", code.removeprefix("\ufeff"))
        is_transpiled = _is_typescript(path) and not runs_typescript
        result = Omission.TRANSPILED if is_transpiled else self._result(path, code)
        if isinstance(result, Omission):
            self._omit_file(result, path)
            return None
        self.unprobing.files |= {path: result, name: result}
        has_probes = self.program.runtime in result.code
        return {"code": result.code, "site": result.site} if has_probes else None

    def omit(self, reason: int, site: int) -> None:
        place = None if site == NONE else self.program.sites[site]
        file, line = (self.program.sources[place.source].name, place.line) if place else ("", 0)
        self._note(Unrecorded(Omission(reason), file, line))

    def omit_bypassed(self, path: str) -> None:
        self._omit_file(Omission.TRANSPILED, path)

    def note_command(self, words: list[str], folder: str, site: int) -> None:
        if may_run_javascript(words, Path(folder)):
            self.omit(Omission.CHILD_PROCESS, site)

    def omit_preloaded(self, paths: list[str]) -> None:
        for path in paths:
            if not _is_in_a_package(path) and not path.endswith((".json", ".node")):
                self._omit_file(Omission.PRELOADED, path)

    def _omit_file(self, reason: Omission, path: str) -> None:
        self._note(Unrecorded(reason, self._name_of(path)))

    def _note(self, unrecorded: Unrecorded) -> None:
        if unrecorded not in self.unrecorded:
            self.unrecorded.append(unrecorded)

    def _name_of(self, path: str) -> str:
        return os.path.relpath(path, Path(self._launch.path).parent)

    def _result(self, path: str, code: str) -> ProbedFile | Omission:
        if (path, code) not in self._results:
            try:
                self._results[path, code] = self._add(path, code)
            except Unprobeable as refusal:
                self._results[path, code] = refusal.omission
        return self._results[path, code]

    def _add(self, path: str, code: str) -> ProbedFile:
        program, index = self.program, self._indexes.get(path)
        if len(code) > self._launch.limits.source * MILLION:
            raise Unprobeable(Omission.TOO_LARGE)
        if index is None or program.sources[index].text != code:
            index = self._indexes[path] = program.open(Source(self._name_of(path), code), path)
        name = program.sources[index].name if index else MAIN_SCRIPT
        plain = _without_types(code) if _is_typescript(path) else code
        probed = program.add_part(index, name, Goal.NATIVE, plain)
        return ProbedFile(*probed, program.splice_of(probed.site), plain)


def _is_in_a_package(path: str) -> bool:
    return "node_modules" in Path(path).parts


def _is_typescript(path: str) -> bool:
    return path.endswith((".ts", ".mts", ".cts"))


def _without_types(code: str) -> str:
    from evtui.source.typescript import NotErasable, strip_types

    try:
        return strip_types(code)
    except NotErasable:
        raise Unprobeable(Omission.NOT_ERASABLE) from None
