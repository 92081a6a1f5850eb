// The built-ins as they were before the program ran. Programs replace them: writing your own
// `Array.prototype.map` or `Function.prototype.call` is a common exercise.

const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys, setPrototypeOf } = Reflect;
const { bind, call } = Function.prototype;
/** @typedef {(self: any, ...rest: any[]) => any} Method */
/** @type {(method: any) => Method} */
const uncurry = bind.bind(call);

/**
 * A prototype's methods and getters, as functions that take the receiver first.
 * @param {object} prototype
 * @returns {Record<string | symbol, Method> & { toString: Method }}
 */
function methodsOf(prototype) {
  const methods = Object.create(null);
  for (const key of ownKeys(prototype)) {
    const { value, get } = /** @type {PropertyDescriptor} */ (
      getOwnPropertyDescriptor(prototype, key)
    );
    if (typeof (get ?? value) === 'function') methods[key] = uncurry(get ?? value);
  }
  return methods;
}

/**
 * @template {object} T
 * @param {T} original
 * @returns {T}
 */
function copyOf(original) {
  return Object.create(null, Object.getOwnPropertyDescriptors(original));
}

/**
 * A collection class whose methods stay put.
 * @template {new (...given: any[]) => any} T
 * @param {T} Base
 * @returns {T}
 */
function sealedCopy(Base) {
  class Copy extends Base {}
  Object.defineProperties(Copy.prototype, Object.getOwnPropertyDescriptors(Base.prototype));
  return Copy;
}

/** An array with the original methods, and none of the program's additions. */
function list() {
  /** @type {any[]} */
  const items = [];
  setPrototypeOf(items, listPrototype);
  return items;
}
const listPrototype = copyOf(Array.prototype);
Reflect.deleteProperty(listPrototype, 'constructor');

/**
 * Define a property the way built-ins have them: writable, configurable, not enumerable.
 * @param {object} target
 * @param {PropertyKey} key
 * @param {unknown} value
 * @param {{ enumerable?: boolean, writable?: boolean, configurable?: boolean }} [options]
 */
function define(target, key, value, options) {
  const descriptor = { value, writable: true, enumerable: false, configurable: true };
  defineProperty(target, key, /** @type {any} */ ({ __proto__: null, ...descriptor, ...options }));
}

/**
 * Copy methods and accessors onto a target.
 * @param {object} target
 * @param {object} members
 */
function install(target, members, enumerable = false) {
  const keys = ownKeys(members);
  for (let i = 0; i < keys.length; i++) {
    const descriptor = getOwnPropertyDescriptor(members, keys[i]);
    defineProperty(
      target,
      keys[i],
      /** @type {any} */ ({ __proto__: null, ...descriptor, enumerable }),
    );
  }
}

/**
 * @param {unknown} value
 * @returns {value is Record<PropertyKey, any>}
 */
const isObject = (value) =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** Extend this to put private fields on an object that already exists. */
class Stamp {
  /** @param {object} target */
  constructor(target) {
    return target;
  }
}

module.exports = {
  /** @type {(target: any, self: any, given: ArrayLike<any>) => any} */
  apply,
  array: methodsOf(Array.prototype),
  string: methodsOf(String.prototype),
  regexp: methodsOf(RegExp.prototype),
  date: methodsOf(Date.prototype),
  map: methodsOf(Map.prototype),
  set: methodsOf(Set.prototype),
  typedArray: methodsOf(Object.getPrototypeOf(Int8Array.prototype)),
  builtIn: {
    Uint8Array,
    number: methodsOf(Number.prototype),
    objectText: uncurry(Object.prototype.toString),
    parseFloat,
    parseInt,
    boxes: [Number, String, Boolean, BigInt, Symbol].map((Box) => ({
      kind: Box.name,
      valueOf: uncurry(Box.prototype.valueOf),
    })),
  },
  functionText: uncurry(Function.prototype.toString),
  errorText: uncurry(Error.prototype.toString),
  nativeThen: uncurry(Promise.prototype.then),
  NativePromise: Promise,
  Map: sealedCopy(Map),
  WeakMap: sealedCopy(WeakMap),
  Atomics: copyOf(Atomics),
  JSON: copyOf(JSON),
  Math: copyOf(Math),
  Object: copyOf(Object),
  Reflect: copyOf(Reflect),
  Symbol: copyOf(Symbol),
  fromCharCode: String.fromCharCode,
  isArray: Array.isArray,
  isError: /** @type {(value: unknown) => boolean} */ (/** @type {any} */ (Error).isError),
  global: /** @type {Record<PropertyKey, any>} */ (globalThis),
  globalEval: eval,
  AggregateError,
  BigInt,
  Error,
  Function,
  Number,
  Proxy,
  RangeError,
  String,
  TypeError,
  Stamp,
  define,
  install,
  isObject,
  list,
  methodsOf,
  uncurry,
};
