"""Measures the three speed goals, through the commands and the terminal that users have.

    python -m tests.benchmarks.run [start] [keys] [recording] [browser] [values]

Needs a pty, and Node 24 on PATH for `recording`. Prints Markdown tables.
"""

import compileall
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import evtui
from evtui.source.files import scenarios
from tests.support.model import EVTUI
from tests.support.terminal import Terminal

SIZE = (120, 40)
RUNS = 7
PRESSES = 20
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("step 1/")
Empty().run()
"""
PROGRAMS = {
    "a short puzzle": "setTimeout(() => console.log(1)); Promise.resolve(2).then(console.log)",
    "5,000 lines": "".join(
        f"function f{n}(a) {{\n  const b = `${{a}}!`; // a note\n  return b;\n}}\nf{n}({n});\n"
        for n in range(1000)
    ),
    "an endless interval": "setInterval(() => console.log('beat'), 1000)",
    "a million statements": "let sum = 0;\nfor (let i = 0; i < 5e5; i++) {\n  sum += i;\n}",
    "100,000 timers": "for (let i = 0; i < 1e5; i++) setTimeout(() => {}, (i * 7919) % 50)",
    "100,000 immediates in a row": "let n = 0; (function f() { if (++n < 1e5) setImmediate(f) })()",
    "100,000 ticks": "let n = 0; (function f() { if (++n < 1e5) process.nextTick(f) })()",
    "100,000 awaits": "(async () => { for (let i = 0; i < 1e5; i++) await i })()",
    "a chain of 100,000 thens": "let p = Promise.resolve(0)\n"
    "for (let i = 0; i < 1e5; i++) p = p.then((n) => n + 1)",
    "100,000 console lines": "for (let i = 0; i < 1e5; i++) console.log('line', i)",
    "10,000 logged objects": "for (let i = 0; i < 1e4; i++) console.log({ i, list: [i, 'a'] })",
    "10,000 `fs.stat` calls": "for (let i = 0; i < 1e4; i++) require('fs').stat('.', () => {})",
    "10,000 socket round trips": """const net = require('net')
const server = net.createServer((socket) => socket.pipe(socket)).listen(0, () => {
  let n = 0
  const client = net.connect(server.address().port, '127.0.0.1')
  client.on('data', () => (++n < 1e4 ? client.write('ping') : (client.end(), server.close())))
  client.write('ping')
})""",
    "fib(32)": "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(32)",
    "a loop to 1e9": "for (let i = 0; i < 1e9; i++) {}",
    "a loop to 1e9 that logs": "for (let i = 0; i < 1e9; i++) if (i % 1e8 === 0) console.log(i)",
    "a mixed million steps": """let n = 0
async function job(id) {
  for (let i = 0; i < 1000; i++) {
    await (i % 2 ? null : new Promise((done) => setTimeout(done, id % 3)))
    if (++n % 10 === 0) console.log('job', id, i)
  }
}
for (let id = 0; id < 130; id++) job(id)""",
}
IN_A_BROWSER = {
    "10,000 timers": "for (let i = 0; i < 1e4; i++) setTimeout(() => {}, i % 50)",
    "10,000 dispatched events": "const p = document.body.appendChild(document.createElement('p'))\n"
    "document.addEventListener('click', () => {})\nfor (let i = 0; i < 1e4; i++) p.click()",
    "10,000 frames": "let n = 0; (function f() { if (++n < 1e4) requestAnimationFrame(f) })()",
    "10,000 frames, each painted": "let n = 0; (function f() { document.body.textContent = n\n"
    "if (++n < 1e4) requestAnimationFrame(f) })()",
}
OPENED = ["a short puzzle", "5,000 lines", "an endless interval", "a million statements"]
STEPPED = ["a short puzzle", "a million statements", "100,000 timers", "a mixed million steps"]
HOME, END = "\x1b[H", "\x1b[F"
MIDDLE = "\x1b[<0;45;39M\x1b[<0;45;39m"
"""A click on the timeline."""
KEYS = "sSnNfFaApP"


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


def keys(files):
    row = table("Keys", "Median", "95th percentile", "Slowest")
    for name in STEPPED:
        with Terminal([*EVTUI, files[name]], SIZE) as terminal:
            terminal.wait_for("step 1/")
            terminal.send(END)
            terminal.wait_for("has ended")
            # A breakpoint that is never met makes c and C search the whole trace.
            sequence = [HOME, MIDDLE, *(key for key in KEYS for _ in range(3)), *"8cC8", END]
            sequence += [MIDDLE, *"s" * PRESSES, *"S" * PRESSES, *"7cCcC7", HOME, *"s" * PRESSES]
            times = sorted(filter(None, (press(terminal, key) for key in sequence)))
        figures = median(times), times[len(times) * 95 // 100], times[-1]
        row(name, *(f"{seconds * 1e3:.1f} ms" for seconds in figures))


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
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def recording(files):
    row = table("Recording", "`node`", "`evtui run`", "Ratio", "`evtui trace --json`", "Ratio")
    for name, path in files.items():
        if name in PROGRAMS and "endless" not in name:
            commands = ["node", path], [*EVTUI, "run", path], [*EVTUI, "trace", "--json", path]
            node, *ours = medians(elapsed, commands)
            cells = (cell for t in ours for cell in (f"{t * 1e3:.0f} ms", f"{t / node:.1f}"))
            row(name, f"{node * 1e3:.0f} ms", *cells)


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
    parts = {part.__name__: part for part in (start, keys, recording, browser, values)}
    programs = PROGRAMS | IN_A_BROWSER
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{index}.js") for index, name in enumerate(programs)}
        for name, path in files.items():
            path.write_text(programs[name], encoding="utf-8")
        for name in sys.argv[1:] or parts:
            parts[name](files)


if __name__ == "__main__":
    main()
