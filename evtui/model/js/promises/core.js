// The state of a promise, and the jobs that it queues. The embedded V8 has no promise hooks, so
// owning this is what makes every microtask visible from the moment that it is queued.

const { Stamp, TypeError, apply, isObject } = require('../../../runtime/js/intrinsics.js');
const { identify } = require('../../../runtime/js/functions.js');
const { Described, Job, describe, microtasks, role } = require('../../../runtime/js/jobs.js');
const { caught, mark } = require('../../../runtime/js/marks.js');
const { JobKind, Maker, Mark } = require('../../../runtime/js/settings.js');
const {
  NONE,
  NOWHERE,
  currentSite,
  currentStatement,
  origin,
} = require('../../../runtime/js/stack.js');
const {
  addCause,
  addPromise,
  addSettlement,
  addWait,
  nextStep,
} = require('../../../runtime/js/tables.js');
const rejections = require('./rejections.js');

/**
 * @typedef {import('../../../runtime/js/stack.js').Origin} Origin
 * @typedef {{ promise: any, resolve(value: unknown): unknown, reject(reason: unknown): unknown }}
 *   Capability
 * @typedef {{ next: Reaction | null, kind: number, site: number, owner: number,
 *   job(isFulfilled: boolean, value: unknown): InstanceType<typeof Job> }} Reaction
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
  /** A function's return or throw will settle it. */
  isResult;
  rejectedAt = NOWHERE;
  rejectedStep = NONE;
  id;
  /** @type {Reaction | null} */
  first = null;
  /** @type {Reaction | null} */
  last = null;

  /**
   * @param {any} promise
   * @param {number} maker NONE if it needs no row.
   */
  constructor(promise, maker = Maker.STATEMENT, site = currentSite(), fn = site) {
    this.id = maker === NONE ? NONE : addPromise(maker, site, fn);
    this.isResult = maker === Maker.THEN || maker === Maker.ASYNC_CALL;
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
    this.isResult = false;
    const adopt = () => this.lend(then, value, ADOPTED, ADOPTED_ERROR);
    microtasks.push(new Job(JobKind.ADOPT, cellOf(value) ? '' : 'thenable', origin(), adopt));
  }

  /** @param {unknown} reason */
  reject(reason) {
    mark(Mark.REJECTION);
    if (!this.isHandled) {
      this.rejectedAt = origin();
      this.rejectedStep = nextStep() - 1;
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
    if (this.id !== NONE) addSettlement(this.id);
    this.state = state;
    this.value = value;
    this.first = this.last = null;
    for (; reaction; reaction = reaction.next)
      this.queue(reaction, true, this.isResult ? NONE : currentStatement());
  }

  /** @type {(reaction: Reaction, wasPending: boolean, site: number) => void} */
  queue(reaction, wasPending, site) {
    const job = reaction.job(this.state === FULFILLED, this.value);
    microtasks.push(job);
    const byReturn = wasPending && this.isResult;
    addCause(job.id, nextStep() - 1, site, +wasPending, +(this.state === REJECTED), +byReturn);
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
      caught();
      reject(error);
    }
  }

  /** @param {Reaction} reaction */
  subscribe(reaction) {
    if (this.state === REJECTED && !this.isHandled) rejections.handled(this);
    this.isHandled = true;
    if (this.state !== PENDING) {
      const site = reaction.kind === JobKind.AWAIT ? reaction.site : currentStatement();
      return this.queue(reaction, false, site);
    }
    addWait(this.id, reaction.kind, reaction.site, reaction.owner);
    if (this.last) this.last = this.last.next = reaction;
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
  kind;
  site;
  owner;

  /**
   * @param {unknown} onFulfilled
   * @param {unknown} onRejected
   * @param {(maker: number, site: number) => Capability} makeResult
   */
  constructor(onFulfilled, onRejected, makeResult) {
    const handler = typeof onFulfilled === 'function' ? onFulfilled : onRejected;
    const known = typeof handler === 'function' ? Described.roleOf(handler) : undefined;
    const own = typeof handler === 'function' ? identify(known?.shownAs ?? handler) : NONE;
    this.kind = known?.kind ?? (handler === onFulfilled ? JobKind.THEN : JobKind.CATCH);
    this.site = own === NONE ? this.from.site : own;
    this.onFulfilled = onFulfilled;
    this.onRejected = onRejected;
    // What the runtime's own `then` returns is of no interest.
    this.result = makeResult(known?.kind && !known.shownAs ? NONE : Maker.THEN, this.site);
    this.owner = this.result instanceof Cell ? this.result.id : NONE;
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
        caught();
        return result.reject(error);
      }
      result.resolve(returned);
    });
  }
}

module.exports = { Cell, FULFILLED, PENDING, Then, cellOf };
