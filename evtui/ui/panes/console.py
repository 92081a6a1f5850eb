"""What the program has printed so far, each line with the phase that printed it."""

from collections.abc import Iterator

from evtui.text import without_escapes
from evtui.trace.console import ConsoleLine, newest_first, writes_by
from evtui.trace.kinds import StepKind, Stream
from evtui.ui.palette import STAGE_ROLES
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.rows import Jump, Printed, Row, dimmed, fit, linked, width_of, wrap
from evtui.wording.endings import ending_sentence


class ConsolePane(Pane):
    """Its rows count from the bottom."""

    def heading(self) -> Heading:
        return Heading(((" Console ", "strong"),))

    def content(self, width: int) -> Iterator[Row]:
        moment = self.view.moment
        ending = moment.trace.ending
        if moment.kind is StepKind.END and ending and ending.message:
            for text in reversed(wrap(ending_sentence(moment), width - 1)):
                yield fit([(f" {text}", "alarm aside")], width)
        for line in newest_first(moment.trace, moment.step):
            yield from reversed(self._rows_of(line, width))

    def _rows_of(self, line: ConsoleLine, width: int) -> list[Row]:
        moment = self.view.moment
        fresh = "fresh" if line.step == moment.step else ""
        roles = f"{'alarm' if line.stream is Stream.STDERR else ''} {fresh}"
        texts = [((f" {text}", roles),) for text in wrap(line.text, width - 1)]
        stage = moment.replay.stage_at(line.step - 1)
        origin = ((f" {stage.slug} ", f"{STAGE_ROLES[stage]} {fresh}"),)
        has_room = len(texts) == 1 and width_of((*texts[0], *origin)) <= width
        tag = origin if has_room and line.is_from_callback else ()
        rows = [fit(text, width, tag, (" ", fresh)) for text in texts]
        followed = self.view.session.cursor.followed
        if followed and line.is_from_callback and not followed.has_step(line.step - 1):
            rows = [dimmed(row) for row in rows]
        return [linked(row, Printed(line.write)) for row in rows]

    def visible_rows(self, width: int, height: int) -> list[Row]:
        return super().visible_rows(width, height)[::-1]

    def scroll_hint(self) -> str:
        return ("↑" if self.has_more else "") + ("↓" if self.skipped > 0 else "")

    def scroll_by(self, rows: int) -> None:
        super().scroll_by(-rows)

    def action_move(self, rows: int) -> None:
        super().action_move(-rows)

    def row_at(self, y: int) -> int | None:
        return super().row_at(len(self._visible) + 1 - y) if y else None

    def action_choose(self) -> None:
        if isinstance(self.target, Printed):
            step = self.view.moment.trace.writes["step"][self.target.write]
            self.post_message(self.Followed(Jump(step - 1)))

    def as_text(self) -> tuple[str, str]:
        trace = self.view.moment.trace
        strings = trace.writes["string"][: writes_by(trace, self.view.moment.step)]
        return "the output so far", without_escapes("".join(map(trace.string, strings)))
