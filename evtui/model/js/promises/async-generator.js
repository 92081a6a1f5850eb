// Async generators stay native, but their queue of requests and their promises are ours.

const { brief } = require('../brief.js');
const {
  Object,
  Symbol,
  TypeError,
  WeakMap,
  apply,
  install,
  isObject,
  list,
  nativeThen,
} = require('../../../runtime/js/intrinsics.js');
const { isNoted, note } = require('../../../runtime/js/happenings.js');
const probes = require('../../../runtime/js/probes.js');
const { Happening, JobKind, host } = require('../../../runtime/js/settings.js');
const { values } = require('../moments.js');
const { refuseOnHost } = require('../unmodelled.js');
const { asyncIteratorOf, iteratorResult, methodOf, missingThrow } = require('./async-iterator.js');
const { whenSettled } = require('./awaiting.js');
const { Coroutine, stepResult } = require('./coroutine.js');
const { pending } = require('./promise.js');

/**
 * @typedef {{ method: 'next' | 'throw' | 'return', value: unknown, result: ReturnType<typeof
 *   pending> }} Request
 */

const prototype = Object.getPrototypeOf(async function* () {}).prototype;
const native = { next: prototype.next, throw: prototype.throw, return: prototype.return };
const ignore = () => {};

class AsyncGeneratorCall extends Coroutine {
  /** @type {Request[]} */
  requests = list();
  isBusy = true;
  isFinished = false;
  isDelegating = false;
  hasAwaitedOutcome = false;
  yieldSite = -1;
  /** @type {unknown} */
  yielded = undefined;
  /** @type {unknown} */
  returning = undefined;
  generator;

  /**
   * @param {number} fn
   * @param {object} generator
   */
  constructor(fn, generator) {
    super(fn);
    this.generator = generator;
  }

  /** @param {Request} request */
  enqueue(request) {
    this.requests.push(request);
    if (!this.isBusy) this.serve();
  }

  /** Start on the oldest request. */
  serve() {
    this.isBusy = true;
    while (this.requests.length > 0) {
      const { method, value } = this.requests[0];
      if (method === 'return') {
        if (this.awaitReturn(value)) return;
      } else if (this.isFinished) {
        this.answer(method === 'next', method === 'next' ? undefined : value, true);
      } else {
        this.frame.back();
        return this.resume(method, value);
      }
    }
    this.isBusy = false;
  }

  /**
   * `return(value)` awaits the value first. Returns false if the request is already answered.
   * @param {unknown} awaited
   */
  awaitReturn(awaited) {
    /** @type {import('./awaiting.js').Continuation} */
    const carryOn = (isFulfilled, value) => {
      if (this.isFinished) {
        this.answer(isFulfilled, value, true);
        return this.serve();
      }
      this.wake(this.yieldSite);
      this.returning = value;
      if (isFulfilled) this.returns(value);
      // Inside `yield*`, V8 hands the error to `next`, where the specification has `throw`.
      if (isFulfilled) this.resume('return', undefined);
      else this.resume(this.isDelegating ? 'next' : 'throw', value);
    };
    try {
      whenSettled(awaited, JobKind.GENERATOR_RETURN, '', carryOn);
    } catch (error) {
      if (this.isFinished) {
        this.answer(false, error, true);
        return false;
      }
      this.frame.back();
      this.resume('throw', error);
    }
    return true;
  }

  /**
   * @param {Request['method']} method
   * @param {unknown} value
   */
  resume(method, value) {
    nativeThen(apply(native[method], this.generator, [value]), () => this.suspended(), ignore);
  }

  /** The native generator has reached a `yield`, or its end. */
  suspended() {
    if (this.isFinished) return;
    this.answer(true, this.yielded, false);
    const request = this.requests[0];
    if (!request || request.method === 'return') this.pause();
    this.serve();
  }

  /** @type {(isFulfilled: boolean, value: unknown, done: boolean) => void} */
  answer(isFulfilled, value, done) {
    const { result } = /** @type {Request} */ (this.requests.shift());
    if (isFulfilled && isNoted()) {
      const kind = done ? Happening.GENERATOR_ENDED : Happening.YIELDED;
      note(kind, { site: this.frame.fn, promise: result.id, value: values.glimpse(value) });
    }
    if (isFulfilled) result.resolve({ value, done });
    else result.reject(value);
  }

  // The rest is called by probes.

  /** @type {(site: number, awaited?: unknown, isDelegating?: boolean) => void} */
  yields(site, _awaited, isDelegating = false) {
    this.isDelegating = isDelegating;
    this.yieldSite = site;
    this.yielded = this.received;
  }

  /** @param {unknown[]} given */
  returns(...given) {
    this.outcome = given[0];
    this.hasAwaitedOutcome = given.length > 0;
  }

  done() {
    const finish = () => {
      this.answer(!this.hasThrown, this.outcome, true);
      this.serve();
    };
    this.isFinished = true;
    // Node 10 awaits even the `undefined` of a body that just ends.
    if (host.hasEarlyAsyncGenerators && !this.hasThrown && !this.hasAwaitedOutcome)
      whenSettled(undefined, JobKind.GENERATOR_RETURN, '', finish);
    else finish();
    this.pause();
  }

  /**
   * What a native `yield*` delegates to, in place of the program's iterable.
   * @type {(iterable: unknown, site: number, spelling: string) => object}
   */
  delegate(iterable, site, spelling) {
    refuseOnHost(host.hasEarlyAsyncGenerators, '`yield*` in an async generator');
    const iterator = asyncIteratorOf(iterable, spelling);
    const next = iterator.next;
    /** @param {unknown} value */
    const finishWith = (value) => stepResult(true, value);
    /** @param {unknown} value */
    const returnWith = (value) => stepResult(true, this.returns(value));
    /**
     * @type {(method: unknown, value: unknown, whenDone: (value: unknown) => object) => unknown}
     */
    const forward = (method, value, whenDone) =>
      this.gate(apply(method, iterator, [value]), site, (result) => {
        const step = iteratorResult(result);
        if (step.done) return whenDone(step.value);
        this.received = step.value;
        return stepResult(false, this.yields(site, undefined, true));
      });
    const standIn = {
      next: (/** @type {unknown} */ value) => forward(next, value, finishWith),
      return: () => {
        const method = methodOf(iterator, 'return');
        return method
          ? forward(method, this.returning, returnWith)
          : this.gate(this.returning, site, returnWith);
      },
      throw: (/** @type {unknown} */ error) => {
        const method = methodOf(iterator, 'throw');
        if (method) return forward(method, error, finishWith);
        const close = methodOf(iterator, 'return');
        if (!close) throw missingThrow();
        return this.gate(apply(close, iterator, []), site, (result) => {
          throw iteratorResult(result) && missingThrow();
        });
      },
    };
    return { [Symbol.asyncIterator]: () => standIn };
  }
}

/** @type {WeakMap<object, AsyncGeneratorCall>} */
const calls = new WeakMap();

/**
 * The first request of a generator that is about to start.
 * @type {{ generator: object, request: Request } | null}
 */
let starting = null;

/** Returns nothing if the generator was closed before it began, and its body must not run. */
probes.asyncGenerator = (/** @type {number} */ fn) => {
  const { generator, request } = /** @type {NonNullable<typeof starting>} */ (starting);
  const call = new AsyncGeneratorCall(fn, generator);
  calls.set(generator, call);
  if (request.method === 'next') {
    call.requests.push(request);
    return call;
  }
  call.pause();
  call.isFinished = true;
  call.isBusy = false;
  return void call.enqueue(request);
};

/**
 * @param {unknown} generator
 * @param {Request['method']} method
 * @param {unknown} value
 */
function submit(generator, method, value) {
  const request = { method, value, result: pending() };
  const call = isObject(generator) ? calls.get(generator) : undefined;
  if (call) {
    call.enqueue(request);
    return request.result.promise;
  }
  // Starting it is the only way to learn whether this is a generator: its first probe says so.
  if (isObject(generator)) {
    starting = { generator, request };
    nativeThen(apply(native.next, generator, []), () => calls.get(generator)?.suspended(), ignore);
    if (calls.has(generator)) return request.result.promise;
  }
  const name = `[AsyncGenerator].prototype.${method}`;
  request.result.reject(
    new TypeError(`${name} method called on incompatible receiver ${brief(generator)}`),
  );
  return request.result.promise;
}

install(prototype, {
  /** @param {unknown} value */
  next(value) {
    return submit(this, 'next', value);
  },
  /** @param {unknown} value */
  return(value) {
    return submit(this, 'return', value);
  },
  /** @param {unknown} error */
  throw(error) {
    return submit(this, 'throw', error);
  },
});
