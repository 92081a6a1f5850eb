// Node's Timeout and Immediate objects. When they run is decided in `model/node/timers.py`.

const { ask } = require('../../js/channel.js');
const clock = require('../../js/clock.js');
const { Map, Math, Symbol, apply, isObject } = require('../../../runtime/js/intrinsics.js');
const { Job, held, request } = require('../../../runtime/js/jobs.js');
const { mark } = require('../../../runtime/js/marks.js');
const { JobKind, Mark, Request, Unvaried, host } = require('../../../runtime/js/settings.js');
const { notePadding } = require('../../js/readings.js');
const { origin } = require('../../../runtime/js/stack.js');
const { refuse, unmodelled } = require('../../js/unmodelled.js');
const { noteUnvaried } = require('../../js/unvaried.js');
const { requireFunction } = require('./arguments.js');
const { emitWarning } = require('./process.js');

const LONGEST_DELAY = 2 ** 31 - 1;
const chargeForTimer = clock.meter('timer');
const chargeForImmediate = clock.meter('immediate');
/** @type {Map<string, Timeout>} */
const byNumber = new Map();
const warnedOnce = { TimeoutNegativeWarning: false, TimeoutNaNWarning: false };
let hasSetTimer = false;

/** @param {any} given */
function validDelay(given) {
  const delay = given === undefined ? 1 : given * 1;
  if (delay >= 1 && delay <= LONGEST_DELAY) return delay;
  /** @type {(name: string, problem: string) => void} */
  const warn = (name, problem) =>
    emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, name);
  const name = delay < 0 ? 'TimeoutNegativeWarning' : 'TimeoutNaNWarning';
  if (delay > LONGEST_DELAY) {
    warn('TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer');
  } else if (!(delay >= 0) && !warnedOnce[name]) {
    warnedOnce[name] = true;
    warn(name, delay < 0 ? 'is a negative number' : 'is not a number');
  }
  return 1;
}

/** @param {unknown} callback */
function checkedCallback(callback) {
  if (typeof callback !== 'function') mark(Mark.TIMER_WITHOUT_FUNCTION);
  return requireFunction(callback);
}

/** What the two classes share, kept out of the program's sight. */
class Handle {
  isReferenced = true;
  isCleared = false;
  job;

  /** @param {InstanceType<typeof Job>} job */
  constructor(job) {
    this.job = job;
  }

  /** @type {(kind: number, delay?: number) => void} */
  schedule(kind, delay) {
    held.set(this.job.id, this.job);
    request(kind, this.job, delay);
    if (!this.isReferenced) request(Request.UNREF, this.job);
  }

  /** @param {boolean} isReferenced */
  reference(isReferenced) {
    this.isReferenced = isReferenced;
    request(isReferenced ? Request.REF : Request.UNREF, this.job);
  }

  clear() {
    this.isCleared = true;
    if (held.delete(this.job.id)) request(Request.CLEAR, this.job);
  }
}

class Timeout {
  #handle;

  /**
   * @param {unknown} callback
   * @param {unknown} delay
   * @param {unknown[]} given
   * @param {boolean} repeats
   */
  constructor(callback, delay, given, repeats) {
    const checked = checkedCallback(callback);
    this._idleTimeout = validDelay(delay);
    /** @type {unknown} */
    this._onTimeout = checked;
    this._timerArgs = given.length > 0 ? given : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    const duration = this._idleTimeout;
    // Node reads these fields again around each call, so a program can steer a timer with them.
    const checkFields = () => {
      if (this.#handle.isCleared) return;
      if (this._onTimeout !== checked || this._idleTimeout !== duration)
        refuse("changing a timer's _onTimeout or _idleTimeout");
      if (this._repeat !== (repeats ? duration : null)) refuse("changing a timer's _repeat");
    };
    const job = new Job(repeats ? JobKind.INTERVAL : JobKind.TIMEOUT, checked, origin(), () => {
      if (!repeats) held.delete(job.id);
      try {
        checkFields();
        apply(checked, this, given);
        if (repeats || this._repeat) checkFields();
      } catch (error) {
        if (!host.intervalsSurviveErrors) this.#handle.clear();
        throw error;
      } finally {
        this._destroyed = !held.has(job.id);
      }
    });
    this.#handle = new Handle(job);
    this.#start();
  }

  #start() {
    if (!hasSetTimer) {
      const before = clock.now();
      ask('firstTimer');
      notePadding(clock.now() - before);
      hasSetTimer = true;
    }
    this._destroyed = false;
    this.#handle.schedule(
      this._repeat ? Request.SET_INTERVAL : Request.SET_TIMEOUT,
      Math.trunc(this._idleTimeout),
    );
    chargeForTimer();
  }

  /** @param {Timeout} timer */
  static #handleOf(timer) {
    const isTimer = isObject(timer) && #handle in timer;
    return isTimer ? timer.#handle : refuse("calling a timer's method on something else");
  }

  refresh() {
    if (!Timeout.#handleOf(this).isCleared) this.#start();
    return this;
  }

  unref() {
    Timeout.#handleOf(this).reference(false);
    return this;
  }

  ref() {
    Timeout.#handleOf(this).reference(true);
    return this;
  }

  hasRef() {
    return Timeout.#handleOf(this).isReferenced;
  }

  close() {
    Timeout.#handleOf(this).clear();
    byNumber.delete(`${this.#handle.job.id}`);
    this._destroyed = true;
    this._idleTimeout = -1;
    this._onTimeout = null;
    return this;
  }

  [Symbol.toPrimitive]() {
    noteUnvaried(Unvaried.TIMER_NUMBER);
    byNumber.set(`${this.#handle.job.id}`, this);
    return this.#handle.job.id;
  }

  [Symbol.dispose]() {
    this.close();
  }

  /** @param {unknown} timer */
  static clear(timer) {
    const found =
      typeof timer === 'number' || typeof timer === 'string' ? byNumber.get(`${timer}`) : timer;
    if (typeof found === 'object' && found !== null && #handle in found) found.close();
  }
}

class Immediate {
  #handle;

  /**
   * @param {unknown} callback
   * @param {unknown[]} given
   */
  constructor(callback, given) {
    const checked = checkedCallback(callback);
    /** @type {unknown} */
    this._onImmediate = checked;
    this._argv = given.length > 0 ? given : undefined;
    this._destroyed = false;
    this.#handle = new Handle(
      new Job(JobKind.IMMEDIATE, checked, origin(), () => {
        held.delete(this.#handle.job.id);
        this._destroyed = true;
        if (this._onImmediate !== checked) refuse("changing an immediate's _onImmediate");
        apply(checked, this, given);
        this._onImmediate = null;
      }),
    );
    this.#handle.schedule(Request.SET_IMMEDIATE);
    chargeForImmediate();
  }

  ref() {
    this.#handle.reference(true);
    return this;
  }

  unref() {
    this.#handle.reference(false);
    return this;
  }

  hasRef() {
    return this.#handle.isReferenced && !this._destroyed;
  }

  [Symbol.dispose]() {
    Immediate.clear(this);
  }

  /** @param {unknown} immediate */
  static clear(immediate) {
    if (typeof immediate !== 'object' || immediate === null || !(#handle in immediate)) return;
    immediate.#handle.clear();
    immediate._destroyed = true;
    immediate._onImmediate = null;
  }
}

unmodelled(Timeout.prototype, 'Timeout.', '_idleNext _idlePrev _idleStart', false);
unmodelled(Immediate.prototype, 'Immediate.', '_idleNext _idlePrev', false);

/** @type {Record<string, (first: unknown, ...rest: unknown[]) => unknown>} */
module.exports = {
  clearImmediate: (immediate) => Immediate.clear(immediate),
  setImmediate: (callback, ...given) => new Immediate(callback, given),
  clearInterval: (timer) => Timeout.clear(timer),
  clearTimeout: (timer) => Timeout.clear(timer),
  setInterval: (callback, delay, ...given) => new Timeout(callback, delay, given, true),
  setTimeout: (callback, delay, ...given) => new Timeout(callback, delay, given, false),
};
