"""Checks that each lesson, and a program with light work, gives one trace beside busy processes.

python -m tests.benchmarks.repeatability [RUNS] [BUSY_PROCESSES]
"""

import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

from evtui.model.recorder import ModelRecorder
from evtui.source.files import scenarios
from evtui.trace.schema import TABLES
from tests.support.chromium import actions_in
from tests.support.model import launch

LOCALES = """setTimeout(()=>console.log('A'),15)
const price=(1234.5).toLocaleString()
setTimeout(()=>console.log('B'),2)"""
"""A process loads the locales only once, so each run of this needs a process of its own."""
LESSON_RUNS_PER_PROCESS = 20
"""Every run has a fresh V8. Starting a process as well takes ten times as long as a lesson."""


def fingerprint(chunks):
    """Every row, string and time of a trace, however it was cut into chunks."""
    tables = {name: b"".join(chunk.rows.get(name, b"") for chunk in chunks) for name in TABLES}
    # Each chunk has JavaScript's moves and then the loop's, so their order depends on the cuts.
    moves = sorted(TABLES["moves"].row.iter_unpack(tables.pop("moves")))
    text = b"".join(chunk.text for chunk in chunks)
    return hash((*tables.values(), *moves, text, chunks[-1].ending, chunks[-1].end_time))


def traces(start, runs, runs_per_process):
    for first in range(0, runs, runs_per_process):
        with ModelRecorder(start._replace(is_explored=True)) as worker:
            for _ in range(min(runs_per_process, runs - first)):
                worker.tell(start)
                yield fingerprint(worker.hear().chunks)


def programs():
    yield "toLocaleString", launch(LOCALES), 1
    for name, path in scenarios().items():
        start = launch(path, None)
        clicks = tuple(selector for _, selector, _ in actions_in(start.source.text))
        yield name, start._replace(clicks=clicks), LESSON_RUNS_PER_PROCESS


def main(runs=100, busy_processes=2):
    agreeing = []
    with ExitStack() as stack:
        for _ in range(busy_processes):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        for name, start, runs_per_process in programs():
            commonest = max(Counter(traces(start, runs, runs_per_process)).values())
            print(f"{name}: {commonest} of {runs} runs gave one trace", flush=True)
            agreeing.append(commonest == runs)
    print(f"{sum(agreeing)} of {len(agreeing)} programs gave one trace in every run")
    return 0 if all(agreeing) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
