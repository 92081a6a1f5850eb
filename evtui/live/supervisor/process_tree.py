"""Follows the processes that descend from a live command, and ends them."""

import os
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Event, Thread

import psutil

from evtui import platforms
from evtui.live.supervisor.settings import FOLDER_VARIABLE, GRACE_S, LAST_WORDS_S, PRELOAD_NAME

POLL_S = 0.01
"""Node takes several times as long as this to start, so none is missed."""
NODES = {"node", "nodejs"}
OTHER_RUNTIMES = {"bun", "bunx", "deno"}


class ProcessTree:
    def __init__(
        self,
        environment: dict[str, str],
        adopts_orphans: bool,
        on_unrecorded: Callable[[int, list[str], str], None],
    ) -> None:
        self._recording = environment[FOLDER_VARIABLE]
        self._adopts_orphans, self._on_unrecorded = adopts_orphans, on_unrecorded
        self._supervisor = psutil.Process()
        self._members: dict[psutil.Process, list[str]] = {}
        """Each living descendant, with the command line that it had when it was last examined."""
        self._is_stopping = Event()
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def _watch(self) -> None:
        known = set(psutil.pids())
        self._members = {each: [] for each in self._supervisor.children(recursive=True)}
        while not self._is_stopping.wait(POLL_S):
            present = set(psutil.pids())
            for pid in present - known:
                with suppress(psutil.Error):
                    if self._is_descendant(process := psutil.Process(pid)):
                        self._members[process] = []
            known = present
            self._members = {
                process: self._examine(process, words)
                for process, words in self._members.items()
                if process.pid in present
            }

    def _is_descendant(self, process: psutil.Process) -> bool:
        if self._supervisor in process.parents():
            return True
        # Where a daemon's parent becomes the system, only its environment still ties it to us.
        return not self._adopts_orphans and self._has_recording(process.environ())

    def _has_recording(self, environment: dict[str, str]) -> bool:
        return environment.get(FOLDER_VARIABLE) == self._recording

    def _examine(self, process: psutil.Process, last_words: list[str]) -> list[str]:
        """Reports a JavaScript runtime that runs unrecorded. Returns the process's command line."""
        with suppress(psutil.Error):
            words = process.cmdline()
            # A process that is in the middle of `exec` shows parts of two programs, so a second
            # look must agree with the first.
            if words and words != last_words and self._is_unrecorded(process.pid):
                time.sleep(POLL_S / 10)
                if self._is_unrecorded(process.pid) and process.cmdline() == words:
                    self._on_unrecorded(process.pid, words, process.cwd())
                else:
                    return last_words
            return words
        return last_words

    def _is_unrecorded(self, pid: int) -> bool:
        process = psutil.Process(pid)  # An older object has cached the program before `exec`.
        program = os.path.basename(process.exe())  # noqa: PTH119
        if program not in NODES:
            return program in OTHER_RUNTIMES
        environment = process.environ()
        has_preload = PRELOAD_NAME in environment.get("NODE_OPTIONS", "")
        return not (has_preload and self._has_recording(environment))

    def nodes_left_running(self) -> list[tuple[int, list[str], str]]:
        """Once the command has ended. A shell's background job may not be Node yet, so it waits."""
        deadline = time.monotonic() + LAST_WORDS_S
        while (living := self._living()) and time.monotonic() < deadline:
            time.sleep(POLL_S)
        found = []
        for process in living:
            with suppress(psutil.Error):
                if _name(process) in NODES:
                    found.append((process.pid, process.cmdline(), process.cwd()))
        return found

    def stop(self) -> list[str]:
        """Sends SIGTERM, and SIGKILL after the grace period. Returns the names of those killed."""
        self._is_stopping.set()
        self._watcher.join()
        living = self._living()
        _send(living, signal.SIGTERM)
        _send(living, platforms.RESUME)  # A suspended process could not clean up.
        deadline = time.monotonic() + GRACE_S
        while living and time.monotonic() < deadline:
            time.sleep(POLL_S)
            # What a process starts as it cleans up is waited for, but gets no SIGTERM.
            living = [*filter(_is_alive, living)] or self._living()
        killed: dict[psutil.Process, str] = {}
        # A process can fork just as it is killed, so this goes on until none is new.
        while living and (living := [each for each in self._living() if each not in killed]):
            killed |= {each: _name(each) for each in living}
            _send(living, platforms.KILL)
        return list(killed.values())

    def _living(self) -> list[psutil.Process]:
        if self._adopts_orphans:
            if not platforms.has_children():
                return []
            return [*filter(_is_alive, self._supervisor.children(recursive=True))]
        found = set(self._members)
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if self._is_descendant(process):
                    found.add(process)
        return [*filter(_is_alive, found)]


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _name(process: psutil.Process) -> str:
    with suppress(psutil.Error):
        return os.path.basename(psutil.Process(process.pid).exe())  # noqa: PTH119
    return str(process.pid)


def _send(processes: Iterable[psutil.Process], number: int | None) -> None:
    assert number
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)
