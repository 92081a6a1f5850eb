// The error of a failed assertion. Where Node's message quotes source code or draws a diff, the
// error is thrown all the same, and reading its message or its stack refuses.

const clock = require('../../../js/clock.js');
const { inspect } = require('../../../js/console/format.js');
const { define, isObject } = require('../../../../runtime/js/intrinsics.js');
const { laterRefusal, refuse } = require('../../../js/unmodelled.js');

/** Two values of up to this many characters are set side by side, and longer ones in a diff. */
const SIDE_BY_SIDE = 12;
const LONGEST_PLAIN_VALUE = 60;
const chargeForFailure = clock.meter('failed_assertion');
const WITH_DIFF = ['strictEqual', 'deepStrictEqual'];
/** @type {Record<string, string>} */
const HEADINGS = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
};

/** A primitive that fits on a line, as text. @type {(value: unknown) => string | undefined} */
function plainText(value) {
  if (isObject(value) || (typeof value === 'string' && value.includes('\n'))) return undefined;
  const text = inspect(value);
  return text.length <= LONGEST_PLAIN_VALUE ? text : undefined;
}

/** @type {(actual: unknown, expected: unknown, shown: string, wanted: string) => string} */
function difference(actual, expected, shown, wanted) {
  const texts = [actual, expected].filter((value) => typeof value === 'string').length;
  const isZeros = actual === 0 && expected === 0;
  if (shown.length + wanted.length - 2 * texts <= SIDE_BY_SIDE && !isZeros)
    return `\n${shown} !== ${wanted}\n`;
  const column = [...Array(shown.length).keys()].find((at) => shown[at] !== wanted[at]) ?? 0;
  const isPointedAt = column > 2 && shown.length + wanted.length <= 80;
  const pointer = isPointedAt ? `${' '.repeat(column + 2)}^\n` : '';
  return `+ actual - expected\n\n+ ${shown}\n- ${wanted}\n${pointer}`;
}

/** Undefined if the model cannot tell. @type {(options: any) => string | undefined} */
function messageFor({ actual, expected, operator, message }) {
  const isGiven = message !== undefined && message !== null;
  if (isGiven && !WITH_DIFF.includes(operator)) return String(message);
  const [shown, wanted] = [plainText(actual), plainText(expected)];
  if (shown === undefined || wanted === undefined) return undefined;
  if (operator === '==' || operator === '!=') return `${shown} ${operator} ${wanted}`;
  if (!Object.hasOwn(HEADINGS, operator)) return undefined;
  if (!WITH_DIFF.includes(operator))
    return `${HEADINGS[operator]}${shown.length > 5 ? '\n\n' : ' '}${shown}`;
  if (shown === wanted) return undefined;
  return `${message || HEADINGS[operator]}\n${difference(actual, expected, shown, wanted)}`;
}

/** An option, which names the assertion whose message the model does not have. */
const UNWORDED = Symbol('unworded');

class AssertionError extends Error {
  /** @param {any} options */
  constructor(options) {
    if (!isObject(options) || options.details || options.diff || options.stackStartFn)
      refuse('an AssertionError with options other than actual, expected, operator and message');
    const message = options[UNWORDED] ? undefined : messageFor(options);
    super(message);
    chargeForFailure();
    // The stack is made on its first reading, and Node's begins with the code.
    define(this, 'name', 'AssertionError [ERR_ASSERTION]');
    void this.stack;
    this.name = 'AssertionError';
    const { actual, expected, operator } = options;
    this.generatedMessage = !options.message;
    Object.assign(this, { code: 'ERR_ASSERTION', actual, expected, operator, diff: 'simple' });
    if (message !== undefined) return;
    const get = laterRefusal(`the message of a failed assert.${options[UNWORDED] ?? operator}`);
    for (const key of ['message', 'stack']) {
      const set = (/** @type {unknown} */ value) => define(this, key, value);
      Object.defineProperty(this, key, { get, set, configurable: true });
    }
  }

  toString() {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }

  /** Node shows the compared values only to a depth of 0. */
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return require('../../../js/console/describe.js').inspectPlainly(this, 0);
  }
}

module.exports = { AssertionError, UNWORDED };
