// What a Map or Set iterator has left. Only using it up can tell, so a fresh iterator then takes
// over at the same place. That costs every `next` a little, and so it starts only once a source
// that keeps such an iterator is about to run.

const {
  Object,
  Reflect,
  Stamp,
  Symbol,
  apply,
  define,
  global,
  isObject,
  list,
  map,
  set,
} = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');

/**
 * @typedef {{ prototype: any, methods: typeof map }} Kind
 * @typedef {object} Cursor
 * @property {object} current The native iterator that does the work.
 * @property {any} collection
 * @property {typeof map} methods
 * @property {string} name Of the method that made it.
 * @property {Function} next
 */

/** @type {Kind[]} */
const KINDS = [
  { prototype: global.Map.prototype, methods: map },
  { prototype: global.Set.prototype, methods: set },
];

class Followed extends Stamp {
  #cursor;

  /** @param {object} iterator @param {Cursor} cursor */
  constructor(iterator, cursor) {
    super(iterator);
    this.#cursor = cursor;
  }

  /** @type {(value: unknown) => Cursor | undefined} */
  static cursorOf(value) {
    return isObject(value) && #cursor in value ? value.#cursor : undefined;
  }
}

const originals = KINDS.map(({ prototype }) => {
  const iterators = Object.getPrototypeOf(prototype.values.call(new prototype.constructor()));
  const makers = [prototype.keys, prototype.values, prototype.entries];
  return { iterators, next: iterators.next, makers };
});

/**
 * Unless the program has put something of its own there.
 * @type {(holder: any, key: PropertyKey, original: unknown, standIn: unknown) => void}
 */
function replace(holder, key, original, standIn) {
  if (Reflect.getOwnPropertyDescriptor(holder, key)?.value === original)
    define(holder, key, standIn);
}

/** @type {(kind: Kind, natives: typeof originals[0]) => void} */
function follow({ prototype, methods }, { iterators, next, makers }) {
  const standIns = {
    next() {
      return apply(next, Followed.cursorOf(this)?.current ?? this, []);
    },
  };
  replace(iterators, 'next', next, standIns.next);
  if (iterators.next !== standIns.next) return;
  const keys = ['keys', 'values', 'entries', Symbol.iterator];
  for (let i = 0; i < makers.length; i++) {
    const { name } = makers[i];
    const { [name]: standIn } = {
      [name]() {
        const current = methods[name](this);
        return new Followed(current, { current, collection: this, methods, name, next });
      },
    };
    for (let k = 0; k < keys.length; k++) replace(prototype, keys[k], makers[i], standIn);
  }
}

let isFollowing = false;
probes.followIterators = () => {
  for (let i = 0; !isFollowing && i < KINDS.length; i++) follow(KINDS[i], originals[i]);
  isFollowing = true;
};

/**
 * Undefined for one that was not followed from its start.
 * @type {(iterator: object) => { items: any[], isOfPairs: boolean } | undefined}
 */
function remainderOf(iterator) {
  const cursor = Followed.cursorOf(iterator);
  if (!cursor) return undefined;
  const { collection, methods, name, next } = cursor;
  const items = list();
  const step = () => apply(next, cursor.current, []);
  for (let result = step(); !result.done; result = step()) items.push(result.value);
  // In Node too, printing one that has nothing left ends it for good.
  if (items.length > 0) {
    cursor.current = methods[name](collection);
    for (let passed = methods.size(collection) - items.length; passed > 0; passed--) step();
  }
  return { items, isOfPairs: name === 'entries' };
}

module.exports = { remainderOf };
