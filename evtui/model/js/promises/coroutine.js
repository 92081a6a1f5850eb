// Runs async functions on our promises. The function's native `await` is only a way to pause:
// it waits on a gate, a native promise that one of our jobs opens.

const {
  NativePromise,
  Symbol,
  TypeError,
  apply,
  isObject,
  list,
} = require('../../../runtime/js/intrinsics.js');
const { isNoted, note } = require('../../../runtime/js/happenings.js');
const { caught } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { Happening, JobKind, Maker } = require('../../../runtime/js/settings.js');
const { GeneratorCall, NONE, origin, siteAt } = require('../../../runtime/js/stack.js');
const { show } = require('../moments.js');
const { refuse } = require('../unmodelled.js');
const { asyncIteratorOf, iteratorResult, methodOf } = require('./async-iterator.js');
const { whenSettled } = require('./awaiting.js');
const { pending } = require('./promise.js');

/**
 * The coroutine that the running job has woken, until it pauses again or finishes.
 * @type {{ coroutine: Coroutine | null }}
 */
const resumed = { coroutine: null };

/** @type {(done: boolean, value: unknown) => object} */
const stepResult = (done, value) => ({ __proto__: null, done, value });

class Coroutine {
  frame;
  /** @type {unknown} */
  received = undefined;
  /** @type {unknown} */
  outcome = undefined;
  hasThrown = false;
  /** The number of the promise that its call returned. */
  owner = NONE;

  /** @param {number} fn */
  constructor(fn) {
    this.frame = new GeneratorCall(fn);
  }

  /** @param {number} site */
  wake(site) {
    resumed.coroutine = this;
    this.frame.back();
    siteAt[probes.depth] = site;
  }

  pause() {
    this.frame.away();
    if (resumed.coroutine === this) resumed.coroutine = null;
    show();
  }

  /**
   * Await a value. The gate opens with what `convert` makes of the result, which must be
   * nothing that V8 could take for a thenable.
   * @param {unknown} value
   * @param {number} site
   * @param {(result: any) => unknown} convert
   */
  gate(value, site, convert) {
    /** @type {(result: unknown) => void} */
    let open;
    /** @type {(error: unknown) => void} */
    let fail;
    const gate = new NativePromise((resolve, reject) => {
      open = resolve;
      fail = reject;
    });
    const job = whenSettled(
      value,
      JobKind.AWAIT,
      '',
      (isFulfilled, result) => {
        this.wake(site);
        if (!isFulfilled) return fail(result);
        try {
          open(convert(result));
        } catch (error) {
          fail(error);
        }
      },
      origin(site),
      this.owner,
    );
    if (isNoted()) note(Happening.PAUSED, { site, job });
    this.pause();
    return gate;
  }

  // The rest is called by probes.

  /** @type {(value: unknown, site: number) => unknown} */
  wait(value, site) {
    return this.gate(value, site, (result) => void (this.received = result));
  }

  back() {
    return this.received;
  }

  /** @param {unknown} [value] */
  returns(value) {
    this.outcome = value;
  }

  /** @param {unknown} error */
  threw(error) {
    caught();
    this.outcome = error;
    this.hasThrown = true;
  }

  /**
   * What a native `for await` iterates over, in place of the program's iterable.
   * @type {(iterable: unknown, site: number, spelling: string) => object}
   */
  iterate(iterable, site, spelling) {
    const iterator = asyncIteratorOf(iterable, spelling);
    const next = iterator.next;
    /** @param {unknown} result */
    const unpack = (result) => {
      const step = iteratorResult(result);
      return step.done ? stepResult(true, undefined) : stepResult(false, step.value);
    };
    /** @param {Function} close */
    const closing = (close) =>
      this.gate(
        apply(close, iterator, []),
        site,
        (result) => iteratorResult(result) && stepResult(true, undefined),
      );
    const standIn = {
      next: () => this.gate(apply(next, iterator, []), site, unpack),
      get return() {
        const close = methodOf(iterator, 'return');
        return close && (() => closing(close));
      },
    };
    return { [Symbol.asyncIterator]: () => standIn };
  }

  /**
   * What a native `await using` disposes of, in place of the program's resource.
   * @type {(resource: unknown, site: number, isAlone: number) => object}
   */
  disposal(resource, site, isAlone) {
    const isAbsent = resource === null || resource === undefined;
    // Whether it takes a tick depends on the others, which V8 does not let us see.
    if (isAbsent && !isAlone) refuse('a null resource beside other `await using` resources');
    const dispose = isAbsent ? () => {} : disposerOf(resource);
    return { [Symbol.asyncDispose]: () => this.wait(dispose(), site) };
  }
}

/**
 * @param {unknown} resource
 * @returns {() => unknown} Its result is to be awaited.
 */
function disposerOf(resource) {
  if (!isObject(resource)) throw new TypeError('An object is expected with `using` declarations');
  const asyncMethod = methodOf(resource, Symbol.asyncDispose);
  if (asyncMethod) return () => apply(asyncMethod, resource, []);
  const method = methodOf(resource, Symbol.dispose);
  if (!method) throw new TypeError('Symbol(Symbol.dispose) is not a function');
  return () => {
    const result = pending();
    try {
      apply(method, resource, []);
      result.resolve(undefined);
    } catch (error) {
      result.reject(error);
    }
    return result.promise;
  };
}

class AsyncCall extends Coroutine {
  result = pending(Maker.ASYNC_CALL, siteAt[this.frame.depthBelow], this.frame.fn);
  owner = this.result.id;

  done() {
    if (this.hasThrown) this.result.reject(this.outcome);
    else this.result.resolve(this.outcome);
    this.pause();
  }
}

/** @type {AsyncCall | null} */
let starting = null;
probes.starting = () => starting;

/** @type {(fn: number, start: Function, first?: unknown[], rest?: unknown[]) => unknown} */
probes.async = (fn, start, first = [], rest = []) => {
  const given = list();
  for (let i = 0; i < first.length + rest.length; i++) {
    given[i] = i < first.length ? first[i] : rest[i - first.length];
  }
  const outer = starting;
  const call = (starting = new AsyncCall(fn));
  try {
    apply(start, undefined, given);
  } catch (error) {
    call.threw(error); // From a parameter's default or pattern.
    call.done();
  } finally {
    starting = outer;
  }
  return call.result.promise;
};

module.exports = { Coroutine, disposerOf, resumed, stepResult };
