"""`evtui explore` and `evtui compare`."""

import json
import shutil
import sys
import time
from contextlib import closing

from evtui.analysis.differences import deciding_choice, moved_lines
from evtui.analysis.exploration import Exploration
from evtui.analysis.races import summary
from evtui.debugger.wording import sentence
from evtui.launch import Launch
from evtui.text import counted, one_row
from evtui.trace.events import EXIT_LIMIT
from evtui.trace.replay import Replay

EXIT_RACE = 1
PROGRESS_EVERY_S = 0.2


def search(launch: Launch, known: Replay | None = None) -> Exploration:
    """With progress, if someone is watching. Beside a known run, it is a quick one."""
    exploration, shown = Exploration(launch, known is not None, known), time.monotonic()

    def show_progress() -> None:
        nonlocal shown
        if sys.stderr.isatty() and time.monotonic() > shown + PROGRESS_EVERY_S:
            shown, found = time.monotonic(), counted(len(exploration.outcomes), "order")
            print(f"\r{exploration.runs:,} runs, {found}…", end="", file=sys.stderr, flush=True)

    try:
        exploration.run(show_progress)
    finally:
        print("\r\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)
    return exploration


def explore(launch: Launch, as_json: bool) -> int:
    exploration = search(launch)
    outcomes = exploration.outcomes
    if as_json:
        fields = [
            {
                "stdout": each.stdout,
                "exit": each.exit_code,
                "schedule": each.launch.schedule_id,
                "choice": deciding_choice(each),
            }
            for each in outcomes
        ]
        doubt = {"reason": exploration.doubt} if exploration.doubt else {}
        print(json.dumps({"complete": not doubt, **doubt, "outcomes": fields}))
    for number, outcome in enumerate(() if as_json else outcomes, 1):
        status = f", exit code {outcome.exit_code}" * bool(outcome.exit_code)
        print(f"Order {number} (--schedule {outcome.launch.schedule_id}){status}")
        print(one_row(sentence(deciding_choice(outcome))))
        moved = moved_lines(outcomes[0].stdout, outcome.stdout)
        for index, line in enumerate(outcome.stdout.splitlines()):
            print(_highlighted(f"> {one_row(line)}") if index in moved else f"  {one_row(line)}")
        print()
    if not as_json:
        print(one_row(summary(exploration, launch.jitter)))
    return EXIT_RACE if len(outcomes) > 1 else EXIT_LIMIT if exploration.doubt else 0


def _highlighted(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else text


def compare(launch: Launch) -> int:
    from evtui.analysis.comparison import Comparison, explanation, table

    with closing(Comparison(launch)) as comparison:
        found = comparison.columns()
    for row in table(found, shutil.get_terminal_size().columns):
        print(_highlighted(row) if row.startswith(">") else row)
    print("", *map(one_row, explanation(found)), sep="\n")
    return 0
