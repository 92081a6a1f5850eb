"""Says what the step did, or answers the key that was just pressed."""

from evtui.ui.rows import Row, fit, wrap
from evtui.ui.widgets.canvas import Canvas
from evtui.wording.steps import narrate


class Sentence(Canvas):
    def draw(self, width: int, height: int) -> list[Row]:
        view = self.view
        is_plain = not (view.notice or view.progress)
        if view.progress:
            text, roles = view.progress, "key"
        elif view.session.cursor.is_seeking and not (view.session.launch.live and view.notice):
            is_testing = view.session.cursor.breakpoints.conditions
            text = f"{'Testing conditions' if is_testing else 'Recording ahead'}… Esc stops here."
            if view.session.launch.live:
                text = "Following the program as it runs… Esc stops here."
            roles = "key"
        else:
            text, roles = (view.notice, "key") if view.notice else (narrate(view.moment), "")
        # A run that has just been replaced is still on screen, and its steps are not the cursor's.
        is_plain = is_plain and view.moment.replay is view.session.cursor.replay
        is_stop = is_plain and view.session.cursor.breakpoints.stops_at(view.moment.step)
        if is_stop and (reason := view.session.cursor.breakpoints.reason_at(view.moment.step)):
            text = f"{reason} {text}"
        is_fork = is_plain and view.session.races and view.moment.step in view.session.races.steps
        text = f"Timing decides this: x shows the other orders. {text}" if is_fork else text
        lead = (" ● " if is_stop else " ⇅ " if is_fork else " ", "alarm")
        texts = wrap(text, width - len(lead[0]) - 1)
        texts[height - 1 :] = ["".join(texts[height - 1 :])]
        leads = [lead, *[(" " * len(lead[0]), "")] * height]
        return [fit([lead, (text, roles)], width) for lead, text in zip(leads, texts, strict=False)]
