"""Acting on the program itself: input to its page, and signals to a live one."""

import asyncio
import signal
from bisect import bisect_left

from evtui import platforms
from evtui.analysis.interactions import WAIT, interactions, interactions_now
from evtui.errors import Ended, Reason
from evtui.launch import Input
from evtui.text import duration
from evtui.trace.replay import Replay
from evtui.ui.controllers.controller import Controller
from evtui.wording.phrases import sentence

CHECK_WAIT_EVERY_S = 0.02


class Interacting(Controller):
    def start(self) -> None:
        self.shell.app_resume_signal.subscribe(self.shell, self._resume_program, immediate=True)

    def interact(self) -> None:
        from evtui.ui.screens.interact import InteractScreen

        self.view.is_playing = False
        self.session.stop()
        moment = self.cursor.moment
        ending = moment.trace.ending
        is_real = bool(self.session.launch.live) and self.session.launch.host.has_page
        if not is_real and self.shell.refuses("A click"):
            return
        if is_real:
            self._offer_real_input()
        elif not self.session.launch.host.has_page:
            self.show("Only the browser has a page to click, and h switches to it.")
        elif self.cursor.is_at_end and ending and ending.reason is not Reason.FINISHED:
            self.show("The recording stops here, so step back before you click.")
        elif choices := interactions(moment):
            self.shell.push_screen(InteractScreen([*choices, WAIT], moment), self._send_input)
        else:
            self.show("At this step nothing in the page listens for what a user can do.")

    def _offer_real_input(self) -> None:
        """A real page is where it is now, whichever step is on the screen."""
        from evtui.ui.screens.interact import InteractScreen

        async def send(sent: Input) -> None:
            self.cursor.jump_to_end()
            self.show(f"Sending ‘{sent.label}’…")
            try:
                await self.session.send_real_input(sent)
                self.show(f"Sent ‘{sent.label}’. Its steps come as they run; Esc stops following.")
            except Ended as refusal:
                self.show(sentence(refusal.ending.message))

        def take(sent: Input | None) -> None:
            if sent:
                self.shell.run_worker(send(sent), group="input")

        now = self.cursor.replay.at(self.cursor.last)
        if now.trace.ending:
            is_open = self.session.is_running_live
            self.show(
                f"This page has gone. {'J goes to the new one' if is_open else 'r opens it again'}."
            )
        elif choices := interactions_now(now.replay):
            self.shell.push_screen(InteractScreen(choices, now), take)
        else:
            self.show("Nothing in the page listens for what a user can do.")

    def _send_input(self, sent: Input | None) -> None:
        async def record_again(sent: Input) -> None:
            await self.session.send_input(sent)
            await self.shell.show_new_run()
            if sent.action == WAIT.action:
                await self._go_to_end_of(sent)

        if sent:
            self.show(f"Recording what follows ‘{sent.label}’…")
            self.shell.run_worker(record_again(sent), group="load", exclusive=True)

    async def _go_to_end_of(self, wait: Input) -> None:
        """The next input is then sent after it. Any move of the user's own ends this one."""
        cursor, replay, end = self.cursor, self.cursor.replay, wait.time + wait.gap
        while replay.at(cursor.last).time < end and not replay.trace.ending:
            cursor.jump(reached := cursor.last)
            self.session.note_move()
            await asyncio.sleep(CHECK_WAIT_EVERY_S)
            if (cursor.replay, cursor.step) != (replay, reached):
                return
        cursor.jump(bisect_left(range(len(replay)), end, key=lambda step: replay.trace.times[step]))
        passed = duration(cursor.moment.time - wait.time)
        self.show(f"The clock has moved on by {passed}. Step back to see what ran, or press i.")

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
            has_page = self.session.launch.host.has_page
            what = "The browser has closed" if has_page else "The program got SIGINT"
            self.show(f"{what}. Its trace stays, and q leaves.")
        else:
            await self.shell.action_quit()

    def suspend(self) -> None:
        """A live program has a session of its own, which the terminal's Ctrl+Z does not reach."""
        if platforms.PAUSE is None:
            self.show("Windows cannot suspend a program. q leaves.")
            return
        self.session.signal_program(platforms.PAUSE)
        self.shell.action_suspend_process()

    def _resume_program(self, _: object) -> None:
        if platforms.RESUME is not None:  # Coming back from the editor resumes too.
            self.session.signal_program(platforms.RESUME)
