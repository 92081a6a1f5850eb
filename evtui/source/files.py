"""Finds and reads the program that the user named."""

import io
from pathlib import Path

from evtui.errors import cannot_run, misuse
from evtui.hosts import BROWSER, NODE, Host
from evtui.launch import MILLION, Launch, Limits
from evtui.source.host_choice import browser_global
from evtui.trace.kinds import STDIN
from evtui.trace.schema import Source

_PACKAGE = Path(__file__).parents[1]
_JSX = (".jsx", ".tsx")
_TYPESCRIPT = (".ts", ".mts", ".cts")
_FORMER_NAMES = {"called-at-once": "timer-argument", "io-then-immediate": "after-io"}
"""Of scenarios. These gave the answer away."""


def scenarios() -> dict[str, Path]:
    """By name, in teaching order. A wheel has them in the package, and a checkout beside it."""
    paths = [*_PACKAGE.glob("scenarios/[0-9]*")] or [*_PACKAGE.parent.glob("scenarios/[0-9]*")]
    return {scenario_name(path): path for path in sorted(paths)}


def scenario_name(path: Path) -> str:
    return path.stem.partition("-")[2]


def read_program(name: str, host: Host | None, limits: Limits) -> Launch:
    """Without a host, the program's text decides."""
    path = Path(STDIN if name == "-" else name)
    try:
        if not path.exists():
            path = scenarios().get(_FORMER_NAMES.get(name, name), path)
        with open(0, "rb", closefd=False) if name == "-" else path.open("rb") as file:
            data = file.read(limits.source * MILLION + 1)
    except OSError as error:
        raise misuse(f"cannot read {name}: {error.strerror}") from None
    if len(data) > limits.source * MILLION:
        raise limits.reached("source")
    return launch_of(Source(path.name, decode(data, name)), path, host, limits)


def launch_of(source: Source, path: Path, host: Host | None, limits: Limits) -> Launch:
    name, suffix, reason = source.name, path.suffix.lower(), ""
    if host is None:
        may_be_either = not source.is_page and suffix not in (".cjs", *_JSX, *_TYPESCRIPT)
        reason = browser_global(source.text) if may_be_either else ""
        host = BROWSER if reason or source.is_page else NODE
    if suffix in _JSX:
        raise cannot_run(f"{name}: JSX is not in evtui's model")
    if suffix in _TYPESCRIPT and host.has_page:
        raise cannot_run(f"{name}: TypeScript in the browser is not in evtui's model")
    if source.is_page and not host.has_page:
        raise cannot_run(f"{name}: Node cannot run a web page; it needs the browser")
    return Launch(source, str(path.resolve()), host, limits, path in scenarios().values(), reason)


def decode(data: bytes, name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise misuse(f"{name}:{line}: the file is not UTF-8; save it as UTF-8") from None
