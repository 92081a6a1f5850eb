"""Measures what a live recording costs an Express server, and its memory in a long run.

    python -m tests.benchmarks.live [throughput] [memory]

Needs Linux, Node 24 on PATH and express on NODE_PATH. Prints Markdown tables.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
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


if __name__ == "__main__":
    for part in sys.argv[1:] or ["throughput", "memory"]:
        {"throughput": throughput, "memory": memory}[part]()
