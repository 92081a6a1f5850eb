// The `Promise` that the program sees.

const { brief } = require('../brief.js');
const {
  Object,
  Proxy,
  Reflect,
  Symbol,
  TypeError,
  apply,
  define,
  global,
  install,
  isObject,
} = require('../../../runtime/js/intrinsics.js');
const { identify } = require('../../../runtime/js/functions.js');
const { isNoted } = require('../../../runtime/js/happenings.js');
const { describe, role } = require('../../../runtime/js/jobs.js');
const { JobKind, host } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { show } = require('../moments.js');
const { Cell, Then, cellOf } = require('./core.js');

/**
 * @typedef {import('./core.js').Capability} Capability
 * @typedef {InstanceType<typeof Cell>} Pending
 */

const AFTER_FINALLY = role(JobKind.AFTER_FINALLY, '');

/**
 * @this {object}
 * @param {unknown} executor
 */
function Promise(executor) {
  if (!new.target) throw new TypeError("Promise constructor cannot be invoked without 'new'");
  if (typeof executor !== 'function') {
    throw new TypeError(`Promise resolver ${brief(executor)} is not a function`);
  }
  const cell = new Cell(this);
  cell.isPrograms = isNoted() && identify(executor) !== NONE;
  cell.lend(executor, undefined);
}
const { prototype } = Promise;

/**
 * A pending promise that only the runtime can settle.
 * @type {(maker?: number, site?: number, fn?: number) => Pending}
 */
const pending = (maker, site, fn) => new Cell(Object.create(prototype), maker, site, fn);

/** @param {any} value */
function isConstructor(value) {
  try {
    return !!Reflect.construct(new Proxy(value, CONSTRUCT_ONLY), []);
  } catch {
    return false;
  }
}
const CONSTRUCT_ONLY = { __proto__: null, construct: () => prototype };

/**
 * A new promise of some class, with the functions that settle it.
 * @param {any} Class
 * @returns {{ promise: any, resolve: (value: unknown) => unknown, reject: (reason: unknown) =>
 *   unknown }}
 */
function resolvers(Class) {
  if (Class !== Promise && !isConstructor(Class))
    throw new TypeError(`${brief(Class)} is not a constructor`);
  /** @type {any} */
  let resolve;
  /** @type {any} */
  let reject;
  const promise = new Class((/** @type {unknown} */ first, /** @type {unknown} */ second) => {
    if (resolve !== undefined || reject !== undefined) {
      throw new TypeError('Promise executor has already been invoked with non-undefined arguments');
    }
    resolve = first;
    reject = second;
  });
  if (typeof resolve !== 'function' || typeof reject !== 'function') {
    throw new TypeError('Promise resolve or reject function is not callable');
  }
  const cell = cellOf(promise);
  if (cell) cell.isPrograms = true;
  return { promise, resolve, reject };
}

/**
 * @param {any} Class
 * @returns {Capability}
 */
function capability(Class) {
  if (Class === Promise) return pending();
  const { promise, resolve, reject } = resolvers(Class);
  return { promise, resolve: (value) => resolve(value), reject: (reason) => reject(reason) };
}

/** @param {any} promise */
function speciesOf(promise) {
  const Class = promise.constructor;
  if (Class === undefined) return Promise;
  if (!isObject(Class)) throw new TypeError('The .constructor property is not an object');
  const Species = Class[Symbol.species] ?? Promise;
  if (Species === Promise || isConstructor(Species)) return Species;
  throw new TypeError('object.constructor[Symbol.species] is not a constructor');
}

/**
 * @param {any} value
 * @param {any} Class
 */
function promiseFor(value, Class = Promise) {
  if (cellOf(value) && value.constructor === Class) return value;
  const result = Class === Promise && !isObject(value) ? pending(NONE) : capability(Class);
  result.resolve(value);
  return result.promise;
}

/**
 * @param {unknown} self
 * @param {string} method
 */
function requireObject(self, method) {
  if (!isObject(self)) throw new TypeError(`${method} called on non-object`);
  return self;
}

install(prototype, {
  /** @type {(onFulfilled: unknown, onRejected: unknown) => unknown} */
  then(onFulfilled, onRejected) {
    const cell = cellOf(this);
    if (!cell) {
      throw new TypeError(
        `Method Promise.prototype.then called on incompatible receiver ${brief(this)}`,
      );
    }
    const Class = speciesOf(this);
    const reaction = new Then(
      onFulfilled,
      onRejected,
      Class === Promise ? pending : () => capability(Class),
    );
    cell.subscribe(reaction);
    return reaction.result.promise;
  },

  /** @type {(this: any, onRejected: unknown) => unknown} */
  catch(onRejected) {
    return this.then(undefined, onRejected);
  },

  /** @type {(this: any, onFinally: unknown) => unknown} */
  finally(onFinally) {
    const Class = speciesOf(requireObject(this, 'Promise.prototype.finally'));
    if (typeof onFinally !== 'function') return this.then(onFinally, onFinally);
    const shown = role(JobKind.FINALLY, '', onFinally);
    /** @param {() => unknown} carryOn */
    const cleanUp = (carryOn) =>
      promiseFor(onFinally(), Class).then(describe(carryOn, AFTER_FINALLY));
    return this.then(
      describe((/** @type {unknown} */ value) => cleanUp(() => value), shown),
      describe(
        (/** @type {unknown} */ reason) =>
          cleanUp(() => {
            throw reason;
          }),
        shown,
      ),
    );
  },
});

install(Promise, {
  /** @param {unknown} value */
  resolve(value) {
    return promiseFor(value, requireObject(this, 'PromiseResolve'));
  },

  /** @param {unknown} reason */
  reject(reason) {
    const result = capability(requireObject(this, 'PromiseReject'));
    if (result instanceof Cell) result.isPrograms = true;
    result.reject(reason);
    show();
    return result.promise;
  },

  withResolvers() {
    return resolvers(requireObject(this, 'Promise.withResolvers'));
  },

  /** @type {(callback: unknown, ...given: unknown[]) => unknown} */
  try(callback, ...given) {
    const Class = requireObject(this, 'Promise.try');
    let returned;
    try {
      if (typeof callback !== 'function')
        throw new TypeError(`${brief(callback)} is not a function`);
      returned = apply(callback, undefined, given);
    } catch (error) {
      const result = capability(Class);
      result.reject(error);
      return result.promise;
    }
    // Chromium hands back a promise as it is. Node 24 still wraps it, which takes two more jobs.
    if (!host.promiseTryWraps) return promiseFor(returned, Class);
    const result = capability(Class);
    result.resolve(returned);
    return result.promise;
  },

  get [Symbol.species]() {
    return this;
  },
});

define(prototype, Symbol.toStringTag, 'Promise', { writable: false });
Reflect.defineProperty(Promise, 'prototype', { writable: false });
define(global, 'Promise', Promise);

module.exports = {
  Promise: /** @type {any} */ (Promise),
  pending,
  promiseFor,
  requireObject,
  resolvers,
  isConstructor,
};
