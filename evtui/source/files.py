"""Finds and reads the program that the user named."""

import io
from pathlib import Path

from evtui.launch import MILLION, Launch, Limits
from evtui.trace.events import Source, cannot_run, misuse

_PACKAGE = Path(__file__).parents[1]
_UNMODELLED = {
    **dict.fromkeys([".html", ".htm"], "web pages are"),
    **dict.fromkeys([".jsx", ".tsx"], "JSX is"),
}
_ONLY_IN_NODE = {
    **dict.fromkeys([".ts", ".mts", ".cts"], "TypeScript in the browser is"),
    ".mjs": "ES modules in the browser are",
}


def scenarios() -> dict[str, Path]:
    """By name, in teaching order. A wheel has them in the package, and a checkout beside it."""
    paths = [*_PACKAGE.glob("scenarios/*.js")] or [*_PACKAGE.parent.glob("scenarios/*.js")]
    return {path.stem.partition("-")[2]: path for path in sorted(paths)}


def read_program(name: str, host: str, limits: Limits) -> Launch:
    path = Path("[stdin]" if name == "-" else name)
    try:
        if not path.exists():
            path = scenarios().get(name, path)
        with open(0, "rb", closefd=False) if name == "-" else path.open("rb") as file:
            data = file.read(limits.source * MILLION + 1)
    except OSError as error:
        raise misuse(f"cannot read {name}: {error.strerror}") from None
    if len(data) > limits.source * MILLION:
        raise limits.reached("source")
    unmodelled = _UNMODELLED | _ONLY_IN_NODE if host == "browser" else _UNMODELLED
    if what := unmodelled.get(path.suffix.lower()):
        raise cannot_run(f"{name}: {what} not in evtui's model")
    is_scenario = path in scenarios().values()
    return Launch(Source(path.name, decode(data)), str(path.resolve()), host, limits, is_scenario)


def decode(data: bytes) -> str:
    """Like Node, it reads stray bytes as U+FFFD."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()
