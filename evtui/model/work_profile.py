"""Where a run spent processor time, so that the search can compare one run with another.

The search makes many runs in one process, and a single measurement can mislead it in two ways. Some
work, such as loading the locales, is done once in a process, so later runs miss it. And a busy
machine can add milliseconds to any statement. Both show as a disagreement between two runs.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from evtui import platforms
from evtui.model.schedules import WORK_FACTOR


class WorkSample(NamedTuple):
    """Processor time that evtui's own code does not explain."""

    step: int
    site: int
    """The statement that had just run."""
    milliseconds: float


def profiles_disagree(one: Sequence[WorkSample], other: Sequence[WorkSample], step: int) -> bool:
    """Whether, from the step on, one run measured work that the other did not come near."""
    ours, theirs = _by_site(one, step), _by_site(other, step)
    pairs = [(ours[site], theirs[site]) for site in ours | theirs]
    pairs.append((ours.total(), theirs.total()))
    shortest = 1000 * platforms.shortest_measured_ms()
    return any(max(pair) >= max(shortest, WORK_FACTOR * min(pair)) for pair in pairs)


def _by_site(samples: Sequence[WorkSample], first_step: int) -> Counter[int]:
    """The microseconds that each statement took."""
    totals = Counter[int]()
    for step, site, milliseconds in samples:
        if step >= first_step:
            totals[site] += round(1000 * milliseconds)
    return totals
