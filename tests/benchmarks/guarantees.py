"""Tries what `explore` guarantees on real Node, with heavy programs. Use a quiet machine.

python -m tests.benchmarks.guarantees [PROGRAMS] [RUNS] [FIRST_SEED]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.guarantees import of_model, of_real_node
from tests.support.model import explored
from tests.support.race_generator import heavy_program


def main(programs=200, runs=20, first_seed=0):
    totals = Counter(contradicted=0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.js")
        for seed in range(first_seed, first_seed + programs):
            path.write_text(heavy_program(seed))
            search = explored(path, seconds=5)
            ours = [of_model(outcome) for outcome in search.outcomes]
            is_guaranteed = len(ours) == 1 and not search.gap
            real = Counter(of_real_node(path) for _ in range(runs if is_guaranteed else 3))
            missed = real.keys() - set(ours)
            for outcome in missed:
                said = "guaranteed" if is_guaranteed else search.gap or "complete"
                print(f"seed {seed} ({said}): missed {outcome}, seen {real[outcome]} times")
            totals["guaranteed"] += is_guaranteed
            totals["contradicted"] += is_guaranteed and bool(missed)
            totals["searches that were not complete"] += bool(search.gap)
            totals["programs whose every real outcome was found"] += not missed
            totals["default runs that a real run matched"] += ours[0] in real
    print(*(f"{name}: {total}" for name, total in totals.items()), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
