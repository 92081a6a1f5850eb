// Promise.all, allSettled, any and race.

const { typed } = require('../brief.js');
const {
  AggregateError,
  Symbol,
  TypeError,
  apply,
  array,
  define,
  install,
  list,
} = require('../../../runtime/js/intrinsics.js');
const { describe, role } = require('../../../runtime/js/jobs.js');
const { Combinator, JobKind } = require('../../../runtime/js/settings.js');
const { addTally } = require('../../../runtime/js/tables.js');
const { cellOf } = require('./core.js');
const { Promise, requireObject, resolvers } = require('./promise.js');

/**
 * @typedef {(value: unknown) => unknown} Handler
 * @typedef {(make: Handler) => Handler} Slot Makes a handler that fills one place in the results.
 * @typedef {ReturnType<typeof resolvers>} Resolvers
 */

const NAMES = {
  [Combinator.ALL]: 'Promise.all',
  [Combinator.ALL_SETTLED]: 'Promise.allSettled',
  [Combinator.ANY]: 'Promise.any',
  [Combinator.RACE]: 'Promise.race',
};

/**
 * @param {any} Class
 * @param {any} iterable
 * @param {number} kind
 * @param {(slot: Slot, result: Resolvers) => Handler[]} handlers For each input.
 * @param {(results: unknown[], result: Resolvers) => unknown} whenFilled
 */
function combine(Class, iterable, kind, handlers, whenFilled) {
  const name = NAMES[kind];
  const result = resolvers(requireObject(Class, name));
  const { reject } = result;
  const shown = role(JobKind.COMBINE, name);
  const results = list();
  let remaining = 1;
  const countDown = () =>
    --remaining === 0 ? whenFilled(array.slice(results), result) : undefined;
  const cell = Class === Promise ? cellOf(result.promise) : undefined;
  let heard = 0;
  if (cell) {
    shown.tally = (isFulfilled) => addTally(cell.id, kind, ++heard, results.length, +!isFulfilled);
    describe(result.resolve, shown);
    describe(reject, shown);
  }
  try {
    const wrap = Class.resolve;
    if (typeof wrap !== 'function')
      throw new TypeError('Promise resolve or reject function is not callable');
    for (const input of checked(iterable)) {
      const index = results.push(undefined) - 1;
      const promise = apply(wrap, Class, [input]);
      let isFilled = false;
      /** @type {Slot} */
      const slot = (make) =>
        describe((value) => {
          if (isFilled) return undefined;
          isFilled = true;
          results[index] = make(value);
          return countDown();
        }, shown);
      const pair = handlers(slot, result);
      remaining++;
      promise.then(pair[0], pair[1]);
    }
    if (cell) addTally(cell.id, kind, heard, results.length, 0);
    countDown();
  } catch (error) {
    reject(error);
  }
  return result.promise;
}

/**
 * The same iterable, with V8's error message and a single look at its method.
 * @param {any} iterable
 */
function checked(iterable) {
  const method = iterable?.[Symbol.iterator];
  if (typeof method !== 'function') {
    throw new TypeError(
      `${typed(iterable)} is not iterable (cannot read property Symbol(Symbol.iterator))`,
    );
  }
  return /** @type {Iterable<unknown>} */ ({
    [Symbol.iterator]: () => apply(method, iterable, []),
  });
}

/** @type {Handler} */
const same = (value) => value;

/** @type {(results: unknown[], result: Resolvers) => unknown} */
const fulfil = (results, { resolve }) => resolve(results);

/** @type {(errors: unknown[], result: Resolvers) => unknown} */
function rejectWithAll(errors, { reject }) {
  const error = new AggregateError(NO_ERRORS, 'All promises were rejected');
  define(error, 'errors', errors);
  define(error, 'stack', 'AggregateError: All promises were rejected');
  return reject(error);
}
const NO_ERRORS = /** @type {any} */ ({
  [Symbol.iterator]: () => ({ next: () => ({ done: true }) }),
});

install(Promise, {
  /** @param {unknown} iterable */
  all(iterable) {
    return combine(
      this,
      iterable,
      Combinator.ALL,
      (slot, { reject }) => [slot(same), reject],
      fulfil,
    );
  },

  /** @param {unknown} iterable */
  allSettled(iterable) {
    /** @param {Slot} slot */
    const handlers = (slot) => [
      slot((value) => ({ status: 'fulfilled', value })),
      slot((reason) => ({ status: 'rejected', reason })),
    ];
    return combine(this, iterable, Combinator.ALL_SETTLED, handlers, fulfil);
  },

  /** @param {unknown} iterable */
  any(iterable) {
    return combine(
      this,
      iterable,
      Combinator.ANY,
      (slot, { resolve }) => [resolve, slot(same)],
      rejectWithAll,
    );
  },

  /** @param {unknown} iterable */
  race(iterable) {
    return combine(
      this,
      iterable,
      Combinator.RACE,
      (_, { resolve, reject }) => [resolve, reject],
      () => {},
    );
  },
});
