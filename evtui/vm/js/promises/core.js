// The state of a promise, and the jobs that it queues. The embedded V8 has no promise hooks, so
// owning this is what makes every microtask visible from the moment that it is queued.

const { Stamp, TypeError, apply, isObject } = require('../intrinsics.js');
const { Job, describe, microtasks, role } = require('../jobs.js');
const { JobKind } = require('../settings.js');
const { NOWHERE, origin } = require('../stack.js');
const rejections = require('./rejections.js');

/**
 * @typedef {import('../stack.js').Origin} Origin
 * @typedef {{ promise: any, resolve(value: unknown): unknown, reject(reason: unknown): unknown }} Capability
 * @typedef {{ next: Reaction | null, job(isFulfilled: boolean, value: unknown): InstanceType<typeof Job> }} Reaction
 */

const PENDING = 0;
const FULFILLED = 1;
const REJECTED = 2;
const RESOLVE = role(undefined, 'resolve');
const REJECT = role(undefined, 'reject');
const ADOPTED = role(JobKind.ADOPTED, 'resolve');
const ADOPTED_ERROR = role(JobKind.ADOPTED, 'reject');

/** A promise's hidden state, and also the capability to settle it. */
class Cell {
  promise;
  state = PENDING;
  /** @type {unknown} */
  value = undefined;
  isHandled = false;
  wasReported = false;
  rejectedAt = NOWHERE;
  /** @type {Reaction | null} */
  first = null;
  /** @type {Reaction | null} */
  last = null;

  /** @param {any} promise */
  constructor(promise) {
    this.promise = promise;
    new Link(promise, this);
  }

  /** @param {unknown} value */
  resolve(value) {
    if (value === this.promise) {
      return this.reject(new TypeError('Chaining cycle detected for promise #<Promise>'));
    }
    let then;
    try {
      then = isObject(value) ? value.then : undefined;
    } catch (error) {
      return this.reject(error);
    }
    if (typeof then !== 'function') return this.settle(FULFILLED, value);
    const adopt = () => this.lend(then, value, ADOPTED, ADOPTED_ERROR);
    microtasks.push(new Job(JobKind.ADOPT, cellOf(value) ? '' : 'thenable', origin(), adopt));
  }

  /** @param {unknown} reason */
  reject(reason) {
    if (!this.isHandled) {
      this.rejectedAt = origin();
      rejections.rejected(this);
    }
    this.settle(REJECTED, reason);
  }

  /**
   * @param {number} state
   * @param {unknown} value
   */
  settle(state, value) {
    let reaction = this.first;
    this.state = state;
    this.value = value;
    this.first = this.last = null;
    for (; reaction; reaction = reaction.next) microtasks.push(reaction.job(state === FULFILLED, value));
  }

  /**
   * Call an executor or a `then` with a pair of functions, of which the first call counts.
   * @param {Function} borrower
   * @param {unknown} self
   */
  lend(borrower, self, resolveRole = RESOLVE, rejectRole = REJECT) {
    let isSpent = false;
    const resolve = describe((/** @type {unknown} */ value) => {
      if (isSpent) return;
      isSpent = true;
      this.resolve(value);
    }, resolveRole);
    const reject = describe((/** @type {unknown} */ reason) => {
      if (isSpent) return;
      isSpent = true;
      this.reject(reason);
    }, rejectRole);
    try {
      apply(borrower, self, [resolve, reject]);
    } catch (error) {
      reject(error);
    }
  }

  /** @param {Reaction} reaction */
  subscribe(reaction) {
    if (this.state === REJECTED && !this.isHandled) rejections.handled(this);
    this.isHandled = true;
    if (this.state !== PENDING) microtasks.push(reaction.job(this.state === FULFILLED, this.value));
    else if (this.last) this.last = this.last.next = reaction;
    else this.first = this.last = reaction;
  }
}

class Link extends Stamp {
  #cell;

  /**
   * @param {object} promise
   * @param {Cell} cell
   */
  constructor(promise, cell) {
    super(promise);
    this.#cell = cell;
  }

  /**
   * @param {unknown} value
   * @returns {Cell | undefined}
   */
  static cellOf(value) {
    return typeof value === 'object' && value !== null && #cell in value ? value.#cell : undefined;
  }
}
const { cellOf } = Link;

/** What `then` leaves on a promise. */
class Then {
  /** @type {Reaction | null} */
  next = null;
  from = origin();
  onFulfilled;
  onRejected;
  result;

  /**
   * @param {unknown} onFulfilled
   * @param {unknown} onRejected
   * @param {Capability} result
   */
  constructor(onFulfilled, onRejected, result) {
    this.onFulfilled = onFulfilled;
    this.onRejected = onRejected;
    this.result = result;
  }

  /** @type {Reaction['job']} */
  job(isFulfilled, value) {
    const { result, from } = this;
    const handler = isFulfilled ? this.onFulfilled : this.onRejected;
    if (typeof handler !== 'function') {
      return isFulfilled
        ? new Job(JobKind.PASS_VALUE, '', from, () => result.resolve(value))
        : new Job(JobKind.PASS_ERROR, '', from, () => result.reject(value));
    }
    return new Job(isFulfilled ? JobKind.THEN : JobKind.CATCH, handler, from, () => {
      let returned;
      try {
        returned = handler(value);
      } catch (error) {
        return result.reject(error);
      }
      result.resolve(returned);
    });
  }
}

module.exports = { Cell, FULFILLED, PENDING, Then, cellOf };
