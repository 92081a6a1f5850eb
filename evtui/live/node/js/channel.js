// Sends the trace and questions to Python, through blocking pipes, which Node's loop does not see.
// `recorder.py` is the other half.

const { JSON, apply } = require('../../../runtime/js/intrinsics.js');
const { message, pack } = require('../../js/message.js');
const { connect } = require('./connection.js');
const { Buffer, fs } = require('./node.js');

const STACK_RESERVE = new Array(8192).fill(0);
const nothing = () => {};
let pipes = connect();

/** evtui has gone, so the program goes on unrecorded. If it should end, the supervisor ends it. */
function hangUp() {
  pipes = null;
}

/** @type {(bytes: Uint8Array, length: number) => void} */
function send(bytes, length) {
  try {
    for (let sent = 0; pipes && sent < length;)
      sent += fs.writeSync(pipes.toPython, bytes, sent, length - sent);
  } catch {
    hangUp();
  }
}

function flush(question = '') {
  // Near the end of the stack this throws, so that no RangeError can cut a message in half.
  apply(nothing, null, STACK_RESERVE);
  const asked = question && Buffer.from(question);
  send(message, pack(asked.length));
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
