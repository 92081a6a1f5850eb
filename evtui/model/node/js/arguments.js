// Node's errors for an argument of the wrong type.

const { className } = require('../../js/brief.js');
const { inspect } = require('../../js/console/format.js');
const { codedError } = require('../../js/errors.js');
const { TypeError, isObject, string } = require('../../../runtime/js/intrinsics.js');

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
    `The "${name}" argument must be of type ${expected}. Received ${received(value)}`,
  );

/** @param {unknown} value */
function requireFunction(value, name = 'callback') {
  if (typeof value !== 'function') throw wrongType(name, 'function', value);
  return value;
}

module.exports = { requireFunction, wrongType };
