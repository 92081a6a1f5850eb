"""The supervisor process. It runs one command at a time, as `client.py` asks."""

import os
import socket
from threading import Thread

from evtui import platforms
from evtui.live.supervisor import link as messages
from evtui.live.supervisor.link import Link
from evtui.live.supervisor.process_tree import ProcessTree
from evtui.signals import on_termination


class Supervision:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._adopts_orphans = platforms.adopt_orphans()
        self._tree: ProcessTree | None = None
        self._reaper: Thread | None = None
        self._folder = ""

    def serve(self) -> None:
        """Until evtui closes the link, or dies."""
        while message := self._link.receive():
            match message:
                case messages.FOLDER, folder:
                    self._folder = folder
                case messages.START, words, environment, has_own_session, *streams:
                    self._start(words, environment, has_own_session, streams)
                case [messages.STOP]:
                    self._link.send(messages.STOPPED, self._stop())
                case [messages.LEFT_RUNNING]:
                    left = self._tree.nodes_left_running() if self._tree else []
                    self._link.send(messages.LEFT_RUNNING, left)
                case [messages.RELEASE]:
                    self._tree = None
        self._stop()
        if os.path.isdir(self._folder):  # noqa: PTH112
            from shutil import rmtree

            rmtree(self._folder, ignore_errors=True)

    def _start(
        self, words: list[str], environment: dict[str, str], has_session: bool, streams: list[int]
    ) -> None:
        try:
            pid = platforms.spawn(words, environment, streams, has_session)
        except OSError as error:
            self._link.send(messages.FAILED_TO_START, error.strerror)
            return
        finally:
            for descriptor in streams:
                os.close(descriptor)
        # A command without a session of its own has now inherited evtui's group and terminal.
        # The supervisor leaves them, so that it survives a SIGKILL of the whole group.
        platforms.leave_session()
        self._link.send(messages.STARTED, pid)
        self._tree = ProcessTree(environment, self._adopts_orphans, self._report_unrecorded)
        self._reaper = Thread(target=self._reap, args=[pid], daemon=True)
        self._reaper.start()

    def _report_unrecorded(self, pid: int, words: list[str], folder: str) -> None:
        self._link.send(messages.UNRECORDED, pid, words, folder)

    def _reap(self, command: int) -> None:
        """Waits for the command, and for each orphan that the supervisor has adopted."""
        for pid, status in platforms.ended_children():
            if pid == command:
                self._link.send(messages.EXITED, status)

    def _stop(self) -> list[str]:
        tree, self._tree = self._tree, None
        if not (tree and self._reaper):
            return []
        killed = tree.stop()
        self._reaper.join(1)
        return killed


def main() -> None:
    # A signal that is meant for evtui must not take its supervisor away. A handler, unlike
    # SIG_IGN, is not inherited by the command.
    on_termination(lambda *_: None, "SIGINT", "SIGQUIT")
    connection = socket.socket(fileno=os.dup(0))
    Supervision(Link(connection)).serve()
    os._exit(0)  # Threads may still be waiting for processes that were released.


if __name__ == "__main__":
    main()
