// structuredClone.

const { brief } = require('../brief.js');
const { isError, isObject } = require('../../../runtime/js/intrinsics.js');
const { cellOf } = require('../promises/core.js');
const { refuse } = require('../unmodelled.js');
const { EventTarget } = require('./events.js');
const { DOMException } = require('./exception.js');

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const BOXES = [Boolean, Number, String];

/** A copy without what it holds. @type {Fn} */
function shell(value) {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (
    value instanceof DataView ||
    value instanceof EventTarget ||
    value[Symbol.toStringTag] === 'SharedArrayBuffer'
  )
    refuse(`cloning ${brief(value)}`);
  if (ArrayBuffer.isView(value)) return /** @type {any} */ (value).slice();
  if (BOXES.some((Box) => value instanceof Box)) return Object(value.valueOf());
  if (!isError(value)) return {};
  const copy = new (ERRORS.find((Kind) => Kind.name === value.name) ?? Error)(
    value.message,
    'cause' in value ? { cause: value.cause } : {},
  );
  copy.stack = value.stack;
  return copy;
}

/** @type {(value: any, copies: Map<object, object>, blame: string) => unknown} */
function clone(value, copies, blame) {
  const isOpaque = cellOf(value) || value instanceof WeakMap || value instanceof WeakSet;
  if (typeof value === 'function' || typeof value === 'symbol' || isOpaque) {
    throw new DOMException(
      `${blame}${isOpaque ? brief(value) : String(value)} could not be cloned.`,
      'DataCloneError',
    );
  }
  if (!isObject(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = shell(value);
  copies.set(value, copy);
  if (value instanceof Map)
    for (const [key, item] of value)
      copy.set(clone(key, copies, blame), clone(item, copies, blame));
  else if (value instanceof Set) for (const item of value) copy.add(clone(item, copies, blame));
  else if (Array.isArray(copy) || copy.constructor === Object) {
    for (const key of Object.keys(value)) {
      Object.defineProperty(copy, key, {
        value: clone(value[key], copies, blame),
        writable: true,
        enumerable: true,
        configurable: true,
      });
    }
  }
  return copy;
}

/**
 * @param {unknown} value
 * @param {any} [options]
 * @param {string} [blame] How a browser's error begins.
 */
function structuredClone(value, options, blame = '') {
  if ((options?.transfer ?? options)?.length > 0) refuse('a transfer list');
  return clone(value, new Map(), blame);
}

module.exports = { structuredClone };
