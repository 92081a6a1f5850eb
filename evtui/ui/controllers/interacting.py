"""Acting on the program itself: input to its page, and signals to a live one."""

import signal

from evtui.analysis.interactions import interactions
from evtui.errors import Reason
from evtui.launch import Input
from evtui.trace.replay import Replay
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

    def choose_process(self) -> None:
        from evtui.ui.screens.dialogs import Chooser
        from evtui.wording.processes import process_summary

        async def switch(replay: Replay | None) -> None:
            if replay is not None and replay is not self.cursor.replay:
                self.session.switch_process(replay)
                await self.shell.show_other_process()

        replays = self.session.replays
        if len(replays) < 2:
            self.show("No other process or worker has run one of your files.")
            return
        choices = [
            (
                f"{'▶' if each is self.cursor.replay else ' '} {number}  {process_summary(each)}",
                each,
            )
            for number, each in enumerate(replays, 1)
        ]
        self.shell.push_screen(Chooser("Processes and workers", choices, "", "switches"), switch)

    async def interrupt(self) -> None:
        if self.session.is_running_live:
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
