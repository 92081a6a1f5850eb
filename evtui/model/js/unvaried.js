// Notes the program's use of values that differ between real runs, and that the model makes up.
// The search for other orders does not vary them, so it cannot call such a program guaranteed.

const { ask } = require('./channel.js');
const { currentFrames } = require('./errors.js');
const { Reflect, WeakMap, define } = require('../../runtime/js/intrinsics.js');
const { cells } = require('../../runtime/js/memory.js');
const { Slot, isExplored } = require('../../runtime/js/settings.js');

/** The value behind each getter that `defineUnvaried` has made. @type {WeakMap<object, unknown>} */
const values = new WeakMap();

/** @param {number} kind One of `Unvaried`. */
function noteUnvaried(kind) {
  cells[Slot.UNVARIED] |= 1 << kind;
}

/**
 * For a value that the running call hands to the program, and that is harmless if the program only
 * passes it back to the library. `model/unvaried.py` judges that from the syntax tree.
 * @param {number} kind
 */
function noteUnlessPassedBack(kind) {
  if (isExplored) ask('noteHandedOut', kind, currentFrames());
}

/**
 * Defines a property that acts like a plain one, except that reading it is noted.
 * @type {(target: object, key: string, value: unknown, kind: number) => void}
 */
function defineUnvaried(target, key, value, kind) {
  const get = () => (noteUnvaried(kind), value);
  /** @type {(this: object, replacement: unknown) => void} */
  const set = function (replacement) {
    define(this ?? target, key, replacement, { enumerable: true });
  };
  values.set(get, value);
  Reflect.defineProperty(target, key, { get, set, enumerable: true, configurable: true });
}

/**
 * A property's descriptor as the real runtime would have it. Looking at it notes nothing.
 * @type {(found: PropertyDescriptor) => PropertyDescriptor}
 */
const asPlainProperty = (found) =>
  found.get && values.has(found.get) ? { value: values.get(found.get) } : found;

module.exports = { asPlainProperty, defineUnvaried, noteUnlessPassedBack, noteUnvaried };
