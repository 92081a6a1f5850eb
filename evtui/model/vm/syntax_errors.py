"""Asks a bare V8 whether a source is valid, and where it is not. Its SyntaxErrors do not say."""

import json
import re
from functools import cache

from py_mini_racer import JSEvalException, JSParseException, MiniRacer

from evtui.errors import Ended, Reason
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
    return report(source, *found) if found else None


def report(source: Source, line: int, carets: str, message: str) -> Ended:
    code = "".join(source.text.split("\n")[line - 1 : line]).replace("\t", " ")
    return Ended(Reason.SYNTAX_ERROR, 1, f"{source.name}:{line}\n{code}\n{carets}\n\n{message}")


@cache
def _compiler() -> MiniRacer:
    return MiniRacer()


def _is_function_body(body: str) -> bool:
    try:
        _compiler().eval(f"void Function({json.dumps(COMMONJS_PARAMETERS)}, {json.dumps(body)})")
    except JSEvalException:
        return False
    return True


def _first_error(code: str, shift: int = 0) -> tuple[int, str, str] | None:
    """mini-racer cannot compile without running, so a valid script gets a moment in a bare V8."""
    with MiniRacer() as scratch:
        try:
            scratch.eval(code, timeout_sec=COMPILE_TIMEOUT_S)
        except JSEvalException as error:
            if isinstance(error, JSParseException) and (found := _REPORT.match(str(error))):
                return int(found[1]) - shift, found[3], found[2]
    return None
