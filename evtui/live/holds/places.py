"""Leads V8's frames back to the lines that the user wrote, and to the tests that hold them."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from evtui import platforms
from evtui.launch import Launch
from evtui.live.holds.log import Frame, Script
from evtui.live.probing import Probing, as_read, text_of_file
from evtui.source.source_maps import map_of
from evtui.trace.schema import TEST, Site

UNKNOWN = 0
"""As a column."""
_CALL = re.compile(r"(?:new )?(?:[\w$]+\.)*([\w$]+)\(")


class Place(NamedTuple):
    file: str
    line: int
    test: str
    """The name of the test whose function holds the line, if one does."""
    call: str
    """The function that is called there, as it is written, if that is plain to see."""


class Places:
    def __init__(self, launch: Launch, scripts: dict[str, Script]) -> None:
        self._launch = launch
        self._scripts = {_path_of(url): script for url, script in scripts.items()}
        self._tests: dict[str, list[Site]] = {}

    def of(self, frames: tuple[Frame, ...]) -> list[Place]:
        """Innermost first, with each line once."""
        lines: dict[tuple[str, int], Place] = {}
        originals = [*filter(None, map(self._original, frames))]
        for place in map(self._place, originals or [_as_compiled(frames[0])]):
            lines.setdefault((place.file, place.line), place)
        return list(lines.values())

    def _original(self, frame: Frame) -> Frame | None:
        """None for code that a compiler has added."""
        path = _path_of(frame.file)
        script, written = self._scripts.get(path), text_of_file(path) or ""
        code = as_read(script.code) if script else ""
        found = map_of(code, path, written) if script else None
        if not (script and found):
            return frame._replace(file=path) if code in ("", written) else _as_compiled(frame)
        row = frame.line - 1 - script.first_line
        nearest = found.within((row, 0), (row, frame.column))[-1:] or found.within(
            (row, 0), (row + 1, 0)
        )
        if not nearest:
            return None
        line, column = nearest[0].original
        is_exact = nearest[0].generated == (row, frame.column - 1)
        return Frame(found.paths[nearest[0].source], line + 1, column + 1 if is_exact else UNKNOWN)

    def _place(self, frame: Frame) -> Place:
        path, line, column = frame
        text = text_of_file(path) or ""
        if path not in self._tests:
            probing = Probing(self._launch)
            probing.probe(path, path, text, {})
            self._tests[path] = [site for site in probing.sites if site.name.startswith(TEST)]
        call = _CALL.match("".join(text.split("\n")[line - 1 : line]), column - 1)
        around = [site for site in self._tests[path] if site.line <= line <= site.end_line]
        test = max(around, key=lambda site: site.line).name.removeprefix(TEST) if around else ""
        name = platforms.relative_name(path, Path(self._launch.path).parent)
        return Place(name, line, test, call[1] if call and column != UNKNOWN else "")


def _as_compiled(frame: Frame) -> Frame:
    return frame._replace(file=f"{_path_of(frame.file)} (compiled)")


def _path_of(script: str) -> str:
    return url2pathname(urlsplit(script).path) if script.startswith("file:") else script
