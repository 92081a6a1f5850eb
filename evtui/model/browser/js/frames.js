// Frame callbacks and idle callbacks. When they run is decided in Python.

const clock = require('../../js/clock.js');
const { Map, Math } = require('../../../runtime/js/intrinsics.js');
const { heldJob, request } = require('../../../runtime/js/jobs.js');
const { elapsed, shown } = require('../../js/readings.js');
const { JobKind, Request } = require('../../../runtime/js/settings.js');
const { checkCall, requireCallback } = require('./checks.js');
const { cancel } = require('./tasks.js');

/** @typedef {import('./tasks.js').Task} Task */

/** @type {Map<number, Task>} */
const frames = new Map();
/** Each with the timer for its timeout. @type {Map<number, [Task, Task | undefined]>} */
const idlers = new Map();
let lastFrame = 0;
let lastIdler = 0;

class IdleDeadline {
  #deadline;
  #didTimeout;

  /** @param {number} deadline @param {boolean} didTimeout */
  constructor(deadline, didTimeout) {
    this.#deadline = deadline;
    this.#didTimeout = didTimeout;
  }

  get didTimeout() {
    return this.#didTimeout;
  }

  timeRemaining() {
    return Math.max(Math.floor((this.#deadline - elapsed()) * 10) / 10, 0);
  }
}

/** @type {(id: number, how: number) => void} */
function forgetIdler(id, how) {
  idlers.get(id)?.forEach((job) => cancel(job, how));
  idlers.delete(id);
}

/** @type {Methods} */
const functions = {
  requestAnimationFrame(given) {
    checkCall(this, 'requestAnimationFrame', arguments.length);
    const callback = requireCallback(given, 'requestAnimationFrame');
    const id = ++lastFrame;
    const job = heldJob(JobKind.FRAME, callback, () => {
      frames.delete(id);
      const time = callback.length > 0 ? shown(clock.given()) : clock.given();
      callback(Math.round(time * 10) / 10);
    });
    frames.set(id, job);
    request(Request.REQUEST_FRAME, job);
    return id;
  },

  cancelAnimationFrame(id) {
    cancel(frames.get(id | 0));
    frames.delete(id | 0);
  },

  requestIdleCallback(given, options) {
    checkCall(this, 'requestIdleCallback', arguments.length);
    const callback = requireCallback(given, 'requestIdleCallback');
    const id = ++lastIdler;
    /** @param {boolean} didTimeout */
    const run = (didTimeout) => {
      forgetIdler(id, Request.WITHDRAW);
      callback(new IdleDeadline(didTimeout ? 0 : clock.given(), didTimeout));
    };
    const job = heldJob(JobKind.IDLE, callback, () => run(false));
    job.posted = { priority: 'background' };
    const timeout = options?.timeout >>> 0;
    const timer = timeout > 0 ? heldJob(JobKind.TIMEOUT, callback, () => run(true)) : undefined;
    idlers.set(id, [job, timer]);
    request(Request.REQUEST_IDLE, job);
    if (timer) request(Request.QUEUE_TASK, timer, timeout);
    return id;
  },

  cancelIdleCallback(id) {
    forgetIdler(id | 0, Request.CLEAR);
  },
};

module.exports = { IdleDeadline, functions };
