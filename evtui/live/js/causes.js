// Why a callback was queued. Node's own callbacks have no steps, so a cause is handed on through
// them, from the last step of the program's that led there.

const { ownName } = require('../../runtime/js/functions.js');
const { JobKind, Queue } = require('../../runtime/js/settings.js');
const { NONE } = require('../../runtime/js/stack.js');
const { addCause, intern, nextStep } = require('../../runtime/js/tables.js');

/**
 * `via` and `label` tell of the hidden callback that came between, if one did.
 * `arrival` is the HTTP request that came, and `owner` is whom the causing code served.
 * @typedef {{ step: number, site: number, via: number, label: Function | string, arrival?: number,
 *   owner?: Owner }} Cause
 * @typedef {{ frame: number, job: number, arrival?: number }} Owner A frame, or else a request.
 * @typedef {{ wasPending: boolean, isRejected: boolean, byReturn: boolean }} Outcome
 */

/** @type {Owner} */
const NOBODY = { frame: NONE, job: NONE };

/** @type {Cause} */
const UNKNOWN = { step: NONE, site: NONE, via: JobKind.UNSEEN, label: '' };

/** @type {(site: number, owner: Owner) => Cause} */
const thisStep = (site, owner) => ({ step: nextStep() - 1, site, via: NONE, label: '', owner });

/** Something came from outside, which no step explains. @type {(label: string) => Cause} */
const arrival = (label) => ({ step: NONE, site: NONE, via: JobKind.HANDLE, label });

const isDrained = (/** @type {number} */ queue) =>
  queue === Queue.TICKS || queue === Queue.MICROTASKS;

/**
 * The cause of what a hidden callback does. A timer or I/O says more than the ticks that follow it.
 * @type {(hidden: { cause: Cause, kind: number, queue: number, label: Function | string,
 *   owner: Owner }) => Cause}
 */
function through({ cause, kind, queue, label, owner }) {
  const isArrival = cause.via === JobKind.HANDLE && kind === JobKind.IO && label === cause.label;
  const followsTheLoop = cause.via !== NONE && cause.via !== JobKind.TICK;
  if (isArrival || (isDrained(queue) && followsTheLoop))
    return (cause.owner ?? NOBODY) === owner ? cause : { ...cause, owner };
  return { step: cause.step, site: cause.site, via: kind, label, owner };
}

/** @type {(job: number, cause: Cause, outcome: Outcome | null, queued: number) => void} */
function writeCause(job, { step, site, via, label, arrival }, outcome, queued) {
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
    arrival ?? NONE,
  );
}

module.exports = { NOBODY, UNKNOWN, arrival, isDrained, thisStep, through, writeCause };
