// Watches calls to Node's own functions.

const { Error, Object, Reflect, apply, define } = require('../../runtime/js/intrinsics.js');

/**
 * @typedef {object} Watcher
 * @property {(given: any[], self: any) => unknown} [before] It may change the arguments.
 * @property {(self: any, given: any[], result: unknown) => void} [after]
 * @property {boolean} [runsTheProgram] Whether the function calls the program's code.
 * @property {(given: any[]) => boolean} [mayThrow] For a hot function, which otherwise never does.
 */

/**
 * Replace a method with one that looks the same, and tells the watcher of each call.
 * @type {(holder: any, name: PropertyKey, watcher: Watcher) => void}
 */
function wrap(holder, name, { before, after, runsTheProgram, mayThrow }) {
  const original = holder[name];
  const { wrapper } = {
    /** @param {any[]} given */
    wrapper(...given) {
      before?.(given, this);
      // Our frame is left out of stack traces, so it must not use up one of their places. The
      // program must not see the raised limit, though.
      const keepsLimit = runsTheProgram || mayThrow?.(given) === false;
      const limit = keepsLimit ? 0 : /** @type {any} */ (Error).stackTraceLimit;
      if (limit > 0) Reflect.set(Error, 'stackTraceLimit', limit + 1);
      try {
        const result = apply(original, this, given);
        after?.(this, given, result);
        return result;
      } finally {
        if (limit > 0) Reflect.set(Error, 'stackTraceLimit', limit);
      }
    },
  };
  Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
  const enumerable = Object.getOwnPropertyDescriptor(holder, name)?.enumerable;
  define(holder, name, wrapper, { enumerable });
}

module.exports = { wrap };
