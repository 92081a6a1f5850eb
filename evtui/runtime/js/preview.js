// A value on one line, and its members, without running any of the program's code.

const { ownName } = require('./functions.js');
const intrinsics = require('./intrinsics.js');
const { asPlainProperty, isError, outcomeOf, specialText, unwrap } =
  require('./ports.js').internals;

const { JSON, Math, Object, Reflect, String, WeakMap, array, isArray, isObject, list, uncurry } =
  intrinsics;
const { date, map, regexp, set, string, typedArray } = intrinsics;

/**
 * @typedef {{ name: string, value?: unknown, text?: string, isItem?: boolean }} Member Text stands
 *   in for a value.
 */

const LONGEST_TEXT = 300;
const MOST_PREVIEWED = 8;
const MOST_GLIMPSED = 4;
const MANY_KEYS = 1000;

const nextOfMap = uncurry(new Map().entries().next);
const nextOfSet = uncurry(new Set().values().next);
/** Listing keys takes time in proportion to their number, so a large object's are listed once. */
const keysOfLarge = new WeakMap();

const KINDS = {
  date: Date.prototype,
  list: Object.getPrototypeOf(Int8Array.prototype),
  map: Map.prototype,
  regexp: RegExp.prototype,
  set: Set.prototype,
};

/**
 * A prototype can lie, but throwing is too slow to be the only test.
 * @type {(kind: object | null, value: object, method: (value: any) => any) => any}
 */
function attempt(kind, value, method) {
  let link = value;
  while (link && link !== kind) link = Object.getPrototypeOf(unwrap(link));
  try {
    return link === kind ? method(value) : undefined;
  } catch {
    return undefined;
  }
}

/** @type {(value: any, key: PropertyKey) => any} */
function inherited(value, key) {
  for (let link = value; link; link = Object.getPrototypeOf(unwrap(link))) {
    const found = Reflect.getOwnPropertyDescriptor(unwrap(link), key);
    if (found) return found.value;
  }
  return undefined;
}

/** @param {object} value */
function className(value) {
  const constructor = inherited(Object.getPrototypeOf(value), 'constructor');
  return typeof constructor === 'function' ? ownName(unwrap(constructor)) : '';
}

/** @type {(value: object, key: PropertyKey, isItem?: boolean) => Member} */
function property(value, key, isItem = false) {
  const own = Reflect.getOwnPropertyDescriptor(value, key);
  const found = own && asPlainProperty ? asPlainProperty(own) : own;
  const text = !found ? '<empty>' : found.get ? '[Getter]' : found.set ? '[Setter]' : undefined;
  return { name: String(key), value: found?.value, text, isItem };
}

/** Those that are enumerable. @param {object} value */
function keysOf(value) {
  const symbols = array.filter(
    Object.getOwnPropertySymbols(value),
    (/** @type {symbol} */ key) => Reflect.getOwnPropertyDescriptor(value, key)?.enumerable,
  );
  return array.concat(Object.keys(value), symbols);
}

/** @type {(given: object, most: number) => Member[]} */
function membersOf(given, most) {
  const value = unwrap(given);
  const members = list();
  const length = isArray(value) ? value.length : attempt(KINDS.list, value, typedArray.length);
  for (let i = 0; i < Math.min(length ?? 0, most); i++) members.push(property(value, i, true));

  const mapSize = attempt(KINDS.map, value, map.size) ?? 0;
  const entries = mapSize && map.entries(value);
  for (let i = 0; i < Math.min(mapSize, most); i++) {
    const entry = nextOfMap(entries).value;
    members.push({ name: brief(entry[0]), value: entry[1] });
  }
  const setSize = attempt(KINDS.set, value, set.size) ?? 0;
  const items = setSize && set.values(value);
  for (let i = 0; i < Math.min(setSize, most); i++) {
    members.push({ name: `${i}`, value: nextOfSet(items).value, isItem: true });
  }

  let total = (length ?? 0) + mapSize + setSize;
  const outcome = outcomeOf(value);
  if (outcome && total++ < most) members.push(outcome);

  const remembered = most === MOST_PREVIEWED && keysOfLarge.get(value);
  const keys = remembered || (length > most ? [] : keysOf(value));
  const isLarge = most === MOST_PREVIEWED && (remembered || keys.length > MANY_KEYS);
  if (isLarge) keysOfLarge.set(value, array.slice(keys, 0, most));
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const isIndex = length !== undefined && typeof key === 'string' && `${+key >>> 0}` === key;
    if (!isIndex && Object.hasOwn(value, key) && total++ < most) members.push(property(value, key));
  }
  if (isLarge) members.push({ name: '', text: '…', isItem: true });
  else if (total > most) members.push({ name: '', text: `… ${total - most} more`, isItem: true });
  return members;
}

/** All of it, if it has no members worth showing. @param {any} value */
function whole(value) {
  if (typeof value === 'function') return `ƒ ${ownName(value) || 'anonymous'}`;
  if (isError(value))
    return `${brief(inherited(value, 'name'), true)}: ${brief(inherited(value, 'message'), true)}`;
  if (attempt(KINDS.date, value, date.getTime) !== undefined)
    return attempt(KINDS.date, value, date.toISOString) ?? 'Invalid Date';
  if (attempt(KINDS.regexp, value, regexp.source) !== undefined) return `/${regexp.source(value)}/`;
  const shown = attempt(null, value, (each) => specialText(each, inherited, brief));
  return typeof shown === 'string' ? shown : undefined;
}

/** @type {(given: unknown, isBare?: boolean) => string} */
function brief(given, isBare = false) {
  if (typeof given === 'string') {
    const text = given.length > LONGEST_TEXT ? `${string.slice(given, 0, LONGEST_TEXT)}…` : given;
    return isBare === true ? text : JSON.stringify(text);
  }
  if (!isObject(given))
    return typeof given === 'bigint' ? `${given}n` : Object.is(given, -0) ? '-0' : String(given);
  const value = unwrap(given);
  return (
    whole(value) ??
    (isArray(value)
      ? `Array(${value.length})`
      : className(value) === 'Object'
        ? '{…}'
        : className(value) || '{…}')
  );
}

/** @param {unknown} given */
function preview(given) {
  const value = isObject(given) && unwrap(given);
  if (!value || whole(value)) return brief(given);
  const shown = membersOf(value, MOST_PREVIEWED).map(
    (each) => `${each.isItem ? '' : `${each.name}: `}${each.text ?? brief(each.value)}`,
  );
  const inside = array.join(shown, ', ');
  if (isArray(value)) return `[${inside}]`;
  const name = className(value);
  return `${name && name !== 'Object' ? `${name} ` : ''}${inside ? `{ ${inside} }` : '{}'}`;
}

/**
 * A few words, in a time that does not grow with the value, since the run that counts is waiting.
 * @type {(given: unknown, isItem?: boolean) => string}
 */
function glimpse(given, isItem = false) {
  if (typeof given === 'string')
    return given.length > LONGEST_TEXT ? `String(${given.length})` : brief(given);
  if (typeof given === 'bigint' && (given > 1e30 || given < -1e30)) return 'BigInt';
  if (!isObject(given)) return brief(given);
  const value = unwrap(given);
  if (typeof value === 'function') return 'a function';
  if (isError(value)) return brief(value);
  if (!isArray(value)) {
    const name = className(value);
    return name && name !== 'Object' ? `${name} {…}` : '{…}';
  }
  if (isItem || value.length > MOST_GLIMPSED) return `Array(${value.length})`;
  const items = list();
  for (let i = 0; i < value.length; i++) {
    const item = property(value, i);
    items.push(item.text ?? glimpse(item.value, true));
  }
  return `[${array.join(items, ', ')}]`;
}

module.exports = { glimpse, membersOf, preview };
