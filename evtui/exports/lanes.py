"""A picture: a lane for each queue, a row for each callback, and an arrow from its cause."""

from collections.abc import Iterator
from itertools import count

from evtui.exports.callbacks import Callback, first_callbacks
from evtui.exports.export import Export, Processes
from evtui.exports.markup import escaped, look, svg
from evtui.text import padded, text_width
from evtui.trace.kinds import Stage
from evtui.trace.replay import Replay
from evtui.ui.palette import DARK, LIGHT, STAGE_ROLES
from evtui.ui.rows import wrap
from evtui.wording.phrases import sentence
from evtui.wording.sharing import (
    arrows_legend,
    callbacks_cut,
    last_sentence,
    origin_of,
    warnings_about,
)
from evtui.wording.stages import stage_title

# In pixels.
MARGIN, ROW, TEXT_ROW, CHARACTER = 20, 30, 19, 7.9
RADIUS, TRACK, BEND, ARROW = 11, 7, 6, 6
LEAST_WIDTH = 640
# In characters.
LONGEST_NAME, LONGEST_OUTPUT, LONGEST_TITLE = 44, 44, 40


def lanes(replays: list[Replay]) -> Export:
    processes = Processes(replays)
    charts = [_Chart(processes, replay) for replay in processes.shown]
    width = round(max(LEAST_WIDTH, *(chart.width for chart in charts)))
    parts, y = [], 0.0
    for chart in charts:
        drawn, height = chart.draw(width, is_last=chart is charts[-1])
        parts.append(f'<g transform="translate(0 {y:g})">\n{drawn}\n</g>')
        y += height
    height = y + MARGIN
    paper = f'<rect class="paper" width="{width}" height="{height:g}" rx="8"/>'
    css = (
        "text{font-size:13px;fill:currentColor}.strong{font-weight:700}"
        ".lane{fill:currentColor;opacity:.08}circle,.head{fill:currentColor}"
        ".arrow{fill:none;stroke:currentColor;stroke-width:1.5}.dotted{stroke-dasharray:2 3}"
        ".number{font-size:11px;font-weight:700;text-anchor:middle}"
        f"{_colours(LIGHT)}@media(prefers-color-scheme:dark){{{_colours(DARK)}}}"
    )
    title = replays[0].trace.sources[0].name
    return Export(svg(width, height, title, css, "\n".join([paper, *parts])), processes.cuts)


def _colours(theme: str) -> str:
    roles = sorted({*STAGE_ROLES.values(), "base", "dim", "alarm"})
    colours = "".join(f".{role}{{color:{look(theme, role).colour}}}" for role in roles)
    return f"{colours}.paper,.number{{fill:{look(theme, '').background}}}"


def _text(x: float, y: float, classes: str, text: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{classes}">{escaped(text)}</text>'


def _fitted(text: str, most: int) -> str:
    return padded(text, most).rstrip()


class _Chart:
    """One process. A row has only one callback, so an arrow can cross it to get there."""

    def __init__(self, processes: Processes, replay: Replay) -> None:
        self._processes, self._replay = processes, replay
        self._callbacks, total = first_callbacks(replay)
        self._warnings = warnings_about(replay.trace)
        if len(self._callbacks) < total:
            cut = callbacks_cut("picture", len(self._callbacks), total)
            processes.note_cut(replay, cut)
            self._warnings.insert(0, sentence(cut))
        self._tracks = self._assign_tracks()
        self._lanes: dict[Stage, tuple[float, float]] = {}
        x: float = MARGIN
        for stage in self._stages():
            tracks = [self._tracks.get(c.number, 0) for c in self._callbacks if c.lane is stage]
            title = max(map(len, self._title(stage))) * CHARACTER + 16
            width = round(max(title, 2 * RADIUS + 32 + TRACK * (max(tracks) + 1)))
            self._lanes[stage] = x, width
            x += width + 4
        times = [len(self._time(each)) for each in self._callbacks]
        names = [text_width(_fitted(each.name, LONGEST_NAME)) for each in self._callbacks]
        outputs = [text_width(_fitted(each.output, LONGEST_OUTPUT)) for each in self._callbacks]
        self._time_x, self._time_width = x + 8, max([2, *times])
        self._name_x = self._time_x + (self._time_width + 2) * CHARACTER
        self._output_x = self._name_x + (max([8, *names]) + 2) * CHARACTER
        self.width = self._output_x + max([6, *outputs]) * CHARACTER + MARGIN

    def _stages(self) -> list[Stage]:
        host, used = self._replay.trace.host, {each.lane for each in self._callbacks}
        order = dict.fromkeys((host.first_stage, *host.drains, *host.phases, *Stage))
        return [stage for stage in order if stage in used]

    def _title(self, stage: Stage) -> list[str]:
        return stage_title(self._replay.trace.host, stage).split(" ", 1)

    @staticmethod
    def _time(callback: Callback) -> str:
        return f"{callback.run.time:,.2f}"

    def _assign_tracks(self) -> dict[int, int]:
        """A cause's arrows run down beside its lane, on a track that is free for that long."""
        last_effect = {each.cause: each.number for each in self._callbacks if each.cause}
        busy_until: dict[tuple[Stage, int], int] = {}
        tracks = {}
        for cause, last in sorted(last_effect.items()):
            lane = self._callbacks[cause - 1].lane
            tracks[cause] = next(n for n in count() if busy_until.get((lane, n), 0) <= cause)
            busy_until[lane, tracks[cause]] = last
        return tracks

    def draw(self, width: int, is_last: bool) -> tuple[str, float]:
        """Also returns its height."""
        trace, columns = self._replay.trace, int((width - 2 * MARGIN) / CHARACTER)
        name = _fitted(trace.sources[0].name, LONGEST_TITLE)
        if self._processes.are_several:
            name = f"{self._processes.shown.index(self._replay) + 1}: {name}"
        origin_x = MARGIN + (text_width(name) + 2) * CHARACTER
        top = MARGIN + 26
        self._first_row = top + 2 * TEXT_ROW + 24
        y = self._centre_y(len(self._callbacks)) + ROW / 2 + 4
        parts = [
            _text(MARGIN, MARGIN + 12, "base strong", name),
            _text(origin_x, MARGIN + 12, "dim", origin_of(trace)),
            *self._headings(top, y),
            *(self._arrow(each) for each in self._callbacks),
            *(part for each in self._callbacks for part in self._row(each)),
        ]
        notes = [(last_sentence(self._replay), "base"), *((w, "alarm") for w in self._warnings)]
        if is_last and self._processes.cut:
            notes.append((sentence(self._processes.cut), "alarm"))
        if self._tracks:
            notes.append((arrows_legend(any(each.is_indirect for each in self._callbacks)), "dim"))
        y += 6
        for note, role in notes:
            for line in wrap(note, columns):
                y += TEXT_ROW
                parts.append(_text(MARGIN, y, role, line))
        return "\n".join(filter(None, parts)), y

    def _headings(self, top: float, bottom: float) -> Iterator[str]:
        for stage, (x, width) in self._lanes.items():
            role = STAGE_ROLES[stage]
            yield (
                f'<rect class="lane {role}" x="{x:g}" y="{top:g}" width="{width:g}"'
                f' height="{bottom - top:g}" rx="6"/>'
            )
            for index, word in enumerate(self._title(stage), 1):
                yield _text(x + 8, top + index * TEXT_ROW, f"{role} strong", word)
        y = top + 2 * TEXT_ROW
        yield _text(self._time_x, y, "dim", "ms".rjust(self._time_width))
        yield _text(self._name_x, y, "dim", "callback")
        yield _text(self._output_x, y, "dim", "output")

    def _centre_x(self, callback: Callback) -> float:
        return self._lanes[callback.lane][0] + 10 + RADIUS

    def _centre_y(self, number: int) -> float:
        return self._first_row + (number - 1) * ROW

    def _row(self, callback: Callback) -> Iterator[str]:
        x, y = self._centre_x(callback), self._centre_y(callback.number)
        role = STAGE_ROLES[callback.lane]
        yield f'<circle class="{role}" cx="{x:g}" cy="{y:g}" r="{RADIUS}"/>'
        yield _text(x, y + 4, "number", str(callback.number))
        yield _text(self._time_x, y + 4, "dim", self._time(callback).rjust(self._time_width))
        yield _text(self._name_x, y + 4, role, _fitted(callback.name, LONGEST_NAME))
        if callback.output:
            yield _text(self._output_x, y + 4, "base", _fitted(callback.output, LONGEST_OUTPUT))

    def _arrow(self, effect: Callback) -> str:
        if effect.cause is None:
            return ""
        cause = self._callbacks[effect.cause - 1]
        from_x, from_y = self._centre_x(cause), self._centre_y(cause.number)
        track = from_x + RADIUS + ARROW + BEND + 2 + TRACK * self._tracks[cause.number]
        to_x, y = self._centre_x(effect), self._centre_y(effect.number)
        way = 1 if to_x > track else -1
        tip = to_x - way * (RADIUS + 1)
        # It leaves from below the centre, clear of the arrow that came to its cause.
        path = (
            f"M{from_x:g} {from_y + 8:g}H{track - BEND:g}q{BEND} 0 {BEND} {BEND}V{y - BEND:g}"
            f"q0 {BEND} {way * BEND} {BEND}H{tip - way * ARROW:g}"
        )
        role, dots = STAGE_ROLES[cause.lane], " dotted" if effect.is_indirect else ""
        return (
            f'<path class="arrow {role}{dots}" d="{path}"/>'
            f'<path class="head {role}" d="M{tip:g} {y:g}l{-way * ARROW} -4v8z"/>'
        )
