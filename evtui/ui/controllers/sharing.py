"""The palette's exports."""

from collections.abc import Iterator

from evtui.ui.controllers.controller import Controller


class Sharing(Controller):
    def commands(self) -> Iterator[tuple[str, str, str]]:
        """For the palette: each with its name, its help and its call."""
        yield from ()
