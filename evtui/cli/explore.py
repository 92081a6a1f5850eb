"""`evtui explore`."""

import json
import sys
import time

from evtui.analysis.exploration import Exploration
from evtui.analysis.outcomes import File, Outcome, Page
from evtui.cli.reporting import highlighted
from evtui.errors import EXIT_LIMIT
from evtui.launch import Launch
from evtui.text import counted, one_row
from evtui.trace.console import printed
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay
from evtui.wording.orders import deciding_choice, gap_text, search_summary, shown_lines
from evtui.wording.phrases import sentence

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
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    return exploration


def _fields(outcome: Outcome) -> dict[str, object]:
    pieces = outcome.pieces
    return {
        "stdout": outcome.stdout,
        "stderr": printed(outcome.replay.trace, Stream.STDERR),
        "exit": outcome.exit_code,
        "files": {each.place.path: each.text for each in pieces if isinstance(each.place, File)},
        "page": "".join(each.text or "" for each in pieces if isinstance(each.place, Page)),
        "schedule": outcome.launch.schedule_id,
        "choice": deciding_choice(outcome),
    }


def explore(launch: Launch, as_json: bool) -> int:
    exploration = search(launch)
    outcomes = exploration.outcomes
    if as_json:
        fields = [_fields(each) for each in outcomes]
        gap = {"reason": gap_text(exploration)} if exploration.gap else {}
        print(json.dumps({"complete": not gap, **gap, "outcomes": fields}))
    for number, outcome in enumerate(() if as_json else outcomes, 1):
        status = f", exit code {outcome.exit_code}" if outcome.exit_code else ""
        print(f"Order {number} (--schedule {outcome.launch.schedule_id}){status}")
        print(one_row(sentence(deciding_choice(outcome))))
        for line, is_marked in shown_lines(exploration, outcome):
            print(highlighted(f"> {one_row(line)}") if is_marked else f"  {one_row(line)}")
        print()
    if not as_json:
        print(one_row(search_summary(exploration)))
    return EXIT_RACE if len(outcomes) > 1 else EXIT_LIMIT if exploration.gap else 0
