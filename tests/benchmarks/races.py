"""Hunts each `buggy` program in a folder of cases, replays its id, and hunts its `fixed` twin.

    python -m tests.benchmarks.races FOLDER [REPLAYS] [SECONDS_FOR_EACH_FIXED]

A case is a folder with `buggy.js` and `fixed.js`, or `.mjs`. Needs Node on PATH.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from tests.support.model import EVTUI


def hunted(path: Path, seconds: int) -> dict:
    command = [*EVTUI, "explore", "--live", "--json", "--limit", f"search={seconds}", path]
    return json.loads(
        subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
    )


def replayed(path: Path, outcome: dict) -> bool:
    command = [*EVTUI, "run", "--live", "--schedule", outcome["schedule"], path]
    return subprocess.run(command, capture_output=True).returncode == outcome["exit"]


def main(folder: str, replays: str = "20", fixed_seconds: str = "60") -> None:
    times = []
    for path in sorted(Path(folder).glob("*/buggy.*js")):
        found = hunted(path, 20)
        row = [path.parent.name, "not found", found["summary"]]
        if seconds := found["first_failure_seconds"]:
            times.append(seconds)
            outcome = found["outcomes"][1]
            again = sum(replayed(path, outcome) for _ in range(int(replays)))
            row[1:] = f"{seconds:.1f} s", f"{again} of {replays}", outcome["choice"]
        if int(fixed_seconds):
            fixed = hunted(path.with_stem("fixed"), int(fixed_seconds))
            alarms = [each["choice"] for each in fixed["outcomes"][1:]]
            row.append(f"fixed: {alarms or 'no race'} in {fixed['runs']} runs")
        print(" | ".join(row), flush=True)
    print(f"Found {len(times)}; the median time to the first failure is {median(times):.2f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
