// Notes what calls and promises do, for the sentence under the panes. Only the first of a run are
// noted: nobody reads a million sentences, and a busy program must not pay for them.

const { Object } = require('./intrinsics.js');
const probes = require('./probes.js');
const { NONE } = require('./stack.js');
const { addHappening, addString, nextStep } = require('./tables.js');

/**
 * @typedef {{ site?: number, promise?: number, value?: string, job?: number, queued?: number,
 *   byReturn?: boolean }} Details
 */

probes.happeningsLeft = 2000;
let shownAt = NONE;

/** Whether a happening would be noted now. */
const isNoted = () => probes.happeningsLeft > 0 && probes.on;

/** @type {(kind: number, details: Details) => void} */
function note(kind, details) {
  Object.setPrototypeOf(details, null); // The program may have added to Object.prototype.
  const { site = NONE, promise = NONE, value, job = NONE, queued = NONE, byReturn } = details;
  probes.happeningsLeft--;
  addHappening(kind, site, promise, value ? addString(value) : NONE, job, queued, +!!byReturn);
  shownAt = nextStep();
}

/** Whether one has been noted since the last step. */
const isUnshown = () => shownAt === nextStep();

module.exports = { isNoted, isUnshown, note };
