// What a value holds that the language cannot see.

const {
  builtIn,
  global,
  isError: isNativeError,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { unwrap } = require('../../../runtime/js/proxies.js');

const { DOMException, Element, Error } = global;

/** @param {any} value */
const isError = (value) =>
  !(value instanceof DOMException) && (isNativeError?.(value) ?? value instanceof Error);

/** As a selector, or else by its class. @param {any} target */
function nameOf(target) {
  if (target === global) return 'window';
  if (target === global.document) return 'document';
  if (!(target instanceof Element)) return string.slice(builtIn.objectText(target), 8, -1);
  const id = target.getAttribute('id');
  return id ? `${target.localName}#${id}` : target.localName;
}

/** A request goes by its path, since a query can hold a secret. @param {string} url */
const withoutQuery = (url) => string.replace(url, /[?#][^]*|(?<=\/\/)[^/]*@/g, '');

/** @param {any} value */
function specialText(value) {
  if (value instanceof DOMException) return `${value.name}: ${value.message}`;
  return value instanceof Element && `<${nameOf(value)}>`;
}

module.exports = { isError, nameOf, outcomeOf: () => null, specialText, unwrap, withoutQuery };
