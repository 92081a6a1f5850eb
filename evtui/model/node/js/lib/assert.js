// The assert module.

const { inspect } = require('../../../js/console/format.js');
const { codedError } = require('../../../js/errors.js');
const { asyncBuiltin } = require('../../../js/promises/awaiting.js');
const { cellOf } = require('../../../js/promises/core.js');
const { isError, isObject } = require('../../../../runtime/js/intrinsics.js');
const { caught } = require('../../../../runtime/js/marks.js');
const { host } = require('../../../../runtime/js/settings.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { requireFunction } = require('../arguments.js');
const { AssertionError, UNWORDED } = require('./assertion-error.js');
const { isDeeplyEqual, isLooselyEqual } = require('./deep-equal.js');
const { edge } = require('./members.js');

// The library from before the web's globals compares and words things in another way.
refuseOnHost(!host.hasWebGlobals, 'assert');

/** @type {(value: unknown) => boolean} */
const isAnError = (value) => isError(value) || value instanceof Error;

/**
 * @param {unknown} message The program's own.
 * @param {object} details
 * @param {string} [generated] The message if the program gave none, where the model knows it.
 * @returns {never}
 */
function fail(message, details, generated) {
  if (isAnError(message)) throw message;
  if (typeof message !== 'string' && message !== undefined)
    refuse('an assertion whose message is neither a string nor an error');
  const error = new AssertionError({ ...details, message: message ?? generated });
  throw Object.assign(error, { generatedMessage: !message });
}

/** @type {(name: string, rest: unknown[]) => unknown} */
const onlyMessage = (name, rest) =>
  rest.length > 1 ? refuse(`assert.${name} with arguments after the message`) : rest[0];

/** @type {(name: string, holds: Fn, operator?: string) => Methods} */
const comparison = (name, holds, operator = name) => ({
  [name](actual, expected, ...rest) {
    if (arguments.length < 2) {
      const message = 'The "actual" and "expected" arguments must be specified';
      throw codedError(TypeError, 'ERR_MISSING_ARGS', message);
    }
    if (!holds(actual, expected)) fail(onlyMessage(name, rest), { actual, expected, operator });
  },
});

/** @type {(name: string, isWanted: boolean, complaint: string) => Methods} */
const matcher = (name, isWanted, complaint) => ({
  [name](text, pattern, ...rest) {
    if (!(pattern instanceof RegExp) || typeof text !== 'string')
      refuse(`assert.${name} of anything but a string and a RegExp`);
    if (pattern.test(text) === isWanted) return;
    const generated = `${complaint} the regular expression ${pattern}. Input:\n\n${inspect(text)}\n`;
    fail(onlyMessage(name, rest), { actual: text, expected: pattern, operator: name }, generated);
  },
});

/** @type {(...given: any[]) => void} */
function ok(...given) {
  const [actual, ...rest] = given;
  if (actual) return;
  const message = onlyMessage('ok', rest);
  const isQuoted = given.length > 0 && message === undefined;
  const details = { actual, expected: true, operator: '==', [UNWORDED]: isQuoted && 'ok' };
  fail(message, details, 'No value argument passed to `assert.ok()`');
}

/** What a function threw or was rejected with, if anything. @typedef {[unknown] | []} Thrown */

/** @type {(fn: any) => Thrown} */
function thrownBy(fn) {
  requireFunction(fn, 'fn');
  try {
    fn();
    return [];
  } catch (error) {
    caught();
    return [error];
  }
}

/** @type {(name: string, source: any) => Generator<unknown, Thrown, unknown>} */
function* rejectionOf(name, source) {
  const promise = typeof source === 'function' ? source() : source;
  const isThenable = typeof promise?.then === 'function' && typeof promise.catch === 'function';
  if (!cellOf(promise) && !(isThenable && typeof promise === 'object'))
    refuse(`assert.${name} of something that is no promise and returns none`);
  try {
    yield promise;
    return [];
  } catch (error) {
    return [error];
  }
}

/** @type {(error: any, expected: any) => boolean} */
function hasProperties(error, expected) {
  if (typeof error !== 'object' || error === null) return false;
  const keys = [...Object.keys(expected), ...(isAnError(expected) ? ['name', 'message'] : [])];
  return keys.every((key) => {
    const [value, wanted] = [error[key], expected[key]];
    if (typeof value === 'string' && wanted instanceof RegExp && wanted.test(value)) return true;
    return key in error && isDeeplyEqual(value, wanted, true);
  });
}

/** @type {(error: unknown, expected: any) => boolean} */
function matches(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected !== 'function') return hasProperties(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return true;
  const isErrorClass = Object.prototype.isPrototypeOf.call(Error, expected);
  return !isErrorClass && Reflect.apply(expected, {}, [error]) === true;
}

/** The expectation may be left out before a message. @type {(given: any[]) => any[]} */
const expectationIn = (given) => (typeof given[0] === 'string' ? [undefined, ...given] : given);

/** @type {(operator: string, noun: string, thrown: Thrown, given: any[]) => void} */
function expectError(operator, noun, thrown, given) {
  const [expected, message, ...others] = expectationIn(given);
  const [error] = /** @type {any[]} */ (thrown);
  const isEmpty =
    Object.getPrototypeOf(expected ?? 0) === Object.prototype && Object.keys(expected).length === 0;
  if (others.length > 0 || isEmpty || !isObject(expected ?? {}))
    refuse(`assert.${operator} with these arguments`);
  if (thrown.length === 0) {
    const kind = expected?.name ? ` (${expected.name})` : '';
    const text = `Missing expected ${noun}${kind}${message ? `: ${message}` : '.'}`;
    fail(text, { actual: undefined, expected, operator });
  }
  if (typeof given[0] === 'string' && (isObject(error) ? error.message : error) === message)
    refuse(`assert.${operator} with the error's own text as its message`);
  if (!expected || matches(error, expected)) return;
  if (isAnError(message)) refuse(`assert.${operator} with an error as its message`);
  const isWorded = message && (typeof expected === 'function' || isObject(error));
  fail(message, { actual: error, expected, operator, [UNWORDED]: !isWorded && operator });
}

/** @type {(operator: string, noun: string, thrown: Thrown, given: any[]) => void} */
function expectNoError(operator, noun, thrown, given) {
  if (thrown.length === 0) return;
  const [expected, message] = expectationIn(given);
  const [error] = /** @type {any[]} */ (thrown);
  if (expected && typeof expected !== 'function' && !(expected instanceof RegExp))
    refuse(`assert.${operator} with these arguments`);
  if (expected && !matches(error, expected)) throw error;
  const heading = `Got unwanted ${noun}${message ? `: ${message}` : '.'}`;
  fail(`${heading}\nActual message: "${error?.message}"`, { actual: error, expected, operator });
}

/** @type {(name: string, judge: typeof expectError) => Methods} */
const awaiting = (name, judge) => ({
  [name]: (source, ...given) =>
    asyncBuiltin(
      `assert.${name}`,
      (function* () {
        const thrown = yield asyncBuiltin(`assert.${name}`, rejectionOf(name, source));
        judge(name, 'rejection', thrown, given);
      })(),
    ),
});

/** @type {Methods} */
const methods = {
  ok,
  fail(...given) {
    if (given.length > 1) refuse('assert.fail with several arguments');
    fail(given[0], { operator: 'fail' }, 'Failed');
  },
  ...comparison('equal', isLooselyEqual, '=='),
  ...comparison('notEqual', (a, b) => !isLooselyEqual(a, b), '!='),
  ...comparison('deepEqual', (a, b) => isDeeplyEqual(a, b, false)),
  ...comparison('notDeepEqual', (a, b) => !isDeeplyEqual(a, b, false)),
  ...comparison('deepStrictEqual', (a, b) => isDeeplyEqual(a, b, true)),
  ...comparison('notDeepStrictEqual', (a, b) => !isDeeplyEqual(a, b, true)),
  ...comparison('strictEqual', Object.is),
  ...comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  ...matcher('match', true, 'The input did not match'),
  ...matcher('doesNotMatch', false, 'The input was expected to not match'),
  throws: (fn, ...given) => expectError('throws', 'exception', thrownBy(fn), given),
  ...awaiting('rejects', expectError),
  doesNotThrow: (fn, ...given) => expectNoError('doesNotThrow', 'exception', thrownBy(fn), given),
  ...awaiting('doesNotReject', expectNoError),
  ifError(actual) {
    if (actual === undefined || actual === null) return;
    const hasMessage = typeof actual === 'object' && typeof actual.message === 'string';
    const shown = hasMessage ? actual.message || actual.constructor?.name : inspect(actual);
    const details = { actual, expected: null, operator: 'ifError' };
    fail(`ifError got unwanted exception: ${shown}`, details);
  },
};

/** @type {Fn} */
const strict = (...given) => ok(...given);
Object.assign(ok, { AssertionError }, methods, { strict });
Object.assign(strict, ok, {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
});
edge(strict, 'assert');

module.exports = edge(ok, 'assert');
