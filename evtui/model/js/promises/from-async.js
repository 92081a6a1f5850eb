// Array.fromAsync, on our promises.

const { typed } = require('../brief.js');
const {
  Math,
  Object,
  Symbol,
  TypeError,
  apply,
  install,
} = require('../../../runtime/js/intrinsics.js');
const { iteratorResult, methodOf, open } = require('./async-iterator.js');
const { asyncBuiltin } = require('./awaiting.js');
const { isConstructor } = require('./promise.js');

const NativeArray = Array;
const LONGEST = Number.MAX_SAFE_INTEGER;

/** @type {(target: object, index: number, value: unknown) => void} */
function append(target, index, value) {
  const descriptor = {
    __proto__: null,
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  };
  Object.defineProperty(target, index, descriptor);
}

/**
 * @type {(Class: any, items: any, mapper: unknown, self: unknown) => Generator<unknown, unknown,
 *   any>}
 */
function* collect(Class, items, mapper, self) {
  if (mapper !== undefined && typeof mapper !== 'function') {
    throw new TypeError(`${typed(mapper)} is not a function`);
  }
  const Target = isConstructor(Class) ? Class : NativeArray;
  const asyncMethod = methodOf(items, Symbol.asyncIterator);
  const syncMethod = asyncMethod ? undefined : methodOf(items, Symbol.iterator);
  let index = 0;
  let target;
  if (asyncMethod || syncMethod) {
    target = new Target();
    const iterator = open(items, asyncMethod, syncMethod);
    const next = iterator.next;
    // The specification does not close an iterator whose own `next` failed, but V8 does.
    try {
      for (let step; !(step = iteratorResult(yield apply(next, iterator, []))).done; index++) {
        const value = step.value;
        append(target, index, mapper ? yield apply(mapper, self, [value, index]) : value);
      }
    } catch (error) {
      try {
        const close = methodOf(iterator, 'return');
        if (close) yield apply(close, iterator, []);
      } catch {
        // The first error is the one to report.
      }
      throw error;
    }
  } else {
    const length = Math.min(Math.max(Math.trunc(+items.length) || 0, 0), LONGEST);
    for (target = new Target(length); index < length; index++) {
      const value = yield items[index];
      append(target, index, mapper ? yield apply(mapper, self, [value, index]) : value);
    }
  }
  target.length = index;
  return target;
}

install(NativeArray, {
  /** @param {unknown} items */
  fromAsync(items, mapper = undefined, self = undefined) {
    return asyncBuiltin('Array.fromAsync', collect(this, items, mapper, self));
  },
});
