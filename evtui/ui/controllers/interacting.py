"""Acting on the program itself: input to its page, and signals to a live one."""

import signal

from evtui.analysis.interactions import interactions
from evtui.errors import Reason
from evtui.launch import Input
from evtui.ui.controllers.controller import Controller


class Interacting(Controller):
    def start(self) -> None:
        self.shell.app_resume_signal.subscribe(self.shell, self._resume_program, immediate=True)

    def interact(self) -> None:
        from evtui.ui.screens.interact import InteractScreen

        self.view.is_playing = False
        self.session.stop()
        moment = self.cursor.moment
        ending = moment.trace.ending
        if self.shell.refuses("A click"):
            return
        if not self.session.launch.host.has_page:
            self.show("Only the browser has a page to click, and h switches to it.")
        elif self.cursor.is_at_end and ending and ending.reason is not Reason.FINISHED:
            self.show("The recording stops here, so step back before you click.")
        elif choices := interactions(moment):
            self.shell.push_screen(InteractScreen(choices, moment.step), self._send_input)
        else:
            self.show("At this step nothing in the page listens for a click, a key or an edit.")

    def _send_input(self, sent: Input | None) -> None:
        async def record_again(sent: Input) -> None:
            await self.session.send_input(sent)
            await self.shell.show_new_run()

        if sent:
            self.show(f"Recording what follows ‘{sent.label}’…")
            self.shell.run_worker(record_again(sent), group="load", exclusive=True)

    async def interrupt(self) -> None:
        if self.session.launch.live and not self.session.trace.ending:
            self.session.signal_program(signal.SIGINT)
            self.show("The program got SIGINT. Its trace stays, and q leaves.")
        else:
            await self.shell.action_quit()

    def suspend(self) -> None:
        """A live program has a session of its own, which the terminal's Ctrl+Z does not reach."""
        self.session.signal_program(signal.SIGSTOP)
        self.shell.action_suspend_process()

    def _resume_program(self, _: object) -> None:
        self.session.signal_program(signal.SIGCONT)
