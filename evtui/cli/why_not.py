"""`evtui why --line`."""

from itertools import islice
from pathlib import Path

from evtui.analysis.history import History
from evtui.analysis.why_not import why_not
from evtui.cli.reporting import read_whole
from evtui.cli.status_line import steps_line
from evtui.errors import cannot_run, misuse
from evtui.text import counted, one_row
from evtui.trace.feed import Feed
from evtui.trace.replay import Replay
from evtui.trace.schema import Source
from evtui.wording.why_not import answer_rows, no_code_sentence

MOST_LINKS = 24
MOST_FILES_LISTED = 8


def say_why_not(replay: Replay, feed: Feed, file: str, line: int) -> int:
    replays = read_whole(replay, feed)
    source = _source_named(file, replays, feed)
    length = source.text.removesuffix("\n").count("\n") + 1
    if line > length:
        raise misuse(f"{source.name} has {counted(length, 'line')}, so it has no line {line}")
    with steps_line("Working out why", replay):
        verdicts = why_not([History(each) for each in replays], source, line)
    if not verdicts:
        raise misuse(f"{source.name}: {no_code_sentence(line, source.is_page)}")
    paragraphs = []
    for verdict in verdicts:
        rows = answer_rows(verdict, line, is_alone=len(verdicts) == 1)
        first, *links = (row.text for row in islice(rows, MOST_LINKS + 2))
        if len(links) > MOST_LINKS:
            links[-1] = "…"
        paragraphs.append([first, *(f"  ← {link}" for link in links)])
    print("\n\n".join("\n".join(map(one_row, lines)) for lines in paragraphs))
    return 0


def _source_named(file: str, replays: list[Replay], feed: Feed) -> Source:
    """By its name, or by the end of its path."""
    sources = list(dict.fromkeys(source for each in replays for source in each.trace.sources))
    is_command = feed.launch.live is not None and feed.launch.live.is_command
    if not file and (not is_command or len(sources) == 1):
        return sources[0]
    folder = Path(feed.launch.path).parent
    found = [
        each for each in sources if file and (folder / each.name).resolve() == Path(file).resolve()
    ]
    found = found or [each for each in sources if file and f"/{each.name}".endswith(f"/{file}")]
    if len(found) == 1:
        return found[0]
    names = [each.name for each in found or sources]
    listed = ", ".join(names[:MOST_FILES_LISTED]) + ", …" * (len(names) > MOST_FILES_LISTED)
    if found or not file:
        raise misuse(one_row(f"say which file, as --line FILE:N: {listed}"))
    reason = "the run did not load it, or did not record it"
    raise cannot_run(one_row(f"evtui knows nothing of {file}: {reason}. It recorded {listed}"))
