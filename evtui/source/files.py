"""Finds and reads the program that the user named."""

import io
import json
from pathlib import Path

from evtui.launch import MILLION, Limits
from evtui.trace.events import Source, cannot_run, misuse

_PACKAGE = Path(__file__).parents[1]
_UNMODELLED = {
    **dict.fromkeys([".ts", ".mts", ".cts", ".tsx"], "TypeScript is"),
    **dict.fromkeys([".html", ".htm"], "web pages are"),
    ".mjs": "ES modules are",
    ".jsx": "JSX is",
}


def scenarios() -> dict[str, Path]:
    """By name, in teaching order. A wheel has them in the package, and a checkout beside it."""
    paths = [*_PACKAGE.glob("scenarios/*.js")] or [*_PACKAGE.parent.glob("scenarios/*.js")]
    return {path.stem.partition("-")[2]: path for path in sorted(paths)}


def read_program(name: str, host: str, limits: Limits) -> tuple[Source, str]:
    """The source and its full path."""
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
    if what := _UNMODELLED.get(path.suffix.lower()):
        raise cannot_run(f"{name}: {what} not in evtui's model")
    if host == "node" and path.suffix == ".js" and (package := _module_package(path)):
        raise cannot_run(f"{name}: ES modules are not in evtui's model, and {package} makes it one")
    # Like Node, read stray bytes as U+FFFD.
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()
    return Source(path.name, text), str(path.absolute())


def _module_package(script: Path) -> Path | None:
    """The package.json that makes it an ES module, where ticks and microtasks swap places."""
    if script in scenarios().values():
        return None
    packages = (folder / "package.json" for folder in script.resolve().parents)
    package = next(filter(Path.is_file, packages), None)
    try:
        settings = json.loads(package.read_bytes()) if package else {}
    except (OSError, ValueError) as error:
        raise cannot_run(f"{package}: {error}") from None
    return package if isinstance(settings, dict) and settings.get("type") == "module" else None
