// A value on one line, and its members, without running any of the program's code.

const { unwrap } = require('../console/proxies.js');
const { identify, ownName } = require('../functions.js');
const intrinsics = require('../intrinsics.js');
const { FULFILLED, PENDING, cellOf } = require('../promises/core.js');

const { JSON, Math, Object, Reflect, String, Symbol, apply, isArray, isError, isObject, list } = intrinsics;
const { date, map, regexp, set, string, typedArray } = intrinsics;

/** @typedef {{ name: string, value?: unknown, text?: string, isItem?: boolean }} Member Text stands in for a value. */

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
const LONGEST_TEXT = 300;
const MOST_PREVIEWED = 8;

/** @type {(method: (value: any) => any, value: object) => any} */
function attempt(method, value) {
  try {
    return method(value);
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
  const found = Reflect.getOwnPropertyDescriptor(value, key);
  const text = !found ? '<empty>' : found.get ? '[Getter]' : found.set ? '[Setter]' : undefined;
  return { name: String(key), value: found?.value, text, isItem };
}

/** @type {(given: object, most: number) => Member[]} */
function membersOf(given, most) {
  const value = unwrap(given);
  const members = list();
  let total = isArray(value) ? value.length : attempt(typedArray.length, value);
  const isList = total !== undefined;
  for (let i = 0; i < Math.min(total ?? 0, most); i++) members.push(property(value, i, true));
  total ??= 0;
  /** @type {(name: string, item: unknown, isItem?: boolean) => void} */
  const add = (name, item, isItem) => void (total++ < most && members.push({ name, value: item, text: undefined, isItem }));
  attempt((each) => map.forEach(each, (/** @type {unknown} */ item, /** @type {unknown} */ key) => add(total < most ? brief(key) : '', item)), value);
  attempt((each) => set.forEach(each, (/** @type {unknown} */ item) => add(`${total}`, item, true)), value);
  const cell = cellOf(value);
  if (cell && cell.state !== PENDING) add(cell.state === FULFILLED ? '<fulfilled>' : '<rejected>', cell.value);
  const keys = isList && total > most ? [] : Reflect.ownKeys(value);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const isIndex = isList && typeof key === 'string' && `${+key >>> 0}` === key;
    if (!isIndex && Reflect.getOwnPropertyDescriptor(value, key)?.enumerable && total++ < most) members.push(property(value, key));
  }
  if (total > most) members.push({ name: '', text: `… ${total - most} more`, isItem: true });
  return members;
}

/** All of it, if it has no members worth showing. @param {any} value */
function whole(value) {
  if (typeof value === 'function') return `ƒ ${ownName(value) || 'anonymous'}`;
  if (isError(value)) return `${brief(inherited(value, 'name'), true)}: ${brief(inherited(value, 'message'), true)}`;
  if (attempt(date.getTime, value) !== undefined) return attempt(date.toISOString, value) ?? 'Invalid Date';
  if (attempt(regexp.source, value) !== undefined) return `/${regexp.source(value)}/`;
  if (cellOf(value)?.state === PENDING) return 'Promise { <pending> }';
  const custom = inherited(value, CUSTOM);
  const isOurs = typeof custom === 'function' && identify(custom) < 0;
  const shown = isOurs && attempt((each) => apply(custom, each, [0, {}, brief]), value);
  return typeof shown === 'string' ? shown : undefined;
}

/** @type {(given: unknown, isBare?: boolean) => string} */
function brief(given, isBare = false) {
  if (typeof given === 'string') {
    const text = given.length > LONGEST_TEXT ? `${string.slice(given, 0, LONGEST_TEXT)}…` : given;
    return isBare === true ? text : JSON.stringify(text);
  }
  if (!isObject(given)) return typeof given === 'bigint' ? `${given}n` : Object.is(given, -0) ? '-0' : String(given);
  const value = unwrap(given);
  return whole(value) ?? (isArray(value) ? `Array(${value.length})` : className(value) === 'Object' ? '{…}' : className(value) || '{…}');
}

/** @param {unknown} given */
function preview(given) {
  const value = isObject(given) && unwrap(given);
  if (!value || whole(value)) return brief(given);
  const shown = membersOf(value, MOST_PREVIEWED).map((each) => `${each.isItem ? '' : `${each.name}: `}${each.text ?? brief(each.value)}`);
  const inside = intrinsics.array.join(shown, ', ');
  if (isArray(value)) return `[${inside}]`;
  const name = className(value);
  return `${name && name !== 'Object' ? `${name} ` : ''}${inside ? `{ ${inside} }` : '{}'}`;
}

module.exports = { membersOf, preview };
