"""The command palette. Textual's own searches in a worker, so Enter can choose from an old list."""

from collections.abc import Iterator

from textual.fuzzy import Matcher

from evtui.ui.screens.dialogs import Chooser


class Commands(Chooser[str]):
    """Returns the call of the command that was chosen."""

    def __init__(self, commands: list[tuple[str, str, str]]) -> None:
        """Each command is a name, its help and its call."""
        self._commands = commands
        super().__init__("Commands", self._matching, verb="runs")

    def _matching(self, text: str) -> Iterator[tuple[str, str]]:
        """The commands whose names hold the text's letters in order, with the best match first."""
        wanted, width = text.strip(), max(len(name) for name, _, _ in self._commands)
        matcher = Matcher(wanted)
        scores = {name: matcher.match(name) if wanted else 1 for name, _, _ in self._commands}
        for name, help, call in sorted(self._commands, key=lambda each: -scores[each[0]]):
            if scores[name]:
                yield f"{name:<{width}}  {help}", call
