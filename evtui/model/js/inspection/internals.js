// What a value holds that the language cannot see.

const { unwrap } = require('../../../runtime/js/proxies.js');
const { identify } = require('../../../runtime/js/functions.js');
const { Symbol, apply, isError } = require('../../../runtime/js/intrinsics.js');
const { FULFILLED, PENDING, cellOf } = require('../promises/core.js');
const { asPlainProperty } = require('../unvaried.js');

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');

/** @param {object} value */
function outcomeOf(value) {
  const cell = cellOf(value);
  return cell && cell.state !== PENDING
    ? { name: cell.state === FULFILLED ? '<fulfilled>' : '<rejected>', value: cell.value }
    : null;
}

/** @type {(value: object, inherited: Fn, brief: Fn) => unknown} */
function specialText(value, inherited, brief) {
  if (cellOf(value)?.state === PENDING) return 'Promise { <pending> }';
  const custom = inherited(value, CUSTOM);
  return (
    typeof custom === 'function' && identify(custom) < 0 && apply(custom, value, [0, {}, brief])
  );
}

module.exports = { asPlainProperty, isError, outcomeOf, specialText, unwrap };
