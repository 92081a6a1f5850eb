// Stack traces that point at the program's own lines, and the error most recently thrown.

const { ask } = require('./channel.js');
const { Error, WeakMap, define, errorText, list } = require('../../runtime/js/intrinsics.js');
const { throwing } = require('../../runtime/js/marks.js');
const probes = require('../../runtime/js/probes.js');
const { NONE, currentSite } = require('../../runtime/js/stack.js');

/** @typedef {{ getScriptNameOrSourceURL(): string | null, getPosition(): number }} CallSite */

/**
 * A global script cannot be wrapped in `try`, so this is how its uncaught error is found: by a
 * `throw` statement's probe, or by the embedder reading the error's stack.
 * @type {{ value: unknown, site: number }}
 */
const lastThrown = { value: undefined, site: NONE };

/** @param {CallSite[]} callSites */
function describeFrames(callSites) {
  const frames = list();
  for (let i = 0; i < callSites.length; i++) {
    const site = callSites[i];
    frames.push([`${site}`, site.getScriptNameOrSourceURL() ?? '', site.getPosition()]);
  }
  return frames;
}

/** @type {WeakMap<object, string>} */
const headings = new WeakMap();
const locator = {};

/** @type {(error: object, callSites: CallSite[]) => unknown} */
function prepareStackTrace(error, callSites) {
  if (error === locator) return describeFrames(callSites);
  lastThrown.value = error;
  return (headings.get(error) ?? errorText(error)) + ask('stackLines', describeFrames(callSites));
}

const { captureStackTrace } = /** @type {any} */ (Error);

/** The frames of the running code, if the program has left stack traces as they were. */
function currentFrames() {
  captureStackTrace(locator);
  const frames = /** @type {any} */ (locator).stack;
  return typeof frames === 'object' && typeof frames?.[0]?.[1] === 'string' ? frames : [];
}

/**
 * One of Node's errors, whose stack names its code.
 * @param {new (message: string) => Error} Kind
 * @param {string} code
 * @param {string} message
 */
function codedError(Kind, code, message) {
  const error = new Kind(message);
  headings.set(error, `${Kind.name} [${code}]: ${message}`);
  define(error, 'code', code, { enumerable: true });
  define(error, 'toString', () => `${error.name} [${code}]: ${error.message}`);
  return error;
}

probes.throwing = (/** @type {unknown} */ value) => {
  throwing();
  lastThrown.site = currentSite();
  return (lastThrown.value = value);
};

module.exports = { codedError, currentFrames, lastThrown, prepareStackTrace };
