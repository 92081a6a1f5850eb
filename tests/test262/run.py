"""Of the test262 tests that the bare V8 passes, how many pass with our probes and our Promise?

    python tests/test262/run.py PATH_TO_TEST262 [FOLDER_OR_FILE ...]

Each test runs once, as a global script on the browser host: in sloppy mode, unless it asks for
strict mode. Exits with 1 if fewer than 99% pass.
"""

import argparse
import multiprocessing
import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from queue import Empty

import yaml

from evtui.errors import Reason
from evtui.hosts import BROWSER
from evtui.launch import Launch, Limits
from evtui.model.simulation import Simulation
from evtui.model.vm.v8 import Context
from evtui.source.probes import DEEPEST_RECURSION
from evtui.trace.schema import Source
from evtui.trace.store import Trace

FOLDERS = [
    "built-ins/Array/fromAsync",
    "built-ins/AsyncDisposableStack",
    "built-ins/AsyncFromSyncIteratorPrototype",
    "built-ins/AsyncFunction",
    "built-ins/AsyncGeneratorFunction",
    "built-ins/AsyncGeneratorPrototype",
    "built-ins/AsyncIteratorPrototype",
    "built-ins/Promise",
    "language",
]
TARGET = 0.99
TIMEOUT_S = 10
DONE = "Test262:AsyncTestComplete"

machines = []
"""A machine lasts as long as its process, which is why the pool keeps replacing them."""


def assemble(root, path):
    """The test's code with its harness, and its metadata; None for a module test."""
    text = path.read_bytes().decode()
    meta = yaml.load(re.search(r"/\*---(.*?)---\*/", text, re.DOTALL)[1], yaml.CSafeLoader)
    flags = meta.setdefault("flags", [])
    if "module" in flags or "dynamic-import" in meta.get("features", []):
        return None
    if "raw" in flags:
        return text, meta
    includes = ["assert.js", "sta.js", *["doneprintHandle.js"] * ("async" in flags)]
    includes += meta.get("includes", [])
    harness = "".join((root / "harness" / name).read_text("utf-8") for name in includes)
    directive = '"use strict";' * ("onlyStrict" in flags)
    return f"{directive}var print = console.log;\n{harness}\n{text}", meta


def fault(meta, output, error):
    if "negative" in meta:
        return None if meta["negative"]["type"] in error else f"no early error: {error}"
    if error or ("async" in meta["flags"] and DONE not in output):
        return error or output or "never finished"
    return None


def on_bare_v8(code):
    with Context() as v8:
        v8.run("{ const lines = []; console.log = (line) => { lines[lines.length] = line }; "
               "console.output = () => `${lines[0]}` }")  # fmt: skip
        try:
            result = v8.run(f"{code}\n;void 0", TIMEOUT_S)
        except Empty:
            return "", "It timed out."
        return ("", result.text) if result.has_thrown else (v8.run("console.output()").text, "")


def on_evtui(code):
    trace = Trace(BROWSER)
    launch = Launch(Source("test.js", code), "test.js", BROWSER, Limits(seconds=TIMEOUT_S))
    machines.append(Simulation(launch, trace.add))
    machines[-1].run()
    writes = [trace.string(index) for index in trace.writes["string"]]
    errors = [w for w in writes if w.startswith("Uncaught") and "(in promise)" not in w[:22]]
    if trace.ending.reason is not Reason.FINISHED:
        errors.append(trace.ending.message.rpartition("\n")[2])
    return "".join(writes), "".join(errors)


def judge(root, path):
    """Whether the test counts, and what went wrong with it."""
    test = assemble(root, path)
    if test is None or fault(test[1], *on_bare_v8(test[0])):
        return path, False, None
    try:
        return path, True, fault(test[1], *on_evtui(test[0]))
    except Exception as error:
        return path, True, repr(error)


def prepare():
    sys.setrecursionlimit(DEEPEST_RECURSION)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("only", nargs="*", default=FOLDERS)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    tests = args.root / "test"
    paths = [
        path
        for name in args.only
        for path in sorted((tests / name).rglob("*.js")) or [tests / name]
        if "_FIXTURE" not in path.name
    ]
    counted, passed = Counter(), Counter()
    with multiprocessing.Pool(args.jobs, prepare, maxtasksperchild=3) as pool:
        for path, counts, problem in pool.imap(partial(judge, args.root), paths, chunksize=10):
            name = path.relative_to(tests)
            group = "language" if name.parts[0] == "language" else name.parts[1]
            counted[group] += counts
            passed[group] += counts and not problem
            if problem:
                print(f"FAIL {name}: {' '.join(problem.split())[:160]!a}", flush=True)
    for group in counted:
        print(f"{group}: {passed[group]} of {counted[group]}")
    share = passed.total() / counted.total()
    print(f"all: {passed.total()} of {counted.total()} ({share:.2%})")
    return share < TARGET


if __name__ == "__main__":
    sys.exit(main())
