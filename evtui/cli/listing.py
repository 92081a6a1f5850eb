"""How `explore` lists outcomes, whether the model's or real Node's."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from evtui.cli.reporting import highlighted
from evtui.cli.status_line import StatusLine
from evtui.text import one_row
from evtui.wording.phrases import sentence

EXIT_RACE = 1


class Listed(NamedTuple):
    """The fields of an outcome in `--json`."""

    stdout: str
    stderr: str
    exit: int | None
    files: dict[str, str | None]
    page: str
    schedule: str
    choice: str


@contextmanager
def progress(text: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Gives a function that shows it, if someone is watching."""
    line = StatusLine(text)
    try:
        yield line.draw
    finally:
        line.erase()


def print_json(outcomes: list[Listed], gap: str, **more: object) -> None:
    reason = {"reason": gap} if gap else {}
    fields = [each._asdict() for each in outcomes]
    print(json.dumps({"complete": not gap, **reason, **more, "outcomes": fields}))


def print_outcome(number: int, outcome: Listed, status: str, lines: list[tuple[str, bool]]) -> None:
    print(f"Order {number} (--schedule {outcome.schedule}){f', {status}' if status else ''}")
    print(one_row(sentence(outcome.choice)))
    for line, is_marked in lines:
        print(highlighted(f"> {one_row(line)}") if is_marked else f"  {one_row(line)}")
    print()
