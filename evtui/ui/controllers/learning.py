"""The course: going from lesson to lesson, and noting which are done."""

from evtui.source.course import Achievement, lessons
from evtui.ui.controllers.controller import Controller
from evtui.ui.controllers.editing import Editing
from evtui.ui.shell import Shell


class Learning(Controller):
    def __init__(self, shell: Shell, editing: Editing) -> None:
        super().__init__(shell)
        self._editing = editing
        self._noted: set[tuple[str, Achievement]] = set()
        self._has_warned = False

    def start(self) -> None:
        self.shell.before_redraw.append(self._note_the_end)

    def _note_the_end(self) -> None:
        if self.cursor.is_at_end:
            self.note(Achievement.FINISHED)

    def note(self, achievement: Achievement) -> None:
        lesson = self.session.unchanged_lesson
        if lesson is None or (lesson, achievement) in self._noted:
            return
        from evtui.debugger.progress import remember

        self._noted.add((lesson, achievement))
        try:
            remember(lesson, achievement)
        except OSError as error:
            if not self._has_warned:
                self.view.notice = f"Your progress cannot be saved: {error.strerror}."
            self._has_warned = True

    def turn(self, direction: int) -> None:
        names, current = [lesson.name for lesson in lessons()], self.session.lesson
        if current is None:
            self.show("This program is not a lesson. Ctrl+O lists the course.")
        elif 0 <= (index := names.index(current) + direction) < len(names):
            self._editing.open_lesson(names[index])
        else:
            edge = "last" if direction > 0 else "first"
            self.show(f"This is the {edge} lesson. Ctrl+O lists the course.")
