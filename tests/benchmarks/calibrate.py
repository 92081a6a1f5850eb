"""Compares the orders that `explore` finds with those of repeated real runs. Use a quiet machine.

python -m tests.benchmarks.calibrate node|browser [PROGRAMS] [RUNS] [FIRST_SEED]
"""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from tests.support.chromium import printed_in
from tests.support.model import explored
from tests.support.race_generator import racing_program


@contextmanager
def runner(host):
    if host == "node":
        yield lambda path: subprocess.check_output(["node", path], text=True)
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield lambda path: printed_in(browser, path, 2)


def main(host, programs=100, runs=30, first_seed=0):
    totals = Counter()
    with runner(host) as run, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.js")
        for seed in range(first_seed, first_seed + programs):
            path.write_text(racing_program(seed, host))
            real = Counter(run(path) for _ in range(runs))
            search = explored(path, host)
            ours = {outcome.stdout for outcome in search.outcomes}
            for missed in real.keys() - ours:
                print(f"seed {seed}: missed {missed.split()}, seen {real[missed]} times")
            totals["programs whose every real order was found"] += real.keys() <= ours
            totals["searches that were complete"] += not search.gap
            totals["real runs whose order was found"] += sum(real[each] for each in ours)
            totals["orders found"] += len(ours)
            totals["orders found that a real run showed"] += len(ours & real.keys())
    print(*(f"{name}: {total}" for name, total in totals.items()), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
