// `element.style` and `element.dataset`: views of attributes. CSS is tidied, but not validated.

const { Proxy, Reflect, define } = require('../../../../runtime/js/intrinsics.js');
const { refuse } = require('../../../js/unmodelled.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

const LENGTHS =
  /^(?:(?:min-|max-)?(?:width|height)|top|left|right|bottom|inset|gap|font-size|(?:margin|padding)(?:-\w+)?|border-(?:\w+-)?(?:width|radius))$/;
const SHORTHANDS =
  /^(?:animation|background|border|flex|font|grid|list-style|margin|outline|overflow|padding|text-decoration|transition)/;

/** @param {string} name */
const dashed = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
/** @param {string} name */
const camel = (name) => name.replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

/** @param {string} hex */
function rgb(hex) {
  const pairs =
    hex.length === 4 ? [...hex.slice(1)].map((digit) => digit + digit) : (hex.match(/\w\w/g) ?? []);
  return `rgb(${pairs.map((pair) => parseInt(pair, 16)).join(', ')})`;
}

/**
 * As Chromium writes it back; null if it would ignore it.
 * @type {(name: string, text: string) => string | null}
 */
function tidied(name, text) {
  const value = text.trim();
  if (name.startsWith('--') || /["'`]|url\(/.test(value)) return value;
  if (/;|\b(?:NaN|undefined)/.test(value)) return null;
  if (LENGTHS.test(name) && value && !isNaN(+value)) return +value === 0 ? '0px' : null;
  return (
    /^[a-z]+$/i.test(value) && !/^(?:font|animation)/.test(name) ? value.toLowerCase() : value
  )
    .replace(/#(?:[\da-f]{3}){1,2}\b/gi, rgb)
    .replace(/\d*\.\d+(?![\de])/g, (number) => `${+(+number).toPrecision(6)}`)
    .replace(/\s*,\s*/g, ', ');
}

/** @param {string} text */
function parse(text) {
  /** @type {Map<string, string>} */
  const properties = new Map();
  for (const [, written, rest] of text.matchAll(/([\w-]+)\s*:((?:\([^)]*\)|[^;])*)/g)) {
    const name = written.startsWith('--') ? written : written.toLowerCase();
    const value = tidied(name, rest);
    if (value) properties.set(name, value);
  }
  return properties;
}

/** @param {Map<string, string>} properties */
const textOf = (properties) =>
  Array.from(properties, ([name, value]) => `${name}: ${value};`).join(' ');

class CSSStyleDeclaration {}
define(CSSStyleDeclaration.prototype, Symbol.toStringTag, 'CSSStyleDeclaration');

/** @param {Item} item */
function styleOf(item) {
  let [parsedText, parsed] = ['', parse('')];
  const read = () => {
    const text = item.get('style') ?? '';
    if (text !== parsedText) [parsedText, parsed] = [text, parse(text)];
    return parsed;
  };
  const members = {
    get length() {
      return [...read().keys()].some((name) => name.match(SHORTHANDS)?.[0] === name)
        ? refuse("a shorthand style's length")
        : read().size;
    },
    get cssText() {
      return textOf(read());
    },
    set cssText(text) {
      item.set('style', textOf(parse(`${text ?? ''}`)));
    },
    /** @param {string} name */
    getPropertyValue(name) {
      for (const other of SHORTHANDS.test(name) ? read().keys() : []) {
        if (name.startsWith(`${other}-`) || other.startsWith(`${name}-`))
          refuse(`working out the style ${name} from ${other}`);
      }
      return (
        read()
          .get(name)
          ?.replace(/\s*!important$/, '') ?? ''
      );
    },
    /** @param {string} name @param {unknown} text @param {unknown} [priority] */
    setProperty(name, text, priority) {
      const [properties, value] = [
        read(),
        tidied(name, `${text === null ? '' : text}${priority ? ' !important' : ''}`),
      ];
      if (value === null || value === (properties.get(name) ?? '')) return;
      if (value) properties.set(name, value);
      else properties.delete(name);
      item.set('style', (parsedText = textOf(properties)));
    },
    /** @param {string} name */
    removeProperty(name) {
      const old = members.getPropertyValue(name);
      members.setProperty(name, '');
      return old;
    },
  };
  /** @param {string} key */
  const nameOf = (key) =>
    key === 'cssFloat' ? 'float' : dashed(key).replace(/^webkit-/, '-webkit-');
  return new Proxy(Object.setPrototypeOf(members, CSSStyleDeclaration.prototype), {
    get: (target, key) =>
      typeof key === 'symbol' || key in target || key === 'then'
        ? target[key]
        : members.getPropertyValue(nameOf(key)),
    set(target, key, value) {
      if (typeof key === 'symbol' || key in target) return Reflect.set(target, key, value);
      members.setProperty(nameOf(key), value);
      return true;
    },
  });
}

/** @param {Item} item */
function datasetOf(item) {
  /** @param {string | symbol} key */
  const nameOf = (key) => `data-${dashed(String(key))}`;
  return new Proxy(
    {},
    {
      get: (target, key) => item.get(nameOf(key)) ?? Reflect.get(target, key),
      has: (target, key) => item.has(nameOf(key)) || key in target,
      set(_, key, value) {
        item.set(nameOf(key), `${value}`);
        return true;
      },
      deleteProperty(_, key) {
        item.set(nameOf(key), null);
        return true;
      },
      ownKeys: () =>
        [...item.attributes.keys()]
          .filter((name) => name.startsWith('data-'))
          .map((name) => camel(name.slice('data-'.length))),
      getOwnPropertyDescriptor: (_, key) =>
        item.has(nameOf(key))
          ? { value: item.get(nameOf(key)), writable: true, enumerable: true, configurable: true }
          : undefined,
    },
  );
}

/** What its `style` attribute says, if anything. @type {(item: Item, name: string) => string} */
const inlineStyle = (item, name) =>
  parse(item.get('style') ?? '')
    .get(name)
    ?.replace(/\s*!important$/, '') ?? '';

/** For a property that children inherit. @type {(item: Item, name: string) => string} */
const inheritedStyle = (item, name) =>
  item.lineage
    .map((each) => inlineStyle(each, name))
    .find((value) => value && value !== 'inherit' && value !== 'unset') ?? '';

module.exports = { datasetOf, inheritedStyle, inlineStyle, styleOf };
