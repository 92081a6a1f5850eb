// Walks a value and describes it. `layout.py` turns the description into lines.

const { ask } = require('../channel.js');
const { className } = require('../brief.js');
const {
  Object,
  Reflect,
  String,
  Symbol,
  apply,
  array,
  isObject,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { unwrap } = require('../../../runtime/js/proxies.js');
const { asPlainProperty } = require('../unvaried.js');
const { shapeOf, title } = require('./shapes.js');

/** @typedef {string | [string, ...unknown[]]} Description */

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
const DEFAULT_DEPTH = 2;

/**
 * @param {unknown} value
 * @returns {Description}
 */
function describePrimitive(value) {
  if (typeof value === 'string') return ['string', value];
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

class Walk {
  ancestors = list();
  /** The objects that something inside them refers back to. */
  cycles = list();
  depth;

  /** @param {number} depth */
  constructor(depth) {
    this.depth = depth;
  }

  /**
   * @param {unknown} given
   * @returns {Description}
   */
  value(given) {
    if (!isObject(given)) return describePrimitive(given);
    const value = unwrap(given);
    const custom = value[CUSTOM];
    if (typeof custom === 'function' && value.constructor?.prototype !== value) {
      const depth = this.depth - this.ancestors.length;
      const options = { depth, stylize: (/** @type {unknown} */ text) => text };
      const shown = apply(custom, given, [
        depth,
        options,
        (/** @type {unknown} */ inner) => inspect(inner),
      ]);
      if (shown !== given) return isObject(shown) ? this.value(shown) : ['lines', String(shown)];
    }
    if (!this.ancestors.includes(value)) return this.object(value);
    if (!this.cycles.includes(value)) this.cycles.push(value);
    return `[Circular *${this.cycles.indexOf(value) + 1}]`;
  }

  /**
   * @param {any} value
   * @returns {Description}
   */
  object(value) {
    const identity = identityOf(value);
    const shape = shapeOf(
      value,
      identity,
      (index) => this.property(value, index),
      describePrimitive,
    );
    const { heading = '', opening = '{', extraKeys = [] } = shape;
    const closing = shape.isList ? ']' : '}';
    const keys = list();
    array.forEach(Reflect.ownKeys(value), (/** @type {PropertyKey} */ key) => {
      if (isEnumerable(value, key) && !shape.hides?.(key)) keys.push(key);
    });
    array.forEach(extraKeys, (/** @type {string} */ key) => keys.includes(key) || keys.push(key));
    if (keys.length === 0 && !shape.items) return heading || opening + closing;
    if (this.ancestors.length > this.depth) {
      const name = string.trimEnd(title(identity, shape.isList ? 'Array' : 'Object'));
      return identity.name === null ? name : `[${name}]`;
    }

    this.ancestors.push(value);
    const items = list();
    if (shape.items)
      apply(
        items.push,
        items,
        shape.items((item) => this.value(item)),
      );
    keys.forEach((key) => items.push(['row', keyOf(value, key), ': ', this.property(value, key)]));
    this.ancestors.pop();

    const cycle = this.cycles.indexOf(value) + 1;
    const marked = cycle ? ['row', `<ref *${cycle}>`, heading ? ' ' : '', heading] : heading;
    return [
      'container',
      marked,
      opening,
      closing,
      items,
      shape.isList ? listStyle(value, items.length) : '',
    ];
  }

  /**
   * @param {any} value
   * @param {PropertyKey} key
   * @returns {Description}
   */
  property(value, key) {
    const found = Reflect.getOwnPropertyDescriptor(value, key) ?? { value: value[key] };
    // V8 stores an error's stack behind a getter, which Node does not show.
    if (key === 'stack' && found.get && found.set) return this.value(value.stack);
    // Printing a made-up value is a use of it, so its getter is run.
    if (asPlainProperty(found) !== found) return this.value(value[key]);
    if (found.get) return found.set ? '[Getter/Setter]' : '[Getter]';
    return found.set ? '[Setter]' : this.value(found.value);
  }
}

/** @type {(value: object, key: PropertyKey) => boolean} */
const isEnumerable = (value, key) => !!Reflect.getOwnPropertyDescriptor(value, key)?.enumerable;

/** @type {(value: object, key: PropertyKey) => Description} */
function keyOf(value, key) {
  if (typeof key === 'symbol') return String(key);
  return isEnumerable(value, key) ? ['key', key] : `[${key}]`;
}

/** @type {(value: any, count: number) => string} */
function listStyle(value, count) {
  for (let i = 0; i < count; i++) {
    if (typeof value[i] !== 'number' && typeof value[i] !== 'bigint') return 'text';
  }
  return 'numbers';
}

/**
 * @param {any} value
 * @returns {import('./shapes.js').Identity}
 */
function identityOf(value) {
  const prototype = Object.getPrototypeOf(value);
  const name = className(value) ?? (prototype && `Object <${inspect(prototype, -1)}>`);
  const tag = value[Symbol.toStringTag];
  return {
    name,
    tag: typeof tag === 'string' && !isEnumerable(value, Symbol.toStringTag) ? tag : '',
  };
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function inspect(value, depth = DEFAULT_DEPTH) {
  return layOut(new Walk(depth).value(value));
}

/** Without the object's own way to show itself. @type {(value: object, depth: number) => string} */
const inspectPlainly = (value, depth) => layOut(new Walk(depth).object(value));

/** @type {(description: Description) => string} */
const layOut = (description) =>
  typeof description === 'string' ? description : ask('layOut', description);

module.exports = { inspect, inspectPlainly };
