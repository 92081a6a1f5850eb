"""Chooses what a hunt holds next, from what its runs have shown."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product
from random import Random

from evtui.live.holds.log import Kind, Log, Operation
from evtui.live.holds.trials import Trial
from evtui.live.plans import EVERY_TIMER, Hold, Plan

RUNS_PER_ROUND = 5
"""With more candidates than this, each run holds several that are far apart."""
MOST_HOLDS = 40
MOST_AT_ONE_LINE = 6
MOST_INHERITED = 3
MOST_REMEMBERED = 50
MOST_REPEATS = 300
"""After so many random plans that have all been tried, there are taken to be no others."""
_READS = frozenset(("access", "close", "fstat", "lstat", "read", "readFile", "readdir", "stat"))

Holds = tuple[Hold, ...]


class Planner:
    def __init__(self, plain: Trial) -> None:
        self._bound, self._random = plain.plan.bound_ms, Random(0)
        self._plain = plain
        self._tried: set[frozenset[Hold]] = {frozenset()}
        self._fruitful: list[tuple[Holds, list[list[Operation]]]] = []
        """Of the runs that showed something new: what they held, and their candidates."""
        self._neighbours: set[tuple[Hashable, Hashable]] = set()
        self.is_sweep_over = False
        """Each place has been held in each way, and what follows is random."""
        self.learn(plain)

    def learn(self, trial: Trial) -> None:
        """A run is worth building on if two places came one after the other for the first time."""
        pairs = {
            (_place(one), _place(other))
            for thread in trial.log.threads
            for one, other in zip(thread.ended, thread.ended[1:], strict=False)
        }
        groups = _grouped(self._contested(trial.log), _place)
        if groups and (pairs - self._neighbours or not self._fruitful):
            self._fruitful.append((trial.held, groups))
            del self._fruitful[1:-MOST_REMEMBERED]
        self._neighbours |= pairs

    def plans(self) -> Iterator[Plan]:
        repeats = 0
        for holds in self._candidates():
            if frozenset(holds) not in self._tried:
                self._tried.add(frozenset(holds))
                repeats = 0
                yield Plan(self._bound, holds)
            elif (repeats := repeats + 1) > MOST_REPEATS:
                return

    def _candidates(self) -> Iterator[Holds]:
        yield from self._sweep()
        self.is_sweep_over = True
        singles = self._singles()
        while self._fruitful:
            yield next(singles, ())
            yield self._mutation()

    def _sweep(self) -> Iterator[Holds]:
        """The first operation at each place, then whole lines, then those without a rival."""
        log = self._plain.log
        contested = self._contested(log)
        groups = _grouped(contested, _place)
        calls, steps = list[Operation](), list[Operation]()
        seen_calls = set[Hashable]()
        for group in groups:
            is_new = group[0].frames not in seen_calls
            (calls if is_new else steps).append(group[0])
            seen_calls.add(group[0].frames)
        sizes = {group[0].key: len(group) for group in groups}

        def rare_first(holds: Iterable[Hold]) -> list[Holds]:
            dealt = _dealt([(hold,) for hold in holds])
            return sorted(dealt, key=lambda each: min(sizes[hold.key] for hold in each))

        yield from rare_first(map(_likelier, calls))
        yield from rare_first(map(_likelier, steps))
        finished = [each for thread in log.threads for each in thread.ended if each.can_be_held]
        lines = _grouped(finished, lambda each: each.frames[0])
        alike = [[each for each in line if each.name == line[0].name] for line in lines]
        for timers in EVERY_TIMER, 1:
            yield from _dealt(
                [
                    tuple(
                        _likelier(each)._replace(timers=timers) for each in line[:MOST_AT_ONE_LINE]
                    )
                    for line in alike
                    if len(line) > 1
                ]
            )
        files = (each for each in (*calls, *steps) if each.kind is Kind.FILE)
        yield from rare_first(Hold(each.key, not _likelier(each).is_at_start) for each in files)
        rivals = set(contested)
        alone = [group[0] for group in _grouped(finished, _place) if group[0] not in rivals]
        for first in range(0, len(alone), MOST_HOLDS):
            yield tuple(map(_likelier, alone[first : first + MOST_HOLDS]))

    def _singles(self) -> Iterator[Holds]:
        """Every contested operation: the first at each place, then the second, and so on."""
        groups = sorted(_grouped(self._contested(self._plain.log), _place), key=len)
        ranked = [(rank, each) for group in groups for rank, each in enumerate(group)]
        ranked.sort(key=lambda pair: pair[0])
        per_run = min(1 + len(ranked) // 50, MOST_HOLDS)
        for timers, is_likelier in product((EVERY_TIMER, 1, 0), (True, False)):
            holds = [
                Hold(each.key, _likelier(each).is_at_start == is_likelier, timers)
                for _, each in ranked
                if is_likelier or each.kind is Kind.FILE
            ]
            for first in range(0, len(holds), per_run):
                yield tuple(holds[first : first + per_run])

    def _mutation(self) -> Holds:
        random = self._random
        held, groups = random.choice(self._fruitful)
        holds = {each.key: each for each in random.sample(held, min(len(held), MOST_INHERITED))}
        for _ in range(random.randint(1, 2 + len(groups) // 10)):
            operation = random.choice(random.choice(groups))
            is_at_start = operation.kind is Kind.FILE and random.random() < 0.5
            timers = random.choice((EVERY_TIMER, EVERY_TIMER, 0, 1, 2))
            holds[operation.key] = Hold(operation.key, is_at_start, timers)
        return tuple(holds.values())[:MOST_HOLDS]

    def _contested(self, log: Log) -> list[Operation]:
        """Those after which something came, or could have, that did not follow from them."""
        found: list[Operation] = []
        for thread in log.threads:
            ended = list(dict.fromkeys(thread.ended))
            fired = set(ended)
            cleared = [
                each
                for each in thread.begun.values()
                if each.kind is Kind.TIMER and each not in fired and each.milliseconds < self._bound
            ]
            descendants, contested = Counter[int](), []
            for later, operation in enumerate(reversed([*ended, *cleared])):
                descendants[operation.parent] += descendants[operation.key] + 1
                if operation.can_be_held and later > descendants[operation.key]:
                    contested.append(operation)
            found += reversed(contested)
        return found


def _place(operation: Operation) -> Hashable:
    return operation.name, operation.frames


def _grouped(
    operations: list[Operation], key: Callable[[Operation], Hashable]
) -> list[list[Operation]]:
    groups: dict[Hashable, list[Operation]] = {}
    for operation in operations:
        groups.setdefault(key(operation), []).append(operation)
    return list(groups.values())


def _likelier(operation: Operation) -> Hold:
    """A late write changes what is on the disk. A late answer to a read is stale."""
    return Hold(operation.key, operation.kind is Kind.FILE and operation.name not in _READS)


def _dealt(hands: list[Holds]) -> list[Holds]:
    """Like cards, so that neighbours, whose delays could cancel out, go to different runs."""
    runs = max(min(len(hands), RUNS_PER_ROUND), sum(map(len, hands)) // MOST_HOLDS)
    return [tuple(hold for hand in hands[run::runs] for hold in hand) for run in range(runs)]
