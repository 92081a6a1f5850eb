"""Finds where V8 rejected a source. Its SyntaxError objects do not say."""

import re

from py_mini_racer import JSEvalException, JSParseException, MiniRacer

from evtui.source.probes import COMMONJS_PARAMETERS
from evtui.source.rewrite import Goal
from evtui.trace.events import Ended, Reason, Source, cannot_run

COMPILE_TIMEOUT_S = 2

_REPORT = re.compile(r"<anonymous>:(\d+): (SyntaxError: .*)\n.*\n( *\^*)")
_MODULE_SYNTAX = (
    "Cannot use import statement outside a module",
    "Cannot use 'import.meta' outside a module",
    "Unexpected token 'export'",
)
_ONLY_IN_SCRIPTS = ("Illegal return statement", "new.target expression is not allowed here")


def reject(source: Source, goal: Goal) -> Ended | None:
    """How the run ends if V8 cannot compile the source; None if it can."""
    report = _first_error(source.text)
    if goal is Goal.COMMONJS and (report is None or report[2].endswith(_ONLY_IN_SCRIPTS)):
        report = _first_error(f"(function({COMMONJS_PARAMETERS}){{\n{_body(source)}\n}})", shift=1)
    if report is None:
        return None
    line, carets, message = report
    place = f"{source.name}:{line}"
    if goal is Goal.COMMONJS and _is_module(source, message):
        return cannot_run(
            f"{place}: ES modules (import, export, top-level await) are not in evtui's model"
        )
    code = [*source.text.split("\n"), ""][line - 1].replace("\t", " ")
    return Ended(Reason.SYNTAX_ERROR, 1, f"{place}\n{code}\n{carets}\n\n{message}")


def _body(source: Source) -> str:
    return re.sub(r"\A#!", "//", source.text)


def _is_module(source: Source, message: str) -> bool:
    """Node runs a file as an ES module if only that makes it valid."""
    as_module = f"(async function(){{{_body(source)}\n}})"
    return message.endswith(_MODULE_SYNTAX) or (
        "await" in source.text and _first_error(as_module) is None
    )


def _first_error(code: str, shift: int = 0) -> tuple[int, str, str] | None:
    """mini-racer cannot compile without running, so a valid script gets a moment in a bare V8."""
    with MiniRacer() as scratch:
        try:
            scratch.eval(code, timeout_sec=COMPILE_TIMEOUT_S)
        except JSEvalException as error:
            if isinstance(error, JSParseException) and (report := _REPORT.match(str(error))):
                return int(report[1]) - shift, report[3], report[2]
    return None
