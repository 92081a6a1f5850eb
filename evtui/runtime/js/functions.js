// Keeps probed functions looking like the ones that the program wrote.

const { channel } = require('./ports.js');
const {
  Object,
  Reflect,
  TypeError,
  define,
  functionText,
  install,
  string,
} = require('./intrinsics.js');
const probes = require('./probes.js');
const { live } = require('./settings.js');
const { NONE } = require('./stack.js');

const { charCodeAt, endsWith } = string;
const AsyncFunction = Object.getPrototypeOf(async () => {});
const ZERO = 48;
const AT_SIGN = 64;
const ASYNC_END = 'a*/}';

/**
 * The site in the mark that ends a probed function: an at sign and digits, in a comment.
 * @param {string} text
 */
function markedSite(text) {
  if (!endsWith(text, '*/}')) return NONE;
  let site = 0;
  let index = text.length - (endsWith(text, ASYNC_END) ? 5 : 4);
  for (let scale = 1; index > 0 && charCodeAt(text, index) !== AT_SIGN; index--, scale *= 10) {
    site += scale * (charCodeAt(text, index) - ZERO);
  }
  return index > 0 ? site : NONE;
}

/** @param {Function} fn */
const identify = (fn) => markedSite(functionText(fn));

/**
 * Read without running a getter.
 * @param {Function} fn
 * @returns {string}
 */
function ownName(fn) {
  const name = Reflect.getOwnPropertyDescriptor(fn, 'name')?.value;
  return typeof name === 'string' ? name : '';
}

/**
 * @param {Function} fn
 * @param {string} name
 */
function named(fn, name) {
  define(fn, 'name', name, { writable: false });
  return fn;
}

/**
 * @param {any} fn
 * @param {string} [inferredName]
 */
function asyncFunction(fn, inferredName) {
  if (typeof fn === 'function' && endsWith(functionText(fn), ASYNC_END)) {
    Reflect.setPrototypeOf(fn, AsyncFunction);
    if (Object.hasOwn(fn, 'prototype')) Reflect.set(fn, 'prototype', undefined);
    if (inferredName !== undefined) named(fn, inferredName);
  }
  return fn;
}

probes.named = named;
probes.asyncFunction = asyncFunction;

probes.asyncMethods = (/** @type {object} */ owner) => {
  const keys = Reflect.ownKeys(owner);
  for (let i = 0; i < keys.length; i++) {
    asyncFunction(Reflect.getOwnPropertyDescriptor(owner, keys[i])?.value);
  }
  return owner;
};

probes.notConstructor = (/** @type {Function | undefined} */ newTarget) => {
  if (newTarget)
    throw new TypeError(`${ownName(newTarget) || '(intermediate value)'} is not a constructor`);
};

install(Function.prototype, {
  /** @this {Function} */
  toString() {
    const text = functionText(this);
    const site = markedSite(text);
    if (site !== NONE) return channel.ask('sourceText', site) ?? text;
    return live || endsWith(text, '{ [native code] }')
      ? text
      : `function ${ownName(this)}() { [native code] }`;
  },
});

module.exports = { identify, named, ownName, toString: Function.prototype.toString };
