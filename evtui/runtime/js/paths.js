// Follows a chain of members without running a getter or a proxy's trap.

const { Object, isArray, isObject } = require('./intrinsics.js');
const ports = require('./ports.js');

/**
 * `obstacle` is what stood in the way, if the value is not known.
 * @typedef {{ holder?: unknown, key?: PropertyKey, value?: any,
 *   obstacle?: 'getter' | 'proxy' | 'nothing' }} Reached
 */

/** @type {(holder: any, key: PropertyKey) => Reached} */
function member(holder, key) {
  if (holder === null || holder === undefined) return stopped('nothing');
  for (let link = holder; link !== null; link = Object.getPrototypeOf(link)) {
    if (isObject(link) && ports.internals.unwrap(link) !== link) return stopped('proxy');
    const found = Object.getOwnPropertyDescriptor(link, key);
    if (found && !Object.hasOwn(found, 'value')) return stopped('getter');
    if (found) return reached(holder, key, found.value);
  }
  return reached(holder, key, undefined);
}

/** @type {(holder: unknown, key: PropertyKey | undefined, value: unknown) => Reached} */
const reached = (holder, key, value) => ({ holder, key, value, obstacle: undefined });

/** @type {(obstacle: Reached['obstacle']) => Reached} */
const stopped = (obstacle) => ({ ...reached(undefined, undefined, undefined), obstacle });

/**
 * A first value, and then keys. Each key is a literal, or an array that is a path itself.
 * @type {(path: any[]) => Reached}
 */
function follow(path) {
  let last = reached(undefined, undefined, path[0]);
  for (let i = 1; i < path.length && !last.obstacle; i++) {
    const key = isArray(path[i]) ? follow(path[i]) : reached(undefined, undefined, path[i]);
    if (key.obstacle) return key;
    // Making a key of an object would call its toString().
    if (isObject(key.value)) return stopped('nothing');
    last = member(last.value, typeof key.value === 'symbol' ? key.value : `${key.value}`);
  }
  return last;
}

module.exports = { follow, member };
