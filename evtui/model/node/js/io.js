// The program's side of I/O: work for the thread pool, callbacks for the phases, open handles.

const { ask } = require('../../js/channel.js');
const clock = require('../../js/clock.js');
const { Job, describe, held, heldJob, request, role } = require('../../../runtime/js/jobs.js');
const { JobKind, Request } = require('../../../runtime/js/settings.js');
const { origin } = require('../../../runtime/js/stack.js');
const { isWindows } = require('./platform.js');
const { nextTick, process } = require('./process.js');

/** @typedef {[code: string | null, result: any]} Outcome */

/** @type {(name: string, ...given: unknown[]) => Outcome} */
function perform(name, ...given) {
  clock.now();
  return ask('perform', name, given);
}

/**
 * @type {(label: Function | string, name: string, given: unknown[], done: (...outcome: Outcome) =>
 *   void) => void}
 */
function pooled(label, name, given, done) {
  const job = heldJob(JobKind.IO, label, () =>
    done(.../** @type {Outcome} */ (ask('poolResult', job.id))),
  );
  const size = process.env.UV_THREADPOOL_SIZE;
  clock.now();
  ask('submit', job.id, name, given, size === undefined ? null : parseInt(size, 10) || 1);
}

/**
 * @type {(kind: number, wish: number) => (label: Function | string, run: () => void,
 *   source?: number) => () => void}
 */
const queuer = (kind, wish) => (label, run, source) => {
  const job = heldJob(kind, label, run);
  request(wish, job, source);
  return () => held.delete(job.id) && request(Request.CLEAR, job);
};

/** Something open, which keeps the loop alive while it is both referenced and active. */
class OpenHandle {
  isReferenced = true;
  isActive = true;

  /** @param {string} name */
  constructor(name) {
    this.job = new Job(JobKind.HANDLE, name, origin(), () => {});
    request(Request.OPEN_HANDLE, this.job);
  }

  /** @param {{ isReferenced?: boolean, isActive?: boolean }} change */
  update(change) {
    Object.assign(this, change);
    request(this.isReferenced && this.isActive ? Request.REF : Request.UNREF, this.job);
  }

  close() {
    request(Request.CLEAR, this.job);
  }
}

const changedFiles = new Set();

/** @param {string} path */
function noteChange(path) {
  if (changedFiles.has(path)) return;
  changedFiles.add(path);
  const name = path.slice(path.search(isWindows() ? /[^\\/]*$/ : /[^/]*$/));
  request(Request.NOTE_FILE, new Job(JobKind.FILE, name, origin(), () => {}));
}

/**
 * A tick of the library's own, with a name for the queue.
 * @type {(name: string, run: () => void) => void}
 */
const tick = (name, run) => nextTick(describe(run, role(undefined, name)));

module.exports = {
  OpenHandle,
  noteChange,
  perform,
  pooled,
  tick,
  // A queued message or socket event can be cancelled, with the function that these return.
  queueClose: queuer(JobKind.CLOSE, Request.QUEUE_CLOSE),
  queueMessage: queuer(JobKind.IO, Request.QUEUE_MESSAGE),
  queuePending: queuer(JobKind.DEFERRED_IO, Request.QUEUE_PENDING),
  queueSocket: queuer(JobKind.IO, Request.QUEUE_SOCKET),
  queueSocketNow: queuer(JobKind.IO, Request.QUEUE_SOCKET_NOW),
};
