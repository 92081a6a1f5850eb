"""The actions about other orders and other hosts."""

from typing import TYPE_CHECKING

from evtui.hosts import HOSTS
from evtui.text import counted
from evtui.ui.controllers.controller import Controller
from evtui.ui.controllers.hunting import Hunting
from evtui.wording.phrases import sentence

if TYPE_CHECKING:
    from evtui.analysis.exploration import Exploration
    from evtui.analysis.races import Fork

CHECK_EVERY_S = 0.4
MOST_LINES_SHOWN = 30


class Exploring(Controller):
    def start(self) -> None:
        self.shell.set_interval(CHECK_EVERY_S, self._search_unasked)

    def _search_unasked(self) -> None:
        session = self.session
        is_wanted = session.is_short or self.shell.board.drawer_name == "findings"
        if session.trace.ending and session.exploration is None and is_wanted:
            self.shell.run_worker(self._search_quietly(), group="search", exclusive=True)

    async def _search_quietly(self) -> None:
        if await self.session.search(is_quick=True, on_progress=lambda _: None):
            self.show(self.view.notice)

    def _show_progress(self, exploration: "Exploration") -> None:
        found = counted(len(exploration.outcomes), "order")
        self.show(f"Searching: {exploration.runs:,} runs, {found}… Esc stops here.")

    def other_orders(self) -> None:
        if self.session.launch.live and self.session.launch.host.has_page:
            self.show("For a real page, `evtui explore --live` tries it with each response late.")
        elif self.session.launch.live:
            Hunting(self.shell).ask()
        elif self.shell.refuses("Searching for other orders"):
            return
        elif not self.session.trace.ending:
            self.show("Other orders need the whole run, which End records.")
        else:
            self.shell.run_worker(self._offer_orders(), group="search", exclusive=True)

    async def _offer_orders(self) -> None:
        from evtui.ui.screens.dialogs import Chooser
        from evtui.wording.orders import deciding_choice, search_summary, shown_lines

        session = self.session
        if session.races is None or session.races.exploration.was_stopped:
            await session.search(is_quick=False, on_progress=self._show_progress)
        races = session.races
        summary = search_summary(races.exploration) if races else ""
        self.show("" if races and races.forks else summary)
        if races is None or not races.forks:
            return

        async def switch(fork: "Fork | None") -> None:
            if fork:
                await session.replace_run(fork.outcome.launch, fork.their_step)
                await self.shell.show_new_run()
                schedule = f"--schedule {fork.outcome.launch.schedule_id}"
                self.show(sentence(f"{deciding_choice(fork.outcome)} ({schedule})"))

        def label(fork: "Fork") -> str:
            lines = shown_lines(races.exploration, fork.outcome)[:MOST_LINES_SHOWN]
            output = " ⏎ ".join(text for text, _ in lines)
            return f"{output[:200]}  ({deciding_choice(fork.outcome)})"

        choices = [
            (label(fork), fork)
            for fork in sorted(races.forks, key=lambda each: each.our_step != self.cursor.step)
        ]
        self.shell.push_screen(Chooser("Other orders", choices, summary, "switches"), switch)

    def compare(self) -> None:
        from evtui.analysis.comparison import Comparison
        from evtui.ui.screens.comparison import ComparisonScreen

        if not self.shell.refuses("Comparing hosts"):
            self.shell.push_screen(
                ComparisonScreen(Comparison(self.session.launch, HOSTS.values()))
            )
