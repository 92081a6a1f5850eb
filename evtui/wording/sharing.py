"""What a shared page, comment or picture says of its run, and of what it leaves out."""

from pathlib import Path

from evtui.text import counted
from evtui.trace.replay import Moment, Replay
from evtui.trace.store import Trace
from evtui.wording.endings import INPUT_HINT
from evtui.wording.omissions import omissions
from evtui.wording.saving import contents
from evtui.wording.steps import narrate
from evtui.wording.stopping import failure_sentence

MORE_ROWS = "… and more"
EARLIER_LINES = "… earlier lines show at earlier steps"
SKIPPED_LINES = "… lines that no step here is near"
CALLBACK_COLUMNS = ("#", "ms", "Iteration", "Phase", "Queue", "Callback", "Cause", "Output")


def origin_of(trace: Trace) -> str:
    """A reader must know whether it really happened."""
    return f"recorded on {trace.runtime}" if trace.runtime else f"{trace.host.title}, as modelled"


def shared_sentence(moment: Moment) -> str:
    """Its reader has none of the debugger's keys."""
    return narrate(moment).removesuffix(INPUT_HINT)


def last_sentence(replay: Replay) -> str:
    return shared_sentence(replay.at(len(replay) - 1))


def arrows_legend(has_dotted: bool) -> str:
    dotted = " A dotted one only led to it, and something else queued it." if has_dotted else ""
    return f"An arrow goes from a callback to one that it queued.{dotted}"


def warnings_about(trace: Trace) -> list[str]:
    """What a reader could not tell from the steps."""
    failed = [failure_sentence(trace.command_failure, True)] if trace.command_failure else []
    return failed + [f"Not recorded: {omission}." for omission in omissions(trace)]


def steps_cut(most: int, reached: int, total: int) -> str:
    return f"the page holds at most {most:,} stops, so it ends at step {reached:,} of {total:,}"


def callbacks_cut(where: str, shown: int, total: int) -> str:
    return f"the {where} has only the first {shown:,} of {counted(total, 'callback')}"


def processes_cut(shown: int, total: int) -> str:
    return f"only the first {shown} of {total} processes are shown"


def in_process(number: int, count: int, clause: str) -> str:
    return f"in process {number}, {clause}" if count > 1 else clause


def shared_clause(
    path: Path, replays: list[Replay], cuts: list[str], is_one_step: bool = False
) -> str:
    held = contents(replays, has_source=is_one_step or path.suffix == ".html")
    return "; ".join([f"saved {path}, without values", *cuts, held])
