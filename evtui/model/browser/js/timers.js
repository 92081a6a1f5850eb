// The browser's timer functions. When they run is decided in `model/browser/loop.py`.

const clock = require('../../js/clock.js');
const { indirectEval } = require('../../js/dynamic-code.js');
const { Map, Math, apply, global } = require('../../../runtime/js/intrinsics.js');
const { Job, held, request } = require('../../../runtime/js/jobs.js');
const { mark } = require('../../../runtime/js/marks.js');
const { JobKind, Mark, Request } = require('../../../runtime/js/settings.js');
const { origin } = require('../../../runtime/js/stack.js');
const { checkCall, requireWindow } = require('./checks.js');

const chargeForTimer = clock.meter('timer');
/** @type {Map<number, InstanceType<typeof Job>>} */
const byId = new Map();
let lastId = 0;

/** @param {number} id */
function forget(id) {
  const job = byId.get(id);
  byId.delete(id);
  if (job) held.delete(job.id);
  return job;
}

/** @type {(repeats: boolean, handler: unknown, delay: any, given: unknown[]) => number} */
function start(repeats, handler, delay, given) {
  const code = typeof handler === 'function' ? '' : `${handler}`;
  if (typeof handler !== 'function') mark(Mark.TIMER_WITHOUT_FUNCTION);
  const milliseconds = Math.max(delay | 0, 0);
  const id = ++lastId;
  const label = typeof handler === 'function' ? handler : `"${code}"`;
  const job = new Job(repeats ? JobKind.INTERVAL : JobKind.TIMEOUT, label, origin(), () => {
    if (!repeats) forget(id);
    if (typeof handler === 'function') apply(handler, global, given);
    else indirectEval(code);
  });
  job.posted = null;
  byId.set(id, job);
  held.set(job.id, job);
  request(repeats ? Request.SET_INTERVAL : Request.SET_TIMEOUT, job, milliseconds);
  chargeForTimer();
  return id;
}

/** @type {(self: unknown, id: any) => void} */
function clear(self, id) {
  requireWindow(self);
  const job = forget(id | 0);
  if (job) request(Request.CLEAR, job);
}

/** @type {Record<string, (first: any, ...rest: any[]) => unknown>} */
const functions = {
  setTimeout(handler, delay = 0, ...given) {
    checkCall(this, 'setTimeout', arguments.length);
    return start(false, handler, delay, given);
  },
  setInterval(handler, delay = 0, ...given) {
    checkCall(this, 'setInterval', arguments.length);
    return start(true, handler, delay, given);
  },
  clearTimeout(id = 0) {
    clear(this, id);
  },
  clearInterval(id = 0) {
    clear(this, id);
  },
};

module.exports = { functions };
