"""Choosing the flow that the debugger follows."""

from evtui.analysis.flows import flows_of
from evtui.ui.controllers.controller import Controller
from evtui.ui.shell import Shell
from evtui.wording.flows import flow_title, no_such_flow, titled
from evtui.wording.phrases import sentence

CHECK_EVERY_S = 0.2


class Following(Controller):
    def __init__(self, shell: Shell, text: str | None) -> None:
        super().__init__(shell)
        self._text = text

    def start(self) -> None:
        if self._text is not None:
            self.cursor.follow(titled(self._text))
            self._checker = self.shell.set_interval(CHECK_EVERY_S, self._check_found)
            self.show()

    def _check_found(self) -> None:
        """The flow that the command line names may come late in the run, or never."""
        followed = self.cursor.followed
        if followed and not followed.steps:
            if not self.session.trace.ending:
                return
            self.cursor.follow(None)
            self.show(sentence(no_such_flow(followed.flows, self._text or "")))
        self._checker.stop()

    def choose(self, index: int) -> None:
        """Choosing the one that is followed lets it go."""
        flow, followed = flows_of(self.cursor.replay).all[index], self.cursor.followed
        if followed and followed.chosen == [flow]:
            self.toggle()
            return
        self.view.is_playing = False
        self.cursor.follow(flow.__eq__)
        self.show(f"Following {flow_title(flow)}: steps stay within it. G stops following.")

    def toggle(self) -> None:
        if self.cursor.followed:
            self.cursor.follow(None)
            self.show("No flow is followed.")
        elif flow := flows_of(self.cursor.replay).of_step(self.cursor.step):
            self.choose(flow.id)
        else:
            self.show("This step is in no known flow. g lists the flows.")
