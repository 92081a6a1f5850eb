// Gets an async iterator from a value, adapting a plain iterator if that is all it has.

const { brief, typed } = require('../brief.js');
const { Symbol, TypeError, apply, isObject } = require('../../../runtime/js/intrinsics.js');
const { JobKind } = require('../../../runtime/js/settings.js');
const { whenSettled } = require('./awaiting.js');
const { pending } = require('./promise.js');

/**
 * @param {any} object
 * @param {PropertyKey} key
 * @returns {Function | undefined}
 */
function methodOf(object, key) {
  const method = object[key] ?? undefined;
  if (method === undefined || typeof method === 'function') return method;
  throw new TypeError(`${typed(method)} is not a function`);
}

/** @param {unknown} result */
function iteratorResult(result) {
  if (!isObject(result)) throw new TypeError(`Iterator result ${brief(result)} is not an object`);
  return result;
}

const missingThrow = () => new TypeError("The iterator does not provide a 'throw' method.");

/** @param {any} iterator */
function closeQuietly(iterator) {
  try {
    iterator.return?.();
  } catch {
    // The error that caused the closing is the one to report.
  }
}

/** Makes a plain iterator async: each value that it gives is awaited. */
class FromSync {
  #iterator;
  #next;

  /** @param {any} iterator */
  constructor(iterator) {
    this.#iterator = iterator;
    this.#next = iterator.next;
  }

  /** @param {unknown[]} given */
  next(...given) {
    return this.#step(true, () => iteratorResult(apply(this.#next, this.#iterator, given)));
  }

  /** @param {unknown[]} given */
  return(...given) {
    return this.#step(false, (result) => {
      const method = methodOf(this.#iterator, 'return');
      if (method) return iteratorResult(apply(method, this.#iterator, given));
      return void result.resolve({ value: given[0], done: true });
    });
  }

  /** @param {unknown[]} given */
  throw(...given) {
    return this.#step(true, (result) => {
      const method = methodOf(this.#iterator, 'throw');
      if (method) return iteratorResult(apply(method, this.#iterator, given));
      try {
        const close = methodOf(this.#iterator, 'return');
        if (close) iteratorResult(apply(close, this.#iterator, []));
        throw missingThrow();
      } catch (error) {
        return void result.reject(error);
      }
    });
  }

  /**
   * @param {boolean} closesOnRejection
   * @param {(result: ReturnType<typeof pending>) => Record<string, any> | undefined} advance
   */
  #step(closesOnRejection, advance) {
    const result = pending();
    // The specification does not close an iterator whose own method failed, but V8 does.
    let mustClose = closesOnRejection;
    /** @param {unknown} error */
    const fail = (error) => {
      if (mustClose) closeQuietly(this.#iterator);
      result.reject(error);
    };
    try {
      const step = advance(result);
      if (step) {
        const done = !!step.done;
        const awaited = step.value;
        mustClose = closesOnRejection && !done;
        whenSettled(awaited, JobKind.UNWRAP, '', (isFulfilled, value) =>
          isFulfilled ? result.resolve({ value, done }) : fail(value),
        );
      }
    } catch (error) {
      fail(error);
    }
    return result.promise;
  }
}

/**
 * @param {any} iterable
 * @param {Function | undefined} asyncMethod
 * @param {Function | undefined} syncMethod
 * @returns {Record<string, any>}
 */
function open(iterable, asyncMethod, syncMethod) {
  const iterator = apply(asyncMethod ?? syncMethod, iterable, []);
  if (!isObject(iterator)) {
    const name = asyncMethod ? 'asyncIterator' : 'iterator';
    throw new TypeError(`Result of the Symbol.${name} method is not an object`);
  }
  return asyncMethod ? iterator : new FromSync(iterator);
}

/**
 * @param {unknown} iterable
 * @param {string} spelling The expression, for the error message.
 */
function asyncIteratorOf(iterable, spelling) {
  const asyncMethod = methodOf(iterable, Symbol.asyncIterator);
  const syncMethod = asyncMethod ? undefined : methodOf(iterable, Symbol.iterator);
  if (!asyncMethod && !syncMethod) throw new TypeError(`${spelling} is not async iterable`);
  return open(iterable, asyncMethod, syncMethod);
}

module.exports = { asyncIteratorOf, iteratorResult, methodOf, missingThrow, open };
