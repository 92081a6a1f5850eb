// The edge of the model. Touching what lies past it ends the run, where no `catch` can help.

const { ask } = require('./channel.js');
const clock = require('./clock.js');
const { currentFrames } = require('./errors.js');
const { Object, Reflect, define, global, string } = require('../../runtime/js/intrinsics.js');
const { host } = require('../../runtime/js/settings.js');
const { currentSite } = require('../../runtime/js/stack.js');

/**
 * @param {string} what
 * @param {string} [place] If it is not where the program is now.
 * @returns {never}
 */
function refuse(what, place) {
  return /** @type {never} */ (ask('refuse', what, currentSite(), currentFrames(), place));
}

/**
 * A function that refuses when it is called, and names the place where the program is now.
 * @type {(what: string) => () => never}
 */
function laterRefusal(what) {
  const [site, frames] = [currentSite(), currentFrames()];
  return () => /** @type {never} */ (ask('refuse', what, site, frames, undefined));
}

/**
 * For what one host does in an order that the model does not have.
 * @type {(applies: boolean, what: string) => void}
 */
function refuseOnHost(applies, what) {
  if (applies) refuse(`${what} on ${host.title}`);
}

/**
 * Reading one of these properties refuses. A program may still put its own value there, unless
 * the assignment is itself the feature, as with `onload`.
 * @param {object} target
 * @param {string} prefix
 * @param {string} names Separated by white space.
 */
function unmodelled(target, prefix, names, isAssignable = true) {
  const keys = string.match(names, /\S+/g) ?? [];
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (Object.hasOwn(target, key)) continue;
    const get = () => refuse(prefix + key);
    /** @type {(this: object, value: unknown) => void} */
    const set = function (value) {
      define(this ?? target, key, value, { enumerable: true });
    };
    Reflect.defineProperty(target, key, { get, set: isAssignable ? set : get, configurable: true });
  }
}

/**
 * Globals whose code is loaded on first use.
 * @type {(names: string[], load: (name: string) => object) => void}
 */
function lazily(names, load) {
  let isLoaded = false;
  for (const name of names) {
    const set = (/** @type {unknown} */ value) => define(global, name, value);
    Reflect.defineProperty(global, name, {
      get() {
        const loaded = load(name);
        // Otherwise the rest of the statement's work could be taken for a part of the loading.
        if (!isLoaded) clock.now();
        isLoaded = true;
        return Reflect.get(loaded, name);
      },
      set,
      configurable: true,
    });
  }
}

module.exports = { laterRefusal, lazily, refuse, refuseOnHost, unmodelled };
