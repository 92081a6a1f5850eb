"""Imports point one way."""

import ast
from pathlib import Path

import evtui

# A part may import those before it.
LAYERS = """
    text signals keyboard trace faults hosts schedules launch questions source system vm loop
    worker feed live recorder
    debugger analysis callback_list headless orders explain saving ui arguments cli __main__
""".split()  # noqa: SIM905
ONLY_IN = {
    "textual": "ui",
    "rich": "ui",
    "pygments": "ui",
    "py_mini_racer": "vm",
    "tree_sitter": "source",
    "selectolax": "source",
    "cssselect": "source",
}


def imports():
    root = Path(evtui.__file__).parent
    for path in root.rglob("*.py"):
        part = path.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, (prefix + name.name).split(".")) for name in node.names)


def test_no_part_imports_a_later_one():
    ours = [(part, name[1]) for part, name in imports() if name[0] == "evtui" and name[1] in LAYERS]
    assert ours
    assert [pair for pair in ours if LAYERS.index(pair[1]) > LAYERS.index(pair[0])] == []


def test_each_library_stays_in_its_part():
    assert {(name[0], part) for part, name in imports() if name[0] in ONLY_IN} == set(
        ONLY_IN.items()
    )
