"""`evtui explore`, in the model."""

from evtui.analysis.exploration import Exploration
from evtui.analysis.outcomes import File, Outcome, Page
from evtui.cli.listing import EXIT_RACE, Listed, print_json, print_outcome, progress
from evtui.errors import EXIT_LIMIT
from evtui.launch import Launch
from evtui.text import counted, one_row
from evtui.trace.console import printed
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay
from evtui.wording.orders import deciding_choice, gap_text, search_summary, shown_lines


def search(launch: Launch, known: Replay | None = None) -> Exploration:
    """Beside a known run, it is a quick one."""
    exploration = Exploration(launch, known is not None, known)
    with progress(
        lambda: f"{exploration.runs:,} runs, {counted(len(exploration.outcomes), 'order')}"
    ) as show:
        exploration.run(show)
    return exploration


def _listed(outcome: Outcome) -> Listed:
    pieces = outcome.pieces
    return Listed(
        stdout=outcome.stdout,
        stderr=printed(outcome.replay.trace, Stream.STDERR),
        exit=outcome.exit_code,
        files={each.place.path: each.text for each in pieces if isinstance(each.place, File)},
        page="".join(each.text or "" for each in pieces if isinstance(each.place, Page)),
        schedule=outcome.launch.schedule_id,
        choice=deciding_choice(outcome),
    )


def explore(launch: Launch, as_json: bool) -> int:
    exploration = search(launch)
    outcomes = exploration.outcomes
    if as_json:
        print_json([*map(_listed, outcomes)], gap_text(exploration) if exploration.gap else "")
    else:
        for number, outcome in enumerate(outcomes, 1):
            status = f"exit code {outcome.exit_code}" if outcome.exit_code else ""
            print_outcome(number, _listed(outcome), status, shown_lines(exploration, outcome))
        print(one_row(search_summary(exploration)))
    return EXIT_RACE if len(outcomes) > 1 else EXIT_LIMIT if exploration.gap else 0
