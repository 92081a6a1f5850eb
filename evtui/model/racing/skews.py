"""The ways in which the search varies what a program reads from the clock."""

import time

from evtui.model.schedules import WORK_FACTOR, Schedule, Skew, SkewKind
from evtui.model.timing import Timing
from evtui.trace.kinds import NONE

HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
OTHER_DATES_MS = (1, 80 * HOUR_MS + 2_261_502, 57_542 * HOUR_MS + 1_199_999)
"""The next millisecond, a Saturday evening, and a summer's night some years on."""
EARLY_MS = 0.95
"""Node's timers count whole milliseconds, so one can fire just under a millisecond early."""
DRIFTS_MS = (1.37, 3.91, 47.3, 1_103.7, 2_719.1)
"""From fine to coarse, since a program may round what it prints."""
DRIFT_OF_DATE_MS = 433 * DAY_MS + 5 * HOUR_MS + 431_000
FIRST_READINGS = 6
MOST_READINGS = 16
MACHINES = SkewKind.LIGHT_WORK_TAKES_TIME, SkewKind.SLOW_MACHINE, SkewKind.FAST_MACHINE


def for_runtime(schedule: Schedule | None) -> dict[str, float]:
    kind, number = schedule.skew if schedule else Skew()
    paces: dict[int, float] = {
        SkewKind.SLOW_MACHINE: WORK_FACTOR,
        SkewKind.FAST_MACHINE: 1 / WORK_FACTOR,
    }
    dates: dict[int, int] = {
        SkewKind.OTHER_DATE: OTHER_DATES_MS[number % len(OTHER_DATES_MS)],
        SkewKind.TODAY: number * DAY_MS,
        SkewKind.DRIFT: number % 2 * number * DRIFT_OF_DATE_MS,
    }
    return {
        "dateMs": dates.get(kind, 0),
        "reading": number if kind in (SkewKind.EARLY, SkewKind.LATE) else NONE,
        "earlyMs": EARLY_MS if kind == SkewKind.EARLY else 0,
        "stallMs": schedule.jitter if schedule and kind == SkewKind.LATE else 0,
        "driftMs": DRIFTS_MS[number] if kind == SkewKind.DRIFT else 0,
        "pace": paces.get(kind, 1),
        "spendsLightWork": kind in (SkewKind.SLOW_MACHINE, SkewKind.LIGHT_WORK_TAKES_TIME),
    }


class Readings:
    """Chooses which of a run's readings to vary: the first few, then each that is of a new kind."""

    def __init__(self, timers_fire_early: bool) -> None:
        self._timers_fire_early = timers_fire_early
        self._kinds: set[tuple[int, bool]] = set()
        self._chosen: dict[int, bool] = {}

    def note(self, number: int, site: int, has_slept: bool) -> bool:
        """Returns whether it wants to hear of more."""
        if number < FIRST_READINGS or (site, has_slept) not in self._kinds:
            self._kinds.add((site, has_slept))
            self._chosen[number] = has_slept
        return len(self._chosen) < MOST_READINGS and number < MOST_READINGS**3

    def skews(self, has_worked: bool) -> list[Skew]:
        if not self._chosen:
            return []
        early = [n for n, slept in self._chosen.items() if slept and n and self._timers_fire_early]
        machines = MACHINES if has_worked else ()
        return [
            *(Skew(SkewKind.DRIFT, number) for number in range(len(DRIFTS_MS))),
            Skew(SkewKind.TODAY, max(0, round((1000 * time.time() - Timing.EPOCH) / DAY_MS))),
            *(Skew(SkewKind.OTHER_DATE, number) for number in range(len(OTHER_DATES_MS))),
            *(Skew(SkewKind.EARLY, number) for number in early),
            *(Skew(SkewKind.LATE, number) for number in self._chosen if number),
            *map(Skew, machines),
        ]
