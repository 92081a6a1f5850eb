"""Two chains of microtasks, in words and side by side."""

from itertools import zip_longest

from evtui.analysis.history import Run
from evtui.analysis.turns import Chains, Cost
from evtui.text import counted, one_row, padded, text_width
from evtui.wording.jobs import line_of
from evtui.wording.phrases import sentence

MOST_TURNS = 9
MOST_COSTS = 3
WIDEST = 30
_COSTS = {
    Cost.RETURNED_PROMISE: "returning a promise takes three turns to reach the next link",
    Cost.RESOLVED_WITH_PROMISE: "resolving a promise with a promise takes three turns",
    Cost.THENABLE: "calling a thenable's `then` takes a turn",
    Cost.ADOPTED_EARLIER: "following an adopted promise takes a turn",
    Cost.FINALLY: "`finally` takes two turns more than `then`",
    Cost.RETURN_AWAIT: "`return await` takes two turns",
    Cost.HIDDEN_AWAIT: "the await hidden in a generator's `yield` or `return` takes a turn",
    Cost.NO_HANDLER: "a link with no handler for the outcome still takes a turn",
    Cost.COMBINATOR: "a combinator adds a turn after the promise that decides it",
    Cost.AWAIT: "an `await` takes a turn",
    Cost.THEN: "a link that returns a plain value takes one turn",
}


def chains_text(chains: Chains, first: str, second: str) -> str:
    one, two = len(chains.first), len(chains.second)
    if one == two:
        lengths = f"both take {counted(one, 'turn')}, and the chain of {first} was queued first"
    else:
        lengths = f"{first} takes {counted(one, 'turn')} and {second} takes {two:,}"
    costs = "; ".join(_COSTS[cost] for cost in chains.costs[:MOST_COSTS])
    clauses = (f"two chains of microtasks take turns: {lengths}", costs)
    return " ".join(map(sentence, filter(None, clauses)))


def chain_rows(chains: Chains, first: str, second: str) -> list[tuple[str, int | None]]:
    """A table with a row for each turn, and the step at which that turn begins."""
    turns = list(enumerate(zip_longest(chains.first, chains.second), 1))
    ends = {1, 2, len(chains.first) - 1, len(chains.first), len(turns) - 1, len(turns)}
    rows: list[tuple[str, str, str, int | None]] = [("turn", first, second, None)]
    for turn, runs in turns:
        if len(turns) <= MOST_TURNS or turn in ends:
            start = min(run.start for run in runs if run)
            rows.append((f"{turn:,}", _cell(runs[0]), _cell(runs[1]), start))
        elif rows[-1][0] != "…":
            rows.append(("…", "", "", None))
    numbers = max(len(row[0]) for row in rows)
    width = min(WIDEST, max(text_width(one_row(row[1])) for row in rows))
    return [
        (f"{turn:>{numbers}}  {_fitted(left, width)} │ {_fitted(right, WIDEST)}".rstrip(), step)
        for turn, left, right, step in rows
    ]


def _cell(run: Run | None) -> str:
    if run is None:
        return ""
    line = line_of(run.job.trace, run.job.site)
    return f"{run.job.label} ({line})" if line else run.job.label


def _fitted(text: str, width: int) -> str:
    """A long name gives way to its line."""
    name, bracket, place = one_row(text).rpartition(" (")
    tail = bracket + place
    if text_width(name + tail) <= width or text_width(tail) > width // 2:
        return padded(text, width)
    return padded(name, width - text_width(tail)) + tail
