// Reads whether a promise is pending or rejected, without handling it or touching its value.
//
// Only `util.inspect` can tell, but it goes on to format the value, which runs getters and takes
// time in proportion to its size. So we reach inspect's context through `stylize`, and have it
// take every object but the promise for a circular reference, which it does not look into.

const { NativePromise, Object, Reflect } = require('../../../runtime/js/intrinsics.js');
const { util } = require('./node.js');

const { inspect } = util;
const PROMISE_PROTOTYPE = NativePromise.prototype;

/** @type {object | null} */
let subject = null;
let state = '';

const everythingElse = {
  length: 0,
  includes: (/** @type {unknown} */ value) => value !== subject,
  push() {},
  pop() {},
};

const OPTIONS = {
  // Each of these could otherwise come from `inspect.defaultOptions`, which is the program's.
  colors: false,
  compact: false,
  customInspect: true,
  depth: 1,
  getters: false,
  maxStringLength: 0,
  showHidden: false,
  showProxy: false,
  sorted: false,

  /** @type {(this: any, text: string) => string} */
  stylize(text) {
    if (this) {
      this.seen = everythingElse;
      this.customInspect = false;
    }
    if (text === '<pending>') state = 'pending';
    if (text === '<rejected>') state = 'rejected';
    return '';
  },
};

// For an object without a prototype, inspect binds `stylize` to its context.
const carrier = {
  __proto__: null,
  /** @type {(depth: number, options: any) => object | null} */
  [inspect.custom](_depth, options) {
    options.stylize('');
    return subject;
  },
};

/**
 * @param {object} promise
 * @returns {string} pending, fulfilled or rejected.
 */
function stateOf(promise) {
  // A subclass can have getters of its own, so it passes for a plain promise meanwhile.
  const prototype = Object.getPrototypeOf(promise);
  const isSubclassed = prototype !== PROMISE_PROTOTYPE;
  if (isSubclassed) Reflect.setPrototypeOf(promise, PROMISE_PROTOTYPE);
  subject = promise;
  state = 'fulfilled';
  try {
    inspect(carrier, OPTIONS);
  } finally {
    subject = null;
    if (isSubclassed) Reflect.setPrototypeOf(promise, prototype);
  }
  return state;
}

module.exports = { stateOf };
