"""Asks a bare V8 whether a source is valid, and where it is not. Its SyntaxErrors do not say."""

import json
import re
import unicodedata
from contextlib import suppress
from queue import Empty

from evtui.errors import Ended, Reason
from evtui.model.vm.v8 import Context
from evtui.source.es_module import read_module
from evtui.source.probes import COMMONJS_PARAMETERS
from evtui.source.rewrite import Goal
from evtui.trace.schema import Source

COMPILE_TIMEOUT_S = 2

_REPORT = re.compile(r"<anonymous>:(\d+): (SyntaxError: .*)\n.*\n( *\^*)")
ONLY_IN_SCRIPTS = ("Illegal return statement", "new.target expression is not allowed here")


def reject(source: Source, goal: Goal, code: str) -> Ended | None:
    """How the run ends if V8 cannot compile the code, which has the source's lines."""
    body = re.sub(r"\A#!", "//", code)
    if goal is Goal.MODULE:
        found = _first_error(f'(async function(){{"use strict";\n{body}\n}})', shift=1)
    elif goal is Goal.COMMONJS and _is_function_body(body):
        return None
    else:
        found = _first_error(code)
        if goal is Goal.COMMONJS and (found is None or found[2].endswith(ONLY_IN_SCRIPTS)):
            found = _first_error(f"(function({COMMONJS_PARAMETERS}){{\n{body}\n}})", shift=1)
    return report(source, *found, _hint(code, found[0])) if found else None


def report(source: Source, line: int, carets: str, message: str, hint: str = "") -> Ended:
    """As Node's, which leaves the hint's line empty. The runtime reads it by its lines."""
    code = "".join(source.text.split("\n")[line - 1 : line]).replace("\t", " ")
    lines = f"{source.name}:{line}", code, carets, hint and f"evtui: {hint}", message
    return Ended(Reason.SYNTAX_ERROR, 1, "\n".join(lines))


def _hint(code: str, line: int) -> str:
    """Names a character of the line that does not belong in code, which V8 never does."""
    from evtui.source.pasted import first_numbered_line
    from evtui.source.strays import Junk, Scan

    lines = code.split("\n")
    if fence := fence_hint(code):
        return fence
    if (first := first_numbered_line(lines)) is not None and first + 1 == line:
        return "Each line seems to begin with its number, which is not part of the code."
    start = sum(len(each) + 1 for each in lines[: line - 1])
    for offset, kind, meant in Scan("\n".join(lines[:line])).strays:
        character = code[offset]
        if offset < start or kind is Junk.SPACE or character == "\ufeff":
            continue
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        advice = (
            "has no meaning in code" if meant is None else f"was probably meant as {meant} (ASCII)"
        )
        if kind is Junk.INVISIBLE:
            advice = "is invisible, and should probably be deleted"
        return f"{name} at line {line}, column {offset - start + 1} {advice}."
    return ""


def fence_hint(code: str) -> str:
    """A fenced block often parses, as templates, and then throws a TypeError that names nothing."""
    if not (fence := re.match(r"\s*```", code)):
        return ""
    line = fence[0].count("\n") + 1
    return f"The three U+0060 GRAVE ACCENTs at line {line} are a Markdown fence, and not code."


def is_valid(code: str) -> bool:
    """As a script or as a module. None of it is run."""
    body = re.sub(r"\A#!", "//", code)
    return _is_function_body(body, parameters="") or _is_function_body(
        read_module(body).body, "(async () => {}).constructor", parameters=""
    )


def _is_function_body(
    body: str, maker: str = "Function", parameters: str = COMMONJS_PARAMETERS
) -> bool:
    with Context() as scratch:
        compiled = scratch.run(f"void {maker}({json.dumps(parameters)}, {json.dumps(body)})")
        return not compiled.has_thrown


def _first_error(code: str, shift: int = 0) -> tuple[int, str, str] | None:
    """mini-racer cannot compile without running, so a valid script gets a moment in a bare V8."""
    with Context() as scratch, suppress(Empty):
        result = scratch.run(code, COMPILE_TIMEOUT_S)
        if result.is_unparsed and (found := _REPORT.match(result.text)):
            return int(found[1]) - shift, found[3], found[2]
    return None
