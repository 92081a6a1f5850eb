// Takes turns with Python. `model/vm/channel.py` is the other half, and says why.

const {
  apply,
  Atomics,
  fromCharCode,
  isArray,
  JSON,
  Math,
  list,
  string,
  typedArray,
} = require('../../runtime/js/intrinsics.js');
const { cells, units } = require('../../runtime/js/memory.js');
const { layout, Signal, Slot } = require('../../runtime/js/settings.js');

const { TURN, SIGNAL, MESSAGE_LENGTH } = Slot;
const { load, store, wait } = Atomics;
const { charCodeAt } = string;
const MAILBOX = layout.mailbox / 2;
const CAPACITY = typedArray.length(units) - MAILBOX;
const PIECE = 4096;
const MOST_SPINS = 20000;
const FEWEST_SPINS = 300;
const RETRY_EVERY = 16;
const SHORTEST_NAP_MS = 0.02;
const LONGEST_NAP_MS = 10;

// Spinning only helps while Python has a core of its own, so each failure shortens it. Two sides
// that both sleep keep each other late, so now and then it tries in full again.
let spins = MOST_SPINS;
let failures = 0;
/** These take processor time that is not the program's. So does turning bytes into characters. */
const traffic = { turns: 0, spins: 0, naps: 0, characters: 0 };

/** Wait for our turn, and return Python's signal. */
function take() {
  traffic.turns++;
  for (let i = 0; i < spins; i++) {
    if (load(cells, TURN) === 1) {
      spins = MOST_SPINS;
      traffic.spins += i;
      return cells[SIGNAL];
    }
  }
  traffic.spins += spins;
  spins = ++failures % RETRY_EVERY === 0 ? MOST_SPINS : Math.max(spins >> 2, FEWEST_SPINS);
  for (
    let nap = SHORTEST_NAP_MS;
    load(cells, TURN) !== 1;
    nap = Math.min(nap * 1.25, LONGEST_NAP_MS)
  ) {
    wait(cells, TURN, 0, nap);
    traffic.naps++;
  }
  return cells[SIGNAL];
}

/** @param {number} signal */
function give(signal) {
  cells[SIGNAL] = signal;
  store(cells, TURN, 0);
}

/**
 * Let Python answer in the middle of the program's code.
 * @param {number} signal
 */
function interrupt(signal) {
  give(signal);
  try {
    take();
  } catch (overflow) {
    // The stack ran out. Unwinding has to wait, since Python is using the shared memory.
    while (cells[TURN] !== 1);
    throw overflow;
  }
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
  interrupt(Signal.ASK);
  return read();
}

module.exports = { ask, give, makeRoom: () => interrupt(Signal.FULL), read, take, traffic, write };
