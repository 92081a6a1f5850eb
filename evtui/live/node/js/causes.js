// Why a callback was queued. Node's own callbacks have no steps, so a cause is handed on through
// them, from the last step of the program's that led there.

const { ownName } = require('../../../runtime/js/functions.js');
const { JobKind, Queue } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addCause, intern, nextStep } = require('../../../runtime/js/tables.js');

/**
 * `via` and `label` tell of the hidden callback that came between, if one did.
 * @typedef {{ step: number, site: number, via: number, label: Function | string }} Cause
 * @typedef {{ wasPending: boolean, isRejected: boolean, byReturn: boolean }} Outcome
 */

/** @type {Cause} */
const UNKNOWN = { step: NONE, site: NONE, via: JobKind.UNSEEN, label: '' };

/** @type {(site: number) => Cause} */
const thisStep = (site) => ({ step: nextStep() - 1, site, via: NONE, label: '' });

/** Something came from outside, which no step explains. @type {(label: string) => Cause} */
const arrival = (label) => ({ step: NONE, site: NONE, via: JobKind.HANDLE, label });

const isDrained = (/** @type {number} */ queue) =>
  queue === Queue.TICKS || queue === Queue.MICROTASKS;

/**
 * The cause of what a hidden callback does. A timer or I/O says more than the ticks that follow it.
 * @type {(hidden: { cause: Cause, kind: number, queue: number, label: Function | string }) => Cause}
 */
function through({ cause, kind, queue, label }) {
  if (cause.via === JobKind.HANDLE && kind === JobKind.IO && label === cause.label) return cause;
  const followsTheLoop = cause.via !== NONE && cause.via !== JobKind.TICK;
  if (isDrained(queue) && followsTheLoop) return cause;
  return { step: cause.step, site: cause.site, via: kind, label };
}

/** @type {(job: number, cause: Cause, outcome: Outcome | null, queued: number) => void} */
function writeCause(job, { step, site, via, label }, outcome, queued) {
  const name = typeof label === 'string' ? label : ownName(label);
  addCause(
    job,
    step,
    site,
    outcome ? +outcome.wasPending : NONE,
    +!!outcome?.isRejected,
    +!!outcome?.byReturn,
    via,
    name ? intern(name) : NONE,
    queued,
  );
}

module.exports = { UNKNOWN, arrival, isDrained, thisStep, through, writeCause };
