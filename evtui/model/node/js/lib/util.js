// The util module.

const { format, inspect } = require('../../../js/console/format.js');
const { describe, role } = require('../../../../runtime/js/jobs.js');
const { cellOf } = require('../../../js/promises/core.js');
const { Promise } = require('../../../js/promises/promise.js');
const { refuse, unmodelled } = require('../../../js/unmodelled.js');
const { requireFunction } = require('../arguments.js');
const { nextTick } = require('../process.js');
const { failure } = require('./failures.js');
const { edge } = require('./members.js');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/** @type {Fn} */
function promisify(original) {
  requireFunction(original, 'original');
  if (original[CUSTOM]) return original[CUSTOM];
  /** @type {Fn} */
  function promised(...given) {
    return new Promise((/** @type {Fn} */ resolve, /** @type {Fn} */ reject) => {
      /** @type {Fn} */
      const settle = (error, value) => (error ? reject(error) : resolve(value));
      original.call(this, ...given, describe(settle, role(undefined, `promised ${original.name}`)));
    });
  }
  return Object.defineProperties(promised, {
    name: { value: original.name },
    [CUSTOM]: { value: promised },
  });
}

/** @type {Fn} */
function callbackify(original) {
  requireFunction(original, 'original');
  /** @type {Fn} */
  function withCallback(...given) {
    const callback = requireFunction(given.pop(), 'last argument');
    /** @type {Fn} */
    const later = (...outcome) =>
      nextTick(describe(() => callback.apply(this, outcome), role(undefined, '', callback)));
    /** @type {Fn} */
    const truthy = (reason) =>
      reason ||
      Object.assign(failure('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
        reason,
      });
    /** @type {Fn[]} */
    const handlers = [(value) => later(null, value), (reason) => later(truthy(reason))];
    original
      .apply(this, given)
      .then(...handlers.map((handler) => describe(handler, role(undefined, 'callbackify'))));
  }
  return withCallback;
}

/** @type {Methods} */
const util = {
  promisify: Object.assign(promisify, { custom: CUSTOM }),
  callbackify,
  format: (...given) => format(given),
  inspect(value, options = {}, ...others) {
    const { depth, colors = false, ...unknown } = options;
    if (typeof options !== 'object' || colors || [...others, ...Object.keys(unknown)].length > 0) {
      refuse('util.inspect with an option other than depth');
    }
    return inspect(value, depth === null ? Infinity : depth);
  },
  inherits(child, parent) {
    Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(child.prototype, parent.prototype);
  },
};
Object.assign(util.inspect, { custom: Symbol.for('nodejs.util.inspect.custom') });
unmodelled(util.inspect, 'util.inspect.', 'colors defaultOptions styles');
const types = edge({ isPromise: (/** @type {unknown} */ value) => !!cellOf(value) }, 'util.types');

module.exports = edge({ ...util, types }, 'util');
