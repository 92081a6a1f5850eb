"""evtui's side of a supervisor: starts a command through it, waits for it, and stops it."""

import os
import shutil
import signal
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from evtui import platforms
from evtui.errors import cannot_run
from evtui.live.supervisor import link as messages
from evtui.live.supervisor.link import Link
from evtui.live.supervisor.starting import claim


class Command(NamedTuple):
    words: list[str]
    environment: dict[str, str]


class Descendant(NamedTuple):
    pid: int
    words: list[str]
    folder: str


class Supervised:
    """One run of a command, with all the processes that descend from it. Thread-safe."""

    def __init__(self, link: Link) -> None:
        self._link, self._lock, self._is_stopping = link, Lock(), False
        self.started: Future[int | str] = Future()
        """The command's process id, or why it could not start."""
        self.status: Future[int] = Future()
        """The command's exit code, or minus the number of the signal that ended it."""
        self.killed: Future[list[str]] = Future()
        """Once all have been stopped: the names of the processes that outlasted SIGTERM."""
        self.unrecorded: list[Descendant] = []
        """The JavaScript runtimes, so far, that did not load the recorder."""
        self.left_running: Future[list[Descendant]] = Future()

    @property
    def pid(self) -> int:
        return int(self.started.result())

    def send_signal(self, number: int) -> None:
        """To the command's own process, unless it has ended."""
        with suppress(ProcessLookupError):
            if not self.status.done():
                os.kill(self.pid, number)

    def stop(self) -> None:
        """Begins to end every process of the run. `killed` tells when that is over."""
        with self._lock:
            if not self._is_stopping:
                self._is_stopping = True
                self._link.send(messages.STOP)

    def nodes_left_running(self) -> list[Descendant]:
        """Once the command has ended. It may be asked once, and waits briefly for them to end."""
        self._link.send(messages.LEFT_RUNNING)
        return self.left_running.result()

    def release(self) -> None:
        """Lets what the command has left running outlive evtui."""
        self._link.send(messages.RELEASE)


class Supervisor:
    """Runs commands one after another. It has a temporary folder, which never outlasts it."""

    def __init__(self) -> None:
        self._process, connection = claim()
        self._link = Link(connection)
        self.folder = Path(tempfile.mkdtemp(prefix="evtui-")).resolve()
        self._link.send(messages.FOLDER, str(self.folder))
        self._run = Supervised(self._link)
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    def start(self, command: Command, streams: Sequence[int], has_own_session: bool) -> Supervised:
        """The streams are the descriptors for the command's standard input, output and error."""
        run = self._run = Supervised(self._link)
        self._link.send(messages.START, *command, has_own_session, descriptors=streams)
        if not self._listener.is_alive():
            self._abandon()
        if isinstance(reason := run.started.result(), str):
            raise cannot_run(f"cannot start {command.words[0]}: {reason}")
        return run

    def _listen(self) -> None:
        while message := self._link.receive():
            run = self._run
            match message:
                case messages.STARTED | messages.FAILED_TO_START, result:
                    run.started.set_result(result)
                case messages.EXITED, status:
                    run.status.set_result(status)
                case messages.STOPPED, killed:
                    run.killed.set_result(killed)
                case messages.UNRECORDED, *fields:
                    run.unrecorded.append(Descendant(*fields))
                case messages.LEFT_RUNNING, nodes:
                    run.left_running.set_result([Descendant(*each) for each in nodes])
        self._abandon()

    def _abandon(self) -> None:
        """Leaves nobody waiting for a supervisor that has gone."""
        run = self._run
        if not run.started.done():
            run.started.set_result("evtui's supervising process has gone")
        elif isinstance(run.started.result(), int):
            run.send_signal(signal.SIGTERM)
        if not run.status.done():
            run.status.set_result(-platforms.KILL)
        for answer in run.killed, run.left_running:
            if not answer.done():
                answer.set_result([])

    def close(self) -> None:
        """Returns once every process that was not released has ended."""
        self._link.close()
        self._listener.join()
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
