// Takes turns with Python. `model/vm/channel.py` is the other half, and says why.

const {
  apply,
  Atomics,
  fromCharCode,
  global,
  isArray,
  JSON,
  list,
  string,
  typedArray,
} = require('../../runtime/js/intrinsics.js');
const { cells, units } = require('../../runtime/js/memory.js');
const { layout, Signal, Slot } = require('../../runtime/js/settings.js');

const { TURN, SIGNAL, MESSAGE_LENGTH } = Slot;
const { wait } = Atomics;
const { takeTurn } = global;
delete global.takeTurn;
const { charCodeAt } = string;
const MAILBOX = layout.mailbox / 2;
const CAPACITY = typedArray.length(units) - MAILBOX;
const PIECE = 4096;
/** Turning bytes into characters takes processor time that is not the program's. */
const traffic = { turns: 0, characters: 0 };

/** Let Python run, in the middle of the program's code too. Returns its signal. @param {number} signal */
function exchange(signal) {
  traffic.turns++;
  cells[SIGNAL] = signal;
  cells[TURN] = 0;
  takeTurn();
  // The run is over, and the program must not go on.
  while (cells[TURN] !== 1) wait(cells, TURN, 0);
  return cells[SIGNAL];
}

/**
 * `JSON.stringify` would obey a `toJSON` that the program put on a prototype.
 * @param {unknown} value
 * @returns {string}
 */
function encode(value) {
  if (!isArray(value))
    return typeof value === 'bigint' ? `${value}` : (JSON.stringify(value) ?? 'null');
  let text = '';
  for (let i = 0; i < value.length; i++) text += (i > 0 ? ',' : '') + encode(value[i]);
  return `[${text}]`;
}

/** @param {unknown} message */
function write(message) {
  let text = encode(message);
  if (text.length > CAPACITY) text = encode(['refuse', 'a value this large', -1, []]);
  for (let i = 0; i < text.length; i++) units[MAILBOX + i] = charCodeAt(text, i);
  cells[MESSAGE_LENGTH] = text.length;
  traffic.characters += text.length;
}

function read() {
  const end = MAILBOX + cells[MESSAGE_LENGTH];
  let text = '';
  for (let start = MAILBOX; start < end; start += PIECE) {
    const piece = list();
    for (let i = start; i < end && i < start + PIECE; i++) piece[i - start] = units[i];
    text += apply(fromCharCode, undefined, piece);
  }
  traffic.characters += text.length;
  return JSON.parse(text);
}

/**
 * Call one of the services in `services.py`.
 * @param {[string, ...unknown[]]} question
 */
function ask(...question) {
  write(question);
  exchange(Signal.ASK);
  return read();
}

module.exports = {
  ask,
  exchange,
  makeRoom: () => void exchange(Signal.FULL),
  read,
  traffic,
  write,
};
