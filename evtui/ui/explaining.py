"""The actions that ask why."""

from itertools import islice
from typing import TYPE_CHECKING

from evtui.debugger.wording import sentence
from evtui.trace.console import writes_by
from evtui.ui.rows import Jump, Printed, Queued
from evtui.ui.stepper import Stepper

if TYPE_CHECKING:
    from evtui.analysis.why import Subject

MOST_LINKS = 200


class Explaining(Stepper):
    def _subject(self) -> "Subject | None":
        """What is selected, or else what has just been printed, or else the latest callback."""
        from evtui.analysis import why

        history, moment = self.view.history(), self.view.moment
        target, printed = self.board.focused_pane.target, writes_by(moment.trace, moment.step)
        if isinstance(target, Printed):
            return why.of_write(history, target.write)
        if isinstance(target, Queued):
            return why.of_entry(history, target.job, moment.step)
        run = history.run_at(moment.step)
        if run and printed and moment.trace.writes["step"][printed - 1] > run.start:
            return why.of_write(history, printed - 1)
        return why.of_run(run) if run else None

    def action_mark(self) -> None:
        view, subject = self.view, self._subject()
        view.marked = None if view.marked == subject else subject
        hint = "select another line or entry, and w says what ordered the two"
        self.show(f"Marked {view.marked.title}: {hint}." if view.marked else "Nothing is marked.")

    def action_why(self) -> None:
        from evtui.analysis import why
        from evtui.ui.dialogs import Chooser

        view, subject = self.view, self._subject()
        if subject is None:
            self.show("Nothing has run yet. Step on, or select a line of the console or a queue.")
            return
        history = view.history()
        other = (
            view.marked if view.marked not in (None, subject) else why.neighbour(history, subject)
        )
        view.marked = None
        rule = " ".join(why.compare(history, subject, other)) if other else ""
        if other and view.races:
            rule += f" {view.races.verdict(subject, other)}"
        elif other and subject.run != other.run:
            rule += " Whether that is guaranteed is not known yet: x searches for other orders."
        links = [
            (f"{'← ' * bool(index)}{sentence(link.text)}", Jump(link.step))
            for index, link in enumerate(islice(why.causes(history, subject), MOST_LINKS))
        ] or [(sentence(f"{subject.title} is where the program starts"), Jump(subject.step))]
        self.push_screen(Chooser(f"Why {subject.title}?", links, rule, "jumps"), self.follow)
