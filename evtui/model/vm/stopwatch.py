"""Measures the processor time of a program's work, less the share of evtui's own JavaScript.

That share is an allowance for each thing that the runtime does. The allowances are generous, so
that a light program has no measurements. `model/js/stopwatch.js` decides what a measurement does.
"""

from collections.abc import Callable

from evtui.model.timing import Cost
from evtui.model.work_profile import WorkSample


def _microseconds(warm: float, cold: float = 0, cold_uses: int = 0) -> Cost:
    return Cost(cold / 1000, cold / 1000, warm / 1000, cold_uses)


_ALLOWANCES = {
    "steps": _microseconds(0.055, cold=0.7, cold_uses=20_000),
    "frames": _microseconds(0.02),
    "jobs": _microseconds(2.5, cold=15, cold_uses=3_000),
    "promises": _microseconds(1),
    "writes": _microseconds(15, cold=150, cold_uses=300),
    "text": _microseconds(0.3),
    "page": _microseconds(3, cold=15, cold_uses=3_000),
    "sites": _microseconds(20),
    "laps": _microseconds(0.003),
    "calls": _microseconds(0.009),
    "readings": _microseconds(0.5, cold=5, cold_uses=5_000),
    "turns": _microseconds(5, cold=20, cold_uses=3_000),
    "characters": _microseconds(0.1),
    "loaded": _microseconds(0.1),
}
_COUNTED_BY_JAVASCRIPT = ("laps", "calls", "readings", "turns", "characters", "loaded")

WARM_UP_MS = 60
"""V8 compiles each of the runtime's functions at its first call. This is for all of them."""
LONGEST_COLD_CALL_MS = 4
READING_MS = 0.15
"""The allowance for reading the stopwatch itself."""


class Stopwatch:
    def __init__(self, seconds: Callable[[], float], counts: Callable[[], dict[str, int]]) -> None:
        self._seconds, self._counts = seconds, counts
        self._last: tuple[float, float] | None = None
        self._excess = 0.0
        self._warm_up_left: float = WARM_UP_MS
        self.profile: list[WorkSample] = []

    def read(
        self,
        counted: list[int],
        site: int,
        shortest_ms: int,
        has_slept: bool,
        was_cold: bool,
        ends_cold: bool,
    ) -> int:
        """The milliseconds of work that have built up, or 0 while they are under `shortest_ms`.

        Work does not build up across a sleep of the loop. The last two flags say whether new parts
        of the runtime may have run since the last reading, and in the statement at `site`.
        """
        counts = self._counts() | dict(zip(_COUNTED_BY_JAVASCRIPT, counted, strict=True))
        allowed = sum(cost.total(counts[name]) for name, cost in _ALLOWANCES.items())
        now = 1000 * self._seconds(), allowed
        processor, allowance = (a - b for a, b in zip(now, self._last or now, strict=True))
        self._last = now
        most_cold = LONGEST_COLD_CALL_MS if ends_cold else 1 if was_cold else 0
        cold = max(0, min(processor - allowance, most_cold, self._warm_up_left))
        self._warm_up_left -= cold
        unexplained = processor - allowance - cold - READING_MS
        if unexplained > 0:
            self.profile.append(WorkSample(counts["steps"], site, unexplained))
        self._excess = max(0, unexplained + (0 if has_slept else self._excess))
        if self._excess < shortest_ms:
            return 0
        measured, self._excess = round(self._excess), 0
        return measured
