"""Stack traces and crash reports that point at the program's own lines."""

import re

from evtui.source.probes import SOURCE_URL, Position, Program

_SCRIPT_PLACE = re.compile(rf"{SOURCE_URL}\d+:\d+:\d+")


def stack_lines(program: Program, frames: list[tuple[str, str, int]]) -> str:
    """Each frame is V8's own text for it, its script's name and its offset there."""
    lines = []
    for description, script, offset in frames:
        if not script.startswith(SOURCE_URL):
            if not script:  # A built-in such as Array.forEach; any other script is the runtime.
                lines.append(description)
            continue
        position = program.position(int(script.removeprefix(SOURCE_URL)), offset)
        if position is not None:
            lines.append(_describe(program, description, position))
    while lines and lines[-1].endswith("(<anonymous>)"):
        lines.pop()
    return "".join(f"\n    at {line}" for line in lines)


def innermost_position(program: Program, frames: list[tuple[str, str, int]]) -> Position | None:
    """Of the innermost frame that is in one of the program's files."""
    for _, script, offset in frames:
        if script.startswith(SOURCE_URL):
            position = program.position(int(script.removeprefix(SOURCE_URL)), offset)
            if position and position.source in program.paths:
                return position
    return None


def innermost_place(program: Program, frames: list[tuple[str, str, int]]) -> str | None:
    position = innermost_position(program, frames)
    return f"{program.sources[position.source].name}:{position.line}" if position else None


def _file(program: Program, source: int) -> str:
    return program.paths.get(source, program.sources[source].name)


def _describe(program: Program, description: str, position: Position) -> str:
    file = _file(program, position.source)
    place = f"{file}:{position.line}:{position.column + 1}"
    name = _SCRIPT_PLACE.sub("", description).removesuffix(" ()")
    if name in ("", "eval") or name.endswith(".eval"):
        # The body of an async function is nameless, and V8 calls nameless code in a module eval.
        function = program.function_at(position).name
        owner = name.removesuffix("eval")
        is_named = function.isidentifier()
        name = owner + (function if is_named else "<anonymous>" if owner else "")
    return f"{name} ({place})" if name else place


def _thrown_at(program: Program, report: str, last_site: int) -> Position | None:
    sources = {path: source for source, path in program.paths.items()}
    files = "|".join(map(re.escape, sources))
    if found := re.search(rf"({files}):(\d+):(\d+)\)?(?: {{)?$", report, re.MULTILINE):
        return Position(sources[found[1]], int(found[2]), int(found[3]) - 1)
    return Position(*program.sites[last_site][:3]) if last_site >= 0 else None


def error_place(program: Program, report: str, last_site: int) -> tuple[str, int, int]:
    """As a browser's `error` event gives it."""
    found = _thrown_at(program, report, last_site)
    return (_file(program, found.source), found.line, found.column + 1) if found else ("", 0, 0)


def crash_excerpt(program: Program, report: str, last_site: int) -> str:
    """The line that Node quotes above an uncaught error."""
    if not (found := _thrown_at(program, report, last_site)):
        return ""
    source, line, column = found
    code = "".join(program.sources[source].text.split("\n")[line - 1 : line]).replace("\t", " ")
    return f"{_file(program, source)}:{line}\n{code}\n{' ' * column}^\n\n"
