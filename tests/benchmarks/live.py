"""Measures what a live recording costs a test suite and a server, and its memory in a long run.

    python -m tests.benchmarks.live [suites] [throughput] [memory]

Needs Linux, Node 24 on PATH and on NODE_PATH express and the test runners. Prints Markdown tables.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.support.model import EVTUI

ROUNDS, WARM_UP, REQUESTS = 3, 6_000, 15_000
LIMIT_MB = int(os.environ.get("LIMIT_MB", "150"))
APP = """const express = require('express');
const app = express();
const users = new Map([['7', { name: 'Ada', roles: ['admin'] }]]);
const find = (id) => new Promise((resolve) => setImmediate(resolve, users.get(id)));
app.use(function stamp(request, response, next) {
  response.set('X-Seen', '1');
  next();
});
app.get('/users/:id', async function show(request, response) {
  const user = await find(request.params.id);
  if (!user) return response.sendStatus(404);
  response.json({ id: request.params.id, ...user });
});
const server = app.listen(0, '127.0.0.1', () => console.log(server.address().port, process.pid));
"""
STORE = """const fs = require('fs/promises');
exports.save = (name, value) => fs.writeFile(`${__dirname}/${name}.json`, JSON.stringify(value));
exports.load = async (name) => JSON.parse(await fs.readFile(`${__dirname}/${name}.json`, 'utf8'));
"""
TEST = """it('keeps item #', async () => {
  const { save, load } = require('../store.js');
  await save('item#', { id: '#', tags: ['a', 'b'].map((tag) => tag.toUpperCase()) });
  await new Promise((resolve) => setTimeout(resolve, 2));
  require('assert').equal((await load('item#')).id, '#');
});"""
# It writes to bare sockets, since an HTTP client would take as much time as the server.
LOAD = """const [port, total] = process.argv.slice(1).map(Number), began = performance.now();
let sent = 0;
for (let i = 0; i < 16; i++) {
  const ask = () =>
    sent++ < total ? socket.write('GET /users/7 HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n') : socket.end();
  const socket = require('net').connect(port, '127.0.0.1', ask);
  socket.on('data', (data) => data.includes('"Ada"') && ask());
}
process.on('exit', () => console.log(sent > total ? (performance.now() - began) / 1000 : 'null'));
"""


class Server:
    def __init__(self, process: subprocess.Popen) -> None:
        self.port, self.node = map(int, process.stdout.readline().split())
        self.reader = process.pid

    def load(self, requests: int) -> float:
        """Returns the seconds that it took."""
        command = ["node", "-e", LOAD, str(self.port), str(requests)]
        return json.loads(subprocess.check_output(command, timeout=600))

    def processor_seconds(self) -> tuple[float, float]:
        """Node's, and evtui's own."""
        return _used(self.node), _used(self.reader) if self.reader != self.node else 0


def _used(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _figure(pid: int, file: str, name: str) -> int:
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))


@contextmanager
def serving(command: list[str]) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "app.js").write_text(APP)
        options = {"cwd": folder, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, "app.js"], **options) as process:
            try:
                yield Server(process)
            finally:
                process.send_signal(signal.SIGTERM)


def throughput() -> None:
    """The commands take turns, so that a busy machine slows them alike."""
    commands = {
        "node": ["node"],
        "evtui run --live": [*EVTUI, "run", "--live"],
        "evtui record --live": [*EVTUI, "record", "--live", "-o", "app.evtrace"],
    }
    results = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            with serving(command) as server:
                server.load(WARM_UP)
                before, took = server.processor_seconds(), server.load(REQUESTS)
                used = zip(before, server.processor_seconds(), strict=True)
                results[name].append((REQUESTS / took, *((b - a) / REQUESTS for a, b in used)))
    print("| Command | Requests/s | Of plain | Node's CPU each | Plain's, of that | evtui's |")
    print("|---" * 6 + "|")
    plain_rate, plain_time, _ = map(median, zip(*results["node"], strict=True))
    for name, rounds in results.items():
        rate, node, reader = map(median, zip(*rounds, strict=True))
        times = f"{node * 1e6:.0f} µs | {plain_time / node:.0%} | {reader * 1e6:.0f} µs"
        print(f"| `{name}` | {rate:,.0f} | {rate / plain_rate:.0%} | {times} |")


def memory() -> None:
    """All but a few of the bytes that evtui reads while it serves are the trace."""
    print("| Trace written | Requests | evtui's peak | Node's peak |\n|---|---|---|---|")
    with serving([*EVTUI, "run", "--live", "--limit", f"trace={LIMIT_MB}"]) as server:
        start, requests, batch = _figure(server.reader, "io", "rchar"), 0, 100 * LIMIT_MB
        for times in 1, 3, 10:
            while _figure(server.reader, "io", "rchar") - start < times * LIMIT_MB * 1e6:
                server.load(batch)
                requests += batch
            peaks = (
                _figure(pid, "status", "VmHWM") // 1000 for pid in (server.reader, server.node)
            )
            said = " | ".join(f"{peak} MB" for peak in peaks)
            print(f"| {times} x {LIMIT_MB} MB | {requests:,} | {said} |", flush=True)


def suites() -> None:
    """Ten files of twenty tests. Each test writes and reads a file, and waits for a timer."""
    runners = {
        "jest": ("", ["jest"]),
        "vitest run": ("", ["vitest", "run", "--globals"]),
        "mocha": ("", ["mocha", "test/*.js"]),
        "node --test": ("const { it } = require('node:test');", ["node", "--test"]),
    }
    print("| Runner | Plain | `run --live` | Ratio |\n|---|---|---|---|")
    for name, (heading, command) in runners.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "test").mkdir()
            Path(folder, "package.json").write_text("{}")
            Path(folder, "store.js").write_text(STORE)
            for number in range(10):
                tests = (TEST.replace("#", f"{number}{n}") for n in range(20))
                Path(folder, f"test/{number}.test.js").write_text("\n".join([heading, *tests]))
            both = command, [*EVTUI, "run", "--live", "--", *command]
            rounds = [[_seconds(each, folder) for each in both] for _ in range(ROUNDS)]
        plain, live = map(median, zip(*rounds, strict=True))
        print(f"| `{name}` | {plain:.2f} s | {live:.2f} s | {live / plain:.2f} |", flush=True)


def _seconds(command: list[str], folder: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    parts = {"suites": suites, "throughput": throughput, "memory": memory}
    for part in sys.argv[1:] or parts:
        parts[part]()
