"""Measures speed and memory, through the commands and the terminal that users have.

    python -m tests.benchmarks.run [PART]...

The parts are the functions in `main`. Needs Linux, and Node 24 on PATH. Prints Markdown tables.
"""

import compileall
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import evtui
from evtui.source.files import scenarios
from tests.benchmarks.programs import IN_A_BROWSER, PROGRAMS, RACES, SCALED
from tests.support.model import EVTUI
from tests.support.terminal import Terminal

SIZE = (120, 40)
RUNS = 5
SEARCH_FOR_RACES_S = 4
PRESSES = 20
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("step 1/")
Empty().run()
"""
OPENED = ["a short puzzle", "20,000 lines", "an endless interval", "a million statements"]
STEPPED = ["a short puzzle", "20,000 lines", "a million statements", "100,000 timers"]
STEPPED += ["100,000 console lines", "a mixed million steps"]
HOME, END = "\x1b[H", "\x1b[F"
MIDDLE = "\x1b[<0;45;39M\x1b[<0;45;39m"
"""A click on the timeline."""
KEYS = "sSnNfFaApP"
QUESTIONS, ESCAPE = "w!", "\x1b"


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    return lambda *cells: print(f"| {' | '.join(cells)} |", flush=True)


def first_screen(command):
    with Terminal(command, SIZE) as terminal:
        return terminal.wait_for("step 1/", quiet=0.1)


def start(files):
    row = table("First screen", "Empty Textual app", "evtui", "Ratio")
    for name in OPENED:
        commands = [sys.executable, "-c", EMPTY_APP], [*EVTUI, files[name]]
        empty, ours = medians(first_screen, commands)
        row(name, f"{empty * 1e3:.0f} ms", f"{ours * 1e3:.0f} ms", f"{ours / empty:.2f}")


def press(terminal, key):
    """Until the last byte of the repaint. None if the key changed nothing."""
    terminal.send(key)
    try:
        pieces = terminal.burst(quiet=0.04, timeout=0.5)
    except AssertionError:
        return None
    return pieces[-1][0]


def ask(terminal, key):
    """Until the first byte of a repaint, which may only say that the answer is on its way."""
    press(terminal, END)
    terminal.send(key)
    first = terminal.burst(quiet=1, timeout=30)[0][0]
    terminal.send(ESCAPE)
    time.sleep(0.3)
    press(terminal, HOME)
    return first


def keys(files):
    """A breakpoint that is never met makes c and C search the whole trace."""
    row = table(
        "Keys", "Median", "95th percentile", "Slowest jump or search", "Slowest question", "Memory"
    )
    jumps = [HOME, MIDDLE, *"6cC6", END, MIDDLE, *"9cCcC9", HOME, END, HOME]
    for name in STEPPED:
        with Terminal([*EVTUI, files[name]], SIZE) as terminal:
            terminal.wait_for("step 1/")
            terminal.send(END)
            terminal.wait_for("has ended")
            time.sleep(SEARCH_FOR_RACES_S)
            sequence = [MIDDLE, *(key for key in KEYS for _ in range(3)), MIDDLE, *"s" * PRESSES]
            sequence += [*"S" * PRESSES, HOME, *"s" * PRESSES, END, *"S" * PRESSES]
            times = sorted(filter(None, (press(terminal, key) for key in sequence)))
            slowest = max(filter(None, (press(terminal, key) for key in jumps)))
            memory = resident(terminal.child.pid)
            asking = max(ask(terminal, key) for key in QUESTIONS)
        figures = median(times), times[len(times) * 95 // 100], slowest, asking
        row(name, *(f"{seconds * 1e3:.1f} ms" for seconds in figures), f"{memory / 1e6:.0f} MB")


def resident(pid):
    """The peak of a process, with those of its children."""
    status = Path(f"/proc/{pid}/status").read_text()
    peak = re.search(r"VmHWM:\s*(\d+)", status)
    children = (each.read_text().split() for each in Path(f"/proc/{pid}/task").glob("*/children"))
    return 1024 * int(peak[1] if peak else 0) + sum(resident(c) for each in children for c in each)


def values(_files):
    """From the key until the pane has stopped saying that it is looking."""
    row = table("Values, in the scenarios", "Median", "Slowest")
    times = {"v, at the end": [], "a, from the start": [], "s, with the pane open": []}
    opening, jumping, stepping = times.values()
    for name in scenarios():
        with Terminal([*EVTUI, name], SIZE) as terminal:
            terminal.wait_for("step 1/", quiet=1)
            for key, kept in (END, []), ("v", opening), (HOME, []), ("a", jumping), ("s", stepping):
                terminal.send(key)
                while True:
                    pieces = terminal.burst(quiet=0.3)
                    terminal.show(b"".join(data for _, data in pieces))
                    if "looking" not in terminal.text:
                        break
                kept.append(pieces[-1][0])
    for name, seconds in times.items():
        row(name, f"{median(seconds) * 1e3:.0f} ms", f"{max(seconds) * 1e3:.0f} ms")


def elapsed(command):
    began = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - began


def recording(files):
    row = table(
        "Times plain `node`", "`node`", "`record`", "`run`", "`trace --json`", "`record --live`"
    )
    for name, path in files.items():
        if name in PROGRAMS and "endless" not in name:
            saving = "record", "-o", path.with_suffix(".evtrace")
            ours = saving, ["run"], ["trace", "--json"], (*saving, "--live")
            node, *times = medians(elapsed, [["node", path], *([*EVTUI, *w, path] for w in ours)])
            row(name, f"{node * 1e3:.0f} ms", *(f"{seconds / node:.1f}" for seconds in times))


def cores(files):
    row = table("`evtui run`", "Two idle cores", "One core", "Beside two busy processes")
    for name in "100,000 timers", "20,000 chained immediates", "10,000 socket round trips":
        command = [*EVTUI, "run", files[name]]
        idle, one = medians(elapsed, [command, ["taskset", "--cpu-list", "0", *command]])
        others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
        try:
            (busy,) = medians(elapsed, [command])
        finally:
            for other in others:
                other.kill()
                other.wait()
        row(name, f"{idle * 1e3:.0f} ms", f"{one / idle:.2f} times", f"{busy / idle:.2f} times")


def questions(files):
    row = table("Times `evtui run`", "`run`", "`why`", "`check`", "First screen of its recording")
    for name, texts in (
        ("a short puzzle", "12"),
        ("100,000 console lines", ["line 7", "line 99999"]),
        ("a mixed million steps", ["job 9 ", " 999"]),
    ):
        path, saved = files[name], files[name].with_suffix(".evtrace")
        elapsed([*EVTUI, "record", path, "-o", saved])
        commands = ["run", path], ["why", path, *texts], ["check", path]
        run, *times = medians(elapsed, [[*EVTUI, *words] for words in commands])
        times += medians(first_screen, [[*EVTUI, saved]])
        row(name, f"{run * 1e3:.0f} ms", *(f"{seconds / run:.1f}" for seconds in times))
    (seconds,) = medians(elapsed, [[*EVTUI, "check", files["an endless interval"]]])
    print(f"\n`check` of an endless interval: {seconds:.1f} s")
    row = table("`evtui explore`", "Orders", "Time")
    for name in RACES:
        command = [*EVTUI, "explore", "--json", files[name]]
        found = json.loads(subprocess.run(command, capture_output=True).stdout)
        assert found["complete"]
        row(name, f"{len(found['outcomes'])}", f"{medians(elapsed, [command])[0]:.1f} s")


def exports(files):
    row = table("From a recording", "`.html`", "`.md`", "`.svg`", "`.json`")
    for name in "a short puzzle", "a mixed million steps":
        saved = files[name].with_suffix(".evtrace")
        elapsed([*EVTUI, "record", files[name], "-o", saved])
        outputs = (saved.with_suffix(suffix) for suffix in (".html", ".md", ".svg", ".json"))
        times = medians(elapsed, [[*EVTUI, "record", saved, "-o", each] for each in outputs])
        row(name, *(f"{seconds:.1f} s" for seconds in times))


def scale(files):
    row = table("`record`, from 50,000 to 500,000", "Time", "Memory")
    path = next(iter(files.values())).with_name("scaled.js")
    for name, code in SCALED.items():
        figures = []
        for size in 50_000, 500_000:
            path.write_text(code.replace("SIZE", str(size)))
            command = [*EVTUI, "record", path, "-o", path.with_suffix(".evtrace")]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            began, memory = time.perf_counter(), 0
            with subprocess.Popen(command, **quiet) as child:
                while child.poll() is None:
                    with suppress(OSError):
                        memory = max(memory, resident(child.pid))
                    time.sleep(0.02)
            figures.append((time.perf_counter() - began, memory))
        row(name, *(f"{large / small:.1f} times" for small, large in zip(*figures, strict=True)))


def browser(files):
    row = table("In the browser", "`evtui run`", "Ratio to the timers")
    commands = [[*EVTUI, "run", "--host", "browser", files[name]] for name in IN_A_BROWSER]
    times = medians(elapsed, commands)
    for name, seconds in zip(IN_A_BROWSER, times, strict=True):
        row(name, f"{seconds * 1e3:.0f} ms", f"{seconds / times[0]:.2f}")


def medians(measure, commands):
    """In turns, so that a busy moment of the machine falls on all alike."""
    runs = [[measure(command) for command in commands] for _ in range(RUNS)]
    return [median(times) for times in zip(*runs, strict=True)]


def main():
    compileall.compile_dir(Path(evtui.__file__).parent, quiet=1)
    parts = {
        part.__name__: part
        for part in (start, keys, values, recording, cores, browser, questions, exports, scale)
    }
    programs = PROGRAMS | IN_A_BROWSER | RACES
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{index}.js") for index, name in enumerate(programs)}
        for name, path in files.items():
            path.write_text(programs[name], encoding="utf-8")
        for name in sys.argv[1:] or parts:
            parts[name](files)


if __name__ == "__main__":
    main()
