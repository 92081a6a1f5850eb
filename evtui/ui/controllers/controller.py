"""What every controller has."""

from evtui.ui.shell import Shell


class Controller:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.session, self.view = shell, shell.session, shell.view
        self.cursor, self.show = shell.session.cursor, shell.show

    def start(self) -> None:
        """Called once the screen is up."""
