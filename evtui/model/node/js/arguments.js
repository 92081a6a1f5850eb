// Node's errors for an argument of the wrong type.

const { className } = require('../../js/brief.js');
const { inspect } = require('../../js/console/format.js');
const { codedError } = require('../../js/errors.js');
const { TypeError, isArray, isObject, string } = require('../../../runtime/js/intrinsics.js');
const { refuse } = require('../../js/unmodelled.js');

/** @param {unknown} value */
function received(value) {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (isObject(value))
    return className(value) ? `an instance of ${className(value)}` : inspect(value, -1);
  const shown =
    typeof value === 'string' && value.length > 28 ? `${string.slice(value, 0, 25)}...` : value;
  return `type ${typeof value} (${inspect(shown)})`;
}

/** @type {(name: string, expected: string, value: unknown) => Error} */
const wrongType = (name, expected, value) =>
  codedError(
    TypeError,
    'ERR_INVALID_ARG_TYPE',
    `The "${name}" ${string.includes(name, '.') ? 'property' : 'argument'} must be of type ${expected}. Received ${received(value)}`,
  );

/** @param {unknown} value */
function requireFunction(value, name = 'callback') {
  if (typeof value !== 'function') throw wrongType(name, 'function', value);
  return value;
}

/**
 * Options that may have a signal. Node rejects bad ones, and the model refuses them.
 * @type {(options: any, user: string) => any}
 */
function abortable(options = {}, user) {
  if (typeof options !== 'object' || options === null || isArray(options))
    refuse(`${user} with options that are not an object`);
  const { signal } = options;
  if (signal !== undefined && !(isObject(signal) && 'aborted' in signal))
    refuse(`${user} with a signal that is not an AbortSignal`);
  return options;
}

module.exports = { abortable, requireFunction, wrongType };
