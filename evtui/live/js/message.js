// Packs the new rows of every table into one message. `inbox.py` is the other half.

const { builtIn, typedArray } = require('../../runtime/js/intrinsics.js');
const { cells, units } = require('../../runtime/js/memory.js');
const { layout, live } = require('../../runtime/js/settings.js');

const { buffer } = units;
const rings = live.tables.map((/** @type {string} */ name) => layout.rings[name]);
const HEADER = 4 * (rings.length + 1);
const message = new Uint8Array(HEADER + layout.mailbox);
/** Of each table's new rows, and then of the question that follows them. */
const lengths = new Int32Array(message.buffer, 0, rings.length + 1);

/** @type {(start: number, length: number, to: number) => void} */
const copy = (start, length, to) =>
  typedArray.set(message, new builtIn.Uint8Array(buffer, start, length), to);

/** Returns where the message ends, or 0 if there is nothing to send. */
function pack(questionLength = 0) {
  let end = HEADER;
  for (let i = 0; i < rings.length; i++) {
    const { offset, rows, size, cell } = rings[i];
    const length = ((cells[cell] - cells[cell + 1]) | 0) * size;
    const start = (cells[cell + 1] & (rows - 1)) * size;
    const beforeWrap = length < rows * size - start ? length : rows * size - start;
    if (length > 0) copy(offset + start, beforeWrap, end);
    if (length > beforeWrap) copy(offset, length - beforeWrap, end + beforeWrap);
    lengths[i] = length;
    cells[cell + 1] = cells[cell];
    end += length;
  }
  lengths[rings.length] = questionLength;
  return end > HEADER || questionLength > 0 ? end : 0;
}

module.exports = { message, pack };
