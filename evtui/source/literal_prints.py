"""What a source says that it prints, to save typing. It is read from the text, not from a run."""

import re
from collections.abc import Iterable

from evtui.trace.schema import Source

LONGEST_READ = 100_000
_PRINT = re.compile(
    r"""console\.(?:log|info|warn|error|debug)\(\s*
    (?: (?P<number>\d+) | (?P<quote>['"`]) (?P<text>(?:(?!(?P=quote)|\$\{)[^\\\n%]){1,200}) )
    (?P<closing> ['"`]?\s*\) )? (?P<comma> ['"`]?\s*, )?""",
    re.VERBOSE,
)


def literal_prints(sources: Iterable[Source]) -> dict[str, bool]:
    """In the order of the text, each with whether it is the whole line or only its start."""
    found: dict[str, bool] = {}
    for source in sources:
        for call in _PRINT.finditer(source.text[:LONGEST_READ]):
            text = (call["number"] or call["text"]) + (" " if call["comma"] else "")
            found.setdefault(text, bool(call["closing"]))
    return found
