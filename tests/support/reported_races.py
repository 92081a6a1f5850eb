"""Model-written programs, each with the race that a public report on GitHub describes.

They can use `fs`, `assert` and `sleep`. The mended form has one piece of text replaced.
"""

from typing import NamedTuple


class Reported(NamedTuple):
    body: str
    faulty: str
    mended: str

    @property
    def buggy(self):
        return f"const fsp = fs.promises, {{ once }} = require('events')\n{self.body}"

    @property
    def fixed(self):
        assert self.faulty in self.body
        return self.buggy.replace(self.faulty, self.mended)


REPORTED = {
    "nodejs/node#44380": Reported(
        """async function check(name, text) {
  const file = await fsp.open(name, 'w+')
  await once(file.createWriteStream().end(text), 'close')
  assert.equal(fs.readFileSync(name, 'utf8'), text)
}
check('a', 'one'); sleep(60).then(() => check('a', 'two'))""",
        "check('a', 'two')",
        "check('b', 'two')",
    ),
    "nodejs/node#22659": Reported(
        """const check = (name, text) => fs.writeFile(name, text, () =>
  fs.readFile(name, 'utf8', (_, read) => assert.equal(read, text)))
check('a', 'one'); setTimeout(check, 60, 'a', 'two')""",
        "60, 'a'",
        "60, 'b'",
    ),
    "jonschlinkert/write#13": Reported(
        """let last = Promise.resolve()
const write = (text) => (last = (async () => {
  await fsp.mkdir('out', { recursive: true })
  await once(fs.createWriteStream('out/a').end(text), 'close')
  assert.equal(fs.readFileSync('out/a', 'utf8'), text)
})())
write('one'); sleep(60).then(() => write('two'))""",
        "  await fsp.mkdir",
        "  await last\n  await fsp.mkdir",
    ),
    "elastic/kibana#32220": Reported(
        """const from = fs.createReadStream(__filename), to = from.pipe(fs.createWriteStream('b'))
from.on('close', () => fs.stat('b', () => fs.readFile('b', (_, copy) =>
  assert.deepEqual(copy, fs.readFileSync(__filename)))))""",
        "from.on('close'",
        "to.on('close'",
    ),
    "ruvnet/ruflo#2782": Reported(
        """async function save(n) {
  const draft = 'state.tmp'
  await fsp.writeFile(draft, `${n}`)
  await fsp.rename(draft, 'state')
}
save(1); sleep(60).then(() => save(2))""",
        "'state.tmp'",
        "`state.${n}`",
    ),
    "kh0pper/crow#241": Reported(
        """const partial = fs.createWriteStream('partial')
sleep(40).then(async () => {
  partial.destroy()
  fs.rmSync('partial', { force: true })
})
process.on('exit', () => assert.ok(!fs.existsSync('partial')))""",
        "partial.destroy()",
        "await once(partial.destroy(), 'close')",
    ),
    "nodejs/node#18371": Reported(
        """const fd = fs.openSync('a', 'w'), done = () => fs.closeSync(fd)
const first = new Promise((resolve) => fs.write(fd, 'x', (error) => resolve(assert.ifError(error))))
sleep(40).then(() => fs.write(fd, 'y', done))""",
        "sleep(40)",
        "first",
    ),
    "danielzzz/node-ping#29": Reported(
        """const child = require('child_process').spawn('sh', ['-c', 'echo alive; sleep 0.05'])
let said = ''
child.stdout.on('data', (data) => (said += data))
child.on('exit', () => assert.match(said, /alive/))""",
        "'exit'",
        "'close'",
    ),
    "nodejs/node-v0.x-archive#9301": Reported(
        """const child = require('child_process').spawn('sh', ['-c', 'echo a; sleep 0.05'])
const sink = fs.createWriteStream('out')
child.stdout.on('data', (data) => sink.write(data, assert.ifError))
child.on('exit', () => sink.end())""",
        "child.on('exit'",
        "child.stdout.on('end'",
    ),
    "nodejs/node#1294": Reported(
        """const child = require('child_process').spawn('node', ['-e', 'console.error(1)'])
let heard = 0
child.stderr.once('data', () => heard++)
child.once('exit', () => setImmediate(() => assert.equal(heard, 1)))""",
        "'exit'",
        "'close'",
    ),
    "mscdex/ssh2#348": Reported(
        """const child = require('child_process').spawn('sleep', ['0.05'])
let isClosed = false
const listen = () => child.on('close', () => (isClosed = true))
fs.stat('.', listen)
process.on('exit', () => assert.ok(isClosed))""",
        "fs.stat('.', listen)",
        "listen()",
    ),
    "ssbc/ssb-ooo#4": Reported(
        """const server = require('net').createServer()
let isHeard = false
setTimeout(() => server.listen(0, '127.0.0.1', () => server.close()), 50)
const wait = () => server.once('listening', () => (isHeard = true))
fsp.readFile(__filename).then(wait)
process.on('exit', () => assert.ok(isHeard))""",
        "fsp.readFile(__filename).then(wait)",
        "wait()",
    ),
}
