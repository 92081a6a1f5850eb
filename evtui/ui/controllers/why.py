"""The actions that ask why."""

from itertools import islice
from typing import TYPE_CHECKING

from evtui.trace.console import writes_by
from evtui.ui.controllers.controller import Controller
from evtui.ui.rows import Jump, Printed, Queued, Shown
from evtui.wording.phrases import sentence

if TYPE_CHECKING:
    from evtui.analysis.why import Subject

MOST_LINKS = 200


class Explaining(Controller):
    def _subject(self) -> "Subject | None":
        """What is selected, or else what has just been printed, or else the latest callback."""
        from evtui.analysis import why

        history, moment = self.session.history(), self.view.moment
        target, printed = self.shell.board.focused_pane.target, writes_by(moment.trace, moment.step)
        if isinstance(target, Printed):
            return why.of_write(history, target.write)
        if isinstance(target, Queued):
            return why.of_entry(history, target.job, moment.step)
        run = history.run_at(moment.step)
        while run and run.job.is_hidden and run.end < moment.step:
            run = history.run_at(run.start - 1)
        if run and printed and moment.trace.writes["step"][printed - 1] > run.start:
            return why.of_write(history, printed - 1)
        return why.of_run(run) if run else None

    def mark(self) -> None:
        from evtui.wording.why import subject_title

        session, subject = self.session, self._subject()
        session.marked = None if session.marked == subject else subject
        if session.marked is None:
            self.show("Nothing is marked.")
            return
        title = subject_title(session.history(), session.marked)
        self.show(f"Marked {title}: select another line or entry, and w says what ordered the two.")

    def why(self) -> None:
        from evtui.ui.screens.dialogs import Chooser
        from evtui.wording.why import cause_texts, flow_sentences, subject_title

        subject = self._subject()
        if subject is None:
            is_trimmed = self.session.trace.dropped.steps
            said = "What ran before this was dropped" if is_trimmed else "Nothing has run yet"
            self.show(f"{said}. Step on, or select a line of the console or a queue.")
            return
        history = self.session.history()
        title = subject_title(history, subject)
        links = [
            (f"← {sentence(text)}" if index else sentence(text), Jump(step))
            for index, (step, text) in enumerate(islice(cause_texts(history, subject), MOST_LINKS))
        ] or [(sentence(f"{title} is where the program starts"), Jump(subject.step))]
        said = " ".join([self._rule_for(subject), *flow_sentences(history, subject)]).strip()
        dialog = Chooser(f"Why {title}?", links, said, "jumps")
        dropped = history.trace.dropped.steps

        def follow(target: Jump | Shown | None) -> None:
            if isinstance(target, Jump):  # A long run can drop steps while the dialog is open.
                target = Jump(target.step - (history.trace.dropped.steps - dropped))
            self.shell.follow(target)

        self.shell.push_screen(dialog, follow)

    def _rule_for(self, subject: "Subject") -> str:
        """Against what is marked, or else against its neighbour."""
        from evtui.analysis import why
        from evtui.wording.orders import verdict_sentence
        from evtui.wording.why import ordering_sentences

        session, history = self.session, self.session.history()
        other, session.marked = session.marked, None
        if other in (None, subject):
            other = why.neighbour(history, subject)
        if other is None:
            return ""
        said = [*ordering_sentences(history, why.compare(subject, other))]
        if races := session.races:
            said.append(verdict_sentence(races.exploration, races.verdict(subject, other)))
        elif subject.run != other.run:
            said.append("Whether that is guaranteed is not known yet: x searches for other orders.")
        return " ".join(said)
