"""What the JavaScript runtime may ask of Python. The loop adds its own."""

from collections.abc import Callable
from typing import Any, NoReturn

from evtui.errors import EXIT_CANNOT_RUN, Ended, Reason
from evtui.hosts import Host
from evtui.model.timing import uses_a_built_in
from evtui.model.vm import console_layout, formats, stacks
from evtui.source.probes import Probed, Program
from evtui.source.rewrite import Goal
from evtui.trace.schema import Source

Service = Callable[..., Any]


def services(program: Program, host: Host) -> dict[str, Service]:
    probed_evals: dict[tuple[str, str | None], Probed] = {}

    def place(site: int) -> str:
        return program.place_of(site) if site >= 0 else program.sources[0].name

    def probe_eval(code: str, site: int, handler: str | None = None) -> Probed:
        """Or the code of a handler that the program has set as an attribute."""
        if (code, handler) not in probed_evals:
            name, text = handler or "eval", code.encode(errors="replace").decode()
            source = program.open(Source(f"{name} at {place(site)}", text))
            goal = Goal.HANDLER if handler else Goal.EVAL
            probed_evals[code, handler] = program.add_part(source, name, goal, text)
        return probed_evals[code, handler]

    def refuse(
        what: str, site: int, frames: list[tuple[str, str, int]], where: str | None = None
    ) -> NoReturn:
        where = where or stacks.innermost_place(program, frames) or place(site)
        message = f"{where}: {what} is not in evtui's model"
        raise Ended(Reason.CANNOT_RUN, EXIT_CANNOT_RUN, message, is_unmodelled=True)

    def exit_process(code: int) -> NoReturn:
        raise Ended(Reason.EXIT_CALLED, code & 0xFF)

    return {
        "probeEval": probe_eval,
        "sourceText": program.text_of,
        "usesBuiltIn": lambda site: uses_a_built_in(program.text_of(site)),
        "stackLines": lambda frames: stacks.stack_lines(program, frames),
        "crashExcerpt": lambda report, site: stacks.crash_excerpt(program, report, site),
        "errorPlace": lambda report, site: stacks.error_place(program, report, site),
        "encode": formats.encode,
        "decode": formats.decode,
        "url": formats.url,
        "pathOf": lambda source: program.paths.get(source, program.paths[0]),
        "layOut": console_layout.lay_out,
        "table": console_layout.table,
        "refuse": refuse,
        "exit": exit_process,
    }
