"""What the panes that open on demand share: one place, and a row of tabs."""

from textual import events

from evtui.ui.actions import TABS, runnable
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.rows import Row, Span, width_of


class Tab(Pane):
    def note(self) -> Row:
        return ()

    def _tabs(self) -> dict[str, list[Span]]:
        """Where the row is short, the last of the closed tabs show only their keys."""
        tabs: dict[str, list[Span]] = {
            name: [(f" {action.name} ", "script lit")]
            if name == self.id
            else [(f" {action.shown_keys[0]}", "key"), (f" {action.name} ", "dim")]
            for name, action in TABS.items()
        }
        for name in reversed(tabs):
            if name != self.id and sum(map(width_of, tabs.values())) + 2 > self.drawn_size.width:
                tabs[name][1] = (" ", "dim")
        return tabs

    def heading(self) -> Heading:
        title = tuple(span for spans in self._tabs().values() for span in spans)
        has_room = width_of((*title, *self.note())) + 6 <= self.drawn_size.width
        return Heading(title, self.note() if has_room else ())

    async def on_click(self, event: events.Click) -> None:
        edge = 1
        for name, spans in self._tabs().items() if event.y == 0 else ():
            edge += width_of(spans)
            if event.x < edge:
                self.app.call_next(self.app.run_action, runnable(TABS[name].call))
                return
