// Notes a rejection that the host has reported as having no handler.

const { preview } = require('./preview.js');
const { Mark } = require('./settings.js');
const { addMark, addString } = require('./tables.js');

/**
 * @param {{ rejectedStep: number, rejectedAt: import('./stack.js').Origin, value: unknown }}
 *   promise
 */
function markUnhandled({ rejectedStep, rejectedAt, value }) {
  addMark(rejectedStep, Mark.UNHANDLED, rejectedAt.site, addString(preview(value)));
}

module.exports = { markUnhandled };
