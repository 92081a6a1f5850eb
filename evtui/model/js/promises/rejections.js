// Keeps track of rejected promises that nothing handles. Each host decides when to report them.

const { list } = require('../../../runtime/js/intrinsics.js');
const { cells } = require('../../../runtime/js/memory.js');
const { Slot } = require('../../../runtime/js/settings.js');

/** @typedef {import('./core.js').Cell} Cell */

let unhandled = list();
let handledLate = list();

/** @param {Cell} cell */
function rejected(cell) {
  unhandled.push(cell);
  cells[Slot.REJECTIONS]++;
}

/** @param {Cell} cell */
function handled(cell) {
  if (cell.wasReported) hooks.handledLate(cell);
}

const hooks = {
  /** @param {Cell} cell */
  handledLate(cell) {
    handledLate.push(cell);
    cells[Slot.REJECTIONS]++;
  },
};

/** @returns {{ unhandled: Cell[], handledLate: Cell[] }} */
function take() {
  const batch = { unhandled: list(), handledLate };
  for (let i = 0; i < unhandled.length; i++) {
    if (!unhandled[i].isHandled) batch.unhandled.push(unhandled[i]);
  }
  unhandled = list();
  handledLate = list();
  cells[Slot.REJECTIONS] = 0;
  return batch;
}

module.exports = { handled, hooks, rejected, take };
