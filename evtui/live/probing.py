"""What the recorder inside Node asks of Python: probes for a file, and places without them."""

import os
import re
from pathlib import Path

from evtui.launch import MILLION, Launch
from evtui.source.probes import Program
from evtui.source.rewrite import Goal
from evtui.trace.events import Ended, Source
from evtui.vm import stacks

_PLACE = re.compile(r":\d+:\d+(\)?)$")


class Probing:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self.program = Program(launch.source, is_inspected=True)
        self._indexes = {launch.path: self.program.open(launch.source, launch.path)}
        self._probed: dict[tuple[str, str], str | None] = {}
        self._scripts: dict[str, int] = {}

    def probe(self, path: str, code: str) -> str | None:
        """None leaves the file as it is, so that Node says what is wrong with it."""
        code = code.removeprefix("\ufeff").replace("\r\n", "\n")
        if (path, code) not in self._probed:
            self._probed[path, code] = self._add(path, code)
        return self._probed[path, code]

    def _add(self, path: str, code: str) -> str | None:
        program, index = self.program, self._indexes.get(path)
        if len(code) > self._launch.limits.source * MILLION:
            return None
        if index is None or program.sources[index].text != code:
            name = os.path.relpath(path, Path(self._launch.path).parent)
            index = self._indexes[path] = program.open(Source(name, code), path)
        name = program.sources[index].name if index else "main script"
        try:
            plain = _without_types(code) if path.endswith((".ts", ".mts", ".cts")) else code
            probed = plain and program.add_part(index, name, Goal.NATIVE, plain).code
        except Ended:
            return None
        self._scripts[path] = program.script_count - 1
        return probed or None

    def unprobe_frames(self, frames: list[tuple[str, str, int]]) -> list[str]:
        return [self._unprobed(*frame) for frame in frames]

    def _unprobed(self, text: str, path: str, offset: int) -> str:
        found = (
            self.program.position(self._scripts[path], offset) if path in self._scripts else None
        )
        return _PLACE.sub(rf":{found.line}:{found.column + 1}\1", text) if found else text

    def crash_excerpt(self, report: str, site: int) -> str:
        """Only if the error comes from the user's own code; otherwise Node quotes its line."""
        top = next((line for line in report.splitlines() if line.startswith("    at ")), "")
        is_ours = site >= 0 or any(path in top for path in self._scripts)
        return stacks.crash_excerpt(self.program, report, site) if is_ours else ""


def _without_types(code: str) -> str | None:
    from evtui.source.typescript import NotErasable, strip_types

    try:
        return strip_types(code)
    except NotErasable:
        return None
