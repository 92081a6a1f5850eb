"""The rules that `docs/architecture.md` states."""

import ast
import importlib
import inspect
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from evtui.hosts import HOSTS
from evtui.runtime.bundle import PACKAGE

# A part may import those before it.
LAYERS = """
    text platforms signals errors trace.kinds trace.schema hosts model.schedules live.plans launch
    trace source runtime model live recorders analysis wording debugger ui exports
    ui.controllers.sharing ui.app ui.watchdog ui.start cli __main__
""".split()  # noqa: SIM905
ONLY_IN = {
    ("textual", "ui"),
    ("rich", "ui"),
    ("pygments", "ui"),
    ("greenlet", "model"),
    ("psutil", "platforms"),
    ("psutil", "live"),
    ("resource", "platforms"),
    ("tree_sitter", "source"),
    ("selectolax", "source"),
    ("cssselect", "source"),
}
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py"
}
SCRIPTS = {path: path.read_text("utf-8") for path in PACKAGE.rglob("*.js")}


def imported_by(module):
    """Wherever the import stands. Ours are named without `evtui.`."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.module, *(f"{node.module}.{each.name}" for each in node.names):
                if not name.startswith("evtui") or name.removeprefix("evtui.") in TREES:
                    yield name.removeprefix("evtui.")


def layer_of(module):
    return LAYERS.index(module if module in LAYERS else module.partition(".")[0])


def test_no_part_imports_a_later_one():
    ours = [(module, other) for module in TREES for other in imported_by(module) if other in TREES]
    assert ours
    assert [pair for pair in ours if layer_of(pair[1]) > layer_of(pair[0])] == []


def test_python_has_no_import_cycle():
    graph = {module: TREES.keys() & set(imported_by(module)) for module in TREES}
    assert set(TopologicalSorter(graph).static_order()) == set(TREES)


def test_javascript_has_no_import_cycle():
    graph = {
        path: {(path.parent / name).resolve() for name in re.findall(r"require\('(\..*?)'\)", code)}
        for path, code in SCRIPTS.items()
    }
    order = set(TopologicalSorter(graph).static_order())
    assert order - set(SCRIPTS) == {PACKAGE / "runtime/js/writers.js"}


def test_each_library_stays_in_its_part():
    used = {
        (name.split(".")[0], each.split(".")[0]) for each in TREES for name in imported_by(each)
    }
    assert {pair for pair in used if pair[0] in dict(ONLY_IN)} == ONLY_IN


def test_no_code_compares_the_name_of_a_host():
    comparisons = [
        ast.unparse(node)
        for tree in TREES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        and any(getattr(each, "value", None) in tuple(HOSTS) for each in ast.walk(node))
    ]
    in_javascript = [path for path, code in SCRIPTS.items() if re.search(r"\bhost\.name\b", code)]
    assert (comparisons, in_javascript) == ([], [])


@pytest.mark.parametrize(
    ("part", "owner"), [("ui.", "textual."), ("model.racing.", "evtui.model.")]
)
def test_nothing_private_is_overridden(part, owner):
    modules = [importlib.import_module(f"evtui.{name}") for name in TREES if name.startswith(part)]
    classes = [c for module in modules for _, c in inspect.getmembers(module, inspect.isclass)]
    overrides = {
        f"{each.__name__}.{name}"
        for each in classes
        if each.__module__.startswith(f"evtui.{part}")
        for name, member in vars(each).items()
        if inspect.isfunction(member) and re.match("_[a-z]", name)
        for base in each.__mro__[1:]
        if base.__module__.startswith(owner) and hasattr(base, name)
    }
    assert classes and overrides == set()


def test_a_session_needs_no_screen():
    code = """import asyncio, sys
from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.hosts import BROWSER
from evtui.launch import Limits
from evtui.recorders import start_recorder
from evtui.source.files import read_program

async def main():
    launch = read_program("race", None, Limits())
    session = Session(start_recorder(launch), Document(launch))
    await session.record_ahead(lambda _: None)
    await session.search(False, lambda _: None)
    (fork,) = session.races.forks
    await session.replace_run(fork.outcome.launch, fork.their_step)
    print(session.cursor.moment.job.label, "textual" in sys.modules)
    session.close()
asyncio.run(main())"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "timeout False\n"
