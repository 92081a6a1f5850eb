"""One HTML file that steps through a run. Its script only shows the states that are made here."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Hashable
from hashlib import sha256
from itertools import islice
from pathlib import Path
from string import Template
from typing import Generic, TypeVar

from evtui.exports.excerpts import Excerpts
from evtui.exports.export import Export, Processes
from evtui.exports.markup import MONOSPACE, escaped, look
from evtui.exports.states import Line, Panel, State, Stepper
from evtui.text import one_row
from evtui.trace.replay import Replay
from evtui.ui.palette import DARK, LIGHT
from evtui.ui.rows import Row
from evtui.wording.phrases import sentence
from evtui.wording.sharing import SKIPPED_LINES, origin_of, steps_cut, warnings_about

MOST_STOPS = 2_000
_FOLDER = Path(__file__).parent
_COLOURS = ("base", "dim", "frame", "key", "alarm", "timers")
_BACKGROUNDS = ("base", "bar", "fresh")

T = TypeVar("T", bound=Hashable)


class _Numbered(Generic[T]):
    """Most of a state is as it was in another, so each part is stored once."""

    def __init__(self) -> None:
        self.all: dict[T, int] = {}

    def __call__(self, part: T) -> int:
        return self.all.setdefault(part, len(self.all))


class _Data:
    """What `js/page.js` reads. Its types are described there."""

    def __init__(self, processes: Processes) -> None:
        self.roles = _Numbered[str]()
        self._lines, self._panels = _Numbered[Line](), _Numbered[Panel]()
        self._processes = processes

    def as_json(self) -> str:
        processes = [self._process(replay) for replay in self._processes.shown]
        panels = [
            (self._lines(title), self.roles(role) if role else -1, [*map(self._lines, lines)])
            for title, role, lines in self._panels.all
        ]
        lines = [[*map(self._spans, line)] for line in self._lines.all]
        data = {"processes": processes, "panels": panels, "lines": lines}
        # Nothing in a script element can end it, or open a comment, without this character.
        return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")

    def _spans(self, row: Row) -> list[tuple[str, int]]:
        return [(text, self.roles(" ".join(roles.split()))) for text, roles in row if text]

    def _process(self, replay: Replay) -> dict[str, object]:
        trace, stepper = replay.trace, Stepper(replay)
        states = list(islice(stepper.states(), MOST_STOPS))
        cuts = [self._processes.cut]
        if (reached := states[-1].step + 1) < len(replay):
            cuts.append(steps_cut(MOST_STOPS, reached, len(replay)))
            self._processes.note_cut(replay, cuts[-1])
        visited = defaultdict(set, {0: set[int]()})
        for site in (state.site for state in states if state.site):
            visited[site.source].add(site.line)
        excerpts = {source: Excerpts(trace.sources[source]) for source in visited}
        sources = {
            source: {
                "name": one_row(trace.sources[source].name),
                "lines": [self._source_line(each) for each in excerpts[source].lines(lines)],
            }
            for source, lines in visited.items()
        }
        return {
            "name": one_row(trace.sources[0].name),
            "origin": one_row(origin_of(trace)),
            "notes": [*map(sentence, filter(None, cuts)), *map(one_row, warnings_about(trace))],
            "slots": [slot._asdict() for slot in stepper.slots],
            "sources": sources,
            "states": [self._state(state, excerpts) for state in states],
        }

    def _source_line(self, numbered: tuple[int, Row] | None) -> tuple[int, int]:
        number, row = numbered or (0, ((SKIPPED_LINES, "dim aside"),))
        return number, self._lines(Line(row))

    def _state(self, state: State, excerpts: dict[int, Excerpts]) -> dict[str, object]:
        place = None
        if site := state.site:
            place = site.source, site.line, self._lines(Line(excerpts[site.source].current(site)))
        return {
            "step": state.step + 1,
            "startsCallback": state.starts_callback,
            "status": self._lines(state.status),
            "sentence": one_row(state.sentence),
            "place": place,
            "panels": [*map(self._panels, state.panels)],
        }


def page(replays: list[Replay]) -> Export:
    processes = Processes(replays)
    data = _Data(processes)
    as_json = data.as_json()
    script, css = _read("js/page.js"), _palette(data.roles.all) + _read("page.css")
    text = Template(_read("page.html")).substitute(
        title=escaped(replays[0].trace.sources[0].name),
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(css)};"
        " base-uri 'none'; form-action 'none'",
        style=f"<style>{css}</style>",
        data=as_json,
        script=f"<script>{script}</script>",
    )
    return Export(text, processes.cuts)


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def _hash(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def _colour(roles: str) -> str:
    return f"light-dark({look(LIGHT, roles).colour},{look(DARK, roles).colour})"


def _background(roles: str) -> str:
    return f"light-dark({look(LIGHT, roles).background},{look(DARK, roles).background})"


def _palette(used: dict[str, int]) -> str:
    variables = [
        f"--monospace:{MONOSPACE}",
        *(f"--{role}:{_colour(role)}" for role in _COLOURS),
        *(f"--behind-{role}:{_background(role)}" for role in _BACKGROUNDS),
    ]
    rules = [f":root{{{';'.join(variables)}}}"]
    for roles, number in used.items():
        behind = "" if _background(roles) == _background("") else _background(roles)
        rules.append(
            f".r{number}{{--ink:{_colour(roles)};{look(DARK, roles).font}"
            f"{behind and f'background:{behind}'}}}"
        )
    return "\n".join([*rules, ""])
