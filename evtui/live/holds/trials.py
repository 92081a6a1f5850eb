"""Runs the user's command once under a plan, and leaves none of its processes behind."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Timer
from typing import NamedTuple

from evtui import platforms
from evtui.errors import cannot_run, exit_code_of
from evtui.launch import Launch
from evtui.live.holds.log import Log
from evtui.live.node.process import NEEDED, TOO_OLD, Purpose, check_system, prepare, spawn
from evtui.live.plans import Hold, Plan


class Trial(NamedTuple):
    plan: Plan
    exit_code: int | None
    """None if it was still running when its time was up."""
    stdout: str
    stderr: str
    seconds: float
    log: Log

    @property
    def held(self) -> tuple[Hold, ...]:
        """Those of the plan's holds whose operations came."""
        return tuple(hold for hold in self.plan.holds if hold.key in self.log.held)


class Stopped(Exception):
    """The hunt is over, so the run tells nothing."""


class Trials:
    """Several threads can run one each."""

    def __init__(self, launch: Launch) -> None:
        check_system()
        self._launch, self._lock = launch, Lock()
        self._running: set[int] = set()
        self._is_stopped = False

    def run(self, plan: Plan, most_seconds: float, purpose: Purpose = Purpose.TRIAL) -> Trial:
        with TemporaryDirectory(prefix="evtui-", ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            began = time.monotonic()
            status = self._run_in(folder, plan, most_seconds, purpose)
            seconds, log = time.monotonic() - began, Log(folder)
            for group in log.detached:
                _kill(group)
            if self._is_stopped:
                raise Stopped
            if not log.threads and (status == TOO_OLD or (folder / "too-old").exists()):
                raise cannot_run(f"{NEEDED}, and this one is older")
            stdout, stderr = (
                (folder / stream).read_bytes().decode(errors="replace")
                for stream in ("stdout", "stderr")
            )
        was_killed = status == -platforms.KILL and seconds >= most_seconds
        return Trial(
            plan, None if was_killed else exit_code_of(status), stdout, stderr, seconds, log
        )

    def _run_in(self, folder: Path, plan: Plan, most_seconds: float, purpose: Purpose) -> int:
        command = prepare(self._launch, folder, purpose, plan)
        with (folder / "stdout").open("wb") as out, (folder / "stderr").open("wb") as err:  # noqa: SIM117
            with self._lock:
                if self._is_stopped:
                    raise Stopped
                process = spawn(command, subprocess.DEVNULL, out, err, has_own_session=True)
                self._running.add(process.pid)
        alarm = Timer(most_seconds, _kill, [process.pid])
        try:
            alarm.start()
            return process.wait()
        finally:
            alarm.cancel()
            with self._lock:
                self._running.discard(process.pid)
                _kill(process.pid)

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for group in self._running:
                _kill(group)


def _kill(group: int) -> None:
    platforms.signal_group(group, platforms.KILL)
