"""Counts the crashes and hangs that fast random keys, clicks and resizes cause in the debugger.

    python -m tests.benchmarks.random_input [--inputs 30000] [--seed 0] [SUBJECT]...

Needs a pty, Node 24 and Chromium. A seed fixes the input, but not how it falls among the
debugger's background work. Prints each failure and a Markdown table, and exits with 1 on a failure.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from evtui.source.files import scenarios
from tests.support.model import EVTUI
from tests.support.random_input import send_random_input

INPUTS_PER_START = 500
SHARES = {"lesson": 0.25, "page": 0.2, "live-page": 0.1, "live-server": 0.25, "recording": 0.2}
SERVER = """const http = require('http')
const server = http.createServer(async function handle(request, response) {
  const { size } = await require('fs').promises.stat(__filename)
  console.log('asked for', request.url)
  response.end(String(size))
}).listen(0, '127.0.0.1', () => {
  const address = { host: '127.0.0.1', port: server.address().port }
  setInterval(() => http.get(address, (response) => response.resume()), 200)
  if (process.argv[2]) setTimeout(process.exit, Number(process.argv[2]))
})
"""
PAGE = """<div id="outer"><button id="go">Go</button><input id="name"><p id="said"></p></div>
<script>
const say = (text) => console.log(document.querySelector('#said').textContent = text)
document.querySelector('#outer').addEventListener('click', () => say('outer'))
document.querySelector('#go').addEventListener('click', async () => {
  await null
  requestAnimationFrame(() => say('frame'))
})
document.querySelector('#name').addEventListener('input', () => setTimeout(say, 50, 'typed'))
document.addEventListener('keydown', (event) => say(event.key))
addEventListener('scroll', () => say('scrolled'))
addEventListener('resize', () => say('resized'))
setTimeout(say, 10, 'timer')
say('script')
</script>
"""


def prepare(subject, folder, seed):
    """Writes the subject's files, and returns the words that open it."""
    (folder / "server.js").write_text(SERVER)
    (folder / "page.html").write_text(PAGE)
    if subject == "recording":
        record = [*EVTUI, "record", "--live", "server.js", "-o", "run.evtrace", "--", "700"]
        subprocess.run(record, cwd=folder, check=True, capture_output=True)
    lessons = sorted(scenarios())
    return {
        "lesson": [lessons[seed % len(lessons)]],
        "page": ["page.html"],
        "live-page": ["--live", "page.html"],
        "live-server": ["--live", "server.js"],
        "recording": ["run.evtrace"],
    }[subject]


def outcomes(subject, inputs, seed):
    """A random key may quit, so it starts the debugger again, each time with the next seed."""
    while inputs > 0:
        with TemporaryDirectory(prefix="evtui-", ignore_cleanup_errors=True) as name:
            words = prepare(subject, Path(name), seed)
            count = min(inputs, INPUTS_PER_START)
            outcome = send_random_input(words, Path(name), f"{subject} {seed}", count)
        if outcome.crash or outcome.hang:
            print(f"{subject}, seed {seed}: {outcome.hang} {outcome.crash}", flush=True)
            inputs -= count - outcome.handled  # So that a debugger that always fails ends the run.
        yield outcome
        inputs, seed = inputs - outcome.handled, seed + 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=", ".join(SHARES))
    args = parser.parse_args()
    shares = {subject: SHARES[subject] for subject in args.subjects or SHARES}
    print("| Subject | Starts | Inputs handled | Crashes | Hangs |\n|---|---|---|---|---|")
    failures = 0
    for subject, share in shares.items():
        inputs = round(args.inputs * share / sum(shares.values()))
        handled, crashes, hangs = zip(*outcomes(subject, inputs, args.seed), strict=True)
        figures = len(handled), sum(handled), sum(map(bool, crashes)), sum(map(bool, hangs))
        print(f"| {subject} | {' | '.join(f'{each:,}' for each in figures)} |", flush=True)
        failures += sum(figures[2:])
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
