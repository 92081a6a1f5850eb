// Notes a rejection or an error that the host has reported as having no handler.

const { preview } = require('./preview.js');
const { Mark } = require('./settings.js');
const { NONE } = require('./stack.js');
const { addMark, addString, nextStep } = require('./tables.js');

/**
 * @param {{ rejectedStep: number, rejectedAt: import('./stack.js').Origin, value: unknown }}
 *   promise
 */
function markUnhandled({ rejectedStep, rejectedAt, value }) {
  addMark(rejectedStep, Mark.UNHANDLED, rejectedAt.site, addString(preview(value)));
}

/** @param {unknown} error */
function markUncaught(error) {
  addMark(nextStep() - 1, Mark.UNCAUGHT, NONE, addString(preview(error)));
}

module.exports = { markUncaught, markUnhandled };
