"""The debugger's screen as an SVG that needs no font of its own. Several screens play in turn."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from evtui.exports.markup import Look, escaped, look, svg
from evtui.ui.panes.drawer import Tab
from evtui.ui.panes.pane import Pane
from evtui.ui.panes.source import SourcePane
from evtui.ui.rows import Row, width_of
from evtui.ui.widgets.board import Board
from evtui.ui.widgets.canvas import Canvas, View

CELL_WIDTH, CELL_HEIGHT, BASELINE, FONT_SIZE, MARGIN = 8, 18, 13, 13.3, 8
# Fonts leave gaps between these, so they are drawn: by their arms, and whether they are heavy.
_BOX_ARMS = dict(zip("─│╭╮╰╯━┃┏┓┗┛", 2 * ["lr", "ud", "dr", "dl", "ur", "ul"], strict=True))
_HEAVY = "━┃┏┓┗┛"
# A font may give any other character the wrong width, so each is put in its place by itself.
_PIECE = re.compile(r"─+|━+|█+|[!-~]+(?: [!-~]+)*(?![\u0300-\u036f])|\S[\u0300-\u036f\ufe0f]*")


class Placed(NamedTuple):
    """A widget's rows, and the cell at which they begin."""

    x: int
    y: int
    rows: list[Row]


Screen = list[Placed]


def drawn(regions: Mapping[Canvas, tuple[int, int, int, int]]) -> Screen:
    return [
        Placed(x, y, canvas.draw(width, height)[:height])
        for canvas, (x, y, width, height) in regions.items()
    ]


def twins(canvases: Iterable[Canvas], board: Board, view: View) -> Iterator[Canvas]:
    """For each widget of the debugger's screen, one of its kind that draws another view."""
    fixed = (pane for pane in board.panes if not isinstance(pane, Tab))
    twin_of: dict[Canvas, Pane] = dict(zip(fixed, Board(view).panes, strict=True))
    for canvas in canvases:
        if not isinstance(canvas, Pane):
            yield type(canvas)(view)
            continue
        twin = twin_of.get(canvas) or type(canvas)(view, canvas.id or "")
        twin.is_boxed, twin.drawn_size = canvas.is_boxed, canvas.drawn_size
        twin.step_changed()
        twin.skipped = canvas.skipped
        if isinstance(twin, SourcePane):
            twin.show_line(*board.source.cursor_line)
        yield twin


def picture(screens: Sequence[Screen], theme: str, title: str, seconds_each: float = 1) -> str:
    """What several screens have in common is drawn once."""
    painter = _Painter(theme)
    shown_in: dict[tuple[int, str], list[int]] = defaultdict(list)
    for index, screen in enumerate(screens):
        for shape in dict.fromkeys(painter.shapes(screen)):
            shown_in[shape].append(index)
    groups: dict[tuple[int, tuple[int, ...]], list[str]] = defaultdict(list)
    for (layer, markup), indexes in shown_in.items():
        groups[layer, tuple(indexes)].append(markup)
    timings = sorted({indexes for _, indexes in groups if len(indexes) < len(screens)})
    body = []
    for (_, shown), shapes in sorted(groups.items()):
        timing = f' class="t t{timings.index(shown)}"' if shown in timings else ""
        body.append(f"<g{timing}>{''.join(shapes)}</g>")
    columns = max(x + width_of(row) for x, _, rows in screens[0] for row in rows)
    lines = max(y + len(rows) for _, y, rows in screens[0])
    width, height = columns * CELL_WIDTH + 2 * MARGIN, lines * CELL_HEIGHT + 2 * MARGIN
    paper = f'<rect width="{width}" height="{height}" rx="8" fill="{painter.paper}"/>'
    css = painter.css() + (_animation(timings, len(screens), seconds_each) if timings else "")
    content = "\n".join([paper, f'<g transform="translate({MARGIN} {MARGIN})">', *body, "</g>"])
    return svg(width, height, title, css, content)


def _animation(timings: list[tuple[int, ...]], count: int, seconds_each: float) -> str:
    """Where nothing may move, the first screen stays."""
    rules = [f".t{{animation:{count * seconds_each:g}s step-end infinite}}"]
    for number, shown in enumerate(timings):
        changes = [i for i in range(count) if i == 0 or (i in shown) != (i - 1 in shown)]
        frames = "".join(f"{100 * i / count:.2f}%{{opacity:{int(i in shown)}}}" for i in changes)
        rules.append(
            f".t{number}{{opacity:{int(0 in shown)};animation-name:t{number}}}"
            f"@keyframes t{number}{{{frames}}}"
        )
    return "".join(rules) + "@media(prefers-reduced-motion:reduce){.t{animation:none}}"


class _Painter:
    def __init__(self, theme: str) -> None:
        self._theme, self.paper = theme, look(theme, "").background
        self._classes: dict[str, str] = {}

    def css(self) -> str:
        rules = "".join(f".{name}{{{rule}}}" for rule, name in self._classes.items())
        return f"text{{font-size:{FONT_SIZE}px}}path{{fill:none}}{rules}"

    def _class(self, rule: str) -> str:
        return f'class="{self._classes.setdefault(rule, f"c{len(self._classes)}")}"'

    def shapes(self, screen: Screen) -> Iterator[tuple[int, str]]:
        """Each with its layer: backgrounds go under the rest."""
        for left, top, rows in screen:
            for y, row in enumerate(rows, top):
                x = left
                for text, roles in row:
                    seen, cells = look(self._theme, roles), _cells(text)
                    if cells and seen.background != self.paper:
                        yield 0, self._block(x, y, cells, seen.background)
                    for piece in _PIECE.finditer(text):
                        yield 1, self._piece(x + _cells(text[: piece.start()]), y, piece[0], seen)
                    x += cells

    def _block(self, x: int, y: int, cells: int, colour: str) -> str:
        return (
            f'<rect {self._class(f"fill:{colour};shape-rendering:crispEdges")} x="{x * CELL_WIDTH}"'
            f' y="{y * CELL_HEIGHT}" width="{cells * CELL_WIDTH}" height="{CELL_HEIGHT}"/>'
        )

    def _piece(self, x: int, y: int, text: str, seen: Look) -> str:
        if text[0] == "█":
            return self._block(x, y, len(text), seen.colour)
        if text[0] in _BOX_ARMS:
            pen = self._class(f"stroke:{seen.colour};stroke-width:{2 if text[0] in _HEAVY else 1}")
            return f'<path {pen} d="{_box_path(x, y, text)}"/>'
        length = f' textLength="{len(text) * CELL_WIDTH}"' if text[1:] and text.isascii() else ""
        return (
            f'<text {self._class(f"{seen.font}fill:{seen.colour}")} x="{x * CELL_WIDTH}"'
            f' y="{y * CELL_HEIGHT + BASELINE}"{length}>{escaped(text)}</text>'
        )


def _cells(text: str) -> int:
    return width_of([(text, "")])


def _box_path(x: int, y: int, text: str) -> str:
    left, top, arms = x * CELL_WIDTH, y * CELL_HEIGHT, _BOX_ARMS[text[0]]
    middle_x, middle_y = left + CELL_WIDTH // 2, top + CELL_HEIGHT // 2
    ends = {
        "l": f"{left} {middle_y}",
        "r": f"{left + len(text) * CELL_WIDTH} {middle_y}",
        "u": f"{middle_x} {top}",
        "d": f"{middle_x} {top + CELL_HEIGHT}",
    }
    bend = " " if arms in ("lr", "ud") else f"Q{middle_x} {middle_y} "
    return f"M{ends[arms[0]]}{bend}{ends[arms[1]]}"
