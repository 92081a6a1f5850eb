"""A lane for each phase and drain, across the whole run."""

from collections.abc import Iterator
from itertools import groupby
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from evtui.trace.kinds import ENTRIES, NONE, Stage, StepKind
from evtui.trace.window import Window
from evtui.ui.actions import jump_to
from evtui.ui.palette import STAGE_ROLES
from evtui.ui.panes.drawer import Tab
from evtui.ui.rows import Row, fit

LABEL_WIDTH = 12
BUSY, WAITING, PASSED = "█", "░", "·"


class TimelinePane(Tab):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "shift(-1)"),
        Binding("right", "shift(1)"),
    ]
    _drawn_for: tuple[object, ...] = ()
    _columns = 1

    def step_changed(self) -> None:
        """The lanes stay where they are."""

    def _steps_in(self, column: int) -> range:
        count = self.view.session.cursor.last + 1
        first = column * count // self._columns
        return range(first, max(first + 1, (column + 1) * count // self._columns))

    def _column_of(self, step: int) -> int:
        """The first, if it has several."""
        count = self.view.session.cursor.last + 1
        last = ((step + 1) * self._columns - 1) // count
        return min(last, -(-step * self._columns // count))

    def _survey(self) -> None:
        replay = self.view.session.cursor.replay
        kinds, host = replay.trace.steps["kind"], replay.trace.host
        lanes = {stage: [" "] * self._columns for stage in Stage}
        self._ruler, iteration = "", -1
        for column in range(self._columns):
            steps = self._steps_in(column)
            phase, present = replay.phase_at(steps[0]), Window(steps.start, steps.stop)
            codes = present.found_among(kinds, [StepKind.WAIT, *ENTRIES])
            for code in sorted(codes - {StepKind.WAIT}):
                stage, has_work = ENTRIES[code]
                lanes[stage][column] = BUSY if has_work else PASSED
            if replay.trace.steps["job"][steps[0]] != NONE:
                lanes[replay.stage_at(steps[0])][column] = BUSY
            if StepKind.WAIT in codes and not host.has_page and lanes[Stage.POLL][column] != BUSY:
                lanes[Stage.POLL][column] = WAITING
            if phase.iteration != iteration and len(self._ruler) <= column:
                self._ruler = f"{self._ruler:<{column}}{phase.iteration} "
            iteration = phase.iteration
        first = host.first_stage
        shown = (first, *host.drains, *host.phases)
        self._lanes = {stage: "".join(lanes[stage]) for stage in shown}

    def content(self, width: int) -> Iterator[Row]:
        cursor = self.view.session.cursor
        self._columns = max(1, width - LABEL_WIDTH - 1)
        if self._drawn_for != (key := (cursor.replay, cursor.last, width)):
            self._drawn_for = key
            self._survey()
        here = self._column_of(self.view.moment.step)
        whole = self._ruler[: self._columns + 1].rpartition(" ")[0]
        self._is_followed = [True] * self._columns
        yield self._lane("iteration", whole.ljust(self._columns), "dim", here, width)
        lanes, room = dict(self._lanes), self.drawn_size.height - 2 - self.is_boxed
        if followed := cursor.followed:
            columns = map(self._steps_in, range(self._columns))
            self._is_followed = [followed.has_any(steps.start, steps.stop) for steps in columns]
            cells = "".join(BUSY if is_in else " " for is_in in self._is_followed)
            yield self._lane("flow", cells, "flow", here, width)
            room -= 1
        for stage in [stage for stage, cells in lanes.items() if not cells.strip(f" {PASSED}")]:
            if len(lanes) > room:
                del lanes[stage]
        for stage, cells in lanes.items():
            name = "idle" if stage is Stage.IDLE_PREPARE else stage.slug
            yield self._lane(name, cells, STAGE_ROLES[stage], here, width)

    def _lane(self, name: str, cells: str, role: str, here: int, width: int) -> Row:
        spans = [(f" {name}".ljust(LABEL_WIDTH), role)]
        roles = [role if is_in else "faded" for is_in in self._is_followed]
        roles[here] = "strong"
        for shown_as, run in groupby(zip(cells, roles, strict=False), lambda cell: cell[1]):
            text, is_here = "".join(cell for cell, _ in run), shown_as == "strong"
            is_line = is_here and text in (" ", PASSED)
            spans.append(("│" if is_line else text, shown_as))
        return fit(spans, width)

    async def action_shift(self, direction: int) -> None:
        step = self.view.moment.step
        target = self._steps_in(max(0, self._column_of(step) + direction))[0]
        target = max(target, step + 1) if direction > 0 else min(target, step - 1)
        await self.app.run_action(jump_to(target))

    async def on_click(self, event: events.Click) -> None:
        if event.y and (column := event.x - 1 - LABEL_WIDTH) >= 0:
            await self.app.run_action(jump_to(self._steps_in(column)[0]))
