"""The actions that ask why."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from evtui.trace.console import writes_by
from evtui.ui.controllers.controller import Controller
from evtui.ui.rows import Jump, Printed, Queued, Shown
from evtui.wording.phrases import sentence

if TYPE_CHECKING:
    from evtui.analysis.history import History
    from evtui.analysis.why import Ordering, Subject

MOST_LINKS = 200


class Answer(NamedTuple):
    title: str
    links: Sequence[tuple[str, Jump | Shown]]
    said: str = ""


class Explaining(Controller):
    def mark(self) -> None:
        session, target, step = (
            self.session,
            self.shell.board.focused_pane.target,
            self.view.moment.step,
        )

        def work_out() -> "tuple[Subject | None, str]":
            from evtui.wording.why import subject_title

            history = session.history()
            subject = _subject(history, target, step)
            if subject is None or subject == session.marked:
                return None, "Nothing is marked."
            how = "select another line or entry, and w says what ordered the two"
            return subject, f"Marked {subject_title(history, subject)}: {how}."

        def take(answer: "tuple[Subject | None, str]") -> None:
            session.marked, said = answer
            self.show(said)

        self.shell.errands.run("Marking", work_out, take, outlasts_moves=True)

    def why(self) -> None:
        session, board, step = self.session, self.shell.board, self.view.moment.step
        is_chosen = board.focused_pane is board.source and board.source.is_line_chosen
        target, line = board.focused_pane.target, board.source.cursor_line

        def work_out() -> Answer | str:
            history = session.history()
            if is_chosen and session.marked is None:
                return self._why_line(history, *line, step)
            if subject := _subject(history, target, step):
                return self._why_subject(history, subject)
            is_trimmed = history.trace.dropped.steps
            said = "What ran before this was dropped" if is_trimmed else "Nothing has run yet"
            return f"{said}. Step on, or select a line of the source, the console or a queue."

        self.shell.errands.run("Working out why", work_out, self._offer)

    def _why_subject(self, history: "History", subject: "Subject") -> Answer:
        from evtui.wording.why import cause_texts, chain_table, flow_sentences, subject_title

        title = subject_title(history, subject)
        ordering = self._ordering_of(history, subject)
        table = chain_table(ordering) if ordering else []
        first_turn = next((step for _, step in table if step is not None), 0)
        links = [(row, Jump(first_turn if step is None else step)) for row, step in table]
        # The table stands for the causes that are in it.
        causes = (
            each for each in cause_texts(history, subject) if not table or each[0] < first_turn
        )
        links += (
            (f"← {sentence(text)}" if index or table else sentence(text), Jump(step))
            for index, (step, text) in enumerate(islice(causes, MOST_LINKS))
        )
        links = links or [(sentence(f"{title} is where the program starts"), Jump(subject.step))]
        rule = self._rule_of(history, ordering) if ordering else []
        said = " ".join([*rule, *flow_sentences(history, subject)])
        return Answer(f"Why {title}?", links, said)

    def _offer(self, answer: Answer | str) -> None:
        from evtui.ui.screens.dialogs import Chooser

        if isinstance(answer, str):
            self.show(answer)
            return
        self.session.marked = None
        trace = self.session.trace
        dropped = trace.dropped.steps

        def follow(target: Jump | Shown | None) -> None:
            if isinstance(target, Jump):  # A long run can drop steps while the dialog is open.
                target = Jump(target.step - (trace.dropped.steps - dropped))
            self.shell.follow(target)

        self.shell.push_screen(Chooser(*answer, "jumps"), follow)

    def _why_line(self, history: "History", source: int, line: int, now: int) -> Answer | str:
        """A step of another process cannot be jumped to, so its row leads back to the line."""
        from evtui.analysis.history import History
        from evtui.analysis.why_not import why_not
        from evtui.wording.why_not import ELSEWHERE, answer_rows, no_code_sentence, question

        session = self.session
        # While the future is hidden, every whole trace would give it away.
        wholes = session.replays if history.replay is session.whole else []
        others = [History(each) for each in wholes if each is not history.replay]
        text = history.trace.sources[source]
        verdicts = why_not([history, *others], text, line)
        if not verdicts:
            return no_code_sentence(line, text.is_page)
        links: list[tuple[str, Jump | Shown]] = []
        for verdict in verdicts:
            rows = answer_rows(verdict, line, len(verdicts) == 1, now)
            for index, (said, step, site) in enumerate(islice(rows, MOST_LINKS)):
                target: Jump | Shown = Shown(source, line)
                if verdict.history is history and step is not None:
                    target = Jump(step)
                elif verdict.history is history and site:
                    target = Shown(site.source, site.line)
                links.append((f"← {sentence(said)}" if index else said, target))
        is_elsewhere = any(each.history is not history for each in verdicts)
        return Answer(question(line, verdicts), links, ELSEWHERE if is_elsewhere else "")

    def _ordering_of(self, history: "History", subject: "Subject") -> "Ordering | None":
        """Against what is marked, or else against its neighbour."""
        from evtui.analysis import why

        other = self.session.marked
        if other in (None, subject):
            other = why.neighbour(history, subject)
        return why.compare(subject, other) if other else None

    def _rule_of(self, history: "History", ordering: "Ordering") -> list[str]:
        from evtui.wording.orders import verdict_sentence
        from evtui.wording.why import ordering_sentences

        first, second = ordering.first, ordering.second
        said = [*ordering_sentences(history, ordering)]
        if races := self.session.races:
            said.append(verdict_sentence(races.exploration, races.verdict(first, second)))
        elif first.run != second.run:
            said.append("Whether that is guaranteed is not known yet: x searches for other orders.")
        return said


def _subject(history: "History", target: object, step: int) -> "Subject | None":
    """What is selected, or else what has just been printed, or else the latest callback."""
    from evtui.analysis import why

    if isinstance(target, Printed):
        return why.of_write(history, target.write)
    if isinstance(target, Queued):
        return why.of_entry(history, target.job, step)
    run, printed = history.run_at(step), writes_by(history.trace, step)
    while run and run.job.is_hidden and run.end < step:
        run = history.run_at(run.start - 1)
    if run and printed and history.trace.writes["step"][printed - 1] > run.start:
        return why.of_write(history, printed - 1)
    return why.of_run(run) if run else None
