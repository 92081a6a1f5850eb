"""A difference-bound matrix: for each two unknown times, the most by which one can be later."""

import math
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary


class Point:
    """A whole number of milliseconds. It is forgotten once nothing refers to it."""

    def __init__(self, number: int) -> None:
        self.number = number


class Time(NamedTuple):
    point: Point
    offset: int = 0

    def plus(self, milliseconds: int) -> "Time":
        return Time(self.point, self.offset + milliseconds)


class Bounds:
    def __init__(self) -> None:
        self._most: dict[int, dict[int, float]] = {}
        self._points: WeakValueDictionary[int, Point] = WeakValueDictionary()
        self._numbers = count()

    def __len__(self) -> int:
        return len(self._most)

    def lead(self, later: Time, earlier: Time) -> float:
        """The most that `later - earlier` can be."""
        return self._most[later.point.number][earlier.point.number] + later.offset - earlier.offset

    def allows(self, earlier: Time, later: Time) -> bool:
        """Whether `earlier <= later` can hold."""
        return self.lead(later, earlier) >= 0

    def require(self, earlier: Time, later: Time) -> None:
        if not self.allows(earlier, later) or self.lead(earlier, later) <= 0:
            return
        first, gap = earlier.point.number, later.offset - earlier.offset
        onwards = list(self._most[later.point.number].items())
        for row in self._most.values():
            via = row[first] + gap
            for other, most in onwards:
                if via + most < row[other]:
                    row[other] = via + most

    def between(self, lows: Iterable[Time], highs: Iterable[Time], takes_any: bool = False) -> Time:
        """A new time, no earlier than the lows and no later than the highs, or than one of them."""
        most = self._most
        for gone in most.keys() - set(self._points):
            del most[gone]
            for row in most.values():
                del row[gone]
        below = [(low.point.number, low.offset) for low in lows]
        above = [(most[high.point.number], high.offset) for high in highs]
        point, pick = Point(next(self._numbers)), max if takes_any else min
        new = {point.number: 0.0}
        for other, row in most.items():
            row[point.number] = min([row[low] - offset for low, offset in below], default=math.inf)
            ahead = pick([high[other] + offset for high, offset in above], default=math.inf)
            new[other] = max(ahead, -row[point.number])
        most[point.number], self._points[point.number] = new, point
        return Time(point)
