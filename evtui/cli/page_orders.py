"""`evtui explore --live`, for a page."""

import sys

from evtui.analysis.page_trials import PageOutcome, PageTrials
from evtui.cli.listing import EXIT_RACE, Listed, print_json, print_outcome, progress
from evtui.launch import Launch
from evtui.text import counted
from evtui.wording.page_trials import EFFECTS, NEVER_COMPLETE, trial_clause, trials_summary

MOST_LINES = 40


def try_page(launch: Launch, as_json: bool) -> int:
    assert launch.live
    trials, bound = PageTrials(launch), launch.live.plan.bound_ms
    print(f"evtui: {EFFECTS}", file=sys.stderr)
    with progress(lambda: counted(trials.runs, "run")) as show:
        trials.run(show)
    listed = [
        Listed(
            each.stdout,
            each.stderr,
            None,
            {},
            each.page,
            trial.id(bound),
            trial_clause(trial, bound),
        )
        for each, trial in trials.outcomes.items()
    ]
    if as_json:
        print_json(listed, NEVER_COMPLETE, runs=trials.runs, summary=trials_summary(trials))
    else:
        first = next(iter(trials.outcomes))
        for number, (outcome, shown) in enumerate(zip(trials.outcomes, listed, strict=True), 1):
            print_outcome(number, shown, "", _lines(outcome, first, [*trials.outcomes]))
        print(trials_summary(trials))
    return EXIT_RACE if len(listed) > 1 else 0


def _lines(
    outcome: PageOutcome, first: PageOutcome, every: list[PageOutcome]
) -> list[tuple[str, bool]]:
    """The output, and the elements that not all outcomes have. Each is marked if it differs."""
    usual, lines = ((each.stdout + each.stderr).splitlines() for each in (first, outcome))
    shown = [(line, usual[at : at + 1] != [line]) for at, line in enumerate(lines[:MOST_LINES])]
    shared = set.intersection(*(set(each.page.splitlines()) for each in every))
    own = [line.strip() for line in outcome.page.splitlines() if line not in shared]
    return shown + [(f"[page] {line}", outcome != first) for line in own[:MOST_LINES]]
