"""What the JavaScript runtime may ask of Python. The loop adds its own."""

from collections.abc import Callable
from typing import Any, NoReturn

from evtui.source.probes import Program
from evtui.source.rewrite import Goal
from evtui.trace.events import Ended, Reason, Source, cannot_run
from evtui.vm import layout, stacks

Service = Callable[..., Any]


def services(program: Program, host: str) -> dict[str, Service]:
    probed_evals: dict[str, str] = {}
    hint = "" if host == "browser" else "; it needs real Node (--live, which is not built yet)"

    def place(site: int) -> str:
        return program.place_of(site) if site >= 0 else program.sources[0].name

    def probe_eval(code: str, site: int) -> str:
        if code not in probed_evals:
            text = code.encode(errors="replace").decode()
            source = Source(f"eval at {place(site)}", text)
            probed_evals[code] = program.add(source, Goal.EVAL, text).code
        return probed_evals[code]

    def refuse(
        what: str, site: int, frames: list[tuple[str, str, int]], where: str | None = None
    ) -> NoReturn:
        where = where or stacks.innermost_place(program, frames) or place(site)
        raise cannot_run(f"{where}: {what} is not in evtui's model{hint}")

    def exit_process(code: int) -> NoReturn:
        raise Ended(Reason.EXIT_CALLED, code & 0xFF)

    return {
        "probeEval": probe_eval,
        "sourceText": program.text_of,
        "stackLines": lambda frames: stacks.stack_lines(program, frames),
        "crashExcerpt": lambda report, site: stacks.crash_excerpt(program, report, site),
        "pathOf": lambda source: program.paths.get(source, program.paths[0]),
        "layOut": layout.lay_out,
        "table": layout.table,
        "refuse": refuse,
        "exit": exit_process,
    }
