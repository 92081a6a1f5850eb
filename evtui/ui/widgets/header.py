"""The top row: the program, its host, where the loop is, and the clock."""

from evtui.errors import Reason
from evtui.text import one_row
from evtui.trace.kinds import Stage, StepKind
from evtui.trace.replay import Moment
from evtui.ui.palette import STAGE_ROLES
from evtui.ui.rows import Row, Span, fit, width_of
from evtui.ui.widgets.canvas import Canvas
from evtui.wording.flows import selection_title
from evtui.wording.stages import stage_title

NAME_FROM_WIDTH = 110


class Header(Canvas):
    def draw(self, width: int, height: int) -> list[Row]:
        moment, cursor = self.view.moment, self.view.session.cursor
        total = f"{cursor.last + 1:,}{'+' if moment.trace.ending is None else ''}"
        is_hidden = self.view.session.hidden is not None
        count = f"   step {moment.step + 1:,}/{'?' if is_hidden else total} "
        right = (*_whereabouts(moment), (count, "bar dim"))
        launch, runtime = self.view.session.launch, moment.trace.runtime
        title: Span = (f" {one_row(runtime) or moment.trace.host.title} ", "bar")
        reason = launch.host_reason and f"uses {launch.host_reason}"
        aside = "recording" if launch.is_stored else "another order" if launch.schedule else reason
        aside = "late I/O" if launch.live and launch.live.plan.holds else aside
        kind = "; ".join(filter(None, ("live" if runtime else "model", aside)))
        aside = aside or ("live" if runtime else "")
        replays = self.view.session.replays
        if len(replays) > 1 and not is_hidden:
            aside = f"J: {replays.index(cursor.replay) + 1} of {len(replays)}"
            kind = f"{kind}; {aside}"
        left = [(" evtui ", "script lit"), title, (f"({kind}) ", "bar dim")]
        if width >= NAME_FROM_WIDTH:
            left.append((f" {one_row(moment.trace.sources[0].name)} ", "bar strong"))
        elif width_of((*left, *right)) > width:
            left = [title, *([(f"({aside}) ", "bar dim")] if aside else [])]
        if followed := cursor.followed:
            name = one_row(selection_title(followed)) or "no flow yet"
            room = width - width_of(right) - 1
            chip: Span = (f" {name} ", "flow lit")
            short: list[Span] = [(f" {'live' if runtime else 'model'} ", "bar dim")]
            left = [*(left if width_of((*left, chip)) <= room else short), chip]
        return [fit(left, width, right, (" ", "bar"))]


def _whereabouts(moment: Moment) -> list[Span]:
    stage, iteration, _ = moment.phase
    name = "task" if stage is Stage.TASK else stage_title(moment.trace.host, stage)
    if moment.is_between_stages:
        ending = moment.trace.ending
        lives_on = moment.trace.host.has_page and ending and ending.reason is Reason.FINISHED
        name = "waiting" if moment.kind is StepKind.WAIT or lives_on else "ended"
    return [
        (f"iteration {iteration:,} · ", "bar"),
        (name, f"bar strong {STAGE_ROLES[stage] if not moment.is_between_stages else ''}"),
        (f" · {moment.time * 10 // 1 / 10:,.1f} ms", "bar"),  # Rounding up would look due.
    ]
