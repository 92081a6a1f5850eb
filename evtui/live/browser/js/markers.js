// Sees into the microtask queue, which a page has no hook for. It is first in, first out, so each
// step queues a microtask of ours, a marker. A job that runs after one marker and before the next
// was queued between their steps. Markers reorder nothing, and need no look at any promise.

const { NativePromise, nativeThen } = require('../../../runtime/js/intrinsics.js');
const { JobKind } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { nextStep } = require('../../../runtime/js/tables.js');
const { UNKNOWN } = require('../../js/causes.js');
const { turn } = require('../../js/entries.js');

/** @typedef {import('../../js/causes.js').Cause} Cause */

const FULFILLED = NativePromise.resolve();
/**
 * A library's `await` runs unseen. So a step's marker is followed by one for what such jobs queue,
 * and that by a few for which only the task is known. After those, a job begins another task.
 */
const [OF_A_STEP, OF_UNSEEN_JOBS, OF_THE_TASK, LAST] = [0, 1, 2, 10];

class Marker {
  /** @type {Marker | null} */
  next = null;

  /**
   * @param {Cause} cause Of whatever is queued behind it.
   * @param {number} joined The first step that shows such a job.
   * @param {number} generation
   * @param {object | null} reaction The only one that can be, if its promise has settled already.
   */
  constructor(cause, joined, generation, reaction) {
    this.cause = cause;
    this.joined = joined;
    this.generation = generation;
    this.reaction = reaction;
  }
}

let oldest = new Marker(UNKNOWN, 0, LAST, null);
let newest = oldest;
const markers = {
  /** The last to have run. */
  current: oldest,
  /** While any is waiting, the microtask checkpoint is not over. */
  waiting: 0,
  ran: 0,
  /** The stack is empty. */
  onRun() {},
};

/** @type {(cause: Cause, joined?: number, reaction?: object | null, generation?: number) => void} */
function queueMarker(cause, joined = nextStep(), reaction = null, generation = OF_A_STEP) {
  newest = newest.next = new Marker(cause, joined, generation, reaction);
  markers.waiting++;
  nativeThen(FULFILLED, run);
}

/** @param {Cause} cause */
const byUnseenJobs = (cause) => (cause.via === NONE ? { ...cause, via: JobKind.LIBRARY } : cause);

function queueTaskMarker(generation = OF_THE_TASK) {
  queueMarker(byUnseenJobs(turn.root), nextStep(), null, generation);
}

function run() {
  markers.onRun();
  const marker = (markers.current = oldest = /** @type {Marker} */ (oldest.next));
  markers.waiting--;
  markers.ran++;
  if (marker.generation === OF_A_STEP)
    queueMarker(byUnseenJobs(marker.cause), nextStep(), null, OF_UNSEEN_JOBS);
  else if (newest.generation < OF_THE_TASK) queueTaskMarker();
  else if (markers.waiting === 0 && marker.generation < LAST)
    queueTaskMarker(marker.generation + 1);
}

/** Jobs that were queued before any marker could be. @param {Cause} cause */
function assume(cause, joined = nextStep()) {
  markers.current = new Marker(cause, joined, LAST, null);
}

module.exports = { assume, markers, queueMarker, queueTaskMarker };
