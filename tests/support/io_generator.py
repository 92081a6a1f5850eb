"""Random programs about streams, sockets and module graphs, which log every event."""

import random

STREAM_PRELUDE = """\
const { Readable, Writable, Transform, PassThrough, finished } = require('stream');
const log = (...all) => console.log(all.map(String).join(' '));
const watch = (name, stream, events) => {
  for (const event of events.split(' ')) {
    stream.on(event, (x) => log(name, event, event === 'error' ? x.code : ''));
  }
  return stream;
};
const ticks = (n = 0) => { log('tick', n); if (n < 6) process.nextTick(ticks, n + 1); };
const now = (f) => f(), soon = process.nextTick, later = setImmediate;
let n = 0;
"""
STREAM_ACTIONS = [
    "source.on('data', (x) => log('data', x))",
    "source.on('readable', () => log('readable', source.read()))",
    "source.pipe(sink)",
    "source.pipe(middle).pipe(sink)",
    "source.pause()",
    "source.resume()",
    "log('read', source.read())",
    "source.destroy()",
    "log('room', sink.write('w', (e) => log('written', e && e.code)))",
    "log('room', sink.write('word'))",
    "sink.end((e) => log('ended', e && e.code))",
    "sink.cork()",
    "sink.uncork()",
    "sink.destroy(Object.assign(new Error(), { code: 'X' }))",
    "finished(source, (e) => log('source finished', e && e.code))",
    "finished(sink, (e) => log('sink finished', e && e.code))",
]
SOCKET_ACTIONS = [
    "s.write('x', () => say('written'))",
    "s.write('y')",
    "s.end()",
    "s.end('z')",
    "s.destroy()",
    "setImmediate(() => say('immediate'))",
    "process.nextTick(() => say('tick'))",
]


def stream_program(seed):
    rng = random.Random(seed)

    def when():
        return rng.choice(["now", "soon", "later"])

    def limit():
        return f"highWaterMark: {rng.choice([1, 3, 100])}"

    final = rng.choice(["", f"final(done) {{ log('final'); {when()}(done); }}"])
    chunk = "`c${n++}`" if seed % 2 else "Buffer.from(`c${n++}`)"
    push = f"log('_read'); {when()}(() => this.push(n < 3 ? {chunk} : null));"
    lines = [
        f"const source = new Readable({{ {limit()}, read() {{ {push} }} }});",
        f"const middle = new Transform({{ {limit()},"
        f" transform(x, _, done) {{ {when()}(() => done(null, x)); }} }});",
        f"const sink = new Writable({{ {limit()},"
        f" write(x, _, done) {{ log('_write', x); {when()}(done); }}, {final} }});",
        "watch('source', source, 'end error close pause resume');",
        "watch('middle', middle, 'end finish error close');",
        "watch('sink', sink, 'drain finish error close');",
        *(f"{when()}(() => {each});" for each in rng.sample(STREAM_ACTIONS, rng.randint(1, 4))),
    ]
    return STREAM_PRELUDE + "\n".join(lines) + "\nticks(); setImmediate(ticks);\n"


def socket_program(seed):
    rng = random.Random(seed)

    def script(*events):
        return " ".join(
            f"s.once('{event}', () => {{ {'; '.join(rng.sample(SOCKET_ACTIONS, 2))} }});"
            for event in events
            if rng.random() < 0.6
        )

    def start():
        return "; ".join(rng.sample(SOCKET_ACTIONS, rng.randint(0, 2)))

    return f"""\
const net = require('net');
const say = (text) => console.log(`${{performance.nodeTiming.uvMetricsInfo.loopCount}} ${{text}}`);
const watch = (name, s) => {{
  for (const event of ['connect', 'data', 'end', 'finish', 'error', 'close']) {{
    s.on(event, (x) => say(`${{name}} ${{event}} ${{x?.code ?? x ?? ''}}`));
  }}
  return s;
}};
const server = net.createServer((s) => {{ watch('server', s); {script("data", "end")} {start()} }});
server.listen(0, () => {{
  const s = watch('client', net.connect(server.address().port, '127.0.0.1'));
  {script("connect", "data", "end")}
}});
(function spin(n) {{ n < 12 ? setImmediate(spin, n + 1) : process.exit(); }})(0);
"""


def module_graph(seed):
    """Files by name; `m0.mjs` is the main one."""
    rng, size, files = random.Random(seed), 6, {}
    for index in range(size):
        imported = rng.sample(range(index + 1, size), min(rng.randint(0, 3), size - index - 1))
        lines = [f"import './m{other}.mjs';" for other in imported]
        lines.append(f"console.log('m{index} starts');")
        lines.append(f"Promise.resolve().then().then(() => console.log('m{index} microtask'));")
        lines += rng.choices(["await 0;", "await new Promise(setImmediate);"], k=rng.randint(0, 2))
        files[f"m{index}.mjs"] = "\n".join([*lines, f"console.log('m{index} ends');\n"])
    return files
