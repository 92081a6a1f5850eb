// What kind of object a value is: its heading, its brackets, and the items that it holds.

const { identify } = require('../../../runtime/js/functions.js');
const intrinsics = require('../../../runtime/js/intrinsics.js');
const { FULFILLED, PENDING, cellOf } = require('../promises/core.js');
const { refuse } = require('../unmodelled.js');
const { remainderOf } = require('./iterators.js');

const { Math, Object, String, Symbol, date, functionText, isArray, isError, list } = intrinsics;
const { builtIn, errorText, map, regexp, set, string, typedArray } = intrinsics;

/**
 * @typedef {import('./describe.js').Description} Description
 * @typedef {(value: unknown) => Description} Show
 * @typedef {object} Shape
 * @property {Description} [heading] What precedes the brackets, and stands alone if they are empty.
 * @property {string} [opening] Everything up to and including the opening bracket.
 * @property {boolean} [isList]
 * @property {(show: Show) => Description[]} [items] Absent if there are none.
 * @property {string[]} [extraKeys] Shown although they are not enumerable.
 * @property {(key: PropertyKey) => boolean} [hides]
 * @typedef {{ name: string | null, tag: string }} Identity
 */

const MOST_ITEMS = 100;

/** @type {(count: number, noun: string) => string} */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {PropertyKey} key */
const isIndex = (key) => typeof key === 'string' && `${+key >>> 0}` === key;

/** @type {(check: (value: unknown) => unknown, value: unknown) => boolean} */
function passes(check, value) {
  try {
    check(value);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} value */
const isArguments = (value) =>
  !(Symbol.toStringTag in value) && builtIn.objectText(value) === '[object Arguments]';

/** @type {(identity: Identity, fallback: string, size?: string) => string} */
function title({ name, tag }, fallback, size = '') {
  const base = name === null ? `[${fallback}${size}: null prototype] ` : `${name}${size} `;
  return tag && tag !== (name ?? fallback) ? `${base}[${tag}] ` : base;
}

/** @type {(items: Description[], remaining: number) => Description[]} */
function withRemainder(items, remaining) {
  if (remaining > 0) items.push(`... ${plural(remaining, 'more item')}`);
  return items;
}

/**
 * @type {(value: any, length: number, showIndex: (index: number) => Description) => Description[]}
 */
function arrayItems(value, length, showIndex) {
  const items = list();
  let index = 0;
  let keys;
  while (index < length && items.length < MOST_ITEMS) {
    if (Object.hasOwn(value, index)) {
      items.push(showIndex(index++));
      continue;
    }
    keys ??= Object.keys(value);
    const next = intrinsics.array.find(
      keys,
      (/** @type {string} */ key) => isIndex(key) && +key > index,
    );
    const end = next === undefined ? length : +next;
    items.push(`<${plural(end - index, 'empty item')}>`);
    index = end;
  }
  return withRemainder(items, length - index);
}

/** @type {(value: any, methods: typeof map, kind: string, identity: Identity) => Shape} */
function collection(value, methods, kind, identity) {
  const size = methods.size(value);
  /** @param {Show} show */
  const items = (show) => {
    const shown = list();
    methods.forEach(value, (/** @type {unknown} */ item, /** @type {unknown} */ key) => {
      if (shown.length < MOST_ITEMS)
        shown.push(kind === 'Set' ? show(item) : ['row', show(key), ' => ', show(item)]);
    });
    return withRemainder(shown, size - shown.length);
  };
  return { opening: `${title(identity, kind, `(${size})`)}{`, items: size > 0 ? items : undefined };
}

/** @type {(iterator: object, tag: string) => Shape} */
function iteratorShape(iterator, tag) {
  const { items, isOfPairs } = remainderOf(iterator) ?? refuse(`printing this ${tag}`);
  /** @type {(show: Show, item: any) => Description} */
  const showItem = (show, item) =>
    isOfPairs ? ['pair', show(item[0]), show(item[1])] : show(item);
  return {
    opening: `[${isOfPairs ? `${string.slice(tag, 0, 3)} Entries` : tag}] {`,
    items(show) {
      const shown = list();
      for (let i = 0; i < Math.min(items.length, MOST_ITEMS); i++)
        shown.push(showItem(show, items[i]));
      return withRemainder(shown, items.length - shown.length);
    },
  };
}

/** @type {(fn: any, identity: Identity) => string} */
function functionHeading(fn, { name: className, tag }) {
  const name = Object.hasOwn(fn, 'name') && fn.name !== '' ? String(fn.name) : '';
  if (identify(fn) >= 0 && regexp.exec(/^class\b(?!\s*\()/, functionText(fn))) {
    const parent = Object.getPrototypeOf(fn)?.name;
    return `[class ${name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  const kind = regexp.exec(/^(Async)?(Generator)?Function$/, tag) ? tag : 'Function';
  const heading = `[${kind}${className === null ? ' (null prototype)' : ''}${name ? `: ${name}` : ' (anonymous)'}]`;
  return (
    heading +
    (className && className !== kind ? ` ${className}` : '') +
    (tag && tag !== kind ? ` [${tag}]` : '')
  );
}

/** @type {(error: any, identity: Identity) => Shape} */
function errorShape(error, { name: className }) {
  let text = error.stack ? String(error.stack) : errorText(error);
  const name = String(error.name);
  // A subclass that sets no name of its own is still shown by its class.
  if (className && string.endsWith(className, 'Error') && string.startsWith(text, name)) {
    if (!string.includes(string.slice(text, 0, name.length + 1), className)) {
      const label = string.includes(className, name) ? className : `${className} [${name}]`;
      text = label + string.slice(text, name.length);
    }
  }
  const extraKeys = list();
  if ('cause' in error) extraKeys.push('cause');
  if (isArray(error.errors)) extraKeys.push('errors');
  return {
    heading: ['lines', string.includes(text, '\n    at') ? text : `[${text}]`],
    extraKeys,
    hides: (key) =>
      (key === 'name' || key === 'message' || key === 'stack') &&
      typeof error[key] === 'string' &&
      string.includes(text, error[key]),
  };
}

/** @type {(value: any, identity: Identity) => Shape} */
function bufferShape(value, identity) {
  const bytes = new builtIn.Uint8Array(value);
  const length = typedArray.length(bytes);
  const digits = list();
  for (let i = 0; i < Math.min(length, MOST_ITEMS); i++) {
    digits.push(string.padStart(builtIn.number.toString(bytes[i], 16), 2, '0'));
  }
  const more = length > MOST_ITEMS ? ` ... ${plural(length - MOST_ITEMS, 'more byte')}` : '';
  return {
    opening: `${title(identity, 'ArrayBuffer')}{`,
    items: () => [`[Uint8Contents]: <${digits.join(' ')}${more}>`],
    extraKeys: ['byteLength'],
  };
}

/** @type {(value: any, identity: Identity, describePrimitive: Show) => Shape | undefined} */
function boxedShape(value, { name }, describePrimitive) {
  for (let i = 0; i < builtIn.boxes.length; i++) {
    const { kind, valueOf } = builtIn.boxes[i];
    if (!passes(valueOf, value)) continue;
    const label = name === kind ? kind : `${kind} (${name ?? 'null prototype'})`;
    return {
      heading: ['row', `[${label}: `, describePrimitive(valueOf(value)), ']'],
      hides: kind === 'String' ? isIndex : undefined,
    };
  }
  return undefined;
}

/**
 * @type {(value: any, identity: Identity, showIndex: (index: number) => Description,
 *   describePrimitive: Show) => Shape}
 */
function shapeOf(value, identity, showIndex, describePrimitive) {
  const { name, tag } = identity;
  const prototype = Object.getPrototypeOf(value);
  /** @type {(opening: string, length: number) => Shape} */
  const listShape = (opening, length) => ({
    opening: `${opening}[`,
    isList: true,
    items: length > 0 ? () => arrayItems(value, length, showIndex) : undefined,
    hides: isIndex,
  });
  if (typeof value === 'function') return { heading: functionHeading(value, identity) };
  if (isArray(value)) {
    return listShape(
      name === 'Array' && !tag ? '' : title(identity, 'Array', `(${value.length})`),
      value.length,
    );
  }
  if (prototype === Object.prototype) {
    if (isArguments(value)) return { opening: '[Arguments] {' };
    return { opening: tag ? `Object [${tag}] {` : '{' };
  }
  if (isError(value) || value instanceof intrinsics.Error) return errorShape(value, identity);
  const cell = cellOf(value);
  if (cell) {
    /** @type {(show: Show) => Description[]} */
    const items = (show) => [
      cell.state === PENDING
        ? '<pending>'
        : cell.state === FULFILLED
          ? show(cell.value)
          : ['row', '<rejected> ', show(cell.value)],
    ];
    return { opening: `${title(identity, 'Promise')}{`, items };
  }
  const elementType = typedArray[Symbol.toStringTag](value);
  if (elementType)
    return listShape(
      title(identity, elementType, `(${typedArray.length(value)})`),
      typedArray.length(value),
    );
  if (tag === 'Map' && passes(map.size, value)) return collection(value, map, 'Map', identity);
  if (tag === 'Set' && passes(set.size, value)) return collection(value, set, 'Set', identity);
  if (tag === 'WeakMap' || tag === 'WeakSet')
    return { opening: `${title(identity, tag)}{`, items: () => ['<items unknown>'] };
  if (tag === 'WeakRef')
    return { opening: `${title(identity, tag)}{`, items: (show) => [show(value.deref())] };
  if (tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer') return bufferShape(value, identity);
  if (tag === 'DataView')
    return {
      opening: `${title(identity, tag)}{`,
      extraKeys: ['byteLength', 'byteOffset', 'buffer'],
    };
  if (tag === 'Map Iterator' || tag === 'Set Iterator') return iteratorShape(value, tag);
  const builtInTag = builtIn.objectText(value);
  if (builtInTag === '[object RegExp]') {
    return {
      heading: (name === 'RegExp' ? '' : title(identity, 'RegExp')) + regexp.toString(value),
    };
  }
  if (builtInTag === '[object Date]') {
    const text =
      date.getTime(value) === date.getTime(value) ? date.toISOString(value) : 'Invalid Date';
    return { heading: (name === 'Date' ? '' : title(identity, 'Date')) + text };
  }
  const boxed =
    builtInTag === '[object Object]' ? undefined : boxedShape(value, identity, describePrimitive);
  return boxed ?? { opening: name === 'Object' && !tag ? '{' : `${title(identity, 'Object')}{` };
}

module.exports = { shapeOf, title };
