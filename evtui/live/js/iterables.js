// The error of a `for await`. V8 would name our probe in it, where it names the program's code.

const { Object, Symbol, TypeError, isObject, string } = require('../../runtime/js/intrinsics.js');
const { internals } = require('../../runtime/js/ports.js');

/** Without running a getter or a trap. @param {unknown} value */
function mayBeIterable(value) {
  for (let link = value; link !== null; link = Object.getPrototypeOf(link)) {
    if (isObject(link) && internals.unwrap(link) !== link) return true;
    const has = (/** @type {symbol} */ key) => Object.hasOwn(/** @type {any} */ (link), key);
    if (has(Symbol.asyncIterator) || has(Symbol.iterator)) return true;
  }
  return false;
}

/** @type {(value: unknown, spelling: string) => void} */
function requireIterable(value, spelling) {
  if (value === null || value === undefined || mayBeIterable(value)) return;
  const what = string.endsWith(spelling, '(...)') ? 'a function or its return value is not ' : '';
  throw new TypeError(`${spelling} is not ${what}async iterable`);
}

module.exports = { requireIterable };
