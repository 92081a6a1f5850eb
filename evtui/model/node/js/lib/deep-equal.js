// Structural equality, as the assert module judges it.

const { unwrap } = require('../../../../runtime/js/proxies.js');
const { cellOf } = require('../../../js/promises/core.js');
const { builtIn, isError } = require('../../../../runtime/js/intrinsics.js');
const { refuse } = require('../../../js/unmodelled.js');

/** Node compares their internal fields, which the model's versions do not have. */
const OPAQUE_TAG = /Event|Abort|Message|URL|DOMException/;
const OPAQUE_MEMBERS = ['_readableState', '_writableState', '_idleNext', 'aborted', 'searchParams'];

/** @type {(value: unknown) => boolean} */
const isComposite = (value) => typeof value === 'object' && value !== null;

/** @type {(first: unknown, second: unknown) => boolean} */
// eslint-disable-next-line eqeqeq
const isLooselyEqual = (first, second) => first == second || Object.is(first, second);

/** @type {(value: any) => boolean} */
const isOpaque = (value) =>
  OPAQUE_TAG.test(builtIn.objectText(value)) ||
  OPAQUE_MEMBERS.some((name) => name in value && !Object.hasOwn(value, name));

/** @type {(value: any) => Uint8Array} */
const bytesOf = (value) =>
  ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);

/** @type {(value: any) => unknown[]} */
function unboxed(value) {
  const kind = builtIn.objectText(value);
  const box = builtIn.boxes.find((each) => kind === `[object ${each.kind}]`);
  return box ? [box.valueOf(value)] : [];
}

class Comparison {
  /** The objects that are being compared, outermost first. @type {[object[], object[]]} */
  open = [[], []];

  /** @param {boolean} isStrict */
  constructor(isStrict) {
    this.isStrict = isStrict;
  }

  /** @type {(first: any, second: any) => boolean} */
  same(first, second) {
    if (Object.is(first, second)) return true;
    if (!isComposite(first) || !isComposite(second)) {
      const isMixed = isComposite(first) || isComposite(second);
      return !this.isStrict && !isMixed && isLooselyEqual(first, second);
    }
    if (builtIn.objectText(first) !== builtIn.objectText(second)) return false;
    if (this.isStrict && Object.getPrototypeOf(first) !== Object.getPrototypeOf(second)) {
      if (first.constructor !== second.constructor || !first.constructor) return false;
      refuse('a deep comparison of objects with one constructor and two prototypes');
    }
    if (isOpaque(first) || isOpaque(second) || cellOf(first))
      refuse(`a deep comparison of two ${first.constructor?.name} objects`);
    const [firsts, seconds] = this.open;
    if (firsts.includes(first) || seconds.includes(second)) {
      if (firsts.indexOf(first) === seconds.indexOf(second)) return true;
      refuse('a deep comparison of cycles with different shapes');
    }
    firsts.push(first);
    seconds.push(second);
    const isSame = this.sameContents(first, second) && this.sameProperties(first, second);
    firsts.pop();
    seconds.pop();
    return isSame;
  }

  /** What lies outside the enumerable properties. @type {(first: any, second: any) => boolean} */
  sameContents(first, second) {
    if (Array.isArray(first)) return Array.isArray(second) && first.length === second.length;
    // A proxy has none of its target's internal slots.
    if (unwrap(first) !== first || unwrap(second) !== second) {
      if (builtIn.objectText(first) === '[object Object]') return true;
      refuse('a deep comparison of a proxy for a built-in object');
    }
    if (first instanceof Date) return Object.is(first.getTime(), second.getTime());
    if (first instanceof RegExp)
      return `${first}` === `${second}` && first.lastIndex === second.lastIndex;
    if (first instanceof WeakMap || first instanceof WeakSet) return false;
    if (first instanceof Set || first instanceof Map) return this.sameMembers(first, second);
    if (isError(first) || first instanceof Error) {
      return (
        Object.hasOwn(first, 'cause') === Object.hasOwn(second, 'cause') &&
        ['message', 'name', 'cause', 'errors'].every((key) => this.same(first[key], second[key]))
      );
    }
    if (/ArrayBuffer|DataView/.test(builtIn.objectText(first)))
      return `${bytesOf(first)}` === `${bytesOf(second)}`;
    if (ArrayBuffer.isView(first) && !this.isStrict && `${first}`.includes('NaN')) return false;
    return Object.is(unboxed(first)[0], unboxed(second)[0]);
  }

  /** Each member must have a partner of its own. @type {(first: any, second: any) => boolean} */
  sameMembers(first, second) {
    if (first.size !== second.size) return false;
    const unmatched = new Map(second.entries());
    /** @type {unknown[][]} */
    const others = [];
    for (const [key, value] of first.entries()) {
      if (unmatched.has(key) && this.same(value, unmatched.get(key))) unmatched.delete(key);
      else others.push([key, value]);
    }
    return others.every(([key, value]) => {
      const partner = [...unmatched].find(
        (entry) => this.same(key, entry[0]) && this.same(value, entry[1]),
      );
      return !!partner && unmatched.delete(partner[0]);
    });
  }

  /** @type {(first: any, second: any) => boolean} */
  sameProperties(first, second) {
    const [keys, otherKeys] = [this.keysOf(first), new Set(this.keysOf(second))];
    return (
      keys.length === otherKeys.size &&
      keys.every((key) => otherKeys.has(key) && this.same(first[key], second[key]))
    );
  }

  /** @param {object} value */
  keysOf(value) {
    const symbols = this.isStrict ? Object.getOwnPropertySymbols(value) : [];
    return [
      ...Object.keys(value),
      ...symbols.filter((key) => Reflect.getOwnPropertyDescriptor(value, key)?.enumerable),
    ];
  }
}

/** @type {(first: unknown, second: unknown, isStrict: boolean) => boolean} */
const isDeeplyEqual = (first, second, isStrict) => new Comparison(isStrict).same(first, second);

module.exports = { isDeeplyEqual, isLooselyEqual };
