"""`evtui explore --live`."""

import sys
from difflib import SequenceMatcher

from evtui.analysis.hunt import End, Hunt
from evtui.cli.listing import EXIT_RACE, Listed, print_json, print_outcome
from evtui.cli.status_line import StatusLine
from evtui.errors import EXIT_CANNOT_RUN, EXIT_FAILURE, EXIT_INTERRUPTED, EXIT_LIMIT
from evtui.launch import Launch
from evtui.live.holds.trials import Trial
from evtui.text import counted, one_row, plain_text
from evtui.trace.kinds import Omission
from evtui.wording.hunt import (
    EFFECTS,
    end_text,
    ending_text,
    hunt_summary,
    progress_text,
    race_clause,
)

MOST_LINES = 40
MOST_FAILURE_LINES = 200
MOST_COMPARED = 2_000


def hunt_races(launch: Launch, jobs: int, as_json: bool) -> int:
    hunt, was_interrupted = Hunt(launch, jobs), False
    print(f"evtui: {EFFECTS}", file=sys.stderr)
    try:
        with StatusLine(lambda: f"Searching: {progress_text(hunt)}"):
            hunt.run()
    except KeyboardInterrupt:
        was_interrupted = True
    outcomes = [(hunt.plain, "no delays")] if hunt.plain else []
    if hunt.race:
        outcomes.append((hunt.race.trial, race_clause(hunt, hunt.race)))
    elif hunt.unsteady:
        outcomes.append((hunt.unsteady, "no delays either, and the cause is not known"))
    fails = bool(hunt.plain and hunt.plain.exit_code)
    if as_json:
        print_json(
            [_listed(*each) for each in outcomes],
            end_text(hunt),
            runs=hunt.runs,
            orders=len(hunt.orders),
            first_failure_seconds=hunt.first_failure_s,
            summary=hunt_summary(hunt),
        )
    else:
        for number, (trial, choice) in enumerate(outcomes if outcomes[1:] or fails else (), 1):
            lines = _shown_lines(outcomes[0][0], trial) if number > 1 else _failure(trial)
            print_outcome(number, _listed(trial, choice), ending_text(trial), lines)
        print(one_row(hunt_summary(hunt)))
    if hunt.plain and any(each.reason is Omission.ENV_FILE for each in hunt.plain.unfollowed):
        return EXIT_CANNOT_RUN  # The program did not run as it does alone.
    if len(outcomes) > 1:
        return EXIT_RACE
    if fails:
        return EXIT_FAILURE
    if was_interrupted:
        return EXIT_INTERRUPTED
    if hunt.plain is None:
        return EXIT_LIMIT
    is_uncovered = hunt.plain.unfollowed or hunt.end is End.USERS_CODE_DID_NOT_RUN
    return EXIT_CANNOT_RUN if is_uncovered else 0


def _listed(trial: Trial, choice: str) -> Listed:
    return Listed(trial.stdout, trial.stderr, trial.exit_code, {}, "", trial.plan.id, choice)


def _lines(trial: Trial) -> list[str]:
    errors = (f"[stderr] {line}" for line in plain_text(trial.stderr).splitlines() if line)
    return [*plain_text(trial.stdout).splitlines(), *errors]


def _failure(plain: Trial) -> list[tuple[str, bool]]:
    """The end of each stream of a run that fails without delays. Runners list failures there."""
    shown = []
    for stream in plain._replace(stderr=""), plain._replace(stdout=""):
        lines = _lines(stream) if plain.exit_code else []
        if (earlier := len(lines) - MOST_FAILURE_LINES) > 0:
            lines[:earlier] = [f"… {counted(earlier, 'earlier line')}"]
        shown += [(line, False) for line in lines]
    return shown


def _shown_lines(plain: Trial, other: Trial) -> list[tuple[str, bool]]:
    """From just before the first that differs. Each is marked if the plain run lacks it."""
    usual, lines = _lines(plain), _lines(other)
    start = next(
        (at for at, pair in enumerate(zip(usual, lines, strict=False)) if len({*pair}) > 1),
        min(len(usual), len(lines)),
    )
    start = max(start - 2, 0)
    usual, lines = usual[start : start + MOST_COMPARED], lines[start:]
    blocks = SequenceMatcher(None, usual, lines[:MOST_COMPARED]).get_matching_blocks()
    shared = {at for _, first, size in blocks for at in range(first, first + size)}
    shown = [(line, at not in shared) for at, line in enumerate(lines[:MOST_LINES])]
    if more := len(lines) - len(shown):
        shown.append((f"… and {counted(more, 'line')} more", False))
    return shown
