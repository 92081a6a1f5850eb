"""What the benchmark times."""

PROGRAMS = {
    "a short puzzle": "setTimeout(() => console.log(1)); Promise.resolve(2).then(console.log)",
    "20,000 lines": "".join(
        f"function f{n}(a) {{\n  const b = `${{a}}!`; // a note\n  return b;\n}}\nf{n}({n});\n"
        for n in range(4000)
    ),
    "an endless interval": "setInterval(() => console.log('beat'), 1000)",
    "a million statements": "let sum = 0;\nfor (let i = 0; i < 5e5; i++) {\n  sum += i;\n}",
    "100,000 timers": "for (let i = 0; i < 1e5; i++) setTimeout(() => {}, (i * 7919) % 50)",
    "20,000 chained immediates": "let n = 0; (function f() { if (++n < 2e4) setImmediate(f) })()",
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
    "fib(25)": "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(25)",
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
RACES = {
    "a puzzle with four timers and two immediates": """setTimeout(() => console.log(1))
setImmediate(() => { console.log(2); setTimeout(() => console.log(3)) })
setTimeout(() => { console.log(4); setImmediate(() => console.log(5)) }, 1)
Promise.resolve().then(() => setTimeout(() => console.log(6), 2))""",
    "six `fs.stat` calls": "for (let i = 0; i < 6; i++)\n"
    "  require('fs').stat('.', () => console.log(i))",
    "`Promise.all` of eight `readFile` calls": "const { readFile } = require('fs/promises')\n"
    "Promise.all(Array.from({ length: 8 }, () => readFile(__filename)))\n"
    "  .then((all) => console.log(all.length))",
}
SCALED = {
    "timers": "for (let i = 0; i < SIZE; i++) setTimeout(() => {}, i % 50)",
    "awaits that log": "(async () => { for (let i = 0; i < SIZE; i++) console.log(await i) })()",
}
IN_A_BROWSER = {
    "10,000 timers": "for (let i = 0; i < 1e4; i++) setTimeout(() => {}, i % 50)",
    "10,000 dispatched events": "const p = document.body.appendChild(document.createElement('p'))\n"
    "document.addEventListener('click', () => {})\nfor (let i = 0; i < 1e4; i++) p.click()",
    "10,000 frames": "let n = 0; (function f() { if (++n < 1e4) requestAnimationFrame(f) })()",
    "10,000 frames, each painted": "let n = 0; (function f() { document.body.textContent = n\n"
    "if (++n < 1e4) requestAnimationFrame(f) })()",
}
