"""Checks a short run's first measurement of heavy work against another run.

A virtual machine or an interrupt can add milliseconds to a thread's processor time. Charging them
would make a light program's order depend on the machine. The other run has a process of its own,
since some real work, such as loading the locales, is done once for each.
"""

import time

from evtui.launch import Launch
from evtui.trace.schema import TABLES

LONGEST_HICCUP_MS = 40
SHORT_RUN_S = 0.1
"""Of processor time. A program that has taken more is not light, and is slow to run again."""
STEPS_OF_SLACK = 10_000
"""Many short calls add up to a measurement, which comes at a different step in each run."""

_known_to_be_heavy: set[str] = set()
"""A search runs one program many times."""


class SecondOpinion:
    def __init__(self, launch: Launch) -> None:
        self._launch, self._began = launch, time.process_time()
        self._is_trusted = launch.is_second_opinion or bool(launch.measurements.known)

    def confirms(self, milliseconds: int, step: int) -> bool:
        self._is_trusted = (
            self._is_trusted
            or milliseconds >= LONGEST_HICCUP_MS
            or time.process_time() - self._began > SHORT_RUN_S
            or self._launch.source.text in _known_to_be_heavy
            or self._is_measured_again(step)
        )
        return self._is_trusted

    def _is_measured_again(self, step: int) -> bool:
        from evtui.model.recorder import ModelRecorder

        steps = 0
        launch = self._launch._replace(is_second_opinion=True, is_explored=False)
        with ModelRecorder(launch) as again:
            for chunk in again:
                if chunk.rows.get("measurements"):
                    _known_to_be_heavy.add(launch.source.text)
                    return True
                steps += len(chunk.rows.get("steps", b"")) // TABLES["steps"].row.size
                if steps > 2 * step + STEPS_OF_SLACK:
                    break
        return False
