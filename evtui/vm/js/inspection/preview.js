// A value on one line, and its members, without running any of the program's code.

const { ownName } = require('../functions.js');
const intrinsics = require('../intrinsics.js');
const { isError, isSecret, outcomeOf, specialText, unwrap } = require('./hidden.js');

const { JSON, Math, Object, Reflect, String, isArray, isObject, list } = intrinsics;
const { date, map, regexp, set, string, typedArray } = intrinsics;

/** @typedef {{ name: string, value?: unknown, text?: string, isItem?: boolean }} Member Text stands in for a value. */

const LONGEST_TEXT = 300;
const MOST_PREVIEWED = 8;

const KINDS = { date: Date.prototype, list: Object.getPrototypeOf(Int8Array.prototype), map: Map.prototype, regexp: RegExp.prototype, set: Set.prototype };

/** A prototype can lie, but throwing is too slow to be the only test. @type {(kind: object | null, value: object, method: (value: any) => any) => any} */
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
  const found = Reflect.getOwnPropertyDescriptor(value, key);
  const text = !found ? '<empty>' : found.get ? '[Getter]' : found.set ? '[Setter]' : undefined;
  return { name: String(key), value: found?.value, text, isItem };
}

/** @type {(given: object, most: number) => Member[]} */
function membersOf(given, most) {
  const value = unwrap(given);
  const members = list();
  let total = isArray(value) ? value.length : attempt(KINDS.list, value, typedArray.length);
  const isList = total !== undefined;
  for (let i = 0; i < Math.min(total ?? 0, most); i++) members.push(property(value, i, true));
  total ??= 0;
  /** @type {(name: string, item: unknown, isItem?: boolean) => void} */
  const add = (name, item, isItem) => void (total++ < most && members.push({ name, value: item, text: undefined, isItem }));
  attempt(KINDS.map, value, (each) => map.forEach(each, (/** @type {unknown} */ item, /** @type {unknown} */ key) => add(total < most ? brief(key) : '', item)));
  attempt(KINDS.set, value, (each) => set.forEach(each, (/** @type {unknown} */ item) => add(`${total}`, item, true)));
  const outcome = outcomeOf(value);
  if (outcome) add(outcome.name, outcome.value);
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
  if (attempt(KINDS.date, value, date.getTime) !== undefined) return attempt(KINDS.date, value, date.toISOString) ?? 'Invalid Date';
  if (attempt(KINDS.regexp, value, regexp.source) !== undefined) return `/${regexp.source(value)}/`;
  const shown = attempt(null, value, (each) => specialText(each, inherited, brief));
  return typeof shown === 'string' ? shown : undefined;
}

/** @type {(given: unknown, isBare?: boolean) => string} */
function brief(given, isBare = false) {
  if (typeof given === 'string') {
    if (isSecret(string.slice(given, 0, 2 * LONGEST_TEXT))) return '<from the environment>';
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
