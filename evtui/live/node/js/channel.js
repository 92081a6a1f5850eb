// Sends the trace and questions to Python, through blocking pipes, which Node's loop does not see.
// `recorder.py` is the other half.

const { JSON, apply, builtIn, typedArray } = require('../../../runtime/js/intrinsics.js');
const { cells, units } = require('../../../runtime/js/memory.js');
const { layout, live } = require('../../../runtime/js/settings.js');
const { connect } = require('./connection.js');
const { Buffer, fs, process } = require('./node.js');

const { buffer } = units;
const rings = live.tables.map((/** @type {string} */ name) => layout.rings[name]);
const HEADER = 4 * (rings.length + 1);
const message = Buffer.allocUnsafeSlow(HEADER + layout.mailbox);
const STACK_RESERVE = new Array(8192).fill(0);
const nothing = () => {};
let pipes = connect();

/** If evtui has finished, a daemon goes on unrecorded. If it was killed, it leaves no process. */
function hangUp() {
  if (fs.existsSync(live.folder)) process.kill(process.pid, 'SIGKILL');
  pipes = null;
}

/** @type {(start: number, length: number, to: number) => void} */
const copy = (start, length, to) =>
  typedArray.set(message, new builtIn.Uint8Array(buffer, start, length), to);

/** @type {(bytes: Uint8Array, length: number) => void} */
function send(bytes, length) {
  try {
    for (let sent = 0; pipes && sent < length;)
      sent += fs.writeSync(pipes.toPython, bytes, sent, length - sent);
  } catch {
    hangUp();
  }
}

/** The length of each table's new rows and of the question, and then all of those. */
function flush(question = '') {
  // Near the end of the stack this throws, so that no RangeError can cut a message in half.
  apply(nothing, null, STACK_RESERVE);
  let end = HEADER;
  for (let i = 0; i < rings.length; i++) {
    const { offset, rows, size, cell } = rings[i];
    const length = ((cells[cell] - cells[cell + 1]) | 0) * size;
    const start = (cells[cell + 1] & (rows - 1)) * size;
    const beforeWrap = length < rows * size - start ? length : rows * size - start;
    if (length > 0) copy(offset + start, beforeWrap, end);
    if (length > beforeWrap) copy(offset, length - beforeWrap, end + beforeWrap);
    message.writeInt32LE(length, 4 * i);
    cells[cell + 1] = cells[cell];
    end += length;
  }
  const asked = question && Buffer.from(question);
  message.writeInt32LE(asked.length, HEADER - 4);
  if (end > HEADER || asked) send(message, end);
  if (asked) send(asked, asked.length);
}

/** @param {number} length */
function receive(length) {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let got = 0, count; pipes && got < length; got += count) {
    count = fs.readSync(pipes.fromPython, bytes, got, length - got, null);
    if (count === 0) hangUp();
  }
  return bytes;
}

/** Null once evtui has gone. @param {[string, ...unknown[]]} question */
function ask(...question) {
  flush(JSON.stringify(question));
  const header = receive(4);
  const answer = pipes && receive(header.readInt32LE());
  return pipes && JSON.parse(answer.toString());
}

module.exports = { name: pipes?.name, ask, flush, makeRoom: () => flush() };
