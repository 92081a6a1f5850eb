"""Measures the processor time of heavy work, less the share of evtui's own JavaScript.

That share is an allowance for each thing that the runtime does. The allowances are generous, so
that a light program is charged nothing, and runs the same way every time even on a busy machine.
"""

from collections.abc import Callable

from evtui import platforms
from evtui.model.timing import Cost

SHORTEST_MS = platforms.shortest_measured_ms()
"""A measurement is at least this long. The search's jitter covers what is shorter."""
DOUBT = 0.35
"""So much of the time that was put down to evtui may be wrong, and has to be exceeded too."""
FADING = 0.9
"""What each look keeps of the doubt from those before it."""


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
LOOK_MS = 0.15


class Stopwatch:
    def __init__(
        self,
        seconds: Callable[[], float],
        counts: Callable[[], dict[str, int]],
        is_real: Callable[[int, int], bool],
    ) -> None:
        """`is_real` is asked about each measurement, with its milliseconds and its step."""
        self._seconds, self._counts, self._is_real = seconds, counts, is_real
        self._last: tuple[float, float] | None = None
        self._excess = self._recent_doubt = 0.0
        self._warm_up_left: float = WARM_UP_MS

    def look(self, counted: list[int], was_cold: bool, ends_cold: bool) -> tuple[int, float]:
        """The milliseconds to charge, and how many real ones should pass before the next look.

        The flags say whether new parts of the runtime may have run, and in the last statement.
        """
        counts = self._counts() | dict(zip(_COUNTED_BY_JAVASCRIPT, counted, strict=True))
        allowed = sum(cost.total(counts[name]) for name, cost in _ALLOWANCES.items())
        now = 1000 * self._seconds(), allowed
        processor, allowance = (a - b for a, b in zip(now, self._last or now, strict=True))
        self._last = now
        most_cold = LONGEST_COLD_CALL_MS if ends_cold else 1 if was_cold else 0
        cold = max(0, min(processor - allowance, most_cold, self._warm_up_left))
        self._warm_up_left -= cold
        unexplained = processor - allowance - cold - LOOK_MS
        self._excess = max(0, self._excess + unexplained)
        doubt = DOUBT * min(processor, allowance)
        self._recent_doubt = FADING * self._recent_doubt + doubt
        is_sudden = unexplained >= SHORTEST_MS + doubt
        charged = 0
        if is_sudden or self._excess >= SHORTEST_MS + self._recent_doubt:
            measured, self._excess = round(self._excess), 0
            charged = measured if self._is_real(measured, counts["steps"]) else 0
        return charged, min(max(1, self._recent_doubt), SHORTEST_MS - 1)
