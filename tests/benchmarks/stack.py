"""Measures how deep a function can recurse under `--live`, over its depth on plain Node.

    python -m tests.benchmarks.stack [NODE]…

A ratio under 1 would be a crash that recording has caused. Prints a Markdown table.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.model import evtui

SHAPES = {
    "no arguments": "function down() { n++; down() }",
    "a sum": "function down(k = 1) { n++; return k ? down(k + 1) + 1 : 0 }",
    "an arrow": "const down = (k) => (n++, down(k + 1))",
    "many locals": """function down(a, b) { n++; const x = a + 1, y = [b]; let t = 0
      for (const each of y) t += 1; return down(x, y.length) + t }""",
    "forEach": "function down(a) { n++; [a].forEach((x) => down(x + 1)) }",
    "a generator": "function* g(k) { n++; yield* g(k + 1) }; const down = () => g(0).next()",
    "an async function": "async function down(k) { n++; await down(k + 1) }",
    "a constructor": "class A { constructor() { n++; new A() } }; const down = () => new A()",
}
PROGRAM = "let n = 0\n{}\n;(async () => {{ try {{ await down() }} catch {{ console.log(n) }} }})()"


def depths(shape: str, node: str, folder: Path) -> list[int]:
    """On plain Node, recorded, and recorded with values."""
    path = folder / "deep.js"
    path.write_text(PROGRAM.format(SHAPES[shape]))
    runs = [
        subprocess.run([node, path], capture_output=True, text=True),
        evtui("run", "--live", "--node", node, path),
        evtui("record", "--live", "--node", node, "--values", path, "-o", folder / "a.evtrace"),
    ]
    return [int(done.stdout) for done in runs]


if __name__ == "__main__":
    print("| Node | Function | Plain depth | Recorded | With values |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for node in sys.argv[1:] or ["node"]:
            for shape in SHAPES:
                plain, *recorded = depths(shape, node, Path(name))
                ratios = " | ".join(f"{depth / plain:.2f}" for depth in recorded)
                print(f"| {node} | {shape} | {plain:,} | {ratios} |", flush=True)
