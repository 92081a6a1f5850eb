"""Runs the user's command once under a plan, and leaves none of its processes behind."""

import os
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import NamedTuple

from evtui.errors import cannot_run, exit_code_of
from evtui.launch import MILLION, Launch
from evtui.live.holds.log import Log
from evtui.live.node.process import NEEDED, TOO_OLD, Purpose, check_system, no_room, prepare
from evtui.live.node.spool import Spool
from evtui.live.node.unfollowed import unfollowed
from evtui.live.plans import Hold, Plan
from evtui.live.supervisor.client import Supervised, Supervisor
from evtui.trace.schema import Unrecorded


class Trial(NamedTuple):
    plan: Plan
    exit_code: int | None
    """None if it was still running when its time was up."""
    stdout: str
    stderr: str
    seconds: float
    log: Log
    is_output_cut: bool = False
    """Only the end of the output was kept, since it passed the `output` limit."""
    unfollowed: tuple[Unrecorded, ...] = ()
    """The processes whose work could not be delayed, or that did not run as they would alone."""

    @property
    def held(self) -> tuple[Hold, ...]:
        """Those of the plan's holds whose operations came."""
        return tuple(hold for hold in self.plan.holds if hold.key in self.log.held)


class Stopped(Exception):
    """The hunt is over, so the run tells nothing."""


class Trials:
    """Thread-safe: each thread may run its own trial."""

    def __init__(self, launch: Launch) -> None:
        check_system()
        self._launch, self._lock = launch, Lock()
        self._idle_supervisors: list[Supervisor] = []
        self._running: set[Supervised] = set()
        self._is_stopped = False
        self.killed: list[str] = []
        """The names of the processes, in all runs so far, that outlasted SIGTERM."""

    def run(self, plan: Plan, most_seconds: float, purpose: Purpose = Purpose.TRIAL) -> Trial:
        most_bytes = self._launch.limits.output * MILLION
        with (
            self._supervisor() as supervisor,
            TemporaryDirectory(dir=supervisor.folder, ignore_cleanup_errors=True) as name,
            closing(Spool(most_bytes)) as stdout,
            closing(Spool(most_bytes)) as stderr,
        ):
            folder = Path(name)
            command = prepare(self._launch, folder, purpose, plan)
            with self._lock, Path(os.devnull).open("rb") as stdin:
                if self._is_stopped:
                    raise Stopped
                streams = stdin.fileno(), stdout.descriptor, stderr.descriptor
                run = supervisor.start(command, streams, has_own_session=True)
                self._running.add(run)
            began = time.monotonic()
            try:
                has_ended = bool(wait([run.status], most_seconds).done)
                seconds = time.monotonic() - began
            finally:
                run.stop()
                killed = run.killed.result()
                with self._lock:
                    self._running.discard(run)
                    self.killed += killed
            if self._is_stopped:
                raise Stopped
            status, log = run.status.result(), Log(folder)
            if shutil.disk_usage(folder).free == 0:  # The log may lack its end.
                raise no_room(folder)
            if not log.threads and (status == TOO_OLD or (folder / "too-old").exists()):
                raise cannot_run(f"{NEEDED}, and this one is older")
            return Trial(
                plan,
                exit_code_of(status) if has_ended else None,
                stdout.text(),
                stderr.text(),
                seconds,
                log,
                is_output_cut=stdout.is_cut or stderr.is_cut,
                unfollowed=(*log.unfollowed, *unfollowed(self._launch, run, folder)),
            )

    @contextmanager
    def _supervisor(self) -> Iterator[Supervisor]:
        """Lends an idle one, since starting a supervisor takes as long as a short trial."""
        with self._lock:
            supervisor = self._idle_supervisors.pop() if self._idle_supervisors else Supervisor()
        try:
            yield supervisor
        finally:
            with self._lock:
                self._idle_supervisors.append(supervisor)

    def stop(self) -> None:
        """Begins to end the trials that are running, and lets no more start."""
        with self._lock:
            self._is_stopped = True
            for run in self._running:
                run.stop()

    def close(self) -> None:
        """Once no thread is running a trial."""
        while self._idle_supervisors:
            self._idle_supervisors.pop().close()
