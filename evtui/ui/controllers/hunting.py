"""The hunt for a race in a live run."""

import asyncio
from typing import TYPE_CHECKING

from evtui.errors import Ended
from evtui.ui.controllers.controller import Controller
from evtui.wording.endings import ending_message
from evtui.wording.phrases import sentence

if TYPE_CHECKING:
    from evtui.analysis.hunt import Hunt
    from evtui.live.plans import Plan

LOOK_EVERY_S = 0.05


class Hunting(Controller):
    def ask(self) -> None:
        from evtui.ui.screens.dialogs import Chooser
        from evtui.wording.hunt import EFFECTS

        def take(is_wanted: bool | None) -> None:
            if is_wanted:
                self.shell.run_worker(self._hunt(), group="hunt", exclusive=True)

        ends = " The run on screen is ended first." if self.session.is_running_live else ""
        answers = [("Go back", False), ("Search, with real effects", True)]
        self.shell.push_screen(
            Chooser("Make I/O late, to find a race?", answers, EFFECTS + ends), take
        )

    async def _hunt(self) -> None:
        from evtui.ui.screens.dialogs import Chooser
        from evtui.wording.hunt import hunt_summary, progress_text, race_clause

        def show_progress(hunt: "Hunt") -> None:
            self.show(f"Searching: {progress_text(hunt)}… Esc stops here.")

        try:
            hunt = await self.session.hunt(show_progress)
        except Ended as ended:
            self.show(sentence(ending_message(ended.ending)))
            return

        def take(plan: "Plan | None") -> None:
            if plan:
                self.shell.run_worker(self._replay(plan), group="load", exclusive=True)

        self.show()
        answers: list[tuple[str, Plan | None]] = [("Go back", None)]
        said = hunt_summary(hunt)
        if race := hunt.race:
            said = f"{sentence(race_clause(hunt, race))} {said}"
            answers.insert(
                0, (f"Record that run (--schedule {race.trial.plan.id})", race.trial.plan)
            )
        self.shell.push_screen(Chooser("Races", answers, said), take)

    async def _replay(self, plan: "Plan") -> None:
        session = self.session
        assert session.launch.live
        live = session.document.live = session.launch.live._replace(plan=plan)
        try:
            await session.replace_run(session.launch._replace(live=live))
        except Ended as ended:
            self.show(sentence(ending_message(ended.ending)))
            return
        await self.shell.show_new_run()
        while not session.first_hold() and (session.is_running_live or not session.trace.ending):
            await asyncio.sleep(LOOK_EVERY_S)
        if found := session.first_hold():
            replay, step = found
            session.switch_process(replay)
            session.cursor.jump(step)
            await self.shell.show_other_process()
