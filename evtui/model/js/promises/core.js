// The state of a promise, and the jobs that it queues. The embedded V8 has no promise hooks, so
// owning this is what makes every microtask visible from the moment that it is queued.

const { Stamp, TypeError, apply, isObject } = require('../../../runtime/js/intrinsics.js');
const { identify } = require('../../../runtime/js/functions.js');
const { isNoted, note } = require('../../../runtime/js/happenings.js');
const { Described, Job, describe, microtasks, role } = require('../../../runtime/js/jobs.js');
const { caught, mark } = require('../../../runtime/js/marks.js');
const { Happening, JobKind, Maker, Mark } = require('../../../runtime/js/settings.js');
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
const { show, values } = require('../moments.js');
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
  /** The program made it, so what happens to it is worth telling even if nothing waits. */
  isPrograms;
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
    this.isResult = this.isPrograms = maker === Maker.THEN || maker === Maker.ASYNC_CALL;
    this.promise = promise;
    new Link(promise, this);
  }

  /** @param {unknown} value */
  resolve(value) {
    if (value === this.promise) {
      this.isResult = false;
      return this.reject(new TypeError('Chaining cycle detected for promise #<Promise>'));
    }
    let then;
    try {
      then = isObject(value) ? value.then : undefined;
    } catch (error) {
      this.isResult = false;
      return this.reject(error);
    }
    if (typeof then !== 'function') return this.settle(FULFILLED, value);
    const adopt = () => this.lend(then, value, ADOPTED, ADOPTED_ERROR);
    const job = new Job(JobKind.ADOPT, cellOf(value) ? '' : 'thenable', origin(), adopt);
    microtasks.push(job);
    if (this.isPrograms && isNoted())
      note(Happening.ADOPTING, { promise: this.id, job: job.id, byReturn: this.isResult });
    this.isResult = false;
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
    if (this.id !== NONE) addSettlement(this.id, +(state === REJECTED));
    this.state = state;
    this.value = value;
    this.first = this.last = null;
    let job = NONE;
    let queued = 0;
    for (; reaction; reaction = reaction.next) {
      const next = this.queue(reaction, true, this.isResult ? NONE : currentStatement());
      if (queued++ === 0) job = next;
    }
    if (isNoted() && (queued > 0 || this.isPrograms)) this.noteSettled(job, queued);
  }

  /** @type {(job: number, queued: number) => void} */
  noteSettled(job, queued) {
    const { id: promise, value, isResult: byReturn } = this;
    const kind = this.state === REJECTED ? Happening.REJECTED : Happening.FULFILLED;
    note(kind, { promise, value: values.glimpse(value), job, queued, byReturn });
  }

  /** @param {number} kind */
  noteIgnored(kind) {
    if (this.isPrograms && isNoted()) note(kind, { promise: this.id });
  }

  /** @type {(reaction: Reaction, wasPending: boolean, site: number) => number} */
  queue(reaction, wasPending, site) {
    const job = reaction.job(this.state === FULFILLED, this.value);
    microtasks.push(job);
    const byReturn = wasPending && this.isResult;
    addCause(job.id, nextStep() - 1, site, +wasPending, +(this.state === REJECTED), +byReturn);
    return job.id;
  }

  /**
   * Call an executor or a `then` with a pair of functions, of which the first call counts.
   * @param {Function} borrower
   * @param {unknown} self
   */
  lend(borrower, self, resolveRole = RESOLVE, rejectRole = REJECT) {
    let isSpent = false;
    const resolve = describe((/** @type {unknown} */ value) => {
      if (isSpent) this.noteIgnored(Happening.RESOLVE_IGNORED);
      else {
        isSpent = true;
        this.resolve(value);
      }
      show();
    }, resolveRole);
    const reject = describe((/** @type {unknown} */ reason) => {
      if (isSpent) this.noteIgnored(Happening.REJECT_IGNORED);
      else {
        isSpent = true;
        this.reject(reason);
      }
      show();
    }, rejectRole);
    try {
      apply(borrower, self, [resolve, reject]);
    } catch (error) {
      caught();
      if (!isSpent) return reject(error);
      this.noteIgnored(Happening.THROW_IGNORED);
      show();
    }
  }

  /** Returns the job, if that is queued at once, or else NONE. @param {Reaction} reaction */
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
    return NONE;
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
  tally;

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
    this.tally = known?.tally;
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
      this.tally?.(isFulfilled);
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
