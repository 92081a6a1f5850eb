"""The actions about other orders and other hosts."""

import asyncio
from typing import TYPE_CHECKING

from evtui.debugger.wording import sentence
from evtui.text import counted
from evtui.ui.stepper import SHORT_RUN, Stepper

if TYPE_CHECKING:
    from evtui.analysis.races import Fork

CHECK_EVERY_S = 0.4
MOST_LINES_SHOWN = 30


class Ordering(Stepper):
    def on_mount(self) -> None:
        self.set_interval(CHECK_EVERY_S, self._search_unasked)

    def _search_unasked(self) -> None:
        view, trace = self.view, self.cursor.replay.trace
        is_wanted = len(trace) < SHORT_RUN or self.board.drawer_name == "findings"
        if trace.ending and view.exploration is None and is_wanted:
            self.run_worker(self._search(is_quick=True), group="search", exclusive=True)

    async def _search(self, is_quick: bool) -> None:
        from evtui.analysis.exploration import Exploration
        from evtui.analysis.races import Races

        view = self.view
        if view.exploration:
            view.exploration.stop()
        exploration = view.exploration = Exploration(view.launch, is_quick, self.cursor.replay)

        def search() -> Races:
            exploration.run()
            races = Races(view.history(), exploration, view.launch.jitter)
            races.findings  # noqa: B018 (worked out here, and not while a key waits)
            return races

        result = asyncio.ensure_future(asyncio.to_thread(search))
        while not (await asyncio.wait([result], timeout=CHECK_EVERY_S))[0]:
            if not is_quick:
                found = counted(len(exploration.outcomes), "order")
                self.show(f"Searching: {exploration.runs:,} runs, {found}… Esc stops here.")
        if view.exploration is exploration:
            view.races = result.result()
            self.show(view.notice * is_quick)

    def action_halt(self) -> None:
        if (exploration := self.view.exploration) and not exploration.is_quick:
            exploration.stop()
        super().action_halt()

    def action_other_orders(self) -> None:
        if self.refuses("Searching for other orders"):
            return
        if not self.cursor.replay.trace.ending:
            self.show("Other orders need the whole run, which End records.")
        else:
            self.run_worker(self._offer_orders(), group="search", exclusive=True)

    async def _offer_orders(self) -> None:
        from evtui.analysis.differences import deciding_choice
        from evtui.ui.dialogs import Chooser

        view = self.view
        if view.races is None or (view.exploration and view.exploration.was_stopped):
            await self._search(is_quick=False)
        if view.races is None or not view.races.forks:
            self.show(view.races.summary if view.races else "")
            return

        async def switch(fork: "Fork | None") -> None:
            if fork:
                await self.replace_run(fork.outcome.launch, fork.their_step)
                schedule = f"--schedule {fork.outcome.launch.schedule_id}"
                self.show(sentence(f"{deciding_choice(fork.outcome)} ({schedule})"))

        choices = [
            (
                f"{' ⏎ '.join(fork.outcome.stdout.splitlines()[:MOST_LINES_SHOWN])[:200]}"
                f"  ({deciding_choice(fork.outcome)})",
                fork,
            )
            for fork in sorted(view.races.forks, key=lambda each: each.our_step != view.moment.step)
        ]
        self.push_screen(Chooser("Other orders", choices, view.races.summary, "switches"), switch)

    def action_compare(self) -> None:
        from evtui.analysis.comparison import Comparison
        from evtui.ui.comparison_screen import ComparisonScreen

        if not self.refuses("Comparing hosts"):
            self.push_screen(ComparisonScreen(Comparison(self.view.launch)))
