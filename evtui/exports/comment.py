"""Markdown for a GitHub comment: a table of the callbacks, and a Mermaid diagram of causes."""

import re
from collections.abc import Iterator

from evtui.exports.callbacks import MOST_CALLBACKS, Callback, clipped, first_callbacks
from evtui.exports.export import Export, Processes
from evtui.exports.markup import look
from evtui.text import one_row
from evtui.trace.replay import Replay
from evtui.ui.palette import LIGHT, STAGE_ROLES
from evtui.wording.phrases import sentence
from evtui.wording.sharing import (
    CALLBACK_COLUMNS,
    MORE_ROWS,
    arrows_legend,
    callbacks_cut,
    last_sentence,
    origin_of,
    warnings_about,
)
from evtui.wording.stages import QUEUE_NAMES, stage_title

MOST_BYTES = 45_000
"""A comment may have 65,536 characters, and a diagram 50,000. The rest is for the user's words."""
MOST_NODES = 40
MOST_NOTES, LONGEST_NOTE = 5, 200
LONGEST_OUTPUT = 80
_PROSE = re.compile(r"(?:[A-Za-z0-9 ,;'()]|[.:](?!\S)|(?<=\d)\.(?=\d))*")


def comment(replays: list[Replay]) -> Export:
    listed = [first_callbacks(replay) for replay in Processes(replays).shown]
    most = MOST_CALLBACKS
    while True:
        processes = Processes(replays)
        blocks = [
            block
            for replay, (callbacks, total) in zip(processes.shown, listed, strict=True)
            for block in _blocks(processes, replay, callbacks[:most], total)
        ]
        text = "\n\n".join([*blocks, *([sentence(processes.cut)] if processes.cut else [])])
        if len(text.encode(errors="replace")) <= MOST_BYTES or most == 1:
            return Export(text, processes.cuts)
        most = most * 3 // 4


def _blocks(
    processes: Processes, replay: Replay, callbacks: list[Callback], total: int
) -> Iterator[str]:
    trace, drawn = replay.trace, callbacks[:MOST_NODES]
    number = f"{processes.shown.index(replay) + 1}. " if processes.are_several else ""
    yield f"### {number}{_code(clipped(trace.sources[0].name, 80))} ({_prose(origin_of(trace))})"
    if callbacks:
        yield "\n".join(_table(callbacks))
        yield "\n".join(["```mermaid", *_diagram(drawn), "```"])
        yield arrows_legend(any(each.is_indirect for each in drawn))
    notes = warnings_about(trace)
    notes[MOST_NOTES:] = [MORE_ROWS] if notes[MOST_NOTES:] else []
    lines = [_prose(note) for note in (last_sentence(replay), *notes)]
    for where, shown in ("table", callbacks), ("diagram", drawn):
        if len(shown) < total:
            processes.note_cut(replay, cut := callbacks_cut(where, len(shown), total))
            lines.append(sentence(cut))
    yield "\n".join(f"- {line}" for line in lines)


def _table(callbacks: list[Callback]) -> Iterator[str]:
    yield _row(*CALLBACK_COLUMNS)
    yield _row("--:", "--:", "--:", "---", "---", "---", "--:", "---")
    for each in callbacks:
        phase, queue = each.run.phase, each.run.job.queue
        yield _row(
            str(each.number),
            f"{each.run.time:,.2f}",
            f"{phase.iteration:,}",
            phase.stage.slug,
            QUEUE_NAMES[queue] if queue else "",
            _code(each.name),
            str(each.cause or ""),
            _code(clipped(each.output, LONGEST_OUTPUT)),
        )


def _row(*cells: str) -> str:
    """A bar would end its cell even inside a code span."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _code(text: str) -> str:
    """In a code span GitHub sees no markup, mention, reference to an issue, link or emoji."""
    if not text.strip():
        return ""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{fence}{padding}{one_row(text)}{padding}{fence}"


def _prose(text: str) -> str:
    """A sentence can quote the program. It is left bare only if none of it could be markup."""
    text = clipped(text, LONGEST_NOTE)
    return text if _PROSE.fullmatch(text) or text == MORE_ROWS else _code(text)


def _diagram(callbacks: list[Callback]) -> Iterator[str]:
    yield f"flowchart {'TD' if _is_deep(callbacks) else 'LR'}"
    for each in callbacks:
        lane = stage_title(each.run.history.trace.host, each.lane)
        label = f"{each.number} · " + "<br>".join(map(_entities, dict.fromkeys([each.name, lane])))
        yield f'  n{each.number}("{label}"):::{STAGE_ROLES[each.lane]}'
    for each in callbacks:
        if each.cause:
            yield f"  n{each.cause} {'-.->' if each.is_indirect else '-->'} n{each.number}"
    for role in sorted({STAGE_ROLES[each.lane] for each in callbacks}):
        # With no colour for the text, the diagram suits GitHub's dark theme too.
        colour = look(LIGHT, role).colour
        yield f"  classDef {role} stroke:{colour},stroke-width:2px,fill:{colour}22"


def _is_deep(callbacks: list[Callback]) -> bool:
    """GitHub shrinks a diagram to the comment's width, so its longer side should run downwards."""
    depths: dict[int | None, int] = {None: 0}
    for each in callbacks:
        depths[each.number] = depths[each.cause] + 1
    leaves = depths.keys() - {each.cause for each in callbacks}
    return max(depths.values()) > len(leaves)


def _entities(text: str) -> str:
    """Even in quotes, Mermaid reads HTML, Markdown, formulas, icons and its own directives."""
    text = re.sub(r"[^\w ]|_", lambda found: f"#{ord(found[0])};", text)
    return re.sub(r"(?<=direction) ", "#32;", text)  # It finds that statement anywhere in a line.
